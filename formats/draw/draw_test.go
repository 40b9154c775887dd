package draw

import (
	"encoding/xml"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/tree"
)

var _ formats.Writer = (*Writer)(nil)

const stranded = "(ROOT (S (PP (A 0=Daar) (P 3=naar)) (V 1=zoekt) (N 2=ze)) (let 4=.))"

func sentence(t *testing.T, brackets string) *tree.Sentence {
	t.Helper()
	s, err := discbracket.Parse(brackets)
	if err != nil {
		t.Fatal(err)
	}
	s.ID = "1"
	return s
}

func drawText(t *testing.T, options Options, write func(*Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(NewTextWriter(&out, options)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func randomSentences(yield func(*tree.Sentence) bool) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		s := testkit.RandomSentence(rng, 1+i%40)
		if i%2 == 0 {
			s = testkit.AwkwardSentence(rng, 1+i%40)
		}
		if !yield(s) {
			return
		}
	}
}

// Following the lines of a diagram must lead to the tree that it was made from.
func TestDiagramHoldsTheTree(t *testing.T) {
	for s := range randomSentences {
		d := newDiagram("", s, differences{}, Options{})
		type place struct{ column, level int }
		nodes := make(map[place]*tree.Node)
		for i := range s.Words {
			nodes[place{i, 0}] = &tree.Node{Position: i}
		}
		taken := make(map[place]bool)
		var top *tree.Node
		for _, b := range d.bars {
			top = &tree.Node{Label: b.label.text}
			for _, branch := range b.branches {
				top.Children = append(top.Children, nodes[place{branch.column, branch.level}])
				for level := branch.level + 1; level < b.level; level++ {
					if nodes[place{branch.column, level}] != nil {
						t.Fatalf("a line runs through a label in\n%s", Text(s))
					}
				}
			}
			for c := b.left(); c <= b.right(); c++ {
				if taken[place{c, b.level}] {
					t.Fatalf("two bars overlap in\n%s", Text(s))
				}
				taken[place{c, b.level}] = true
			}
			nodes[place{b.column, b.level}] = top
		}
		top.Sort()
		if got, want := discbracket.Append(nil, top, s.Words), discbracket.Append(nil, s.Root, s.Words); !slices.Equal(got, want) {
			t.Fatalf("drew %s\nfor %s", got, want)
		}
	}
}

func TestWideCharactersLineUp(t *testing.T) {
	got := Text(sentence(t, "(ROOT (X (名 0=東京都) (e 2=cafe\u0301s)) (v 1=👩‍👩‍👧x))"))
	want := "sentence 1\n" +
		"            ROOT\n" +
		"        ┌────┤\n" +
		"        │    X\n" +
		"  ┌─────│────┤\n" +
		"  名    v    e\n" +
		"東京都 👩‍👩‍👧x cafe\u0301s\n\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestWrappingKeepsEveryWordWithinTheWidth(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for s := range randomSentences {
		write := func(w *Writer) error { return w.Write(s) }
		text := drawText(t, Options{Width: 60}, write)
		var words []string
		for band := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
			lines := strings.Split(band, "\n")
			words = append(words, strings.Fields(lines[len(lines)-1])...)
			if i := slices.IndexFunc(lines, func(line string) bool { return cells.StringWidth(line) > 60 }); i >= 0 {
				t.Fatalf("too wide: %s", lines[i])
			}
		}
		var want []string
		for _, word := range s.Words {
			want = append(want, strings.Fields(printable(word.Form))...)
		}
		if !slices.Equal(words, want) {
			t.Fatalf("got %q, want %q", words, want)
		}
		colored := escapes.ReplaceAllString(drawText(t, Options{Width: 60, Color: true}, write), "")
		if !slices.Equal(strings.Fields(colored), strings.Fields(text)) || strings.Count(colored, "\n") != strings.Count(text, "\n") {
			t.Fatalf("colour changes\n%sinto\n%s", text, colored)
		}
	}
}

func TestTokensStayText(t *testing.T) {
	s := sentence(t, stranded)
	s.ID = "</text>"
	for i, form := range []string{"<script>", "&", "\x1b[2J", "]]>\xff", "a\u202eb\uffff"} {
		s.Words[i].Form = form
	}
	var out strings.Builder
	w := NewSVGWriter(&out, Options{})
	if err := w.Write(s); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	var image struct {
		Title string   `xml:"g>text"`
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &image); err != nil {
		t.Fatal(err)
	}
	want := []string{"<script>", "&", "\ufffd[2J", "]]>\ufffd", "ab\ufffd"}
	if got := image.Texts[len(image.Texts)-len(want):]; !slices.Equal(got, want) || image.Title != "sentence </text>" {
		t.Errorf("got %q under %q", got, image.Title)
	}
	if text := Text(s); strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("a token steers the terminal: %q", text)
	}
}

func TestSVGHasALimit(t *testing.T) {
	s, w := sentence(t, stranded), NewSVGWriter(new(strings.Builder), Options{})
	for i := range MaxSVGTrees + 1 {
		if err := w.Write(s); (err != nil) != (i == MaxSVGTrees) {
			t.Fatalf("tree %d: error %v", i, err)
		}
	}
}

func TestComparisonMarksDifferences(t *testing.T) {
	gold := sentence(t, stranded)
	parse := sentence(t, "(ROOT (S (S (A 0=Daar) (V 1=zoekt) (N 2=ze) (A 3=naar) (let 4=.))))")
	gold.Root.Children[0].Children[1].Function = "hd"
	parse.Root.Children[0].Children[0].Children[1].Function = "su"
	gold.Root.Children[0].Children[2].Function = "su"
	parse.Root.Children[0].Children[0].Children[2].Function = "-"
	text := drawText(t, Options{}, func(w *Writer) error { return w.WriteComparison(gold, parse) })
	got := regexp.MustCompile(`\*\w+\*`).FindAllString(text, -1)
	if want := []string{"*hd*", "*PP*", "*P*", "*S*", "*su*", "*A*"}; !slices.Equal(got, want) {
		t.Errorf("marked %v, want %v in\n%s", got, want, text)
	}
	for s := range randomSentences {
		if missed, spurious := compare(s, s); len(missed.phrases)+len(spurious.phrases)+len(missed.functions) > 0 {
			t.Fatalf("differs from itself:\n%s", Text(s))
		}
	}
}

func TestComparisonNeedsTheSameWords(t *testing.T) {
	gold := sentence(t, stranded)
	for _, other := range []*tree.Sentence{
		sentence(t, "(ROOT (A 0=Daar))"),
		sentence(t, strings.Replace(stranded, "ze", "hij", 1)),
		{Words: gold.Words},
	} {
		if err := NewTextWriter(new(strings.Builder), Options{}).WriteComparison(gold, other); err == nil {
			t.Errorf("compared with %v", other.Words)
		}
	}
}

func TestDerivation(t *testing.T) {
	for s := range randomSentences {
		tree.GivenHeads.Mark(s)
		moves, err := oracle.Lazier.Derive(s)
		if err != nil {
			t.Fatal(err)
		}
		table, err := derivation(s, "lazier", moves, 80)
		if err != nil || len(table) != len(moves)+2 || !strings.Contains(table[len(table)-1], " ROOT[") {
			t.Fatalf("%v\n%s", err, strings.Join(table, "\n"))
		}
		for _, line := range table {
			if cells.StringWidth(line) > 80 {
				t.Fatalf("too wide: %s", line)
			}
		}
	}
	if _, err := derivation(sentence(t, stranded), "", []transition.Transition{{Kind: transition.Swap}}, 0); err == nil {
		t.Error("an illegal move was drawn")
	}
}
