package discbracket

import (
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/internal/readtest"
)

const (
	discodop  = "(ROOT (S (VP (PROAV 0=Darüber) (VVPP 2=nachgedacht)) (VAFIN 1=wird)) ($[ 3=#LRB#))"
	treetools = "(VROOT(S(VP(PROAV 1)(VVPP 3))(VAFIN 2))($[ 4))\tDarüber wird nachgedacht ("
)

func TestDialectsGiveOneTree(t *testing.T) {
	for _, line := range []string{
		discodop, treetools,
		"(TOP ($( 3=#LRB#) (S (VAFIN 1=wird) (VP (VVPP 2=nachgedacht) (PROAV 0=Darüber))))  ",
		"( (S (VP (PROAV 0) (VVPP 2)) (VAFIN 1)) ($[ 3) )\tDarüber wird nachgedacht #LRB#",
	} {
		sentence := readtest.Text(t, Format, "f", line).Want(t, 1)[0]
		if got := string(Append(nil, sentence.Root, sentence.Words)); got != discodop {
			t.Errorf("%s: got %s", line, got)
		}
		if last := sentence.Words[3]; last.Form != "(" || last.Tag != "$(" || !Format.Recognise([]byte(line)) {
			t.Errorf("%s: not recognised, or its last word is %v", line, last)
		}
	}
}

func TestCommentAndMissingRoot(t *testing.T) {
	sentences := readtest.Text(t, Format, "f", "(S (N 0=a=b))\t(see) this").Want(t, 1)
	if got := readtest.Write(t, Format, sentences...); got != "(ROOT (S (N 0=a=b)))\t(see) this\n" {
		t.Errorf("got %q", got)
	}
}

func TestBadLinesAreSkipped(t *testing.T) {
	for line, cause := range map[string]string{
		"(S (N 0=a)":          "not closed",
		"(S (N 0=a)))":        "follows the bracket",
		"(S (N 0=a) (N 0=b))": "two leaves have position 0",
		"(S (N 0=a) (N 2=b))": "out of range",
		"(S (N 0=a) (N b))":   "not of the form 0=word",
		"(S (N 1) (N 2))\ta":  "2 leaves without words, and 1 words",
		"(S (N 0=a) (X))":     "neither a word nor children",
		"(S ((N 0=a)))":       "no label",
		"text":                "where a tree should start",

		strings.Repeat("(X ", 100_000): "1,000 levels",
	} {
		result := readtest.Text(t, Format, "f", "\n"+line+"\n"+discodop)
		result.WantError(t, cause, true)
		result.WantError(t, "f:2: ", true)
		if len(result.Sentences) != 1 {
			t.Errorf("%.40s: the next line is not read", line)
		}
	}
}

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format, discodop+"\tcomment\n", treetools) }
