package export

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

const version4 = `#FORMAT 4
#BOS 7 %% checked
Darüber	darüber	PROAV	--	MO	500
wird	werden	VAFIN	3.Sg	HD	501
nachgedacht	nachdenken	VVPP	--	HD	500	OC	501
.	--	$.	--	--	0
#500	--	VP	--	OC	501
#501	--	S	--	--	0
#EOS 7
`

const version3 = `%% a header
#BOT ORIGIN
0	newspaper %% 1992
#EOT ORIGIN
#BOS 7 2 899973978 0
Darüber      PROAV  --    MO  500
wird         VAFIN  3.Sg  HD  501 %% checked

nachgedacht  VVPP   --    HD  500  OC 501
.            $.     --    --  0
#501         S      --    --  0
#500         VP     --    OC  501
#EOS 7`

func parse(t *testing.T, text string) readtest.Result { return readtest.Text(t, Format, "f", text) }

func TestVersions(t *testing.T) {
	// Joined, as by cat, so that the version changes on the way.
	sentences := parse(t, version4+version3).Want(t, 2)
	if got := readtest.Write(t, Format, sentences[0]); got != version4 {
		t.Errorf("wrote\n%s", got)
	}
	if got, want := testkit.Edges(sentences[0].Root), "(ROOT (S (VP:OC 0:MO 2:HD+OC>S[0 1 2]) 1:HD) 3)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if from4, from3 := readtest.Write(t, Format3, sentences[0]), readtest.Write(t, Format3, sentences[1]); from4 != from3 {
		t.Errorf("the versions differ in more than lemmas:\n%s\n%s", from4, from3)
	}
}

func TestBadSentencesAreSkipped(t *testing.T) {
	for _, c := range [][3]string{
		{"S\t--\t--\t0", "S\t--\t--\t500", "f:3: sentence 7: the parents form a cycle"},
		{"HD\t501", "HD\t502", "f:4: sentence 7: the parent #502 is missing"},
		{"HD\t501", "HD\tx", `the parent "x" is not a number`},
		{"werden\t", "", "f:4: sentence 7: the line has 5 columns; it needs 6"},
		{"#501\t", "#500\t", "two phrases have the number #500"},
		{"#EOS 7\n", "", "f:2: sentence 7: #BOS has no #EOS"},
		{"#EOS 7", "#EOS 8", "closed by #EOS 8"},
		{"#BOS 7 %% checked\n", "", "outside any sentence"},
		{version4, "#BOS 1\n#EOS 1\n", "no words"},
	} {
		result := parse(t, strings.Replace(version4, c[0], c[1], 1)+"#BOS 8\na A -- -- 0\n#EOS 8")
		result.WantError(t, c[2], true)
		if len(result.Sentences) != 1 || result.Sentences[0].Number != 1 {
			t.Errorf("%s: the next sentence is not read as the second", c[2])
		}
	}
	parse(t, "#FORMAT 5\n"+version4).WantError(t, "version \"5\"", false)
	parse(t, "#BOT WORDTAG\n"+version4).WantError(t, "no #EOT", false)
}

func TestLooseEndsArePruned(t *testing.T) {
	result := parse(t, "#BOS 1\na A -- -- 502 SB 501 OA 509\n#500 X -- -- 501\n#501 Y -- -- 502\n#502 VROOT -- -- 0\n#EOS 1\n")
	if got := testkit.Edges(result.Want(t, 1)[0].Root); got != "(ROOT 0)" {
		t.Errorf("got %s", got)
	}
	result.WantNotices(t, "#501 leads nowhere", "#509 leads nowhere", "#500 has no words", "#501 has no words")
}

func TestWordsThatOtherToolsLeaveUnescaped(t *testing.T) {
	words := parse(t, "#BOS 1\n#600\tN\t--\t--\t0\nNew York\tN\t--\t--\t0\n5%%\tN --\t-- 0\n#1\tN\t--\t--\t0\n#EOS 1\n").Want(t, 1)[0].Words
	want := []tree.Word{{Form: "#600", Tag: "N"}, {Form: "New York", Tag: "N"}, {Form: "5%%", Tag: "N"}, {Form: "#1", Tag: "N"}}
	if !slices.Equal(words, want) {
		t.Errorf("got %v", words)
	}
}

func TestIDsThatAreNotNumbers(t *testing.T) {
	for id, header := range map[string]string{"s12": "#BOS 12 %% id=s12 id=x\n", "a b/4": "#BOS 1 %% id=a#U+0020#b/4 id=x\n", "9": "#BOS 9 %% id=9 id=x\n"} {
		text := readtest.Write(t, Format, &tree.Sentence{ID: id, Comment: "id=x", Words: []tree.Word{{Form: "a"}}})
		if back := parse(t, text).Want(t, 1)[0]; !strings.Contains(text, header) || back.ID != id || back.Comment != "id=x" {
			t.Errorf("%q came back as %q with the comment %q from\n%s", id, back.ID, back.Comment, text)
		}
	}
}

func TestLimits(t *testing.T) {
	chain := func(phrases int) string {
		var text bytes.Buffer
		for i := range phrases {
			fmt.Fprintf(&text, "#%d X -- -- %d\n", 500+i, (501+i)%(500+phrases))
		}
		return "#BOS 1\na A -- -- 500\n" + text.String() + "#EOS 1\n"
	}
	parse(t, chain(999)).Want(t, 1)
	parse(t, chain(1000)).WantError(t, "1,000 levels", true)
	parse(t, chain(100_000)).WantError(t, "1,000 levels", true)
	parse(t, "#BOS 1\n"+strings.Repeat(strings.Repeat("a", 1<<20)+" A -- -- 0\n", 17)).WantError(t, "16 MiB", false)
}

func TestMoreThan500Phrases(t *testing.T) {
	sentence := testkit.AwkwardSentence(rand.New(rand.NewPCG(1, 2)), 2000)
	back := parse(t, readtest.Write(t, Format, sentence)).Want(t, 1)[0]
	if testkit.Edges(back.Root) != testkit.Edges(sentence.Root) {
		t.Error("the tree changed")
	}
}

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format, version3, version4) }
