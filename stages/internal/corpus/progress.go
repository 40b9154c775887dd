package corpus

import (
	"context"

	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/progress"
)

// Progress says how far the reader has come, which is ahead of the results.
func (r *Reader) Progress() progress.Reading { return r.meter.Read() }

// Finish counts sentences from Placed, and their words, as finished.
func (r *Reader) Finish(sentences, words int) { r.meter.Finish(sentences, words) }

// WithProgress shows the user how much of r's input is finished, until results end.
func WithProgress[T any](r *Reader, results pipeline.Source[T]) pipeline.Source[T] {
	return func(ctx context.Context, out chan<- T) error {
		if r.env.LastLine.Take() {
			defer r.env.LastLine.Release()
			stop := r.meter.Show(r.env.Terminal, r.env.Log)
			defer stop()
		}
		return results(ctx, out)
	}
}
