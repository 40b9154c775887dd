package parser

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/parser/internal/given"
	"github.com/crossbranch/crossbranch/parser/internal/networktest"
	"github.com/crossbranch/crossbranch/parser/internal/search"
	"github.com/crossbranch/crossbranch/tree"
)

// someOf gives each phrase and each arc of a tree with its own probability.
func someOf(rng *rand.Rand, root *tree.Node, phrases, arcs float64) *tree.Partial {
	partial := new(tree.Partial)
	for _, phrase := range root.Phrases() {
		if rng.IntN(4) == 0 {
			phrase.Label = tree.AnyLabel
		}
		if rng.Float64() < phrases {
			partial.Phrases = append(partial.Phrases, phrase)
		}
	}
	for _, arc := range root.Arcs() {
		if rng.Float64() < arcs {
			partial.Arcs = append(partial.Arcs, arc)
		}
	}
	return partial
}

// checkKept holds a tree to all that was given and not refused.
func checkKept(t *testing.T, s *tree.Sentence, root *tree.Node) {
	t.Helper()
	whole := &tree.Sentence{Words: s.Words, Root: root}
	if err := whole.Validate(); err != nil || !whole.HasHeads() {
		t.Fatalf("%s is no valid tree with heads: %v", testkit.Shape(root), err)
	}
	phrases, arcs := root.Phrases(), root.Arcs()
	for _, want := range s.Given.Phrases {
		refused := slices.ContainsFunc(s.Parse.Unkept, func(c *tree.Conflict) bool { return c.Phrase != nil && c.Phrase.String() == want.String() })
		at := slices.IndexFunc(phrases, func(got tree.Phrase) bool {
			return slices.Equal(got.Words, want.Words) && (got.Label == want.Label || want.Label == tree.AnyLabel)
		})
		if at >= 0 {
			phrases = slices.Delete(phrases, at, at+1) // a chain may have one twice
		} else if !refused {
			t.Fatalf("%s lacks %v", testkit.Shape(root), want)
		}
	}
	for _, want := range s.Given.Arcs {
		refused := slices.ContainsFunc(s.Parse.Unkept, func(c *tree.Conflict) bool { return c.Arc != nil && c.Arc.String() == want.String() })
		if arcs[want.Word].Head != want.Head && !refused {
			t.Fatalf("%s lacks %v", testkit.Shape(root), want)
		}
	}
}

func TestEveryGivenPhraseAndArcIsInEveryTree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed, variant := range []string{"joint", "attachment", "top3"} {
		var sentences []*tree.Sentence
		for i := range 150 {
			words := 1 + rng.IntN(25)
			if i%50 == 0 {
				words = maxWords + rng.IntN(2*maxWords)
			}
			s := networktest.Sentence(rng, words)
			s.Given = someOf(rng, s.Root, float64(rng.IntN(4))/3, float64(rng.IntN(4))/3)
			sentences = append(sentences, s)
		}
		for _, s := range parse(t, randomModel(t, variant, 1), Options{Beam: 1 + 2*seed, KBest: 3}, sentences...) {
			if len(s.Parse.Unkept) > 0 || s.Parse.Failure != nil {
				t.Fatalf("parts of one tree are refused: %v %v", s.Parse.Unkept, s.Parse.Failure)
			}
			shapes := map[string]bool{}
			for _, alternative := range s.Parse.Alternatives {
				checkKept(t, s, alternative.Root)
				shapes[search.Shape(alternative.Root)] = true
			}
			if len(shapes) != len(s.Parse.Alternatives) || s.Root != s.Parse.Alternatives[0].Root {
				t.Fatalf("%d of %d trees are distinct, or the first is not the best", len(shapes), len(s.Parse.Alternatives))
			}
		}
	}
}

func TestOfTwoTreesPartsAllAreKeptOrRefused(t *testing.T) {
	rng, p, refusals := rand.New(rand.NewPCG(3, 4)), newParser(t, randomModel(t, "attachment", 1), Options{Beam: 2}), 0
	for range 1000 {
		s := networktest.Sentence(rng, 1+rng.IntN(10))
		one, other := someOf(rng, s.Root, 0.3, 0.2), someOf(rng, networktest.Sentence(rng, len(s.Words)).Root, 0.1, 0.3)
		s.Given = &tree.Partial{Phrases: append(one.Phrases, other.Phrases...), Arcs: append(one.Arcs, other.Arcs...)}
		p.Parse([]*tree.Sentence{s})
		checkKept(t, s, s.Root)
		if (CheckGiven(s) != nil) != (len(s.Parse.Unkept) > 0) {
			t.Fatalf("the check says %v, and the parse %v", CheckGiven(s), s.Parse.Unkept)
		}
		refusals += len(s.Parse.Unkept)
	}
	if refusals == 0 {
		t.Error("nothing was refused")
	}
}

func TestMendingLeavesATreeThatHasAllThatIsGiven(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		s := networktest.Sentence(rng, 1+rng.IntN(15))
		partial := someOf(rng, s.Root, rng.Float64(), rng.Float64())
		for i := range partial.Phrases {
			partial.Phrases[i].Function = "" // in a chain, it could go to another phrase with that label
		}
		constraints, _ := given.New(partial, len(s.Words))
		before := testkit.Describe(s)
		if constraints.Mend(s.Root, "X"); testkit.Describe(s) != before {
			t.Fatalf("given %v,\n%s became\n%s", partial, before, testkit.Describe(s))
		}
	}
}

