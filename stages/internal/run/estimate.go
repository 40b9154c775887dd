package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
)

const (
	// scannedWords is how much is read to learn how many words a byte holds:
	// far more than a reader buffers.
	scannedWords = 4_000_000

	// Of those, this many sentences are tried, by each of so many workers.
	sampledSentences  = 4000
	maxSampledWorkers = 16
)

// An Estimate is what a run would take, going by a sample.
type Estimate struct {
	sentences, words, bytes float64
	time                    time.Duration
	workers                 int

	sampled int     // sentences
	share   float64 // of the input, from which they were drawn
}

// Estimate tries the run on a sample from the start of the input. It leaves the
// output alone.
func (r Run[T]) Estimate(ctx context.Context, e *env.Env) (Estimate, error) {
	if err := r.Layout.check(r.Output); err != nil {
		return Estimate{}, err
	}
	a, err := r.start(e)
	if err != nil {
		return Estimate{}, err
	}
	if a.Corpus.HasStream() {
		return Estimate{}, usage.Errorf("--estimate needs files: a pipe has no size")
	}
	sample, share, err := drawSample(ctx, a.reader, sampledSentences*min(e.Workers, maxSampledWorkers))
	if err != nil {
		return Estimate{}, err
	}
	start := time.Now()
	size, err := a.measure(ctx, sample)
	if err != nil {
		return Estimate{}, err
	}
	elapsed, scanned := time.Since(start), a.reader.Progress()
	words := float64(scanned.Words) / share
	scale := words / float64(count(corpus.Unplace(sample)).Words)
	return Estimate{
		sentences: float64(scanned.Sentences) / share, words: words, bytes: float64(size) * scale,
		time: time.Duration(float64(elapsed) * scale), workers: e.Workers, sampled: len(sample), share: share,
	}, nil
}

// Print writes the estimate for people.
func (e Estimate) Print(w io.Writer) error {
	_, err := fmt.Fprintf(w, `sentences  %.0f
words      %.0f
time       %s with %d workers
disk       %s
sample     %d sentences from the first %.3g%% of the input
`, e.sentences, e.words, e.time.Round(time.Second), e.workers, byteSize(e.bytes), e.sampled, 100*e.share)
	return err
}

var errEnough = errors.New("enough has been read")

// drawSample draws sentences evenly from the start of the input, and says what
// share of the input that was.
func drawSample(ctx context.Context, r *corpus.Reader, size int) (sample []corpus.Placed, share float64, err error) {
	random := rand.New(rand.NewPCG(1, 1))
	seen, words := 0, 0
	err = pipeline.Run(ctx, r.Placed(), pipeline.ForEach(func(p corpus.Placed) error {
		seen++
		words += len(p.Words)
		if len(sample) < size {
			sample = append(sample, p)
		} else if i := random.IntN(seen); i < size {
			sample[i] = p
		}
		if words >= scannedWords && r.Progress().Share > 0 {
			return errEnough
		}
		return nil
	}))
	switch {
	case errors.Is(err, errEnough):
		return sample, r.Progress().Share, nil
	case err == nil && len(sample) == 0:
		return nil, 0, errors.New("the input has no sentences to estimate from")
	}
	return sample, 1, err
}

// measure runs the step on sample, and returns the size of the output.
func (a *active[T]) measure(ctx context.Context, sample []corpus.Placed) (int64, error) {
	var size byteCounter
	compressed, err := formats.Compress(&size, a.Output.Path)
	if err != nil {
		return 0, err
	}
	w, err := a.Layout.NewWriter(compressed, a.Output.options(a.env, a.metadata()))
	if err != nil {
		return 0, err
	}
	err = pipeline.Run(ctx, a.outcomes(pipeline.Values(sample)), pipeline.ForEach(func(o outcome[T]) error {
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
