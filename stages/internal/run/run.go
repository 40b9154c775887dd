// Package run carries out a step on an input and stores the results: on all
// workers, in order, in shards if asked, and so that a data set can resume.
package run

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Run is a source, a step and an output.
type Run[T any] struct {
	Corpus *corpus.Corpus
	Use    corpus.Use
	Step   step.Step[T]
	Output Output
	Layout Layout[T]

	// BatchWords, if not 0, replaces step.BatchWords.
	BatchWords int

	// Command is recorded with the settings. If it is empty, the step's name is.
	Command string

	// Notes go into the metadata and the closing summary. Unlike settings they
	// do not shape the results, so a resume does not compare them.
	Notes step.Settings

	// Inspect, if not nil, sees each batch in order before a worker does.
	Inspect func([]*tree.Sentence) error

	// NewSkimmer, if not nil, makes the same results as the step from less reading, with
	// the help of one of its workers. It takes the place of both that and Inspect where
	// the reader can skim, and nothing must resume.
	NewSkimmer func(step.Worker[T]) corpus.Skimmer[Skimmed[T]]
}

// Skimmed are the Results of so many Sentences and Words.
type Skimmed[T any] struct {
	Results          []T
	Sentences, Words int64
}

// An active run has its input listed and its settings gathered.
type active[T any] struct {
	Run[T]
	env      *env.Env
	reader   *corpus.Reader
	settings step.Settings

	// newWorker first hands out the worker that showed the step to be sound.
	newWorker func() (step.Worker[T], error)
}

// An outcome is the results of a batch.
type outcome[T any] struct {
	results []T
	tally   dataset.Tally
	words   int64 // that the step was given
	next    dataset.Position
	fields  []tree.Field // of the first sentence
}

// Do carries out the run, and logs a summary.
func (r Run[T]) Do(ctx context.Context, e *env.Env) error {
	a, err := r.start(e)
	if err != nil {
		return err
	}
	if r.Output.IsDataSet() {
		if err := a.writeDataSet(ctx); err != nil {
			return err
		}
		return growIndex(ctx, e, r.Output)
	}
	if r.Output.IsFolder() {
		return a.writeSentenceFiles(ctx)
	}
	return a.writeFile(ctx)
}

// Each carries out the run with take in place of an output. It returns what an
// output would have recorded, and logs a summary.
func (r Run[T]) Each(ctx context.Context, e *env.Env, take func(T) error) (step.Settings, error) {
	a, err := r.start(e)
	if err != nil {
		return nil, err
	}
	err = a.summarised(func(batches pipeline.Source[[]T]) error {
		return pipeline.Run(ctx, batches, pipeline.ForEach(func(batch []T) error {
			for _, result := range batch {
				if err := take(result); err != nil {
					return err
				}
			}
			return nil
		}))
	})
	if err != nil {
		return nil, err
	}
	return a.metadata(), nil
}

func (r Run[T]) start(e *env.Env) (*active[T], error) {
	first, err := step.Start(r.Step)
	if err != nil {
		return nil, err
	}
	reader, err := r.Corpus.NewReader(e, r.Use)
	if err != nil {
		return nil, err
	}
	if r.Corpus.Input().SkipBad {
		r.Layout = r.Layout.skipping(e.Log)
	}
	var taken atomic.Bool
	newWorker := func() (step.Worker[T], error) {
		if taken.Swap(true) {
			return step.Start(r.Step)
		}
		return first, nil
	}
	settings := reader.Settings().Then(r.Step.Settings).Then(r.ownSettings())
	return &active[T]{Run: r, env: e, reader: reader, settings: settings, newWorker: newWorker}, nil
}

func (r Run[T]) ownSettings() step.Settings {
	name := step.Settings{"command": r.Command}
	if r.Command == "" {
		name = step.Settings{"steps": r.Step.Name}
	}
	if r.Output.Gaps == penn.Gaps {
		name["gaps"] = penn.Gaps
	}
	if r.Output.IsFolder() {
		return name.With(step.Settings{"columns": strings.Join(r.Output.Columns, ",")})
	}
	return name.With(step.Settings{"shard": corpus.ShardName(r.Corpus.Input().Shard)})
}

// metadata adds to the settings what the first sentences have shown.
func (a *active[T]) metadata() step.Settings {
	return a.reader.Findings().With(a.Notes).With(a.settings)
}

