package stages

import (
	"io"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/tree"
)

// A writer stores results in order. Its output is whole only after Close.
type writer[T any] interface {
	Write(T) error
	Close() error
}

// An encoder is a format for results of type T.
type encoder[T any] struct {
	binary    bool
	newWriter func(io.Writer, formats.WriteOptions) (writer[T], error)
}

func sentenceEncoder(format formats.Format) encoder[*tree.Sentence] {
	return encoder[*tree.Sentence]{
		binary: format.Binary,
		newWriter: func(w io.Writer, options formats.WriteOptions) (writer[*tree.Sentence], error) {
			return format.NewWriter(w, options)
		},
	}
}

// check finds wrong options before any work is done.
func (e encoder[T]) check(out Output) error {
	w, err := e.newWriter(io.Discard, out.WriteOptions)
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		return usage.Errorf("%w", err)
	}
	return nil
}

// skipping returns an encoder that goes on after a result that the format
// cannot hold.
func (e encoder[T]) skipping(log zerolog.Logger) encoder[T] {
	newWriter := e.newWriter
	e.newWriter = func(out io.Writer, options formats.WriteOptions) (writer[T], error) {
		w, err := newWriter(out, options)
		return &skippingWriter[T]{writer: w, log: log}, err
	}
	return e
}

type skippingWriter[T any] struct {
	writer[T]
	log     zerolog.Logger
	skipped int
}

func (w *skippingWriter[T]) Write(result T) error {
	err := w.writer.Write(result)
	if !formats.Skippable(err) {
		return err
	}
	w.skipped++
	w.log.Warn().Msgf("skipped %v", err)
	return nil
}

func (w *skippingWriter[T]) Flush() error { return flush(w.writer) }

func (w *skippingWriter[T]) Close() error {
	if w.skipped > 0 {
		w.log.Warn().Int("sentences", w.skipped).Msg("not written, as the format cannot hold them")
	}
	return w.writer.Close()
}

// flush passes on what w has buffered, if its format allows.
func flush[T any](w writer[T]) error {
	if flusher, ok := w.(interface{ Flush() error }); ok {
		return flusher.Flush()
	}
	return nil
}

func writeAll[T any](w writer[T], results []T) error {
	for _, result := range results {
		if err := w.Write(result); err != nil {
			return err
		}
	}
	return nil
}
