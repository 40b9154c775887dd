package query_test

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/query"
)

func Example() {
	s, _ := discbracket.Parse("(ROOT (S (VP (PROAV 0=Darüber) (VVPP 2=nachgedacht)) (VAFIN 1=wird)))")
	q, err := query.Compile(`#p:[cat="VP"] >@g #w`, query.Options{})
	if err != nil {
		log.Fatal(err)
	}
	matches, _ := q.NewMatcher().Find(s)
	for _, match := range matches {
		fmt.Println(match[0].Label, match[0].Positions(), "has in its gap", s.Words[match[1].Position].Form)
	}
	// Output: VP [0 2] has in its gap wird
}

func TestWhatTheRandomQueriesLeaveOut(t *testing.T) {
	s := sample(t)
	for text, want := range map[string]int{
		`[]`:                                  12,
		`[word="\."] // a comment`:            1,
		`[word=/(?i)daar/ & lemma="daar"]`:    1,
		`[wvorm="pv"]`:                        1,
		`[wvorm="--"]`:                        5,
		`[cat="PPART"] > [cat="PP"] >hd []`:   1,
		`[cat="PPART"] >~su [cat="NP"]`:       1,
		`#a:[pos=#p] .* #b:[pos=#p]`:          1,
		`#a:[#f:(NT & !cat="ROOT")] & [#f]`:   4,
		`#a:[word=#w] & #a:[lemma!=#w]`:       3,
		`#a:[T] & no(#a $ [NT])`:              4,
		`#a:[cat="NP"] | #a:[cat=/NP|PP/]`:    2,
		`[cat="NP"] >/d.*/ [] & root([FREC])`: 1,
	} {
		if got := len(find(t, text, s)); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestABadQueryGetsItsPlaceAndWhatWasExpected(t *testing.T) {
	for text, want := range map[string]string{
		`[cat="NP"`:                             "column 10, after `[cat=\"NP\"`: expected &, | or ], but found the end",
		"[word=\"é\"] >\n  [cat=NP]":            "line 2, column 8, after `[cat=`: expected a value",
		`[kat="NP"]`:                            "column 2, after `[`: there is no feature kat",
		`[word="x]`:                             "never closed",
		`[word=/(/]`:                            "missing closing )",
		`[word=/a)(b/]`:                         "unexpected )",
		`#a >`:                                  "expected a node",
		`#a >0 #b`:                              "at least 1",
		`#a .3,2 #b`:                            "is empty",
		`#a >@x #b`:                             "expected l, r, h or g",
		`!(#a > #b)`:                            "write no(",
		`no([])`:                                "needs a node outside",
		`#a & [pos=#a]`:                         "both a node and a value",
		`[word>"a"]`:                            "is a number",
		`np(#a)`:                                "one of root",
		`#a & %b%`:                              "column 6, after `#a &`: there is no macro b",
		strings.Repeat("(", 999):                "nested deeper",
		strings.Repeat("(#a|#b) & ", 20) + "#a": "alternatives",
		`//node[@cat="np"`:                      "expected an operator or ]",
		`//node/sideways::node`:                 "no axis sideways",
		`//node[name("a")]`:                     "expected nodes",
		`//node[contains(@word)]`:               "cannot take 1 arguments",
		`//node[frob()]`:                        "no function frob()",
		`//node = 1`:                            "must select nodes",
		`//node[$x]`:                            "no variable $x",
		`//node[matches(@word, @lemma)]`:        "needs a text in quotes",
		`//node[matches(@word, "a", "k")]`:      "no flag k",
		`//node[(1, 2)[@cat]]`:                  "a path cannot start here",
		`//node[@id cast as xs:int]`:            "use number()",
		`//node[replace(@word, "\b", "")]`:      "only in a pattern that tests",
		`//node[1] (: open`:                     "expected an operator",
		`NP < `:                                 "column 5, after `NP <`: expected a node",
		`NP < (VP`:                              "expected a relation or )",
		`NP <0 DT`:                              "counted from 1",
		`NP < =x`:                               "no node before this one is named x",
		`/^NP/ < /(/`:                           "missing closing )",
		`/^a/#1%x`:                              "no group 1",
		`het oude boek`:                         "give them as an example",
		`[] & @name`:                            "there is no query @name",
		``:                                      "expected a node",
	} {
		_, err := query.Compile(text, query.Options{})
		if _, ok := errors.AsType[*query.SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestMacros(t *testing.T) {
	macros, err := query.ParseMacros("\ufeff# made up\r\nhead = \"\"\"@rel=\"hd\"\"\"\"\r\nverb=\"\"\"(%head% and\n @pt='ww' and @word!='%head%')\"\"\"\nloop = \"\"\"%loop%\"\"\"")
	if err != nil {
		t.Fatal(err)
	}
	q, err := query.Compile("//node[%verb%]", query.Options{Macros: macros})
	if err != nil || q.String() != "//node[(@rel=\"hd\" and\n @pt='ww' and @word!='%head%')]" {
		t.Errorf("got %v, %v", q, err)
	}
	for i := range 40 {
		macros[fmt.Sprint("m", i)] = fmt.Sprintf("%%m%d%%%%m%[1]d%%", i+1)
	}
	macros["m40"] = ""
	for text, want := range map[string]string{"%loop%": "uses itself", "%m0%": "longer than the limit"} {
		if _, err := query.Compile(text, query.Options{Macros: macros}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := query.ParseMacros("a = \"\"\"x\"\"\"\n\nb = x\n"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("got %v", err)
	}
}

func TestAQueryThatExplodesStopsAndTheMatcherGoesOn(t *testing.T) {
	long, short := testkit.RandomSentence(rand.New(rand.NewPCG(1, 1)), 150), testkit.RandomSentence(rand.New(rand.NewPCG(1, 1)), 1)
	for _, text := range []string{
		`#a & #b & #c`,
		`root(#r) & no(#a !> #b !> #c !> #d !> #e & no(#a !> #b !> #c !> #d !> #e))`,
		`//node[//node[//node[//node[@id < 0]]]]`,
		`__=a .. __=b .. __=c .. __=d`,
		`//node[//node[string-length(translate(concat(` + strings.Repeat("string(/), ", 50) + `"."), "w", "v")) = 0]]`,
		`//node[some $a in 1 to 200 * count(//node), $b in //node satisfies $a < 0]`,
		`[word=/` + strings.Repeat("(.?){1000}", 20) + `x/]`,
		`//node[matches(@word, "` + strings.Repeat("(.?){1000}", 20) + `x")]`,
	} {
		matcher := compile(t, text).NewMatcher()
		if matches, err := matcher.Find(long); !errors.Is(err, query.ErrLimit) || matches != nil {
			t.Errorf("%s: got %d matches, %v", text, len(matches), err)
		}
		if _, err := matcher.Find(short); err != nil {
			t.Errorf("%s: the next sentence gives %v", text, err)
		}
	}
}

func TestLintNamesWhatTheCorpusLacks(t *testing.T) {
	for text, want := range map[string]string{
		`[cat="NP"] >hd [word="none" & lemma="none"] & [] >~su []`: "",
		`//node[@cat="top" and @rel="top" and node/@rel="--"]`:     "",
		`[cat="np"]`:               `the corpus never has the label "np"; the nearest that it has is "NP"`,
		`[cat="VROOT"]`:            `the corpus never has the label "VROOT"; the nearest that it has is "ROOT"`,
		`[] >obj []`:               `the corpus never has the function "obj"; the nearest that it has is "obj1"`,
		`//node["PP"=node/@cat]`:   `the corpus never has the @cat "PP"; the nearest that it has is "pp"`,
		`//node[@wvorm="vdd"]`:     `the corpus never has the wvorm "vdd"; the nearest that it has is "vd"`,
		`//node[@pos="verb"]`:      "no word has @pos: the tags are in @pt",
		`//node[@root="zoek"]`:     "a search sees no attribute root; use @lemma",
		`//nod`:                    "a search sees no element nod",
		`[cat=/.*su/]`:             "no label in the corpus matches /.*su/; a function, such as the SBJ of NP-SBJ, is in func",
		`[pos=/V.*/] | [cat=/.P/]`: "no tag in the corpus matches /V.*/",
		`@NP < /^WH/ < none`:       "no label or tag in the corpus matches /^WH/",
		`SMAN`:                     `the corpus never has the label or tag "SMAN"; the nearest that it has is "SMAIN"`,
		`[Case="Dat"]`:             "the query needs a Case, and the corpus has none",
		`//meta[@value="BE"]`:      "the query needs a column for <meta>, and the corpus has none",
		`//node/following-sibling::node`: "following-sibling:: goes by the order of first words, with empty nodes last, " +
			"and a treebank's own files may have another; compare @begin to count the same in both",
		`[confidence>0.5]`: "the query needs a confidence, and the corpus has none",
	} {
		lint := compile(t, text).NewLint()
		lint.Add(sample(t))
		if got := strings.Join(lint.Warnings(), "; "); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestMacroFilesAsPaQuTakesThem(t *testing.T) {
	macros, warnings, err := query.ReadMacros("old notes\n-----\nx = \"\"\"@cat\n\t# isn't %this%\n#nor this\n and @rel\n  #\"\"\"\nnp = \"\"\"\n#np:[cat=\"NP\"]\"\"\"")
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "line 1 ") || !strings.Contains(warnings[0], ": 2)") {
		t.Fatalf("got %q, %v", warnings, err)
	}
	for text, want := range map[string]string{"//node[%x%]": "//node[@cat and @rel]", "%np%": `#np:[cat="NP"]`} {
		if q, err := query.Compile(text, query.Options{Macros: macros}); err != nil || q.Canonical() != want {
			t.Errorf("%s: got %v, %v", text, q, err)
		}
	}
}
