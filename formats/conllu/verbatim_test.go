package conllu_test

import (
	"os"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/conllu"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
)

func TestCoNLLUGoesThroughUnchanged(t *testing.T) {
	text := sentence + withHeads("0", "_") + withHeads("0", "0")
	if got := readtest.Write(t, conllu.Format, read(t, text).Want(t, 3)...); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestUniversalDependenciesGoThroughUnchanged(t *testing.T) {
	for _, name := range []string{"ud/de_gsd-ud-dev.conllu", "ud/nl_alpino-ud-dev.conllu"} {
		data, err := os.ReadFile(testkit.Shared(t, name))
		if err != nil || readtest.Write(t, conllu.Format, read(t, string(data)).Sentences...) != string(data) {
			t.Errorf("%s has changed: %v", name, err)
		}
	}
}

func TestANewTreeKeepsRangesAndMISCButNotOldHeads(t *testing.T) {
	s := read(t, sentence).Want(t, 1)[0]
	s.Root = testkit.Sentence("a/A b/A c/A d/A e/A", "(ROOT 0 1* 2 3 4)").Root
	got := readtest.Write(t, conllu.Format, s)
	if !strings.Contains(got, "\n2-3\tisNY\t") || !strings.Contains(got, "\t2\tdep\t2:dep\tSpaceAfter=No\n") || strings.Contains(got, "3.1") {
		t.Errorf("got\n%s", got)
	}
	s.Words[1].Form = "was"
	if got := readtest.Write(t, conllu.Format, s); strings.Contains(got, "isNY") {
		t.Errorf("got\n%s", got)
	}
}

func TestSurfaceTokens(t *testing.T) {
	in, _ := formats.NewInput(strings.NewReader(sentence), "in", formats.ReadOptions{SurfaceTokens: true})
	s := testkit.Collect(t, conllu.Format.Read(in))[0]
	if len(s.Words) != 4 || s.Words[1].Form != "isNY" || s.Words[2].Form != "for" || s.Root != nil {
		t.Errorf("got %s", testkit.Describe(s))
	}
}

func TestWordsWithSomeHeadsHaveNoTree(t *testing.T) {
	result := read(t, withHeads("0", "_"))
	if result.WantNotices(t, "read without a tree"); result.Want(t, 1)[0].Root != nil {
		t.Error("it has a tree")
	}
}

func TestCoNLL2009(t *testing.T) {
	s := read(t, "7_1\tEs\t_\tes\tPPER\t_\t_\tsg\t-1\t2\t_\tSB\t_\t_\n7_2\tregnet\tregnen\t_\tVVFIN\t_\t_\t_\t0\t_\t--\t_\tY\tregnen.01\t_\n").Want(t, 1)[0]
	if got := testkit.Describe(s); !strings.Contains(got, `"Es" lemma "es" tag "PPER" morph "sg"`) || !strings.Contains(got, "0:SB 1:hd") {
		t.Errorf("got %s", got)
	}
	if got := readtest.Write(t, conllu.Format, s); !strings.Contains(got, "1\tEs\tes\tPRON\tPPER\t") {
		t.Errorf("got\n%s", got)
	}
}
