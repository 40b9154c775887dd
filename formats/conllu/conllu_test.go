package conllu_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/conllu"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

const sentence = `# newdoc id = d1
# sent_id = a-1
# text = Who is New York for?
1	Who	who	PRON	WP	PronType=Int	0	root	0:root	_
2-3	isNY	_	_	_	_	_	_	_	_
2	is	be	AUX	VBZ	_	1	cop	1:cop|3.1:aux	_
3	New York	_	_	NNP	_	1	nsubj	1:nsubj:x	_
3.1	meant	mean	VERB	_	_	_	_	1:dep	_
4	for	for	ADP	IN	_	2	case	1:mark|2:case	SpaceAfter=No
5	?	?	PUNCT	.	_	1	punct	1:punct	_

`

func read(t *testing.T, text string) readtest.Result {
	t.Helper()
	return readtest.Text(t, conllu.Format, "t.conllu", text)
}

// withHeads is a sentence whose words have these heads.
func withHeads(heads ...string) string {
	var text strings.Builder
	for i, head := range heads {
		fmt.Fprintf(&text, "%d\tw\t_\tX\t_\t_\t%s\tdep\t_\t_\n", i+1, head)
	}
	return text.String() + "\n"
}

func TestRead(t *testing.T) {
	result := read(t, sentence+withHeads("0")+withHeads("_", "_"))
	s := result.Want(t, 3)
	want := `id "a-1" comment "text = Who is New York for?"
0 "Who" lemma "who" tag "PRON" morph "PronType=Int"
1 "is" lemma "be" tag "AUX" morph ""
2 "New York" lemma "" tag "NNP" morph ""
3 "for" lemma "for" tag "ADP" morph ""
4 "?" lemma "?" tag "PUNCT" morph ""
(ROOT (PRONP:root 0:hd (AUXP:cop 1:hd 3:case+mark>PRONP[0 1 2 3 4]) 2:nsubj 4:punct))`
	if got := testkit.Describe(s[0]); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := testkit.Shape(s[0].Root) + testkit.Shape(s[1].Root); got != "(ROOT (PRONP* 0* (AUXP 1* 3) 2 4))(ROOT 0*)" {
		t.Errorf("got the heads %s", got)
	}
	if s[1].DocID != "d1" || s[1].ID != "2" || s[2].Root != nil {
		t.Errorf("got %+v and %+v", s[1], s[2])
	}
	result.WantNotices(t, "multiword tokens", "empty nodes", "enhanced dependencies")
}

func TestSpacingMakesNoDifference(t *testing.T) {
	want := testkit.Describe(read(t, sentence).Want(t, 1)[0])
	for _, space := range []string{" ", "\t", "\u00a0", "\u3000", "\f", "\u0085"} {
		text := strings.NewReplacer("\n", space+"\n", " = ", "="+space).Replace("\n" + sentence)
		if got := testkit.Describe(read(t, text).Want(t, 1)[0]); got != want {
			t.Errorf("with %q: got\n%s\nwant\n%s", space, got, want)
		}
	}
}

func TestBadSentencesAreNamedAndPassed(t *testing.T) {
	chain := make([]string, 1002)
	for i := range chain {
		chain[i] = fmt.Sprint(i)
	}
	for _, c := range []struct{ text, want string }{
		{"# sent_id = x\n" + withHeads("0", "3"), `t.conllu:3: sentence x: the HEAD "3"`},
		{withHeads("0", "x"), `the HEAD "x"`},
		{withHeads("0", "3", "2"), "cycle"},
		{withHeads("1"), "cycle"},
		{withHeads(chain...), "limit of 1,000 levels"},
		{"1\tw\t_\n\n", "3 columns"},
		{strings.TrimSpace(withHeads("0")) + "\n" + withHeads("0"), `:2: the ID is "1", where word 2 is due`},
		{strings.Replace(withHeads("0"), "w", "", 1), "word 1 is empty"},
	} {
		result := read(t, c.text+withHeads("0"))
		if result.WantError(t, c.want, true); len(result.Sentences) != 1 {
			t.Errorf("%s: the next sentence is lost", c.want)
		}
	}
	read(t, sentence+"# sent_id = cut\n").WantError(t, "sentence cut: the file ends", true)
}

