package tigerxml_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func TestPotsdamCommentaryCorpusHasItsKnownCounts(t *testing.T) {
	type counts struct{ sentences, words, phrases, secondary, gapped int }
	var got counts
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "pcc/xml"), "*.xml"))
	for _, file := range files {
		for _, s := range testkit.Collect(t, all.Read(file, formats.ReadOptions{Notify: func(m string) { t.Log(m) }})) {
			got.sentences++
			got.words += len(s.Words)
			for node := range s.Root.Preorder() {
				got.secondary += len(node.Secondary)
				if !node.IsWord() && node != s.Root {
					got.phrases++
				}
			}
			if s.RemoveWords(func(w tree.Word) bool { return strings.HasPrefix(w.Tag, "$") }) && s.GapDegree() > 0 {
				got.gapped++
			}
		}
	}
	if want := (counts{1627, 24728, 10297, 205, 493}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFilesOfOtherTools(t *testing.T) {
	for name, want := range map[string]struct{ sentences, notices int }{
		"corpus1.xml":                {1, 0},
		"simple-sentence.xml":        {1, 0},
		"simple-broken-sentence.xml": {1, 1},
		"withSecEdges.xml":           {1, 4},
		"ep-00-12-15.125.nl.tiger":   {125, 0},
	} {
		var notices []string
		options := formats.ReadOptions{Notify: func(message string) { notices = append(notices, message) }}
		sentences := testkit.Collect(t, all.Read(testkit.Shared(t, "samples/"+name), options))
		if len(sentences) != want.sentences || len(notices) != want.notices {
			t.Errorf("%s: got %d sentences and the notices %q, want %+v", name, len(sentences), notices, want)
		}
	}
}
