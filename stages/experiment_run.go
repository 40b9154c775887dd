package stages

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/experiment"
	"github.com/crossbranch/crossbranch/tree"
)

func (g *grid) runAll(ctx context.Context, data *treebank, pending []experiment.Run) error {
	g.job.Log.Info().Int("runs", len(pending)).Msgf("%s: left to do", data.Name)
	for i, run := range pending {
		g.job.Log.Info().Msgf("run %d of %d: %v", i+1, len(pending), run)
		if err := g.run(ctx, data, run); err != nil && ctx.Err() != nil {
			return fmt.Errorf("%w; %s resumes", err, resumingCommand(Output{Overwrite: g.options.Overwrite}))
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
		Workers: g.job.workers(), Engine: g.options.Engine,
	}
}

// run trains a model, from its last finished epoch if it has one, and scores it.
func (g *grid) run(ctx context.Context, data *treebank, run experiment.Run) error {
	parts, err := g.partsFor(ctx, data, g.training[run.Variant])
	if err != nil {
		return err
	}
	start, folder := time.Now(), run.Folder(g.options.Folder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	job := g.trainingJob(data, parts, g.training[run.Variant])
	job.Seed, job.Output, job.Report = run.TrainingSeed(), filepath.Join(folder, "model"), g.job.logEpoch
	trained, err := train.Run(ctx, job)
	if err != nil {
		return err
	}
	parses, err := g.parse(ctx, trained.Model, parts.scored)
	if err != nil {
		return err
	}
	e := metrics.NewEvaluation(g.params)
	for i, gold := range data.gold.scored {
		if err := e.Add(gold, parses[i]); err != nil {
			return sentenceFault(gold, err)
		}
	}
	writer := new(Job)
	if err := writer.recordParser(trained.Model, g.parserOptions(trained.Model)); err != nil {
		return err
	}
	if err := writer.Write(ctx, pipeline.Values(parses), Output{Path: filepath.Join(folder, "parses.parquet")}); err != nil {
		return err
	}
	g.job.Log.Info().Float64("f1", twoDecimals(e.All.Brackets.F1())).Float64("disc_f1", twoDecimals(e.Disc.Brackets.F1())).Msgf("scored on %s", g.config.Score)
	info := trained.Model.Info()
	return run.Save(g.options.Folder, experiment.Result{
		Program: version.String(), Recipe: g.recipes[run], Model: info.Hash,
		DevF1: info.Training.Dev.F1, Scores: experiment.Scores(e), Seconds: time.Since(start).Seconds(),
	})
}

// parserOptions ask for full precision, as the default depends on the processor.
func (g *grid) parserOptions(model *parser.Model) parser.Options {
	return parser.Options{Beam: g.config.Beam, Precision: parser.Float32, Retag: g.config.PredictedTags && model.Info().Tagger}
}

// parse leaves the sentences as they are.
func (g *grid) parse(ctx context.Context, model *parser.Model, sentences []*tree.Sentence) ([]*tree.Sentence, error) {
	copies := ownWords(sentences)
	for _, s := range copies {
		s.Root = nil
	}
	return pipeline.Collect(ctx, pipeline.Through(pipeline.Values(copies), g.job.Parser(model, g.parserOptions(model))))
}

// An estimate is the time that the pending runs will take.
type estimate struct {
	lines [][]string
	runs  int
	total time.Duration
}

// probeSentences is how many trees the model learns that stands in for a run's.
const probeSentences = 500

func (e *estimate) add(ctx context.Context, g *grid, data *treebank, pending []experiment.Run) error {
	taggers := false
	for i := range g.config.Variants {
		variant := &g.config.Variants[i]
		runs := len(slices.DeleteFunc(slices.Clone(pending), func(run experiment.Run) bool { return run.Variant != variant }))
		if err := e.probe(ctx, g, data, variant.Name, g.training[variant], runs); err != nil {
			return err
		}
		taggers = taggers || runs > 0 && g.needsTaggers(data, g.training[variant])
	}
	if taggers && g.storedTags(data) == nil {
		return e.probe(ctx, g, data, "taggers", g.tagger, g.config.Folds+1)
	}
	return nil
}

// probe times one epoch on a sample, and scales that up.
func (e *estimate) probe(ctx context.Context, g *grid, data *treebank, name string, config train.Config, runs int) error {
	if runs == 0 {
		e.lines = append(e.lines, []string{data.Name, name, "0", "-", "-"})
		return nil
	}
	sample := treebankParts{train: spreadSample(data.gold.train, probeSentences), dev: spreadSample(data.gold.dev, probeSentences/10)}
	job := g.trainingJob(data, sample, config)
	job.Vectors = nil // reading them in would outweigh so short an epoch

	probing, stop := context.WithCancel(ctx)
	defer stop()
	var learnt time.Time
	var each time.Duration
	job.Progress = func(float64, int) { learnt = time.Now() }
	job.Report = func(epoch train.Epoch) {
		learning := epoch.Time.Seconds() / float64(epoch.Words) * float64(countWords(data.gold.train))
		scoring := time.Since(learnt).Seconds() / float64(countWords(sample.dev)) * float64(countWords(data.gold.dev))
		each = time.Duration((learning + scoring) * float64(config.Epochs()) * float64(time.Second))
		stop()
	}
	if _, err := train.Run(probing, job); each == 0 || ctx.Err() != nil {
		return err
	}
	all := each * time.Duration(runs)
	e.lines = append(e.lines, []string{data.Name, name, strconv.Itoa(runs), roughly(each), roughly(all)})
	e.runs, e.total = e.runs+runs, e.total+all
	return nil
}

// spreadSample takes about size sentences at even steps.
func spreadSample(sentences []*tree.Sentence, size int) (sample []*tree.Sentence) {
	for i := 0; i < len(sentences); i += max(len(sentences)/size, 1) {
		sample = append(sample, sentences[i])
	}
	return sample
}

func roughly(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

func (e *estimate) table(workers int) *texttable.Table {
	return &texttable.Table{
		Title:  fmt.Sprintf("Estimated time at -j %d", workers),
		Header: []string{"data", "variant", "runs left", "each", "in all"},
		Names:  2,
		Rows:   append(e.lines, []string{"total", "", strconv.Itoa(e.runs), "", roughly(e.total)}),
	}
}
