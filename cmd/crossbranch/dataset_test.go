package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// tokenised returns so many sentences of made-up Dutch, a line each.
func tokenised(seed uint64, sentences int) string {
	words := strings.Fields("de het een man vrouw huis plannen heeft gezegd wat zij over die niet van in daar weet , en mooi wordt")
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range sentences {
		for range 3 + random.IntN(12) {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		fmt.Fprintf(&text, "%d .\n", i)
	}
	return text.String()
}

// rowsOf returns every row of a table or data set, in order.
func rowsOf(t *testing.T, path string, flags ...string) []string {
	t.Helper()
	stdout, _ := mustRun(t, append([]string{"convert", path, "--to", "jsonl"}, flags...)...)
	return slices.Collect(strings.Lines(stdout))
}

func sameRows(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d is\n%swant\n%s", i, got[i], want[i])
		}
	}
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%d rows, want %d", len(got), len(want))
	}
}

func newFolder(t *testing.T) string { return filepath.Join(t.TempDir(), "out") + "/" }

func TestShardsTogetherGiveTheRowsOfOneRun(t *testing.T) {
	folder := t.TempDir()
	for i := range 7 {
		writeFile(t, filepath.Join(folder, fmt.Sprint(i, ".tok")), tokenised(uint64(i), 30))
	}
	var treebank strings.Builder
	for id := range 300 {
		treebank.WriteString(hungComma(id + 1))
	}
	trees := writeFile(t, "trees.export", treebank.String())
	german := writeFile(t, "german.export", strings.NewReplacer("tsw", "ITJ", "let", "$,", "ww", "VVIMP", "hd", "MO").Replace(treebank.String()))
	for name, args := range map[string][]string{
		"one head scheme":    {"convert", trees, german, trees},
		"blocks of one file": {"parse", writeFile(t, "one.tok", tokenised(1, 250))},
		"whole files":        {"parse", folder},
		"idle shards":        {"parse", writeFile(t, "tiny.tok", tokenised(1, 2))},
		"a split":            {"convert", trees, trees, trees, "--split", "negra-authors:train"},
	} {
		t.Run(name, func(t *testing.T) {
			whole, sharded := filepath.Join(t.TempDir(), "whole.parquet"), newFolder(t)
			mustRun(t, append(args, "-o", whole)...)
			for _, shard := range []string{"2/3", "0/3"} {
				mustRun(t, append(args, "-o", sharded, "--shard", shard, "--overwrite")...)
			}
			mustFail(t, exitFailed, "these are missing: 1;", "info", sharded)
			mustFail(t, exitFailed, "--allow-unfinished", "stats", sharded)
			mustFail(t, exitFailed, "--allow-unfinished", "eval", whole, sharded)
			mustFail(t, exitFailed, "was 3 and is now 4", append(args, "-o", sharded, "--shard", "1/4")...)
			mustRun(t, append(args, "-o", sharded, "--shard", "1/3")...)
			mustRun(t, "info", sharded)
			sameRows(t, slices.Sorted(slices.Values(rowsOf(t, sharded))), slices.Sorted(slices.Values(rowsOf(t, whole))))
		})
	}
}

func TestARerunDoesNothingOrSaysWhatDiffers(t *testing.T) {
	in, out := writeFile(t, "in.tok", "een zin\n"), newFolder(t)
	parse := []string{"parse", in, "-o", out, "--beam", "16"}
	mustRun(t, parse...)
	part := filepath.Join(out, "part-00000-000000.parquet")
	before, err := os.Stat(part)
	if err != nil {
		t.Fatal(err)
	}

	later := time.Now().Add(time.Hour)
	_ = os.Chtimes(in, later, later) // touched, not changed
	_, stderr := mustRun(t, append(parse, "-j", "3", "--skip-bad")...)
	if after, _ := os.Stat(part); !strings.Contains(stderr, "finished already") || !os.SameFile(before, after) {
		t.Errorf("the rerun did something:\n%s", stderr)
	}

	mustFail(t, exitFailed, "beam was 16 and is now 2", append(parse, "--beam", "2")...)
	mustFail(t, exitFailed, "columns was not set and is now tree", append(parse, "--columns", "tree")...)
	mustFail(t, exitFailed, "is new", append(parse, writeFile(t, "more.tok", "meer\n"))...)
	writeFile(t, in, "een zon\n")
	_ = os.Chtimes(in, later, later)
	mustFail(t, exitFailed, "in.tok was modified", parse...)
	writeFile(t, in, "twee zinnen\nnu\n")
	mustFail(t, exitFailed, "had 8 bytes and now has 15", parse...)

	notes := writeFile(t, filepath.Join(out, "notes.txt"), "mine")
	mustRun(t, append(parse, "--overwrite")...)
	if _, err := os.Stat(notes); err != nil || len(rowsOf(t, out)) != 2 {
		t.Errorf("after --overwrite: %v, rows %q", err, rowsOf(t, out))
	}
}

func TestFoldersThatCannotBeADataSet(t *testing.T) {
	in := writeFile(t, "in.tok", "een zin\n")
	mustFail(t, exitFailed, "not a data set", "convert", in, "--overwrite", "-o", filepath.Dir(writeFile(t, "thesis.tex", "")))
	mustFail(t, exitUsage, "a folder that is read", "convert", filepath.Dir(in), "-o", filepath.Dir(in)+"/a/b/")
	mustFail(t, exitUsage, "holds Parquet", "convert", in, "-o", newFolder(t), "--to", "export")

	out := newFolder(t)
	mustFail(t, exitUsage, "colour", "convert", in, "-o", out, "--columns", "colour")
	mustRun(t, "convert", in, "-o", out) // the mistake left nothing behind
}

