package main

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestADataSetOfTheSecondReleaseIsReadAsItWasBegun(t *testing.T) {
	enterCopy(t, "testdata/unfinished-v2-reading")
	stored, err := os.ReadFile("rows.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Sorted(strings.Lines(string(stored)))
	for out, shard := range map[string]string{"after-0/": "1/2", "after-1/": "0/2"} {
		mustRun(t, "convert", "in", "--lang", "en", "--skip-bad", "-o", out, "--shard", shard)
		rows, _ := mustRun(t, "convert", out, "--to", "jsonl")
		sameRows(t, slices.Sorted(strings.Lines(strings.ReplaceAll(rows, `,"normal_forms":null`, ""))), want)
		parts, _ := filepath.Glob(out + "*.parquet")
		for _, part := range parts {
			if described, _ := mustRun(t, "info", part); strings.Contains(described, "normal_forms") {
				t.Errorf("%s has a column that the other parts lack", part)
			}
		}
	}
}

func tarOf(t *testing.T, names ...string) []byte {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, name := range names {
		if err := w.WriteHeader(&tar.Header{Name: name, Size: 3, Format: tar.FormatGNU}); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte("Ja\n"))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestATarFileIsWholeOnlyWithItsEnd(t *testing.T) {
	whole := tarOf(t, "a.tok", "b.tok")
	for size := 512; size < len(whole); size += 256 {
		mustFail(t, exitFailed, "cut off", "convert", writeFile(t, "in.tar", string(whole[:size])))
	}
	mustRun(t, "convert", writeFile(t, "in.tar", string(whole)))
}

func TestNamesThatAreNotUTF8StayApartAndResume(t *testing.T) {
	in, out := t.TempDir(), newFolder(t)
	if os.Mkdir(filepath.Join(in, "stad=K\xf6ln"), 0o777) != nil {
		t.Skip("this file system takes only UTF-8")
	}
	for name, content := range map[string]string{
		"stad=K\xf6ln/\xe9.html": "<p>Ja", "stad=K\xf6ln/\xe8.html": "<p>Nee", "z.tar": string(tarOf(t, "\xe4.tok", "\xf6.tok")),
	} {
		if err := os.WriteFile(filepath.Join(in, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, shard := range []string{"0/2", "1/2", "0/2"} {
		mustRun(t, "convert", in, "-o", out, "--shard", shard)
	}
	rows, _ := mustRun(t, "convert", out, "--to", "tsv")
	for _, want := range []string{`\xE9.html`, `\xE8.html`, `\xE4.tok`, `\xF6.tok`, "\tK\\xF6ln"} {
		if !strings.Contains(rows, want) || !utf8.ValidString(rows) || strings.ContainsRune(rows, utf8.RuneError) {
			t.Fatalf("got %s, want %s", rows, want)
		}
	}
}

func TestShortAndMixedTextGetsItsModelOrAWarning(t *testing.T) {
	const dutch, german = "Ik heb het niet gezien.\n", "Das ist nicht mein Hund.\n"
	for _, c := range []struct{ text, lang, want string }{
		{"We were at the station.", "", "taken for English"},
		{"Thanks again.", "", "does not show its language"},
		{strings.Repeat(german+german+"It was the very end.\n", 9), "", "67% German, 33% English"},
		{strings.Repeat(dutch, 90) + strings.Repeat(german, 10), "", "90% Dutch, 10% German"},
		{"Ciao.", "it", "there is no Italian model: \"crossbranch train"},
	} {
		_, log := mustRun(t, "parse", writeFile(t, "title.txt", "Titel"), writeFile(t, "in.lines", c.text), "--lang", c.lang, "--beam", "1")
		if !strings.Contains(log, c.want) {
			t.Errorf("got %s, want %s", log, c.want)
		}
	}
}

const foreignTable = `{"tree":"(ROOT (S (VP (A 0=a) (V 2=b)) (F 1=c)))","genre\u001b[2J":"x","genre":"blog\u001b[2J\uffff"}
{"tree":"(ROOT (S (VP (A 0=a) (V 2=b)) (F 1=c)))","genre":"news"}
`

func TestStatsGroupsAnyTableAndShowsNoControls(t *testing.T) {
	in, out := writeFile(t, "in.jsonl", foreignTable), t.TempDir()
	shown, _ := mustRun(t, "stats", in, "--by", "genre", "-o", out)
	described, _ := mustRun(t, "info", in)
	figures, _ := filepath.Glob(filepath.Join(out, "*.svg"))
	if !strings.Contains(shown, "news") || len(figures) == 0 {
		t.Fatalf("got %s and %v", shown, figures)
	}
	for _, path := range figures {
		if figure, _ := os.ReadFile(path); bytes.ContainsAny(figure, "\x1b\uffff") {
			t.Errorf("%s is no XML", path)
		}
	}
	if strings.Contains(shown+described, "\x1b") {
		t.Errorf("got %q", shown+described)
	}
}

func TestSearchDrawsAsDrawDoes(t *testing.T) {
	in := writeFile(t, "in.jsonl", foreignTable)
	for medium, start := range map[string]string{"pdf": "%PDF", "png": "\x89PNG"} {
		if picture, _ := mustRun(t, "search", `[cat="VP"]`, in, "--draw", "--to", medium); !strings.HasPrefix(picture, start) {
			t.Errorf("got %.20q", picture)
		}
	}
	if text, _ := mustRun(t, "search", `[cat="VP"]`, in, "--draw", "--no-caption"); !strings.Contains(text, "[VP]") || strings.Contains(text, "sentence") {
		t.Errorf("got %s", text)
	}
}
