package query_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func TestTregexBeyondWhatNLTKHas(t *testing.T) {
	s := parse(t, "(ROOT (S (NP (PRP$ 0=Her) (JJ 1=old) (JJ 2=old) (NN 3=dog)) (VP (MD 4=will) (VP (VB 5=have) (VP (VBN 6=won) (NP (NN 7=it))))) (X 8=z.B.)))")
	s.Root.Children[0].Children[0].Function = "SBJ"
	s.Root.Children[0].Children[1].Head = true
	s.Words[7].Form = "("
	expectCounts(t, s, map[string]int{
		`NP`: 1, `@NP`: 2, `NP-SBJ`: 1, `@NP|VP`: 5, `!@NP|VP > S`: 1, `old`: 2, `z.B.`: 1, `-LRB-`: 1, `NP-SBJ < PRP$`: 1, `i@"HER"`: 1,
		`@NP < JJ`: 1, `@NP < JJ=a`: 2, `@NP ?< JJ=a`: 3, `@NP ?< JJ`: 2, `@NP [< JJ=a | < NN=b]`: 4, `@NP < (JJ < __=word)`: 2,
		`JJ=a $+ ~a`: 1, `@NP < JJ=a <2 =a`: 1, `@NP ?< JJ=a < =a`: 2, `/^(.)/#1%x $++ /^(.)/#1%x`: 2, `JJ : VBN`: 2, `JJ : VBZ`: 0, `MD || VB < have`: 2,
		`S <+(VP) VBN`: 1, `S <+(!VP) VBN`: 0, `VBN >+(VP) __=above`: 4, `PRP$ .+(JJ) NN`: 1, `PRP$ .+(JJ) MD`: 0, `MD ,+(@NP|JJ|NN) PRP$`: 1,
		`S <# VP`: 1, `S <<# will`: 1, `S <<# MD`: 1, `Her >># S`: 0, `S <<< __=w`: 9, `S <<<2 old`: 1, `S <<<-1 "z.B."`: 1, `VP <= VP`: 3,
		`VP <... { VBN ; NP < NN }`: 1, `@NP <... { PRP$ ; JJ }`: 0, `__ == MD`: 1, `VP <<- NN`: 3, `JJ $-- PRP$`: 2, `JJ $- PRP$`: 1,
	})
	if names := compile(t, `VP < (MD=modal !$ NP=other)`).Names(); !slices.Equal(names, []string{"node", "modal"}) {
		t.Errorf("got %q", names)
	}
}

func TestAPhraseNeitherPrecedesNorFollowsWhatIsInItsGap(t *testing.T) {
	expectCounts(t, parse(t, "(ROOT (S (VP (PROAV 0=Darüber) (VVPP 2=nachgedacht)) (VAFIN 1=wird)) (P 3=.))"), map[string]int{
		`VP .. VAFIN`: 0, `VP ,, VAFIN`: 0, `VP $.. VAFIN`: 0, `VP . P`: 1, `PROAV . VAFIN`: 1, `PROAV $. VVPP`: 0,
		`VP $+ VAFIN`: 1, `PROAV $+ VVPP`: 1, `S <- VAFIN`: 1, `S <<- VVPP`: 1, `VP <<<2 nachgedacht`: 1,
	})
}

func TestTregexCountsWhatNLTKDoesInTheTreebank(t *testing.T) {
	var sentences []*tree.Sentence
	err := filepath.WalkDir(testkit.Shared(t, "english/masc/dev"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			for s, bad := range all.Read(path, formats.ReadOptions{}) {
				if bad == nil {
					sentences = append(sentences, s)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	expectAnswers(t, "masc-tregex.tsv", sentences)
}