func (a *active[T]) writeFile(ctx context.Context) error {
	file := File[T]{Output: a.Output, Layout: a.Layout, Settings: a.metadata, eager: a.Corpus.HasStream() && a.Output.IsStream()}
	return a.summarised(func(batches pipeline.Source[[]T]) error { return file.Write(ctx, a.env, batches) })
}

// summarised gives all results to use, and then logs how many there were.
func (a *active[T]) summarised(use func(pipeline.Source[[]T]) error) error {
	start := time.Now()
	var total dataset.Tally
	var words int64
	batches := pipeline.Through(a.allOutcomes(), pipeline.Map(func(o outcome[T]) ([]T, error) {
		total.Add(o.tally)
		words += o.words
		return o.results, nil
	}))
	if err := use(batches); err != nil {
		return err
	}
	a.summarise(total, words, time.Since(start))
	return nil
}

func (a *active[T]) allOutcomes() pipeline.Source[outcome[T]] {
	if a.NewSkimmer == nil || a.Output.IsDataSet() || !a.reader.CanSkim() {
		return corpus.WithProgress(a.reader, a.outcomes(a.reader.Placed()))
	}
	batches := corpus.Skim(a.reader, func() (corpus.Skimmer[Skimmed[T]], error) {
		work, err := a.newWorker()
		return a.NewSkimmer(work), err
	})
	return pipeline.Through(batches, pipeline.Map(func(batch Skimmed[T]) (outcome[T], error) {
		o := outcome[T]{results: batch.Results, words: batch.Words, tally: dataset.Tally{Sentences: batch.Sentences, Words: batch.Words}}
		if a.Layout.sentences != nil {
			o.tally = count(a.Layout.sentences(o.results))
		}
		return o, nil
	}))
}

func (a *active[T]) outcomes(source pipeline.Source[corpus.Placed]) pipeline.Source[outcome[T]] {
	batches := pipeline.Through(source, pipeline.Batch(cmp.Or(a.BatchWords, step.BatchWords), func(p corpus.Placed) int { return len(p.Words) }))
	if a.Inspect != nil {
		batches = pipeline.Through(batches, pipeline.Map(func(batch []corpus.Placed) ([]corpus.Placed, error) {
			return batch, a.Inspect(corpus.Unplace(batch))
		}))
	}
	return pipeline.Through(batches, pipeline.Parallel(a.env.Workers, func() (func([]corpus.Placed) (outcome[T], error), error) {
		work, err := a.newWorker()
		return func(batch []corpus.Placed) (outcome[T], error) { return a.process(work, batch) }, err
	}))
}

func (a *active[T]) process(work step.Worker[T], batch []corpus.Placed) (o outcome[T], err error) {
	// The step may change the sentences, so these come first.
	given := corpus.Unplace(batch)
	o.next, o.words, o.fields = batch[len(batch)-1].Next(), count(given).Words, batch[0].Fields
	if o.results, err = work(given); err != nil {
		return o, err
	}
	a.reader.Finish(len(batch), int(o.words))
	if a.Layout.sentences != nil {
		o.tally = count(a.Layout.sentences(o.results))
	} else {
		o.tally = count(corpus.Unplace(batch))
	}
	return o, nil
}

func count(batch []*tree.Sentence) dataset.Tally {
	tally := dataset.Tally{Sentences: int64(len(batch)), Statuses: map[string]int64{}}
	for _, s := range batch {
		tally.Words += int64(len(s.Words))
		if s.Parse != nil && s.Parse.Status != tree.StatusOK {
			tally.Statuses[string(s.Parse.Status)]++
		}
	}
	return tally
}

// summarise logs what the output holds, and how fast this run read its words.
func (a *active[T]) summarise(total dataset.Tally, words int64, elapsed time.Duration) {
	event := a.env.Log.Info()
	if total.Statuses[string(tree.StatusFailed)] > 0 {
		event = a.env.Log.Warn()
	}
	event.Int64("sentences", total.Sentences).Int64("words", total.Words).
		Int64("words_per_second", int64(float64(words)/max(elapsed, time.Millisecond).Seconds())).
		Stringer("took", elapsed.Round(10*time.Millisecond))
	for _, status := range slices.Sorted(maps.Keys(total.Statuses)) {
		event.Int64("status_"+status, total.Statuses[status])
	}
	for _, name := range slices.Sorted(maps.Keys(a.Notes)) {
		event.Str(name, a.Notes[name])
	}
	event.Msg("done")
}
