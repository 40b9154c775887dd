package penn_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/bracket"
	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func read(t *testing.T, text, traces string) (sentences []*tree.Sentence) {
	t.Helper()
	in, err := formats.NewInput(strings.NewReader(text), "trees.mrg", formats.ReadOptions{Traces: traces})
	if err != nil {
		t.Fatal(err)
	}
	for s, err := range (formats.Registry{bracket.Format}).Read(in) {
		if err == nil {
			sentences = append(sentences, s)
		}
	}
	return sentences
}

func TestEachKindOfMovementIsUndone(t *testing.T) {
	for _, text := range []string{
		`(SBAR (WHNP-1 (WP who)) (S (NP-SBJ (-NONE- *T*-1)) (VP (VBD left))))`,
		`(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB say) (SBAR (S (NP-SBJ (PRP he)) (VP (VBD saw) (NP (-NONE- *T*-1))))))))`,
		`(SBAR (IN that) (S (NP-SBJ (PRP you)) (VP (VBD did) (WHNP (WP what)))))`,
		`(S (S-TPC-1 (NP-SBJ (PRP It)) (VP (VBZ rains))) (, ,) (NP-SBJ (PRP she)) (VP (VBD said) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))))`,
		`(S-1 (NP-SBJ (NN Rain)) (PRN (, ,) (S (NP-SBJ (PRP she)) (VP (VBD said) (S (-NONE- *T*-1)))) (, ,)) (VP (VBZ falls)))`,
		`(S (NP-SBJ (NP (DT A) (NN man)) (SBAR (-NONE- *ICH*-1))) (VP (MD will) (VP (VB come) (SBAR-1 (IN that) (S (VP (VBZ sings)))) (NP-TMP (NN today)))))`,
		`(S (NP-SBJ (NP (PRP It)) (S (-NONE- *EXP*-1))) (VP (VBZ is) (ADJP-PRD (JJ hard)) (S-1 (VP (TO to) (VP (VB say))))) (. .))`,
		`(VP (VP (VB buy) (NP (-NONE- *RNR*-1))) (CC and) (VP (VB sell) (NP (-NONE- *RNR*-1))) (NP-1 (NNS books)))`,
	} {
		want, got := read(t, text, formats.DropTraces)[0], read(t, text, formats.AttachTraces)[0]
		if penn.Restore(got); testkit.Edges(got.Root) != testkit.Edges(want.Root) {
			t.Errorf("got  %s\nwant %s", testkit.Edges(got.Root), testkit.Edges(want.Root))
		}
	}
}

func TestAnyTreeComesOutValidAndWithoutGaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	labels := strings.Fields("S SBAR SBARQ VP VP NP WHNP PRN")
	for range 3000 {
		s := testkit.AnnotatedSentence(rng, 1+rng.IntN(12))
		for n := range s.Root.Preorder() {
			if n != s.Root && !n.IsWord() {
				n.Label, n.Function = labels[rng.IntN(len(labels))], []string{"", "", "TPC"}[rng.IntN(3)]
			}
		}
		before := testkit.Edges(s.Root)
		if penn.Restore(s); s.Validate() != nil || s.GapDegree() > 0 || !s.HasHeads() {
			t.Fatalf("%s\nbecame %s: %v", before, testkit.Edges(s.Root), s.Validate())
		}
	}
}
