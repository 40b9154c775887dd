package run

import (
	"io"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/tree"
)

// A Writer stores results in order. Its output is whole only after Close.
type Writer[T any] interface {
	Write(T) error
	Close() error
}

// A Layout is a format for results of type T.
type Layout[T any] struct {
	Binary    bool
	NewWriter func(io.Writer, formats.WriteOptions) (Writer[T], error)

	// sentences is nil unless the results are sentences. A run then counts those
	// that it writes, and else those that it reads.
	sentences func([]T) []*tree.Sentence
}

// Sentences returns the layout of a format.
func Sentences(format formats.Format) Layout[*tree.Sentence] {
	return SentencesOf(format, func(s *tree.Sentence) *tree.Sentence { return s })
}

// SentencesOf is like Sentences, for results that each hold a sentence.
func SentencesOf[T any](format formats.Format, sentence func(T) *tree.Sentence) Layout[T] {
	return Layout[T]{
		Binary: format.Binary,
		NewWriter: func(w io.Writer, options formats.WriteOptions) (Writer[T], error) {
			toWrite := sentence
			if options.Gaps == penn.Gaps {
				options.Gaps, toWrite = "", func(result T) *tree.Sentence { return penn.Restored(sentence(result)) }
			}
			trees, err := format.NewWriter(w, options)
			return sentenceWriter[T]{trees, toWrite}, err
		},
		sentences: func(results []T) (sentences []*tree.Sentence) {
			for _, result := range results {
				sentences = append(sentences, sentence(result))
			}
			return sentences
		},
	}
}

type sentenceWriter[T any] struct {
	formats.Writer
	sentence func(T) *tree.Sentence
}

func (w sentenceWriter[T]) Write(result T) error { return w.Writer.Write(w.sentence(result)) }
func (w sentenceWriter[T]) Flush() error         { return Flush[*tree.Sentence](w.Writer) }

// Rows returns the layout of a named table, which is TSV unless out names
// another format. Row is tagged as for [table.RowWriter].
func Rows[Row any](out Output, name string) (Layout[Row], error) {
	format, err := out.Format(table.TSV)
	if err != nil {
		return Layout[Row]{}, err
	}
	if !format.Holds.Rows {
		return Layout[Row]{}, usage.Errorf("%s holds trees or text, and these rows need a table: %s", format.Name, strings.Join(TableFormats(), ", "))
	}
	return Layout[Row]{
		Binary: format.Binary,
		NewWriter: func(w io.Writer, options formats.WriteOptions) (Writer[Row], error) {
			return table.NewRowWriter[Row](w, format.Name, name, options)
		},
	}, nil
}

// check finds wrong options before any work is done.
func (e Layout[T]) check(out Output) error {
	w, err := e.NewWriter(io.Discard, out.WriteOptions)
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		return usage.Errorf("%w", err)
	}
	return nil
}

// skipping returns a layout that goes on after a result that the format
// cannot hold.
func (e Layout[T]) skipping(log zerolog.Logger) Layout[T] {
	newWriter := e.NewWriter
	e.NewWriter = func(out io.Writer, options formats.WriteOptions) (Writer[T], error) {
		w, err := newWriter(out, options)
		return &skippingWriter[T]{Writer: w, log: log}, err
	}
	return e
}

type skippingWriter[T any] struct {
	Writer[T]
	log     zerolog.Logger
	skipped int
}

func (w *skippingWriter[T]) Write(result T) error {
	err := w.Writer.Write(result)
	if !formats.Skippable(err) {
		return err
	}
	w.skipped++
	w.log.Warn().Msgf("skipped %v", err)
	return nil
}

func (w *skippingWriter[T]) Flush() error { return Flush(w.Writer) }

func (w *skippingWriter[T]) Close() error {
	if w.skipped > 0 {
		w.log.Warn().Int("sentences", w.skipped).Msg("not written, as the format cannot hold them")
	}
	return w.Writer.Close()
}

// Flush passes on what w has buffered, if its format allows.
func Flush[T any](w Writer[T]) error {
	if flusher, ok := w.(interface{ Flush() error }); ok {
		return flusher.Flush()
	}
	return nil
}

func writeAll[T any](w Writer[T], results []T) error {
	for _, result := range results {
		if err := w.Write(result); err != nil {
			return err
		}
	}
	return nil
}