func TestDamagedPartsAreFound(t *testing.T) {
	in, out := writeFile(t, "in.tok", "een zin\n"), newFolder(t)
	mustRun(t, "convert", in, "-o", out)
	part := filepath.Join(out, "part-00000-000000.parquet")
	data, _ := os.ReadFile(part)
	data[len(data)/2]++
	writeFile(t, part, string(data))
	mustFail(t, exitFailed, "checksum has changed", "info", out)
	_ = os.Remove(part)
	mustFail(t, exitFailed, "is missing", "info", out)
	mustFail(t, exitFailed, "is missing", "convert", in, "-o", out)
	mustFail(t, exitFailed, "part-00000-000000.parquet", "convert", out)
}

func TestSkipBadMayBeAddedOnAResume(t *testing.T) {
	dir, out := t.TempDir(), newFolder(t)
	writeFile(t, filepath.Join(dir, "1.tok"), tokenised(1, 3000))
	writeFile(t, filepath.Join(dir, "2.tok.gz"), "\x1f\x8b\x08 cut off")
	writeFile(t, filepath.Join(dir, "3.tok"), tokenised(3, 10))
	mustFail(t, exitFailed, "--skip-bad", "convert", dir, "-o", out)
	mustRun(t, "convert", dir, "-o", out, "--skip-bad")
	sameRows(t, rowsOf(t, out), rowsOf(t, dir, "--skip-bad"))
	if stdout, _ := mustRun(t, "info", out); !strings.Contains(stdout, "2.tok.gz") {
		t.Errorf("info does not list the skipped file:\n%s", stdout)
	}
}

// storedRun enters a copy of a data set of format version 1, in which shard 0/2
// is finished and shard 1/2 was stopped, and returns the command that resumes it.
func storedRun(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/unfinished-v1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	return []string{"convert", "in.tok.gz", "-o", "out/", "--columns", "source,sentence,id,words", "--shard", "1/2"}
}

func TestAnUnfinishedRunOfVersion1Resumes(t *testing.T) {
	resume := storedRun(t)
	mustFail(t, exitFailed, "these are missing: 1;", "info", "out")
	begun := len(rowsOf(t, "out", "--allow-unfinished"))
	if _, stderr := mustRun(t, resume...); !strings.Contains(stderr, "resuming") {
		t.Errorf("the run began again:\n%s", stderr)
	}
	got, want := rowsOf(t, "out"), rowsOf(t, "in.tok.gz")
	if begun >= len(got) {
		t.Errorf("the unfinished set had %d of %d rows", begun, len(got))
	}
	sameRows(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func TestStoredRunsThatCannotResume(t *testing.T) {
	for want, edit := range map[string][3]string{
		"use a newer one":               {"_run.json", `"format_version": 1`, `"format_version": 99`},
		"_run.json is damaged":          {"_run.json", `"shards"`, `shards`},
		"_shard-00001.json is damaged":  {"_shard-00001.json", `{`, ``},
		"no longer gives the sentences": {"_shard-00001.json", `"check": `, `"check": 1, "was": `},
	} {
		t.Run(want, func(t *testing.T) {
			resume := storedRun(t)
			path, _ := filepath.Abs(filepath.Join("out", edit[0]))
			data, _ := os.ReadFile(path)
			writeFile(t, path, strings.Replace(string(data), edit[1], edit[2], 1))
			mustFail(t, exitFailed, want, resume...)
		})
	}
}

func TestAllPartsHaveTheSameColumns(t *testing.T) {
	dir, out := t.TempDir(), newFolder(t)
	writeFile(t, filepath.Join(dir, "1.vrt"), "<doc id=\"a\" year=\"1999\">\n<s>\nja\n</s>\n</doc>\n")
	writeFile(t, filepath.Join(dir, "2.vrt"), "<doc id=\"b\" site=\"blog\">\n<s>\nnu\n</s>\n</doc>\n")
	var columns [2]string
	for i := range columns {
		mustRun(t, "convert", dir, "-o", out, "--shard", fmt.Sprint(i, "/2"))
		stdout, _ := mustRun(t, "info", fmt.Sprintf("%spart-%05d-000000.parquet", out, i))
		_, rest, _ := strings.Cut(stdout, "columns")
		columns[i], _, _ = strings.Cut(rest, "\n")
	}
	if columns[0] != columns[1] || !strings.Contains(columns[0], "year") {
		t.Errorf("the parts have %q", columns)
	}
}

func TestOracleShardsGiveTheStatisticsOfOneRun(t *testing.T) {
	var treebank strings.Builder
	for id := range 200 {
		treebank.WriteString(hungComma(id + 1))
	}
	oracle := []string{"oracle", writeFile(t, "trees.export", treebank.String()), "--root-attach=false", "-o"}
	whole, sharded := filepath.Join(t.TempDir(), "whole.parquet"), newFolder(t)
	mustRun(t, append(oracle, whole)...)
	for i := range 3 {
		mustRun(t, append(oracle, sharded, "--shard", fmt.Sprint(i, "/3"))...)
	}
	want, _ := mustRun(t, "stats", whole, "--json", "--names", "trees")
	if got, _ := mustRun(t, "stats", sharded, "--json", "--names", "trees"); got != want || !strings.Contains(want, "200") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
