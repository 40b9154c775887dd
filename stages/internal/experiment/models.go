package experiment

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/parse"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	traincmd "github.com/crossbranch/crossbranch/stages/internal/train"
	"github.com/crossbranch/crossbranch/tree"
)

func (g *grid) runAll(ctx context.Context, data *treebank, pending []Run) error {
	g.env.Log.Info().Int("runs", len(pending)).Msgf("%s: left to do", data.Name)
	for i, run := range pending {
		g.env.Log.Info().Msgf("run %d of %d: %v", i+1, len(pending), run)
		if err := g.run(ctx, data, run); err != nil && ctx.Err() != nil {
			return fmt.Errorf("%w; %w", err, g.howToResume())
		} else if err != nil {
			return fmt.Errorf("%v: %w", run, err)
		}
	}
	return nil
}

func (g *grid) trainingJob(data *treebank, parts treebankParts, config train.Config) train.Job {
	return train.Job{
		Config: config, Seed: 1, Train: parts.train, Dev: parts.dev, Vectors: g.vectors,
		Language: data.language, Heads: data.heads, Sources: []string{data.Name},
		Workers: g.env.Workers, Engine: g.options.Engine,
	}
}

// run trains a model, from its last finished epoch if it has one, and scores it.
func (g *grid) run(ctx context.Context, data *treebank, run Run) error {
	parts, err := g.partsFor(ctx, data, g.training[run.Variant])
	if err != nil {
		return err
	}
	start, folder := time.Now(), run.Folder(g.options.Folder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	job := g.trainingJob(data, parts, g.training[run.Variant])
	job.Seed, job.Output, job.Report = run.TrainingSeed(), filepath.Join(folder, "model"), func(epoch train.Epoch) { traincmd.LogEpoch(g.env.Log, epoch) }
	trained, err := train.Run(ctx, job)
	if err != nil {
		return err
	}
	parsing := parse.Step(g.env.Log, trained.Model, g.parserOptions(trained.Model))
	parses, err := g.parse(ctx, parsing, parts.scored)
	if err != nil {
		return err
	}
	e := metrics.NewEvaluation(g.params)
	for i, gold := range data.gold.scored {
		if err := e.Add(gold, parses[i]); err != nil {
			return corpus.Fault(gold, err)
		}
	}
	if err := g.saveParses(ctx, parses, parsing.Settings, folder); err != nil {
		return err
	}
	g.env.Log.Info().Float64("f1", traincmd.TwoDecimals(e.All.Brackets.F1())).Float64("disc_f1", traincmd.TwoDecimals(e.Disc.Brackets.F1())).Msgf("scored on %s", g.config.Score)
	info := trained.Model.Info()
	return run.Save(g.options.Folder, Result{
		Program: version.String(), Recipe: g.recipes[run], Model: info.Hash,
		DevF1: info.Training.Dev.F1, Scores: Scores(e), Seconds: time.Since(start).Seconds(),
	})
}

func (g *grid) howToResume() error { return run.HowToResume(g.options.Overwrite) }

func (g *grid) saveParses(ctx context.Context, parses []*tree.Sentence, settings step.Settings, folder string) error {
	out := run.Output{Path: filepath.Join(folder, "parses.parquet")}
	return run.WriteSentences(ctx, g.env, pipeline.Values(parses), out, func() step.Settings { return settings })
}

// parserOptions ask for full precision, as the default depends on the processor.
func (g *grid) parserOptions(model *parser.Model) parser.Options {
	return parser.Options{Beam: g.config.Beam, Precision: parser.Float32, Retag: g.config.PredictedTags && model.Info().Tagger}
}

// parse leaves the sentences as they are.
func (g *grid) parse(ctx context.Context, parsing step.Sentences, sentences []*tree.Sentence) ([]*tree.Sentence, error) {
	copies := ownWords(sentences)
	for _, s := range copies {
		s.Root = nil
	}
	return pipeline.Collect(ctx, pipeline.Through(pipeline.Values(copies), step.Stage(parsing, g.env.Workers)))
}
