package tree_test

import (
	"math/rand/v2"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func TestAttachRoot(t *testing.T) {
	for _, c := range []struct{ name, words, shape, want string }{
		{"the ends stay", "« a b »", "(ROOT 0 (S 1 2) 3)", "(ROOT 0 (S 1 2) 3)"},
		{"lowest ancestor", "a , b c", "(ROOT (S (NP 0 2) 3) 1)", "(ROOT (S (NP 0 1 2) 3))"},
		{"a run moves together", "a ( b c ) d", "(ROOT (S 0 5) 1 (NP 2 3) 4)", "(ROOT (S 0 1 (NP 2 3) 4 5))"},
		{"between two clauses", "a b , c d", "(ROOT (S 0 1) 2 (S 3 4))", "(ROOT (S 0 1) 2 (S 3 4))"},
		{"into a moved phrase", "a b , c d", "(ROOT (S 0 4) (NP 1 3) 2)", "(ROOT (S 0 (NP 1 2 3) 4))"},
		{"the root's head moves", "a , b", "(ROOT (S 0* 2) 1*)", "(ROOT (S* 0* 1 2))"},
	} {
		s := testkit.Sentence(c.words, c.shape)
		s.AttachRoot()
		if got := testkit.Shape(s.Root); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAttachRootKeepsTreesValid(t *testing.T) {
	eachRandom(t, func(_ *rand.Rand, s *tree.Sentence) { s.AttachRoot() })
}

func TestAttachRootEqualsTreetools(t *testing.T) {
	sentences := readShared(t, "alpino/dev.unattached.export")
	want := readShared(t, "alpino/dev.export")
	if len(sentences) != 715 || len(want) != 715 {
		t.Fatalf("got %d and %d sentences, want 715", len(sentences), len(want))
	}
	if tree.LooksAttached(sentences) || !tree.LooksAttached(want) {
		t.Error("LooksAttached does not tell the two files apart")
	}
	for i, s := range sentences {
		s.AttachRoot()
		for node := range s.Root.Preorder() {
			node.Secondary = nil // treetools drops them
		}
		if got, want := testkit.Edges(s.Root), testkit.Edges(want[i].Root); got != want {
			t.Errorf("sentence %s:\ngot  %s\nwant %s", s.ID, got, want)
		}
	}
}

func TestLooksAttachedGoesByTheSentencesThatCanTell(t *testing.T) {
	loose := testkit.Sentence("a , b", "(ROOT (S 0 2) 1)")
	attached := testkit.Sentence("a , b", "(ROOT (S 0 1 2))")
	silent := testkit.Sentence("a b .", "(ROOT (S 0 1) 2)")
	if tree.LooksAttached([]*tree.Sentence{silent, silent, silent, silent, loose}) {
		t.Error("short sentences hide a loose comma")
	}
	if !tree.LooksAttached([]*tree.Sentence{attached, attached, attached, attached, loose}) {
		t.Error("one loose comma outweighs four attached ones")
	}
	if got := testkit.Shape(loose.Root); got != "(ROOT (S 0 2) 1)" {
		t.Errorf("the sample changed to %s", got)
	}
}

func readShared(t *testing.T, path string) []*tree.Sentence {
	t.Helper()
	return testkit.Collect(t, all.Read(testkit.Shared(t, path), formats.ReadOptions{}))
}
