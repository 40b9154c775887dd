package table

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/tree"
)

var documentOptions = formats.ReadOptions{
	Language: "nl", TextColumn: "body", IDColumn: "key",
	KeepColumns: []string{"key", "genre", "year", "score", "good", "day", "moment", "price", "nested"},
}

func outline(sentences []*tree.Sentence) (text string) {
	for _, s := range sentences {
		text += fmt.Sprintf("%s/%s:%d:%s|", s.DocID, s.ID, s.Words[0].Start, s.Text)
	}
	return text
}

func TestDocumentsOfOtherTools(t *testing.T) {
	want := []tree.Field{
		{Name: "key", Type: tree.IntField, Value: "7"},
		{Name: "genre", Value: "blog"},
		{Name: "year", Type: tree.IntField, Value: "-1"},
		{Name: "score", Type: tree.FloatField, Value: "0.5"},
		{Name: "good", Type: tree.BoolField, Value: "true"},
		{Name: "day", Value: "2020-02-29"},
		{Name: "moment", Value: "2020-02-29T12:30:00.5Z"},
		{Name: "price", Value: "-1.50"},
		{Name: "nested", Value: `{"a":[1,null],"b":[]}`},
	}
	paths, _ := filepath.Glob("testdata/documents*")
	if len(paths) != 6 {
		t.Fatalf("got the files %q", paths)
	}
	for _, path := range paths {
		var notices []string
		options := documentOptions
		options.Notify = func(message string) { notices = append(notices, message) }
		sentences := read(t, load(t, filepath.Base(path)), options)
		if got := outline(sentences); got != "7/1:0:Één zin.|7/2:9:Nog een.|9/3:0:Klaar.|" {
			t.Fatalf("%s: got %s", path, got)
		}
		if got := sentences[1].Fields; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v", path, got)
		}
		if got := sentences[2].Fields[2]; got != (tree.Field{Name: "year", Type: tree.IntField, Null: true}) {
			t.Errorf("%s: got %v for null", path, got)
		}
		if len(notices) != 1 || !strings.Contains(notices[0], "no text in the column body: 1") {
			t.Errorf("%s: got the notices %q", path, notices)
		}
	}
}

func TestDocumentsWithNoOptions(t *testing.T) {
	for data, want := range map[string]string{
		`{"text":"A","words":1}` + "\n" + `{"text":"B"}`: "0/1:0:A|1/2:0:B|",
		`{"id":"x","source":"web","text":"A"}`:           "x/1:0:A|",
		"id\ttext\nx\t\"A\" b\nid\ttext\ny\t\"C\"\"\"\n": `x/1:0:"A" b|y/2:0:C"|`,
		`{"text":"NaN","score":NaN}`:                     "0/1:0:NaN|",

		// Quoted over several lines, and quotes that are only text.
		"Text\tID\n\"A\tb\n\nC\nd\"\tx\nE\ty": "x/1:0:A\tb|x/2:5:C\nd|y/3:0:E|",
		"id\ttext\nx\t\"A\ny\tB\"\n":          `x/1:0:"A|y/2:0:B"|`,
	} {
		if got := outline(read(t, data, formats.ReadOptions{})); got != want {
			t.Errorf("%q: got %s", data, got)
		}
	}
}

func TestTablesWithoutSentencesAreRefused(t *testing.T) {
	for data, cause := range map[string]string{
		`{"a":1,"body":"x"}`:                      "choose with --text-column from a, body",
		`{"oracle":"lazy","words":3,"swaps":1}`:   "oracle rows",
		"[\n{\"text\":\"a\"},\n{\"text\":\"b\"}]": "not JSON Lines",
	} {
		readtest.Text(t, JSONL, "in", data).WantError(t, cause, false)
	}
	for _, err := range registry.Read(open(t, `{"body":"x"}`, documentOptions)) {
		if err == nil || !strings.Contains(err.Error(), `no column "key"; the columns are body`) {
			t.Errorf("got %v", err)
		}
	}
}
