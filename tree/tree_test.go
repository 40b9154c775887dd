package tree_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

// eachRandom calls check with seeded sentences that have secondary edges.
func eachRandom(t *testing.T, check func(*rand.Rand, *tree.Sentence)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		s := testkit.AwkwardSentence(rng, 1+rng.IntN(20))
		check(rng, s)
		if err := s.Validate(); err != nil {
			t.Fatalf("%v in\n%s", err, testkit.Describe(s))
		}
		if !s.HasHeads() {
			t.Fatalf("a phrase has no head in %s", testkit.Shape(s.Root))
		}
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	deep := "(ROOT " + strings.Repeat("(X ", tree.MaxDepth) + "0" + strings.Repeat(")", tree.MaxDepth+1)
	for _, c := range []struct{ words, shape, want string }{
		{"", "", "no words"},
		{"a /X", "", "word 2 is empty"},
		{"a", "(ROOT)", "no children"},
		{"a", "(S 0)", `labelled "S"`},
		{"a", "(ROOT ( 0))", "no label"},
		{"a b", "(ROOT 0)", `word 2 ("b") is not in the tree`},
		{"a", "(ROOT 0 0)", "twice"},
		{"a", "(ROOT 0 1)", "position 1"},
		{"a", "(ROOT -1)", "position -1"},
		{"a b", "(ROOT (S 1) 0)", "not ordered"},
		{"a b", "(ROOT 0* 1*)", "two heads"},
		{"a", deep, "1000 levels"},
	} {
		if err := testkit.Sentence(c.words, c.shape).Validate(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30s: got %v, want %q", c.shape, err, c.want)
		}
	}
	s := testkit.Sentence("a", "(ROOT 0)")
	s.Root.Children[0].Secondary = []tree.Edge{{Parent: &tree.Node{}}}
	if s.Validate() == nil {
		t.Error("a secondary edge out of the tree is valid")
	}
	s.Root.Children[0] = s.Root
	if s.Validate() == nil {
		t.Error("a cycle is valid")
	}
}

func TestGapDegreeIsTheGreatestFanOutLessOne(t *testing.T) {
	seen := map[int]bool{}
	eachRandom(t, func(rng *rand.Rand, s *tree.Sentence) {
		want := 0
		for node := range s.Root.Preorder() {
			want = max(want, tree.FanOut(node.Positions())-1)
		}
		if got := s.GapDegree(); got != want {
			t.Fatalf("got %d, want %d for %s", got, want, testkit.Shape(s.Root))
		}
		seen[want] = true
		if testkit.ContinuousSentence(rng, len(s.Words)).GapDegree() != 0 {
			t.Fatal("a continuous sentence has a gap")
		}
	})
	if !seen[0] || !seen[1] || !seen[2] {
		t.Errorf("the random trees have only the gap degrees %v", seen)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	eachRandom(t, func(_ *rand.Rand, s *tree.Sentence) {
		original, want := s.Root, testkit.Describe(s)+testkit.Shape(s.Root)
		s.Root = original.Clone()
		for _, node := range slices.Collect(original.Preorder()) {
			clear(node.Children)
			clear(node.Secondary)
			*node = tree.Node{}
		}
		if got := testkit.Describe(s) + testkit.Shape(s.Root); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestHeadSchemes(t *testing.T) {
	for _, c := range []struct {
		rules              *tree.HeadRules
		words, shape, want string
	}{
		{tree.AlpinoHeads, "a b c", "(ROOT 0:cmp* 1:hd 2:hd)", "(ROOT 0 1* 2)"},
		{tree.AlpinoHeads, "a b c", "(ROOT 0:nucl 1:whd 2:crd)", "(ROOT 0 1 2*)"},
		{tree.AlpinoHeads, "(/let a/n b/n", "(ROOT 0 (MWU 1:mwp 2:mwp))", "(ROOT 0 (MWU* 1* 2))"},
		{tree.AlpinoHeads, "!/let ?/let", "(ROOT 0 1)", "(ROOT 0* 1)"},
		{tree.GivenHeads, "a b", "(ROOT 0:HD 1*)", "(ROOT 0 1*)"},
		{tree.GivenHeads, "a b", "(ROOT 0 1:HD)", "(ROOT 0 1*)"},
		{tree.GivenHeads, "a/DET b/NOUN", "(ROOT (NOUNP 0 1))", "(ROOT (NOUNP* 0 1*))"},
		{tree.GivenHeads, "« b c", "(ROOT 0 1 2)", "(ROOT 0 1* 2)"},
	} {
		s := testkit.Sentence(c.words, c.shape)
		c.rules.Mark(s)
		if got := testkit.Shape(s.Root); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.rules.Name(), c.shape, got, c.want)
		}
	}
	eachRandom(t, func(_ *rand.Rand, s *tree.Sentence) { tree.AlpinoHeads.Mark(s) })
}

func TestIsPunctuation(t *testing.T) {
	for _, word := range testkit.Sentence("x/$( x/let x/PUNCT -LRB-/-LRB- „ ... `` -/KON '/let", "").Words {
		if !word.IsPunctuation() {
			t.Errorf("%v is not punctuation", word)
		}
	}
	for _, word := range testkit.Sentence("%/NN &/KON '/POS $/$ a. 3,5 /X", "").Words {
		if word.IsPunctuation() {
			t.Errorf("%v is punctuation", word)
		}
	}
}

func TestRemovePunctuation(t *testing.T) {
	s := testkit.Sentence("« a , b c .", "(ROOT (S 0* (A 1* 3) 4) (P 2*) 5*)")
	s.Parse = &tree.Parse{Alternatives: []tree.Alternative{{Root: s.Root}, {Root: s.Root.Clone()}}}
	if !s.RemovePunctuation() || len(s.Words) != 3 {
		t.Fatalf("%v are left", s.Words)
	}
	for _, alternative := range s.Parse.Alternatives {
		if got, want := testkit.Shape(alternative.Root), "(ROOT (S* (A* 0* 1) 2))"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if s = testkit.Sentence("! ?", "(ROOT 0 1)"); s.RemovePunctuation() || s.Validate() != nil {
		t.Error("a sentence of nothing but punctuation was changed")
	}
	eachRandom(t, func(_ *rand.Rand, s *tree.Sentence) {
		want := slices.DeleteFunc(slices.Clone(s.Words), tree.Word.IsPunctuation)
		if s.RemovePunctuation() && !slices.Equal(s.Words, want) {
			t.Fatalf("got %v, want %v", s.Words, want)
		}
	})
}

func TestLengthWithin(t *testing.T) {
	s := testkit.Sentence("a b c", "")
	if !s.LengthWithin(0, 0) || !s.LengthWithin(3, 3) || s.LengthWithin(4, 0) || s.LengthWithin(0, 2) {
		t.Error("the limits are not inclusive, with 0 for none")
	}
}
