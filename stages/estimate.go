package stages

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
)

const (
	// scannedWords is how much is read to learn how many words a byte holds:
	// far more than a reader buffers.
	scannedWords = 4_000_000

	// Of those, this many sentences are parsed, by each of so many workers.
	sampledSentences  = 4000
	maxSampledWorkers = 16
)

// Estimate prints how long Parse would take and how much it would write, going
// by a sample from the start of the input. It leaves the output alone.
func (j *Job) Estimate(ctx context.Context, in Input, out Output, options ParseOptions) error {
	t, fit, err := j.parseTask(&in, out, options)
	if err != nil {
		return err
	}
	if err := t.check(out); err != nil {
		return err
	}
	r, err := j.newReader(in)
	if err != nil {
		return err
	}
	if r.hasStream() {
		return usage.Errorf("--estimate needs files: a pipe has no size")
	}
	sample, share, err := r.sample(ctx, sampledSentences*min(j.workers(), maxSampledWorkers))
	if err != nil {
		return err
	}
	start := time.Now()
	size, err := t.measure(ctx, j, sample, out)
	if err != nil {
		return err
	}
	elapsed := time.Since(start)
	fit.report()

	read, sampled := r.meter.Read(), float64(count(sample).Words)
	words := float64(read.Words) / share
	_, err = fmt.Fprintf(j.stdout(), "sentences  %.0f\nwords      %.0f\ntime       %s with %d workers\ndisk       %s\nsample     %d sentences from the first %.3g%% of the input\n",
		float64(read.Sentences)/share, words, time.Duration(float64(elapsed)*words/sampled).Round(time.Second), j.workers(),
		byteSize(float64(size)*words/sampled), len(sample), 100*share)
	return err
}

var errEnough = errors.New("enough has been read")

// sample draws sentences evenly from the start of the input, and says what
// share of the input that was.
func (r *reader) sample(ctx context.Context, size int) (sample []placed, share float64, err error) {
	random := rand.New(rand.NewPCG(1, 1))
	seen, words := 0, 0
	err = pipeline.Run(ctx, r.source(), pipeline.ForEach(func(p placed) error {
		if seen++; len(sample) < size {
			sample = append(sample, p)
		} else if i := random.IntN(seen); i < size {
			sample[i] = p
		}
		if words += len(p.Words); words >= scannedWords && r.meter.Read().Share > 0 {
			return errEnough
		}
		return nil
	}))
	switch {
	case errors.Is(err, errEnough):
		return sample, r.meter.Read().Share, nil
	case err == nil && len(sample) == 0:
		return nil, 0, errors.New("the input has no sentences to estimate from")
	}
	return sample, 1, err
}

// measure runs the task on sample, and returns the size of the output.
func (t task[T]) measure(ctx context.Context, j *Job, sample []placed, out Output) (int64, error) {
	var size byteCounter
	compressed, err := formats.Compress(&size, out.Path)
	if err != nil {
		return 0, err
	}
	w, err := t.newWriter(compressed, j.writeOptions(out))
	if err != nil {
		return 0, err
	}
	err = pipeline.Run(ctx, t.outcomes(j, pipeline.Values(sample)), pipeline.ForEach(func(o outcome[T]) error {
		return writeAll(w, o.results)
	}))
	if err != nil {
		return 0, err
	}
	err = errors.Join(w.Close(), compressed.Close())
	return int64(size), err
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

func byteSize(bytes float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB"}
	for bytes >= 999.5 && len(units) > 1 {
		bytes, units = bytes/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
