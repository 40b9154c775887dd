package stages

import (
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Filter returns a step that passes on the sentences that keep accepts. Several
// workers call keep at once.
func Filter(name string, settings map[string]string, keep func(*tree.Sentence) bool) SentenceStep {
	return step.Each(name, settings, func(s *tree.Sentence) (bool, error) { return keep(s), nil })
}

// Transform returns a step that calls change with each sentence. Several workers
// call it at once, and an error ends the run with the sentence's place.
func Transform(name string, settings map[string]string, change func(*tree.Sentence) error) SentenceStep {
	return step.Each(name, settings, func(s *tree.Sentence) (bool, error) {
		if err := change(s); err != nil {
			return false, corpus.Fault(s, err)
		}
		return true, nil
	})
}

// Rows returns a step that makes any number of rows of each sentence, for
// [RunRows]. Several workers call rowsOf at once, and an error ends the run with
// the sentence's place.
func Rows[Row any](name string, settings map[string]string, rowsOf func(*tree.Sentence) ([]Row, error)) Step[Row] {
	return step.Rows(name, settings, func(s *tree.Sentence) ([]Row, error) {
		rows, err := rowsOf(s)
		if err != nil {
			return nil, corpus.Fault(s, err)
		}
		return rows, nil
	})
}

// Length returns the step that keeps sentences of least to most words. A limit
// of 0 is none.
func Length(least, most int) SentenceStep { return corpus.Length(least, most) }

// RemovePunctuation returns the step that takes out punctuation, and the
// sentences that have nothing else.
func RemovePunctuation() SentenceStep { return corpus.RemovePunctuation() }

// RootAttach returns the step that moves punctuation and loose phrases from the
// root to where they make no gaps.
func RootAttach() SentenceStep { return corpus.RootAttach() }

// MarkHeads returns the step that marks the head of every phrase.
func MarkHeads(rules *tree.HeadRules) SentenceStep { return corpus.MarkHeads(rules) }