func TestAContradictionNamesItsCauseAndBothSides(t *testing.T) {
	np := func(words ...int) tree.Phrase { return tree.Phrase{Label: "NP", Words: words} }
	arc := func(word, head int) tree.Arc { return tree.Arc{Word: word, Head: head} }
	for _, c := range []struct {
		given tree.Partial
		cause tree.Cause
		says  string
	}{
		{tree.Partial{Phrases: []tree.Phrase{np(0, 1), np(1, 2)}}, tree.Overlap, "NP over words 2,3 beside the phrase NP over words 1,2"},
		{tree.Partial{Phrases: []tree.Phrase{np(0, 4)}}, tree.NoSuchWords, "words 1,5"},
		{tree.Partial{Phrases: []tree.Phrase{np(1, 1)}}, tree.NoSuchWords, "words 2,2"},
		{tree.Partial{Phrases: []tree.Phrase{np()}}, tree.NoSuchWords, "NP"},
		{tree.Partial{Phrases: []tree.Phrase{{Label: tree.RootLabel, Words: []int{0}}}}, tree.ReservedLabel, "ROOT"},
		{tree.Partial{Arcs: []tree.Arc{arc(0, 9)}}, tree.NoSuchWords, "head 10"},
		{tree.Partial{Arcs: []tree.Arc{arc(0, 1), arc(0, 2)}}, tree.SecondHead, "head 3 beside the arc from word 1 to its head 2"},
		{tree.Partial{Arcs: []tree.Arc{arc(0, tree.NoHead), arc(1, tree.NoHead)}}, tree.SecondRoot, "word 2 as the root beside word 1"},
		{tree.Partial{Arcs: []tree.Arc{arc(0, 1), arc(1, 2), arc(2, 0)}}, tree.Cycle, "head 2 and the arc"},
		{tree.Partial{Arcs: []tree.Arc{arc(1, 1)}}, tree.Cycle, "word 2"},
		{tree.Partial{Phrases: []tree.Phrase{np(0, 1)}, Arcs: []tree.Arc{arc(0, 2), arc(3, 1)}}, tree.ThroughPhrase, "words 1,2 and the arc from word 1"},
		{tree.Partial{Phrases: []tree.Phrase{np(0, 1)}, Arcs: []tree.Arc{arc(0, 1), arc(3, 0)}}, tree.ThroughPhrase, "word 4"},
	} {
		s := sentenceOf("w1", "w2", "w3", "w4")
		s.Given = &c.given
		conflict, ok := errors.AsType[*tree.Conflict](CheckGiven(s))
		if !ok || conflict.Cause != c.cause || !strings.Contains(conflict.Error(), c.says) {
			t.Errorf("%v: got %v, want %q and %q", c.given, conflict, c.cause, c.says)
		}
	}
}

func TestAGivenFunctionStays(t *testing.T) {
	s := sentenceOf("w1", "w2", "w3", "w4")
	s.Given = &tree.Partial{
		Phrases: []tree.Phrase{{Label: "MINE", Function: "own", Words: []int{0, 2}}},
		Arcs:    []tree.Arc{{Word: 1, Head: 3, Function: "obj"}, {Word: 2, Head: 0, Function: "nsubj"}},
	}
	parse(t, randomModel(t, "attachment", 1), Options{}, s)
	mine := slices.ContainsFunc(s.Root.Phrases(), func(p tree.Phrase) bool { return p.Label == "MINE" && p.Function == "own" })
	if arcs := s.Root.Arcs(); !mine || arcs[1].Function != "obj" || arcs[2].Function == "nsubj" {
		t.Errorf("got %s, want the functions that were given, but for the arc's that the model does not know", testkit.Describe(s))
	}
}

func TestOnlyANewModelReadsOldPrintAsModern(t *testing.T) {
	for variant, wantSame := range map[string]bool{"attachment": true, "joint": false} {
		model := randomModel(t, variant, 2)
		modern, old := sentenceOf("w1", "ws", "wü", "w2"), sentenceOf("w1", "wſ", "wuͤ", "vv2")
		old.Words[3].Normal = "w2"
		parse(t, model, Options{}, modern, old)
		same := modern.Parse.LogProb == old.Parse.LogProb && slices.EqualFunc(modern.Words, old.Words, func(a, b tree.Word) bool { return a.Tag == b.Tag })
		if same != wantSame || old.Words[1].Form != "wſ" {
			t.Errorf("%s: the scores are %v and %v, and the words %v", variant, modern.Parse.LogProb, old.Parse.LogProb, old.Words)
		}
	}
}

func TestLabelAllGivesEveryTreeItsFunctions(t *testing.T) {
	model, compared := randomModel(t, "secondary", 1), 0
	for _, s := range parse(t, model, Options{KBest: 4, LabelAll: true}, randomSentences(10, 8)...) {
		for _, alternative := range s.Parse.Alternatives {
			bare := alternative.Root.Clone()
			for node := range bare.Preorder() {
				node.Function = ""
			}
			again := &tree.Sentence{Words: s.Words, Given: &tree.Partial{Phrases: bare.Phrases(), Arcs: bare.Arcs()}}
			parse(t, model, Options{}, again)
			if search.Shape(again.Root) != search.Shape(bare) {
				continue
			}
			if compared++; !slices.Equal(again.Root.Arcs(), alternative.Root.Arcs()) {
				t.Fatalf("a later tree has %v, but as the best it has %v", alternative.Root.Arcs(), again.Root.Arcs())
			}
		}
	}
	if compared <= 10 {
		t.Errorf("only %d trees were compared", compared)
	}
}
