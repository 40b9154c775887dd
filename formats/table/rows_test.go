package table

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
)

type key struct {
	ID string `table:"id"`
}

type score struct {
	key
	Words    int32    `table:"words"`
	Mean     float64  `table:"mean,decimals=2"`
	F1       *float32 `table:"f1,optional"`
	Moves    []string `table:"moves,optional"`
	Exact    bool     `table:"exact,optional"`
	Unstored int
}

var scores = []score{
	{key: key{`"a"` + "\tb"}, Words: 3, Mean: 0.5, F1: new(float32(0.1)), Moves: []string{"shift", "pro:A B", "--"}, Exact: true},
	{key: key{"2"}},
}

func writeScores(t *testing.T, format string) string {
	var data bytes.Buffer
	w, err := NewRowWriter[score](&data, format, "scores", formats.WriteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(w.Write(scores[0]), w.Flush(), w.Write(scores[1]), w.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func readScores(in *formats.Input) (rows []score, err error) {
	for row, err := range ReadRows[score](in) {
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func TestRowsRoundTrip(t *testing.T) {
	for _, format := range registry {
		in := open(t, writeScores(t, format.Name), formats.ReadOptions{})
		if names, err := Columns(in); strings.Join(names, " ") != "id words mean f1 moves exact" {
			t.Errorf("%s: got the columns %q, %v", format.Name, names, err)
		}
		if got, err := readScores(in); err != nil || !reflect.DeepEqual(got, scores) {
			t.Errorf("%s: got %+v, %v", format.Name, got, err)
		}
	}
}

func TestTSVLayout(t *testing.T) {
	const want = "id\twords\tmean\tf1\tmoves\texact\n" +
		`"""a""#U+0009#b"` + "\t3\t0.50\t0.1\tshift pro:A#U+0020#B #U+002D#-\ttrue\n" +
		"2\t0\t0.00\t\t\tfalse\n"
	if got := writeScores(t, "tsv"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestRowFaults(t *testing.T) {
	for data, cause := range map[string]string{
		"id\twords\n":                         `no column "mean"`,
		"id\twords\tmean\n1\tx\t0\n":          `in:2: column words: has "x" where a whole number should be`,
		"id\twords\tmean\n1\t2\n":             "has 2 columns, and the header 3",
		"id\twords\tmean\n1\t5000000000\t0\n": "out of range",
		`{"id":1,"words":1.5,"mean":0}`:       "has a number where a whole number should be",
		"#BOS 1":                              "is not a table",
	} {
		if _, err := readScores(open(t, data, formats.ReadOptions{})); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", data, err, cause)
		}
	}
	if names, err := Columns(open(t, "#BOS 1", formats.ReadOptions{})); names != nil || err != nil {
		t.Errorf("got %q, %v for what is no table", names, err)
	}
	type unsigned struct {
		N uint `table:"n"`
	}
	if _, err := NewRowWriter[unsigned](io.Discard, "tsv", "t", formats.WriteOptions{}); err == nil {
		t.Error("an unsigned column is accepted")
	}
}
