package run

import (
	"context"
	"io"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A File is an output that is written from start to end: a file, a pipe or
// standard output.
type File[T any] struct {
	Output Output
	Layout Layout[T]

	// Settings is called at the first results, which settle some of them.
	Settings func() step.Settings

	// SkipBad goes on after a result that the format cannot hold.
	SkipBad bool

	// eager passes each batch on at once, to a reader that may be waiting for it.
	eager bool
}

// Write stores batches of results.
func (f File[T]) Write(ctx context.Context, e *env.Env, batches pipeline.Source[[]T]) error {
	if f.Layout.Binary && f.Output.IsTerminal(e) {
		return usage.Errorf("%s is not for a terminal: name a file for -o, or use a pipe", f.Output.To)
	}
	if err := f.Layout.check(f.Output); err != nil {
		return err
	}
	if f.SkipBad {
		f.Layout = f.Layout.skipping(e.Log)
	}
	return f.Output.Create(e, func(file io.Writer) error {
		open := sync.OnceValues(func() (Writer[T], error) { return f.Layout.NewWriter(file, f.Output.options(e, f.Settings())) })
		err := pipeline.Run(ctx, batches, pipeline.ForEach(func(batch []T) error {
			w, err := open()
			if err != nil {
				return err
			}
			if err := writeAll(w, batch); err != nil {
				return err
			}
			if f.eager {
				return Flush(w)
			}
			return nil
		}))
		if err != nil {
			return err
		}
		w, err := open()
		if err != nil {
			return err
		}
		return w.Close()
	})
}

// WriteSentences stores a source of sentences, by default as discbracket.
func WriteSentences(ctx context.Context, e *env.Env, source pipeline.Source[*tree.Sentence], out Output, settings func() step.Settings) error {
	format, err := out.Format(discbracket.Format)
	if err != nil {
		return err
	}
	file := File[*tree.Sentence]{Output: out, Layout: Sentences(format), Settings: settings}
	return file.Write(ctx, e, pipeline.Through(source, step.Batches()))
}

// WriteCells stores a whole table, whose columns no struct describes.
func WriteCells(e *env.Env, out Output, format formats.Format, name string, settings step.Settings, columns []table.Column, rows [][]table.Cell) error {
	if format.Binary && out.IsTerminal(e) {
		return usage.Errorf("%s is not for a terminal: name a file for -o, or use a pipe", out.To)
	}
	return out.Create(e, func(file io.Writer) error {
		w, err := table.NewCellWriter(file, format.Name, name, columns, out.options(e, settings))
		if err != nil {
			return usage.Errorf("%w", err)
		}
		if err := writeAll(w, rows); err != nil {
			return err
		}
		return w.Close()
	})
}
