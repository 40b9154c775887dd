package testkit

import (
	"iter"
	"strconv"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/tree"
)

// Collect returns the sentences of a reader, and fails the test at an error.
func Collect(t testing.TB, sentences iter.Seq2[*tree.Sentence, error]) []*tree.Sentence {
	t.Helper()
	var collected []*tree.Sentence
	for s, err := range sentences {
		if err != nil {
			t.Fatal(err)
		}
		collected = append(collected, s)
	}
	return collected
}

// Sentence builds a sentence from words such as "dog/NN" and a tree as Shape or
// Edges spell it, without secondary edges. It checks nothing, so that tests can
// build bad sentences too.
func Sentence(words, shape string) *tree.Sentence {
	s := &tree.Sentence{ID: "1"}
	for word := range strings.FieldsSeq(words) {
		form, tag, _ := strings.Cut(word, "/")
		s.Words = append(s.Words, tree.Word{Form: form, Tag: tag})
	}
	open := []*tree.Node{{}}
	for token := range strings.FieldsSeq(strings.ReplaceAll(shape, ")", " ) ")) {
		if token == ")" {
			open = open[:len(open)-1]
			continue
		}
		node, parent := &tree.Node{}, open[len(open)-1]
		parent.Children = append(parent.Children, node)
		token, node.Head = strings.CutSuffix(token, "*")
		token, node.Function, _ = strings.Cut(token, ":")
		if label, isPhrase := strings.CutPrefix(token, "("); isPhrase {
			node.Label, open = label, append(open, node)
		} else {
			node.Position, _ = strconv.Atoi(token)
		}
	}
	if len(open[0].Children) > 0 {
		s.Root = open[0].Children[0]
	}
	return s
}
