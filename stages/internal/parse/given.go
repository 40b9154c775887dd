package parse

import (
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// unkeptColumn says which of a sentence's constraints contradicted the others.
const unkeptColumn = "unkept"

func checkGiven(given string, in corpus.Input) error {
	switch {
	case given != "" && given != corpus.GivenPhrases && given != corpus.GivenHeads:
		return usage.Errorf("--given takes %s or %s, not %q", corpus.GivenPhrases, corpus.GivenHeads, given)
	case given != "" && in.RemovePunctuation:
		return usage.Errorf("--given counts on all the words, so it takes no --remove-punctuation")
	}
	return nil
}

// withUnkept follows a parse step with one that stops at a contradiction or, with
// skipBad, notes it. Many treebanks have sentences with several roots, so those never stop it.
func withUnkept(parse step.Sentences, log zerolog.Logger, given string, skipBad bool) step.Sentences {
	note := func(batch []*tree.Sentence) ([]*tree.Sentence, error) {
		for _, s := range batch {
			var lost []string
			for _, conflict := range s.Parse.Unkept {
				if !skipBad && conflict.Cause != tree.SecondRoot {
					return nil, usage.Advisef("%w (--skip-bad goes on without it)", corpus.Fault(s, conflict))
				}
				log.Warn().Msg(corpus.Fault(s, conflict).Error())
				lost = append(lost, conflict.Error())
			}
			s.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(f tree.Field) bool { return f.Name == unkeptColumn })
			s.Fields = append(s.Fields, tree.Field{Name: unkeptColumn, Value: strings.Join(lost, "; "), Null: lost == nil})
		}
		return batch, nil
	}
	return step.Chain(parse, step.Sentences{
		Name: "given", Settings: step.Settings{"given": given},
		NewWorker: func() (step.Worker[*tree.Sentence], error) { return note, nil },
	})
}
