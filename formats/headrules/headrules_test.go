package headrules_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func load(t *testing.T, scheme string) *tree.HeadRules {
	t.Helper()
	rules, err := headrules.Load(scheme)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// headOf returns the index of the head child of the phrase under the root.
func headOf(rules *tree.HeadRules, words, phrase string) int {
	s := testkit.Sentence(words, "(ROOT "+phrase+")")
	rules.Mark(s)
	for i, child := range s.Root.Children[0].Children {
		if child.Head {
			return i
		}
	}
	return -1
}

func TestRuleFiles(t *testing.T) {
	const words, flat = "«/P a/A b/B a/A b/B[pl] »/P", "(X 0 1 2 3 4 5)"
	for _, c := range []struct {
		rules, phrase string
		want          int
	}{
		{"x left b a", flat, 2},
		{"X LEFT-TO-RIGHT B A", flat, 2},
		{"x leftdis b a", flat, 1},
		{"x right a b", flat, 3},
		{"x right-to-left a b", flat, 3},
		{"x rightdis a b", flat, 4},
		{"x left z\nx right a", flat, 3},
		{"y right a\nx like y", flat, 3},
		{"x left z\nx right z", flat, 4},
		{"x right", flat, 4},
		{"y right a", flat, 1},
		{"x left a", "(X 0 1 2 3 4:MO-HD 5)", 4},
		{"x left y", "(X 0 1 (Y 2 3 4) 5)", 2},
		{"\ufeff% x left a\r\n\r\n  x\tright  a % b\r\n", flat, 3},
		{"% old Mac\rx right a\r", flat, 3},
	} {
		rules, err := headrules.Parse("test", strings.NewReader(c.rules))
		if err != nil {
			t.Fatal(err)
		}
		if got := headOf(rules, words, c.phrase); got != c.want {
			t.Errorf("%q: got child %d, want %d", c.rules, got, c.want)
		}
	}
}

func TestBadRuleFiles(t *testing.T) {
	for text, want := range map[string]string{
		"% nothing":       "test: the file has no head rules",
		"s left a\nnp":    `test:2: "NP" has no direction`,
		"s upwards a":     `test:1: "upwards" is not a direction`,
		"s like np":       `test:1: "like" needs`,
		"s left\nnp like": `test:2: "like" needs`,
		"s left\n" + strings.Repeat("s like s\n", 60): "limit of 1000 rules",
	} {
		if _, err := headrules.Parse("test", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	for _, name := range headrules.Names() {
		if got := load(t, name).Name(); got != name {
			t.Errorf("%s is named %s", name, got)
		}
	}
	path := filepath.Join(t.TempDir(), "own.headrules")
	if _, err := headrules.Load(path); err == nil || !strings.Contains(err.Error(), "alpino, negra, penn, given") {
		t.Errorf("got %v for a missing file", err)
	}
	if err := os.WriteFile(path, []byte("x right a"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := headOf(load(t, path), "a/A a/A", "(X 0 1)"); got != 1 {
		t.Errorf("got child %d, want 1", got)
	}
}

func TestBuiltInSchemes(t *testing.T) {
	for _, c := range []struct {
		scheme, words, phrase string
		want                  int
	}{
		{"negra", "er/PPER hat/VAFIN gelacht/VVPP", "(S 0 1:HD (VP 2))", 2},
		{"negra", "ein/ART Glas/NN Wein/NN dort/ADV", "(NP 0 1 2 3)", 2},
		{"negra", "bis/APPR zum/APPRART Ende/NN", "(PP 0 1 2)", 0},
		{"negra", "Brot/NN und/KON Wein/NN", "(CNP 0 1 2)", 2},
		{"negra", "das/ART Haus/NN", "(NX 0 1:HD)", 1},
		{"penn", "it/PRP works/VBZ ./.", "(S (NP 0) (VP 1) 2)", 1},
		{"penn", "the/DT stock/NN market/NN", "(NP 0 1 2)", 2},
		{"penn", "Ann/NNP 's/POS", "(NP 0 1)", 1},
		{"penn", "cats/NNS ,/, and/CC dogs/NNS", "(NP 0 1 2 3)", 0},
		{"penn", "in/IN town/NN", "(PP 0 (NP 1))", 0},
	} {
		if got := headOf(load(t, c.scheme), c.words, c.phrase); got != c.want {
			t.Errorf("%s on %s: got child %d, want %d", c.scheme, c.words, got, c.want)
		}
	}
}

func TestRecognise(t *testing.T) {
	for _, c := range []struct {
		words, shape, want string
		recognised         bool
	}{
		{"das/ART Haus/NN ./$.", "(ROOT 0 1 2)", "negra", true},
		{"the/DT house/NN ./.", "(ROOT 0 1 2)", "penn", true},
		{"het/lid huis/n ./let", "(ROOT 0 1 2)", "alpino", true},
		{"het/LID(bep) huis/N[soort] ./LET()", "(ROOT 0 1 2)", "alpino", true},
		{"het/det huis/noun ./punct", "(ROOT 0 1 2)", "alpino", true},
		{"het/DET huis/NOUN ./PUNCT", "(ROOT 0 1 2)", "given", true},
		{"das/ART Haus/NN ./$.", "(ROOT 0 1* 2)", "given", true},
		{"la/D maison/NC ./PONCT", "(ROOT 0 1 2)", "given", false},
		{"", "", "given", false},
	} {
		rules, recognised := headrules.Recognise([]*tree.Sentence{testkit.Sentence(c.words, c.shape)})
		if rules.Name() != c.want || recognised != c.recognised {
			t.Errorf("%s: got %s, %t, want %s, %t", c.words, rules.Name(), recognised, c.want, c.recognised)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("% rules\ns right-to-left vb vp\nnp leftdis nn\nvp like s\nvroot right\n")
	f.Add("\xff\xfes\x00 \x00l\x00e\x00f\x00t\x00")
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := headrules.Parse("fuzz", strings.NewReader(text))
		if err != nil {
			return
		}
		s := testkit.RandomSentence(rand.New(rand.NewPCG(uint64(len(text)), 0)), 12)
		rules.Mark(s)
		if err := s.Validate(); err != nil || !s.HasHeads() {
			t.Fatalf("%v: not one head in each phrase of %s", err, testkit.Shape(s.Root))
		}
	})
}
