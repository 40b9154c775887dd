package parse

import (
	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Step parses each sentence.
func Step(log zerolog.Logger, model *parser.Model, options parser.Options) step.Sentences {
	p, err := model.NewParser(options)
	if err != nil {
		return step.Failed[*tree.Sentence]("parse", usage.Errorf("%w", err))
	}
	return step.Sentences{
		Name:     "parse",
		Settings: step.Settings{"heads": model.Info().Heads}.With(p.Settings()),
		NewWorker: func() (step.Worker[*tree.Sentence], error) {
			p, err := model.NewParser(options)
			return func(batch []*tree.Sentence) ([]*tree.Sentence, error) {
				p.Parse(batch)
				logFailures(log, batch)
				return batch, nil
			}, err
		},
	}
}

func logFailures(log zerolog.Logger, batch []*tree.Sentence) {
	for _, s := range batch {
		if s.Parse.Failure != nil {
			log.Warn().Msgf("%s: sentence %s has a flat tree, because its parse failed: %v", s.Source, s.ID, s.Parse.Failure)
		}
	}
}

// TagStep fills in what the model predicts of words, and leaves trees alone.
func TagStep(log zerolog.Logger, model *parser.Model, options parser.Options) step.Sentences {
	if !model.Info().Tagger {
		return step.Failed[*tree.Sentence]("tag", usage.Errorf("cannot tag: the model has no tagger"))
	}
	// Tags do not depend on the search, so the cheapest will do.
	options.Beam, options.KBest, options.Confidence = 1, 0, false
	parse := Step(log, model, options)
	settings := step.Settings{}
	for _, name := range []string{"model_hash", "retag", "precision", "kernels", "arithmetic"} {
		settings["tag_"+name] = parse.Settings[name]
	}
	return step.Sentences{Name: "tag", Settings: settings, NewWorker: func() (step.Worker[*tree.Sentence], error) {
		work, err := step.Start(parse)
		return func(batch []*tree.Sentence) ([]*tree.Sentence, error) {
			sameWords := make([]*tree.Sentence, len(batch))
			for i, s := range batch {
				sameWords[i] = &tree.Sentence{Source: s.Source, ID: s.ID, Words: s.Words}
			}
			_, err := work(sameWords)
			return batch, err
		}, err
	}}
}
