package corpus

import (
	"sync/atomic"

	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Length is the step that keeps sentences of least to most words. A limit of 0
// is none.
func Length(least, most int) step.Sentences {
	if most > 0 && least > most {
		return step.Failed[*tree.Sentence]("length", usage.Errorf("--min-length %d is more than --max-length %d", least, most))
	}
	settings := step.Settings{"min_length": step.Number(least), "max_length": step.Number(most)}
	return step.Each("length", settings, func(s *tree.Sentence) (bool, error) { return s.LengthWithin(least, most), nil })
}

// RemovePunctuation is the step that takes out punctuation, and the sentences
// that have nothing else.
func RemovePunctuation() step.Sentences {
	return step.Each("remove_punctuation", step.Settings{"remove_punctuation": "true"}, func(s *tree.Sentence) (bool, error) {
		return s.RemovePunctuation(), nil
	})
}

// RootAttach is the step that moves punctuation and loose phrases from the root
// to where they make no gaps.
func RootAttach() step.Sentences {
	return step.Each("root_attach", step.Settings{"root_attach": "true"}, func(s *tree.Sentence) (bool, error) {
		s.AttachRoot()
		return true, nil
	})
}

// pennGaps is the step that puts moved phrases where the Penn Treebank has them.
func pennGaps() step.Sentences {
	return step.Each("penn_gaps", step.Settings{"gaps": penn.Gaps}, func(s *tree.Sentence) (bool, error) {
		penn.Restore(s)
		return true, nil
	})
}

// MarkHeads is the step that marks the head of every phrase.
func MarkHeads(rules *tree.HeadRules) step.Sentences {
	return step.Each("heads", step.Settings{"heads": rules.Name()}, func(s *tree.Sentence) (bool, error) {
		rules.Mark(s)
		return true, nil
	})
}

func dropTrees() step.Sentences {
	return step.Each("drop_trees", nil, func(s *tree.Sentence) (bool, error) {
		s.Root, s.Parse = nil, nil
		return true, nil
	})
}

// counting returns s, made to add the sentences that it leaves out to dropped.
func counting(s step.Sentences, dropped *atomic.Int64) step.Sentences {
	inner := s
	s.NewWorker = func() (step.Worker[*tree.Sentence], error) {
		work, err := step.Start(inner)
		return func(batch []*tree.Sentence) ([]*tree.Sentence, error) {
			kept, err := work(batch)
			if len(kept) < len(batch) {
				dropped.Add(int64(len(batch) - len(kept)))
			}
			return kept, err
		}, err
	}
	return s
}
