package vectors

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/testkit"
)

var want = &Table{Words: []string{"<UNK>", "één", "„1\\"}, Width: 2, Values: []float32{0.5, -1, 2, 0.25, -3, 4}}

const glove = "<UNK> 0.5 -1\néén 2.0 2.5e-1\n„1\\ -3 4\n"

func decode(data string) (table *Table, notices []string, err error) {
	options := formats.ReadOptions{Notify: func(message string) { notices = append(notices, message) }}
	in, err := formats.NewInput(strings.NewReader(data), "v", options)
	if err == nil {
		table, err = read(in)
	}
	return table, notices, err
}

func word2vecBinary(afterVector string) string {
	data := bytes.NewBufferString("3 2\n")
	for i, word := range want.Words {
		data.WriteString(word + " ")
		_ = binary.Write(data, binary.LittleEndian, want.Vector(i))
		data.WriteString(afterVector)
	}
	return data.String()
}

// samples returns the table want in every layout. testdata/make.py writes the pickles.
func samples(t testing.TB) map[string]string {
	files := map[string]string{
		"glove":                   glove,
		"word2vec":                "3 2\n" + glove,
		"tabs, CRLF and a BOM":    "\uFEFF3 2\r\n" + strings.NewReplacer(" ", "\t", "\n", " \r\n").Replace(glove),
		"binary":                  word2vecBinary("\n"),
		"binary with no newlines": word2vecBinary(""),
	}
	pickles, _ := filepath.Glob("testdata/*.pkl")
	if len(pickles) == 0 {
		t.Fatal("no pickles")
	}
	for _, path := range pickles {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = string(data)
	}
	return files
}

func TestEveryLayoutGivesTheSameTable(t *testing.T) {
	for name, data := range samples(t) {
		if got, _, err := decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestCutOffFilesAreRefused(t *testing.T) {
	for name, data := range samples(t) {
		if name == "glove" {
			continue // nothing in it says how long it is
		}
		for size := range len(strings.TrimSpace(data)) {
			if _, _, err := decode(data[:size]); err == nil {
				t.Errorf("%s: accepted its first %d bytes", name, size)
			}
		}
	}
}

func TestWordsWithSpacesAndRepeats(t *testing.T) {
	got, notices, err := decode("a 1 2\na 3 4\n. . . 5 6\nWindows 95 7 8\n")
	want := &Table{Words: []string{"a", ". . .", "Windows 95"}, Width: 2, Values: []float32{1, 2, 5, 6, 7, 8}}
	if err != nil || !reflect.DeepEqual(got, want) || len(notices) != 1 {
		t.Errorf("got %v, %v, %q", got, err, notices)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for data, cause := range map[string]string{
		"":                           "no vectors",
		"Dit is tekst.\n":            "v:1: \"Dit is tekst.\" is not a word and its vector",
		"a 1 2\nb 1\n":               "v:2: \"b 1\" ends in 1 numbers",
		"a 1 2\nb 0.1 0.2 0.3\n":     "ends in 3 numbers",
		"a 1 NaN\n":                  "the value NaN",
		"99999999999 2\na 1 2\n":     "promises 99999999999",
		word2vecBinary("") + "more ": "more follows",
		fastTextMagic:                "fastText",
		"\x80\x02cos\nsystem\n.":     `"system" of the module "os", which is not run`,
		"\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\x0f": "cut off",
		"\x80\x02K\x01.": "not of words and a matrix",
	} {
		if _, _, err := decode(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", data, err, cause)
		}
	}
}

func TestDutchVectors(t *testing.T) {
	table, err := Read(testkit.Shared(t, "text/dutch.vectors.txt.gz"), formats.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if len(table.Words) != 100_000 || table.Width != 64 {
		t.Errorf("got %d words of width %d", len(table.Words), table.Width)
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if table, _, err := decode(data); err == nil && len(table.Values) != len(table.Words)*table.Width {
			t.Errorf("%d values for %d words of width %d", len(table.Values), len(table.Words), table.Width)
		}
	})
}
