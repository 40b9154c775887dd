package query_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

var languages = []query.Syntax{query.TIGERSearch, query.Tregex, query.XPath}

func parse(t testing.TB, brackets string) *tree.Sentence {
	t.Helper()
	s, err := discbracket.Parse(brackets)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func expectCounts(t *testing.T, s *tree.Sentence, counts map[string]int) {
	t.Helper()
	for text, want := range counts {
		if got := len(find(t, text, s)); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

// checkLaws holds a query to what is true of all: it prints back, and a sentence in
// which it matches has what it needs. It counts those with a match, and those without the need.
func checkLaws(t *testing.T, q *query.Query, sentences ...*tree.Sentence) (matched, spared int) {
	t.Helper()
	again, err := query.Compile(q.Canonical(), query.Options{Syntax: q.Syntax()})
	if err != nil && (strings.Contains(err.Error(), "nested deeper") || strings.Contains(err.Error(), "no macro")) {
		return 0, 0
	}
	if err != nil || again.Canonical() != q.Canonical() || !slices.Equal(again.Names(), q.Names()) {
		t.Fatalf("%s\nprints as %s\nand that as %v, %v", q, q.Canonical(), again, err)
	}
	matcher, other := q.NewMatcher(), again.NewMatcher()
	need, counted := matcher.Flat().Need(), matcher.Flat().Counted()
	var laidOut flat.Tree
	for _, s := range sentences {
		laidOut.Load(s)
		matches, err := matcher.Find(s)
		others, otherErr := other.Find(s)
		if err == nil && otherErr == nil && !slices.EqualFunc(matches, others, slices.Equal) {
			t.Fatalf("%s\nhas other matches than %s", q, q.Canonical())
		}
		if count, isSure := countByShapes(&laidOut, counted); isSure && err == nil && count != len(matches) {
			t.Fatalf("%s\nhas %d matches, and %d by shapes, in %s", q, len(matches), count, testkit.Describe(s))
		}
		switch met := laidOut.Meets(need); {
		case len(matches) > 0 && !met:
			t.Fatalf("%s\nmatches without its need in %s", q, testkit.Describe(s))
		case len(matches) > 0:
			matched++
		case !met:
			spared++
		}
	}
	return matched, spared
}

func countByShapes(t *flat.Tree, counted flat.Guess) (count int, isSure bool) {
	if counted == nil {
		return 0, false
	}
	truths := map[flat.Truth]int{}
	for n := range t.Nodes {
		truths[counted(new(t.Shape(n)))]++
	}
	for _, edge := range t.Edges {
		truths[counted(new(t.EdgeShape(edge)))]++
	}
	return truths[flat.Yes], truths[flat.Maybe] == 0
}

func TestSimpleQueriesAreCountedByShapes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{
		`//node`, `//node[@rel="su"][not(@cat="np")]`, `//node[@cat="np"]/node[@rel="su"]`, `//node/node`, `//node[@cat="top"]/node[@pt="n"]`,
		`[NT]`, `[cat="NP"] >su []`, `[] > [func="hd"]`, `#a:[pos="n"] & #b > #a & #b:[cat!="S" & gaps>0]`,
	} {
		q, sure := compile(t, text), 0
		var laidOut flat.Tree
		for range 100 {
			s := testkit.AnnotatedSentence(rng, 1+rng.IntN(7))
			checkLaws(t, q, s)
			laidOut.Load(s)
			if _, isSure := countByShapes(&laidOut, q.NewMatcher().Flat().Counted()); isSure {
				sure++
			}
		}
		if sure < 20 {
			t.Errorf("%s: only %d of 100 were counted", text, sure)
		}
	}
}

func TestRandomQueriesPrintBackAndKnowWhatTheyNeed(t *testing.T) {
	for _, language := range languages {
		rng := rand.New(rand.NewPCG(3, 4))
		const queries, sentencesEach = 400, 12
		var matched, spared int
		for range queries {
			text := testkit.RandomQuery(rng, string(language))
			q, err := query.Compile(text, query.Options{Syntax: language})
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			sentences := make([]*tree.Sentence, sentencesEach)
			for i := range sentences {
				sentences[i] = testkit.AnnotatedSentence(rng, 1+rng.IntN(7))
			}
			m, s := checkLaws(t, q, sentences...)
			matched, spared = matched+m, spared+s
		}
		if least := queries * sentencesEach / 6; matched < least || spared < least {
			t.Errorf("%s: %d trials matched and %d were spared, so the test shows little", language, matched, spared)
		}
	}
}

func TestAQuerysLanguageIsRecognised(t *testing.T) {
	for language, texts := range map[query.Syntax][]string{
		query.TIGERSearch: {`[]`, `#a`, `(#a > #b)`, `root(#r)`},
		query.XPath:       {`//node`, `/alpino_ds`, `( //node)[1]`, `(: why :) //node`, `for $n in //node return $n`, `/`},
		query.Tregex:      {`NP`, `@NP`, `@NP < DT`, `/^WH/`, `/NN.*/`, `/NP|VP/ < /x/`, `(NP < DT)`, `root`, `no`, `!NP`, `NN, JJ`, `z.B.`, `'s`, `"a b"`},
	} {
		for _, text := range texts {
			if got := compile(t, text).Syntax(); got != language {
				t.Errorf("%s: got %s", text, got)
			}
		}
	}
}

func TestWhatIsNoQueryGetsAdvice(t *testing.T) {
	for text, want := range map[string]string{
		"de regering": "as an example", "Ik heb een boek gekocht, dat mooi is.": "as an example", "Ja, dat is 't.": "as an example",
		"Ik heb [een boek] gekocht": "as an example", "It's 5 o'clock!": "as an example", "NP DT < the": "expected a relation",
		"S < `NP": "name the node",
	} {
		if _, err := query.Compile(text, query.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestWordClassesKnowAllLetters(t *testing.T) {
	expectCounts(t, parse(t, "(ROOT (NN 0=Éloïse) (NN 1=straße) (NN 2=Ζεύς) (NN 3=a-ü) (X 4=+))"), map[string]int{
		`[word=/\w+/]`:                   3,
		`[word=/[\w-]+/]`:                4,
		`[word=/[^\W\d]+/]`:              3,
		`[word=/.*\W.*/]`:                2,
		`[word=/[][:alpha:]\w]+/]`:       3,
		`[word=/\Q\w\E|\\w/]`:            0,
		`/\bü\b/`:                        1,
		`/\be\b/`:                        0,
		`//node[matches(@word, "ß\Be")]`: 1,
	})
}

func TestMorphologyByFeature(t *testing.T) {
	s := parse(t, "(ROOT (NP (ART 0=den) (NN 1=Kindern)) (VVFIN 2=hilft))")
	for _, morphs := range [][]string{
		{"Case=Dat|Definite=Def|Number=Plur", "Case=Dat|Gender=Neut|Number=Plur", "Mood=Ind|Number=Sing|Person=3|Tense=Pres"},
		{"Dat.Pl.*", "Dat.Pl.Neut", "3.Sg.Pres.Ind"},
	} {
		for i, morph := range morphs {
			s.Words[i].Morph = morph
		}
		expectCounts(t, s, map[string]int{
			`[Case="Dat" & Number="Plur"]`: 2, `[Case="--" & Person="3" & Mood="Ind"]`: 1, `//node[@Gender="Neut"]`: 1,
			`[Number=#n] . [Number!=#n]`: 1,
		})
	}
}

func named(name string) (string, error) {
	text, ok := map[string]string{
		"shared": `#s:[cat=("NP"|"NEVER")] & some(#p >~su #s)`, "noun": `#p:[pos="n"]`, "both": `@shared & #s > #p & @noun`,
		"path": `//node[@cat="never"]`, "loop": `[] & @loop`, "broken": `[cat=`,
	}[name]
	if !ok {
		return "", errors.New("no such name")
	}
	return text, nil
}

func TestNamedQueriesInsideOthers(t *testing.T) {
	s, options := sample(t), query.Options{Named: named}
	for text, want := range map[string]int{
		`@shared`: 1, `@path`: 0, `@shared & #s:[length>2]`: 0, `@shared | @noun`: 2, `@NP`: 1,
		`#s:[NT] & no(@shared)`: 4, `#other:[NT] & no(@shared)`: 0,
		`@shared & #s > #p`: 2, // not the #p in its some()
		`@both`:             1,
	} {
		q, err := query.Compile(text, options)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		lint := q.NewLint()
		lint.Add(s)
		matches, _ := q.NewMatcher().Find(s)
		if len(matches) != want || len(find(t, q.String(), s)) != want || len(lint.Warnings()) > 0 {
			t.Errorf("%s, which is %s: got %d matches, and %q", text, q, len(matches), lint.Warnings())
		}
	}
	for text, want := range map[string]string{
		`@nothing`: "no such name", `[] & @nothing`: "column 6, after `[] &`: no such name", `@loop`: "@loop uses itself",
		`[] & @path`: "not in the TIGERSearch language", `no(@broken)`: "@broken: the query, column 6",
	} {
		if _, err := query.Compile(text, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if q, _ := query.Compile("@both", options); !slices.Equal(q.Included(), []string{"both", "noun", "shared"}) {
		t.Errorf("got %q", q.Included())
	}
}

func TestValuesOfAMatch(t *testing.T) {
	s := parse(t, "(ROOT (S (NP (NN 0=Bücher) (RC (PRELS 4=die) (V 5=fehlen))) (V 1=sucht) (PPER 2=er) ($, 3=,)))")
	s.Words[0].Morph = "Case=Acc"
	q := compile(t, `#host > #clause:[cat="RC"]`)
	for name, want := range map[string]string{
		"distance(host,clause)": "2", "distance(#clause, #host)": "2", "host.Case": "Acc", "clause.length": "2",
		"#host.words": "Bücher … die fehlen", "clause.label": "RC", "clause.Case": "",
	} {
		if v, err := q.NewValue(name); err != nil || v.Of(s, find(t, q.String(), s)[0]) != want {
			t.Errorf("%s: not %q: %v", name, want, err)
		}
	}
	for _, name := range []string{"year", "n1.word", "distance(host)", ".word"} {
		if _, err := q.NewValue(name); !errors.Is(err, query.ErrNoNode) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func fuzz(f *testing.F, language query.Syntax, seeds ...string) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, seed := range seeds {
		f.Add(seed)
	}
	for i := 0; i < 20 && language != ""; i++ {
		f.Add(testkit.RandomQuery(rng, string(language)))
	}
	sentences := []*tree.Sentence{sample(f), testkit.AnnotatedSentence(rng, 6)}
	f.Fuzz(func(t *testing.T, text string) {
		macros, _, _ := query.ReadMacros(text)
		q, err := query.Compile(text, query.Options{Syntax: language, Macros: macros})
		if fault, ok := errors.AsType[*query.SyntaxError](err); err != nil {
			if !ok || fault.Line < 1 || fault.Column < 1 || fault.Column > len(text)+1 && len(macros) == 0 {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		lint := q.NewLint()
		lint.Add(sentences[0])
		lint.Warnings()
		checkLaws(t, q, sentences...)
		matches, _ := q.NewMatcher().Find(sentences[0])
		for _, match := range matches {
			if len(match) != len(q.Names()) || !slices.ContainsFunc(match, func(n query.Node) bool { return n.Node != nil }) {
				t.Fatalf("a match is %v", match)
			}
		}
	})
}

func FuzzCompile(f *testing.F) {
	fuzz(f, "", `%m% .2,3 [word="\""]`, "m = \"\"\"x\n# y\"\"\"", `/NP/ < a.b`, `//node`,
		`#a:[cat=("NP"|/P./) & !T] >*  #b:[pos=#p:"n"] & (arity(#a,1,2) | no(#b !$.* [#f:(gaps>=1)])) & #a >~su [] // c`)
}

func FuzzTIGERSearch(f *testing.F) { fuzz(f, query.TIGERSearch) }

func FuzzTregex(f *testing.F) { fuzz(f, query.Tregex, `PRP$ %.. i@"a/b" <<' /x/i = * ;`) }

func FuzzXPath(f *testing.F) {
	fuzz(f, query.XPath,
		`//node[@cat="np" and count(../node[last()]/@*) > -1 div 2]/ancestor-or-self::*[1] | (/*//text())[substring(., 1, 2)]`,
		`for $a in //node, $b in (1 to 2)[. > 1] return if ($a is /) then () else $a[tokenize(replace(@word, 'a''', "$0"), "a")[2] || 1e1] (: c :)`,
		`let $a := reverse(//@id) return subsequence($a, max($a) idiv 2)[index-of(distinct-values($a), .) lt string-join($a, "")]`)
}
