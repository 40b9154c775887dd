package corrections

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func newFile(t *testing.T, content string) File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "corrections.export")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return File(path)
}

// The fixture is as its version wrote it, and is never made again.
func fixture(t *testing.T) (string, *tree.Sentence) {
	t.Helper()
	data, err := os.ReadFile("testdata/version-1.export")
	if err != nil {
		t.Fatal(err)
	}
	s := testkit.Sentence("Daar denkt zij aan", "(ROOT 0 1 2 3)")
	s.Source, s.Number, s.ID = `C:\moved\novel.txt`, 41, "42"
	return string(data), s
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	text, s := fixture(t)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text)} {
		c, err := newFile(t, saved).Find(s)
		if err != nil || c.Tree == nil || testkit.Shape(c.Tree.Root) != "(ROOT (SMAIN (PP 0 3) 1 2))" || c.Tree.Words[1].Lemma != "denken" {
			t.Fatalf("got %+v, %v", c, err)
		}
	}
	s.Words[0].Form = "Hier"
	if c, _ := newFile(t, text).Find(s); c.Tree != nil {
		t.Error("it corrects another sentence in the same place")
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	text, s := fixture(t)
	for want, damaged := range map[string]string{
		"later format": strings.Replace(text, `"correction":1`, `"correction":2`, 1),
		"the comment":  strings.Replace(text, `"42"}`, ``, 1),
		"#EOS":         strings.Replace(text, "#EOS 1", "", 1),
	} {
		f := newFile(t, damaged)
		_, err := f.Save(t.Context(), s, s, "")
		if now, _ := os.ReadFile(string(f)); err == nil || !strings.Contains(err.Error(), want) || string(now) != damaged {
			t.Errorf("%s: got %v and\n%s", want, err, now)
		}
	}
}

func TestWritersDoNotOverwriteEachOther(t *testing.T) {
	const sentences, rivals = 8, 3
	f := newFile(t, "#BOS 1 %% added by hand\nja\t--\ttsw\t--\t--\t0\n#EOS 1\n")
	var writers sync.WaitGroup
	var saves atomic.Int32
	for i := range uint64(sentences * rivals) {
		s := testkit.AwkwardSentence(rand.New(rand.NewPCG(i/rivals, 0)), 6)
		s.Source, s.Number = "a \"b\"  %% #U+0041#\n.txt", int64(i/rivals)
		writers.Go(func() {
			if saved, err := f.Save(t.Context(), s, s, ""); err == nil && testkit.Edges(saved.Tree.Root) == testkit.Edges(headless(s)) {
				saves.Add(1)
			} else if !errors.Is(err, ErrOvertaken) {
				t.Errorf("got %v for %s", err, testkit.Describe(s))
			}
		})
	}
	writers.Wait()
	if list, err := f.Read(); saves.Load() != sentences || len(list) != sentences+1 || list[0].Tree.Comment != "added by hand" {
		t.Errorf("%d saves left %d trees: %v", saves.Load(), len(list), err)
	}
}

func headless(s *tree.Sentence) *tree.Node {
	root := s.Root.Clone()
	for node := range root.Preorder() {
		node.Head = false
	}
	return root
}

func TestTheLastCorrectionCanBeRemoved(t *testing.T) {
	text, s := fixture(t)
	f := newFile(t, text)
	old, _ := f.Find(s)
	_, err := f.Save(t.Context(), s, nil, old.Revision())
	if list, readErr := f.Read(); errors.Join(err, readErr) != nil || len(list) > 0 {
		t.Errorf("got %v, %v and %d trees", err, readErr, len(list))
	}
}
