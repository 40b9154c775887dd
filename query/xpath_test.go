package query_test

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

func compile(t testing.TB, text string) *query.Query {
	t.Helper()
	q, err := query.Compile(text, query.Options{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return q
}

func find(t testing.TB, text string, s *tree.Sentence) []query.Match {
	t.Helper()
	matches, err := compile(t, text).NewMatcher().Find(s)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return matches
}

// sample is "Daar heeft één man naar gezocht .", with a shared subject.
func sample(t testing.TB) *tree.Sentence {
	t.Helper()
	s := testkit.Collect(t, all.Read("testdata/sentence.xml", formats.ReadOptions{}))[0]
	tree.AlpinoHeads.Mark(s)
	return s
}

// answers yields the lines of a file: what another tool finds, a tab and a query.
func answers(t *testing.T, name string) iter.Seq2[string, string] {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(string(data)) {
			if answer, text, _ := strings.Cut(line, "\t"); !yield(answer, text) {
				return
			}
		}
	}
}

// The queries are random ones, over every axis and operator and most functions.
func TestXPathSelectsWhatLxmlDoes(t *testing.T) {
	s := sample(t)
	var byID []query.Match
	for id := range 13 {
		byID = append(byID, find(t, fmt.Sprintf("//node[@id=%d]", id), s)...)
	}
	for ids, text := range answers(t, "sentence-queries.tsv") {
		var want []query.Match
		for id := range strings.FieldsSeq(ids) {
			n, _ := strconv.Atoi(id)
			want = append(want, byID[n])
		}
		if got := find(t, text, s); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%s: got %d nodes, want the ids %s", strings.TrimSpace(text), len(got), ids)
		}
	}
}

func TestXPathCountsWhatLxmlAndElementpathDoInTheTreebank(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "alpino/xml"), "*.xml"))
	var sentences []*tree.Sentence
	for _, path := range paths {
		sentences = append(sentences, testkit.Collect(t, all.Read(path, formats.ReadOptions{}))...)
	}
	expectAnswers(t, "alpino-queries.tsv", sentences)
	expectAnswers(t, "alpino-xpath2.tsv", sentences)
}

// expectAnswers holds the counts in some sentences to those of a file.
func expectAnswers(t *testing.T, name string, sentences []*tree.Sentence) {
	for want, text := range answers(t, name) {
		matcher, count := compile(t, text).NewMatcher(), 0
		for _, s := range sentences {
			matches, _ := matcher.Find(s)
			count += len(matches)
		}
		if strconv.Itoa(count) != want {
			t.Errorf("%s: got %d, want %s", text, count, want)
		}
	}
}

func TestXPathSeesWhatIsAroundTheTree(t *testing.T) {
	s := sample(t)
	s.Fields = []tree.Field{{Name: "year", Type: tree.IntField, Value: "1999"}, {Name: "none", Null: true}}
	s.Root.Children[0].Confidence = 0.9
	for text, want := range map[string]int{
		`/alpino_ds[metadata/meta[@name="year" and @type="int"]/@value < 2000]`: 1,
		`//meta`:                    1,
		`//sentence[@sentid="s1"]`:  1,
		`//comment[. = "made up"]`:  1,
		`//node[@confidence = 0.9]`: 1,
		`//node[@id=8]/@*`:          10,
		`//@lemma[. = "man"]/../..`: 1,
		`//node[string(1 div 0) = "Infinity" and string(0 div 0) = "NaN" and string(-0) = "0"][@cat="np"]`: 1,
	} {
		if got := len(find(t, text, s)); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestXPath2(t *testing.T) {
	s := sample(t)
	s.Fields = []tree.Field{{Name: "speaker", Value: "An\nBo"}}
	for _, holds := range []string{
		`count((1, (), (2, 3))) = 3`, `sum(1 to 4) = 10`, `(5, 6, 7)[. > 5][last()] = 7`, `(1, 2) != (1, 2)`, `not(() = ())`,
		`count(//node[@cat="np"]/node/number(@begin)) = 2`, `count((//node, //node)) = 26`, `count((//node, //node)/.) = 13`,
		`every $x in () satisfies false()`, `some $x in (1, 2), $y in (2, 3) satisfies $x = $y`, `(for $x in 1 to 3 return $x * 2)[2] = 4`,
		`let $w := //@word return count($w) = 7`, `if (//meta[@value="Bo"]) then count(//meta) = 2 else false()`,
		`"10" lt "9" and "10" > "9" and 7 idiv 2 eq 3`, `//node[@id=1] << //node[@id=2] and //node[@id=1] is (//node)[2]`,
		`count(//node[@word] except //node[@pt="ww"]) = 5 and count(//node[@word] intersect //node[@rel="hd"]) = 4`,
		`lower-case("É") || upper-case("é") = "éÉ" and ends-with("één", "n") and matches("Één", "^é \w+$", "ix")`,
		`replace("a-b", "(.)-(.)", "$2\$$1") = "b$a" and string-join(reverse(tokenize("a, b", ", *")), "+") = "b+a"`,
		`max(//@end) = 7 and min((3, 2)) = 2 and avg((1, 2)) = 1.5 and empty(max(())) and abs(-1e1) = 10`,
		`deep-equal(distinct-values((1, 2, 1)), subsequence(0 to 5, 2, 2)) and index-of(("a", "b"), "b") = 2 and head(tail(1 to 3)) = 2`,
		`xs:integer("12") = 12 and fn:exists(root()/alpino_ds) (: a (: nested :) comment :) and 'it''s' = "it's"`,
	} {
		expectCounts(t, s, map[string]int{"/*[" + holds + "]": 1, "/*[not(" + holds + ")]": 0})
	}
}
