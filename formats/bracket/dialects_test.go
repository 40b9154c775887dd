package bracket

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
)

func TestDialects(t *testing.T) {
	for text, want := range map[string]string{
		"( (CODE <P_1>))\n( (IP-MAT (NP-SBJ *con*) (VBD said) (CP (C 0) (NUM 0) (NP *T*-1) (CODE {COM:x})) (. .)) (ID DEMO,1.1))":                                                                         "DEMO,1.1 said/VBD// 0/NUM// ././/",
		"( (IP (NP *exp*) (VBDI var-vera) (NPR Norður-Noregi-norður-noregur) (. .-.)) (ID 1150,.1))":                                                                                                      "1150,.1 var/VBDI/vera/ Norður-Noregi/NPR/norður-noregur/ ./././",
		"( (S (ART-NK##lem=der|case=nom|number=sg## Der)) ($.##lem=--|_## .))":                                                                                                                            "1 Der/ART/der/case=nom|number=sg ./$.//",
		"/* a (note)\n(ROOT over lines */ // more\n;; Annotald\n/~*\nx\n*~/( (IP (PRO^N^SG Ich=ich)\n/* in it */ (N^A Rat=Haus=Rat=Haus) (META ) (D y=e=) (X ===) (P zu@=) (D @r=d)) (ID A,2)) /* end */": "A,2 Ich/PRO/ich/N^SG Rat=Haus/N/Rat=Haus/A y=e=/D// =/X/=/ zu@/P// @r/D/d/",

		// Elsewhere these are words.
		"( (S (A^B a=b)))":                      "1 a=b/A^B//",
		"( (S (CD 0) (SYM *) (JJ well-known)))": "1 0/CD// */SYM// well-known/JJ//",
	} {
		s := readtest.Text(t, Format, "in", text).Want(t, 1)[0]
		got := s.ID
		for _, w := range s.Words {
			got += fmt.Sprintf(" %s/%s/%s/%s", w.Form, w.Tag, w.Lemma, w.Morph)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSplitWordsAreJoinedOnRequest(t *testing.T) {
	const text = "// note\n( (IP (NP (N mann$) (D $inn)) (PP (P zu@=zu) (NP (D^D @r=d) (N Tür) (CP *ICH*-1))) (V geht) (CP-1 (C die))) (ID A,1))"
	in, _ := formats.NewInput(strings.NewReader(text), "in", formats.ReadOptions{SurfaceTokens: true, Traces: formats.AttachTraces})
	s := testkit.Collect(t, formats.Registry{Format}.Read(in))[0]
	if len(s.Words) != 5 || s.Words[0].Form != "manninn" || s.Words[1].Form != "zur" || s.Root.Children[0].Children[1].Last() != 4 {
		t.Errorf("got %v", s.Words)
	}
}

func TestOpenCommentIsAFault(t *testing.T) {
	readtest.Text(t, Format, "in", "(S (A a))\n/* note\n(S (A b))").WantError(t, "in:2: a comment starts here", false)
}