func TestRecognise(t *testing.T) {
	for head, want := range map[string]bool{
		sentence: true,
		strings.ReplaceAll(withHeads("0"), "\t", "  "): true,
		strings.ReplaceAll(sentence, "\n", " \r\n"):    true,
		"1 man went to mow 2 meadows with his dog\n":   false,
		"1\tword\tNN\n": false,
		"# A title\n":   false,
	} {
		if got := conllu.Format.Recognise([]byte(head)); got != want {
			t.Errorf("%.60q: got %t", head, got)
		}
	}
}

func TestWriteFindsHeadsAndSpaces(t *testing.T) {
	s := testkit.Sentence("Darüber/PROAV wird/VAFIN gelacht/VVPP ./$.", "(ROOT (S (VP:OC 0:OP 2:HD) 1:HD) 3)")
	s.Text, s.Words[1].Morph = "Darüber wird\ngelacht.", "3|Sg"
	want := `# sent_id = 1
# text = Darüber wird gelacht.
# upos = mapped from xpos
1	Darüber	_	ADV	PROAV	_	3	OP	3:OP	_
2	wird	_	AUX	VAFIN	_	3	HD	3:HD	Morph=3\pSg
3	gelacht	_	VERB	VVPP	_	0	root	0:root	SpaceAfter=No
4	.	_	PUNCT	$.	_	3	punct	3:punct	_

`
	if got := readtest.Write(t, conllu.Format, s); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if s.HasHeads() {
		t.Error("writing marked heads in the sentence")
	}
}

// arcs returns each word's head word, or -1.
func arcs(s *tree.Sentence) []int {
	heads := slices.Repeat([]int{-1}, len(s.Words))
	for node := range s.Root.Preorder() {
		for _, child := range node.Children {
			if !child.Head {
				heads[child.HeadWord()] = node.HeadWord()
			}
		}
	}
	return heads
}

func TestRoundTripKeepsWordsAndDependencies(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for i := range 500 {
		want := testkit.AwkwardSentence(rng, 1+rng.IntN(15))
		want.DocID = []string{"", "a = b"}[i%2]
		got := read(t, readtest.Write(t, conllu.Format, want)).Want(t, 1)[0]
		for j := range want.Words {
			if want.Words[j].Lemma == "_" {
				want.Words[j].Lemma = ""
			}
		}
		if !slices.Equal(got.Words, want.Words) || got.ID != want.ID || got.DocID != want.DocID || got.Comment != want.Comment {
			t.Fatalf("got\n%s\nwant\n%s", testkit.Describe(got), testkit.Describe(want))
		}
		head := want.Root.HeadChild()
		passedOver := head.IsWord() && want.Words[head.Position].IsPunctuation()
		if !passedOver && !slices.Equal(arcs(got), arcs(want)) {
			t.Fatalf("got the heads %v, want %v", arcs(got), arcs(want))
		}
		again := read(t, readtest.Write(t, conllu.Format, got)).Want(t, 1)[0]
		if testkit.Describe(again) != testkit.Describe(got) {
			t.Fatalf("a second trip changes\n%s\nto\n%s", testkit.Describe(got), testkit.Describe(again))
		}
	}
}

// basicColumns returns the words' lines without XPOS, DEPS and MISC.
func basicColumns(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if c := strings.Split(line, "\t"); len(c) == 10 && !strings.ContainsAny(c[0], "#-.") {
			lines = append(lines, strings.Join(slices.Concat(c[:4], c[5:8]), "\t"))
		}
	}
	return lines
}

func TestUniversalDependenciesSurvive(t *testing.T) {
	for _, name := range []string{"ud/nl_alpino-ud-dev.conllu", "ud/de_gsd-ud-dev.conllu"} {
		data, err := os.ReadFile(testkit.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		sentences := read(t, text).Want(t, strings.Count(text, "# sent_id"))
		written := readtest.Write(t, conllu.Format, sentences...)
		if !slices.Equal(basicColumns(written), basicColumns(text)) {
			t.Errorf("%s: the basic columns change", name)
		}
		if got, want := strings.Count(written, "SpaceAfter=No"), strings.Count(text, "SpaceAfter=No"); got < want*99/100 || got > want {
			t.Errorf("%s: SpaceAfter=No stands %d times, and %d in the treebank", name, got, want)
		}
		if !slices.ContainsFunc(sentences, func(s *tree.Sentence) bool { return s.GapDegree() > 0 }) {
			t.Errorf("%s: no phrase has a gap", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	readtest.Fuzz(f, conllu.Format, sentence, withHeads("0", "0", "1")+withHeads("_"))
}
