package stages

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/tree"
)

// batchWords is the size of a worker's batch: enough to keep the parser's
// matrix products full, and little enough to keep all workers busy to the end.
const batchWords = 4000

func batchSentences() pipeline.Stage[*tree.Sentence, []*tree.Sentence] {
	return pipeline.Batch(batchWords, func(s *tree.Sentence) int { return len(s.Words) })
}

// A task is a command that makes a result of type T from each sentence. It runs
// on all workers, can be sharded, and resumes if its output is a folder.
type task[T any] struct {
	name string

	// inspect, if not nil, sees each batch in order before a worker does.
	inspect func([]*tree.Sentence) error

	newWorker func() (worker[T], error)

	encoder[T]
}

// A worker belongs to one goroutine, and gives a result for each sentence.
type worker[T any] = func([]*tree.Sentence) ([]T, error)

// An outcome is the results of a batch.
type outcome[T any] struct {
	results []T
	tally   dataset.Tally
	next    dataset.Position
	fields  []tree.Field // of the first sentence
}

// run carries out the task, and logs a summary.
func (t task[T]) run(ctx context.Context, j *Job, in Input, out Output) error {
	j.record("command", t.name)
	r, err := j.newReader(in)
	if err != nil {
		return err
	}
	if in.SkipBad {
		t.encoder = t.skipping(j.Log)
	}
	if out.isFolder() {
		return t.writeDataSet(ctx, r, out)
	}
	if out.Overwrite || out.CommitEvery != 0 {
		return usage.Errorf("--overwrite and --commit-every are for a data set: -o DIR/")
	}
	shard, _ := in.Shard.MarshalText()
	j.record("shard", string(shard))

	start := time.Now()
	var total dataset.Tally
	batches := pipeline.Through(t.outcomes(j, r.source()), pipeline.Map(func(o outcome[T]) ([]T, error) {
		total.Add(o.tally)
		return o.results, nil
	}))
	if err := writeFile(ctx, j, batches, out, t.encoder, r.hasStream() && out.isStream()); err != nil {
		return err
	}
	j.summarise(total, total.Words, time.Since(start))
	return nil
}

func (t task[T]) outcomes(j *Job, source pipeline.Source[placed]) pipeline.Source[outcome[T]] {
	batches := pipeline.Through(source, pipeline.Batch(batchWords, func(p placed) int { return len(p.Words) }))
	if t.inspect != nil {
		batches = pipeline.Through(batches, pipeline.Map(func(batch []placed) ([]placed, error) {
			return batch, t.inspect(unplace(batch))
		}))
	}
	return pipeline.Through(batches, pipeline.Parallel(j.workers(), func() (func([]placed) (outcome[T], error), error) {
		work, err := t.newWorker()
		return func(batch []placed) (outcome[T], error) {
			last := batch[len(batch)-1]
			last.next.Check = fingerprint(last.Sentence)
			results, err := work(unplace(batch))
			return outcome[T]{results: results, tally: count(batch), next: last.next, fields: batch[0].Fields}, err
		}, err
	}))
}

func unplace(batch []placed) []*tree.Sentence {
	sentences := make([]*tree.Sentence, len(batch))
	for i, p := range batch {
		sentences[i] = p.Sentence
	}
	return sentences
}

func count(batch []placed) dataset.Tally {
	tally := dataset.Tally{Sentences: int64(len(batch)), Statuses: map[string]int64{}}
	for _, p := range batch {
		tally.Words += int64(len(p.Words))
		if p.Parse != nil && p.Parse.Status != tree.StatusOK {
			tally.Statuses[string(p.Parse.Status)]++
		}
	}
	return tally
}

// summarise logs what the output holds, and how fast this run added its words.
func (j *Job) summarise(total dataset.Tally, added int64, elapsed time.Duration) {
	event := j.Log.Info()
	if total.Statuses[string(tree.StatusFailed)] > 0 {
		event = j.Log.Warn()
	}
	event.Int64("sentences", total.Sentences).Int64("words", total.Words).
		Int64("words_per_second", int64(float64(added)/max(elapsed, time.Millisecond).Seconds())).
		Stringer("took", elapsed.Round(10*time.Millisecond))
	for _, status := range slices.Sorted(maps.Keys(total.Statuses)) {
		event.Int64("status_"+status, total.Statuses[status])
	}
	event.Msg("done")
}
