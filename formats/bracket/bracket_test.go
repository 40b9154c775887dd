package bracket

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

const pennTrees = `*x*  a copyright line  *x*
( (S
    (NP-SBJ-1 (PRP It) )
    (VP (VBZ seems)
      (S (NP-SBJ (-NONE- *-1) )
        (PP-LOC-PRD=2 (-LRB- -LRB-) (RB here) )))
    (. .) ))
<S ID=2>
((FRAG (CD 1))) (NP ($( -LCB-))
`

func TestPenn(t *testing.T) {
	result := readtest.Text(t, Format, "f", pennTrees)
	sentences := result.Want(t, 3)
	result.WantNotices(t, "empty elements removed: 1")
	want := "(ROOT (S (NP-SBJ (PRP It)) (VP (VBZ seems) (S (PP-LOC-PRD (-LRB- -LRB-) (RB here)))) (. .)))\n" +
		"(ROOT (FRAG (CD 1)))\n(ROOT (NP ($[ {)))\n"
	if got := readtest.Write(t, Format, sentences...); got != want || !Format.Recognise([]byte(pennTrees)) {
		t.Errorf("not recognised, or written as\n%s", got)
	}
	first := sentences[0]
	if got := testkit.Edges(first.Root); got != "(ROOT (S (NP:SBJ 0) (VP 1 (S (PP:LOC-PRD 2 3))) 4))" || first.Words[2].Form != "(" {
		t.Errorf("got %s over %v", got, first.Words)
	}
}

func TestLabelsSurvive(t *testing.T) {
	for _, label := range []string{"NP", "R-SIMPX", "-X-", "A=B"} {
		for _, function := range []string{"", "SBJ", "LOC-CLR", "-", "1", "12", "OA-1", "a=b", "obj1"} {
			written := string(appendLabel(nil, label, function))
			if gotLabel, gotFunction := splitLabel(written); gotLabel != label || gotFunction != function {
				t.Errorf("%q and %q came back from %s as %q and %q", label, function, written, gotLabel, gotFunction)
			}
		}
	}
}

func TestBadTreesAreSkipped(t *testing.T) {
	for text, cause := range map[string]string{
		"( (S (N a)\n  (N b)": "f:1: a bracket is not closed",
		"( (S (N a b)))":      "should close",
		"( (S (-NONE- *)))":   "no words",
		"\nstray":             "f:2: \"stray\" stands outside any tree",

		strings.Repeat("(X ", 100_000): "1,000 levels",
	} {
		result := readtest.Text(t, Format, "f", text+"\n( (S (N c)))")
		if result.WantError(t, cause, true); len(result.Sentences) != 1 {
			t.Errorf("%.40s: the next tree is not read", text)
		}
	}
	readtest.Text(t, Format, "f", "(S\n"+strings.Repeat(" (N "+strings.Repeat("a", 1<<20)+")\n", 17)).WantError(t, "16 MiB", false)
}

func write(t *testing.T, gaps string, sentence *tree.Sentence) (string, error) {
	var text strings.Builder
	w, err := Format.NewWriter(&text, formats.WriteOptions{Gaps: gaps})
	if err != nil {
		t.Fatal(err)
	}
	err = w.Write(sentence)
	_ = w.Close()
	return text.String(), err
}

func TestGaps(t *testing.T) {
	sentence := testkit.Sentence("a/A b/B c/C", "(ROOT (S* (VP 0 2*) 1*))")
	for gaps, want := range map[string]string{
		raise: "(ROOT (S (A a) (B b) (VP (C c))))\n",
		split: "(ROOT (S (VP* (A a)) (B b) (VP* (C c))))\n",
	} {
		if got, err := write(t, gaps, sentence); got != want || err != nil {
			t.Errorf("%s: got %s, %v", gaps, got, err)
		}
	}
	if got, err := write(t, refuse, sentence); got != "" || !formats.Skippable(err) || !strings.Contains(err.Error(), "VP from word 1 has a gap") {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Format.NewWriter(io.Discard, formats.WriteOptions{Gaps: "ignore"}); err == nil {
		t.Error("an unknown way to resolve gaps is accepted")
	}
}

func TestResolvingKeepsWordOrderAndTheOriginal(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 400 {
		sentence := testkit.AwkwardSentence(rng, 1+i%30)
		before := testkit.Describe(sentence)
		text, _ := write(t, []string{raise, split}[i%2], sentence)
		for j, word := range readtest.Text(t, Format, "f", text).Want(t, 1)[0].Words {
			if word.Form != sentence.Words[j].Form {
				t.Fatalf("word %d of\n%s\nmoved in\n%s", j, before, text)
			}
		}
		if testkit.Describe(sentence) != before {
			t.Fatalf("writing changed\n%s", before)
		}
	}
}

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format, pennTrees) }
