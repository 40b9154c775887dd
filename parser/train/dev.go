package train

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
)

// score parses the development trees as a user would, with predicted tags if
// the model has a tagger.
func (t *trainer) score(ctx context.Context, file []byte) (parser.Scores, error) {
	model, options, err := t.open(ctx, file)
	if err != nil {
		return parser.Scores{}, err
	}
	options.Retag = t.settings.Tagger
	parses, err := parseCopies(ctx, model, options, t.Dev, t.Workers)
	if err != nil {
		return parser.Scores{}, err
	}
	e := metrics.NewEvaluation(metrics.Proper())
	for i, gold := range t.Dev {
		if err := e.Add(gold, parses[i]); err != nil {
			return parser.Scores{}, badSentence(gold, err)
		}
	}
	scores := parser.Scores{
		F1: e.All.Brackets.F1(), DiscF1: e.Disc.Brackets.F1(), Exact: e.All.ExactMatch(),
		Tags: e.All.TagAccuracy(), Functions: e.All.Functions.F1(),
	}
	if model.Info().Lemmas && t.settings.Tagger && e.All.Lemmas.Gold > 0 {
		scores.Lemmas = e.All.LemmaAccuracy()
	}
	if model.Info().Secondary && e.All.Secondary.Gold > 0 {
		scores.Secondary = e.All.Secondary.F1()
	}
	return scores, nil
}

// open readies a model's file for parsing on the job's engine.
func (t *trainer) open(ctx context.Context, file []byte) (*parser.Model, parser.Options, error) {
	options := parser.Options{Beam: t.settings.Beam}
	if !t.onFastEngine() {
		options.Engine = t.Engine
	}
	model, err := parser.Decode(file)
	if err == nil && t.files != nil {
		err = model.OpenEncoder(ctx, parser.EncoderSource{Folder: t.files.Folder})
	}
	return model, options, err
}

func (job *Job) onFastEngine() bool {
	return job.Engine.Name() == nn.Fast().Name() || nn.ArithmeticOf(job.Engine) != 0
}

// parseBatch is how many sentences are parsed between looks at the context.
const parseBatch = 400

// parseCopies leaves the sentences as they are.
func parseCopies(ctx context.Context, model *parser.Model, options parser.Options, sentences []*tree.Sentence, workers int) ([]*tree.Sentence, error) {
	copies := make([]*tree.Sentence, len(sentences))
	for i, s := range sentences {
		copies[i] = &tree.Sentence{ID: s.ID, Words: slices.Clone(s.Words)}
	}
	return copies, parseAll(ctx, model, options, copies, workers)
}

func parseAll(ctx context.Context, model *parser.Model, options parser.Options, sentences []*tree.Sentence, workers int) error {
	group, ctx := errgroup.WithContext(ctx)
	for share := range slices.Chunk(sentences, len(sentences)/workers+1) {
		group.Go(func() error {
			p, err := model.NewParser(options)
			for batch := range slices.Chunk(share, parseBatch) {
				if err == nil {
					p.Parse(batch)
					err = context.Cause(ctx)
				}
			}
			return err
		})
	}
	return group.Wait()
}
