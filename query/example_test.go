package query_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

func ExampleFromExample() {
	example, _ := query.ParseExample("[Darüber:word] wird [oft nachgedacht].", query.ByTag)
	// This stands for the parse of example.Text.
	s, _ := discbracket.Parse("(ROOT (S (VP (PROAV 0=Darüber) (AVP (ADV 2=oft)) (VVPP 3=nachgedacht)) (VAFIN 1=wird)) ($. 4=.))")
	marks, err := example.Marks(s)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := query.FromExample(s, marks, true)
	fmt.Println(text)
	// Output:
	// [cat="VP" & wordgaps>0] {
	//   > #darüber:[word="Darüber"]
	//   & > [cat="AVP"] > #oft:[pos="ADV"]
	//   & > #nachgedacht:[pos="VVPP"]
	// }
	// & #darüber .* #oft .* #nachgedacht
}

// findsItself marks words of s at random, and looks for a match with just those.
func findsItself(t *testing.T, rng *rand.Rand, s *tree.Sentence) {
	t.Helper()
	var marks []query.Mark
	wanted := slices.Sorted(slices.Values(rng.Perm(len(s.Words))[:1+rng.IntN(min(len(s.Words), 8))]))
	if rng.IntN(4) == 0 && len(s.Words) <= 60 {
		wanted = s.Root.Positions()
	}
	for _, position := range wanted {
		by := []query.Likeness{query.ByWord, query.ByTag, query.ByAny, query.ByLemma}[rng.IntN(3+min(1, len(s.Words[position].Lemma)))]
		marks = append(marks, query.Mark{Position: position, By: by})
	}
	text, err := query.FromExample(s, marks, rng.IntN(2) == 0)
	if err != nil {
		t.Fatal(err)
	}
	found := false
	for _, match := range find(t, text, s) {
		var positions []int
		for _, n := range match {
			if n.IsWord() {
				positions = append(positions, n.Position)
			}
		}
		slices.Sort(positions)
		if found = found || slices.Equal(positions, wanted); len(slices.Compact(positions)) != len(wanted) {
			t.Fatalf("%s\nhas one word for two in %s", text, testkit.Describe(s))
		}
	}
	if !found {
		t.Fatalf("%s\ndoes not find %v in %s", text, wanted, testkit.Describe(s))
	}
}

func TestAnExampleFindsItself(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		findsItself(t, rng, testkit.AnnotatedSentence(rng, 1+rng.IntN(12)))
	}
}

func TestExamplesFromTheTreebanksFindThemselves(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, s := range testkit.Collect(t, all.Read(testkit.Shared(t, "alpino/dev.unattached.export"), formats.ReadOptions{})) {
		findsItself(t, rng, s)
	}
}

func marksOf(typed, words string) (string, error) {
	example, err := query.ParseExample(typed, query.ByTag)
	if err != nil {
		return "", err
	}
	s := new(tree.Sentence)
	for form := range strings.FieldsSeq(words) {
		s.Words = append(s.Words, tree.Word{Form: form})
	}
	marks, err := example.Marks(s)
	return fmt.Sprint(marks), err
}

func TestBracketsMarkWords(t *testing.T) {
	for typed, want := range map[string]string{
		`Één  [boek, zei] hij.`:      "[{1 tag} {2 tag} {3 tag}]",
		`Één boek:lemma, zei hij.`:   "[{0 tag} {1 lemma} {3 tag} {4 tag}]",
		`[Één]:any boek, zei [hij].`: "[{0 any} {4 tag}]",
		`[Één boek, zei hij.`:        "column 1: this [ has no partner",
		`Één] boek`:                  "column 4, after `Één`: this ] has no partner",
		`Één boek, zei hij. \[Ja\]`:  "more than one sentence",
	} {
		if got, err := marksOf(typed, "Één boek , zei hij ."); !strings.HasSuffix(got, want) && !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s, %v", typed, got, err)
		}
	}
}

func FuzzParseExample(f *testing.F) {
	f.Add(`a [b:lemma \[c]:any d`)
	f.Fuzz(func(t *testing.T, typed string) {
		if example, err := query.ParseExample(typed, query.ByTag); err == nil {
			if _, err := marksOf(typed, example.Text); err != nil {
				t.Fatal(err)
			}
		}
	})
}
