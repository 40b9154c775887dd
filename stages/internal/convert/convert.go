// Package convert is the convert command.
package convert

import (
	"context"
	"io"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/tagged"
	"github.com/crossbranch/crossbranch/formats/tokens"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Run writes the input's sentences, transformed as they are read.
func Run(ctx context.Context, e *env.Env, in corpus.Input, out run.Output) error {
	format, err := out.Format(suited)
	if err != nil {
		return err
	}
	c, err := run.Open(ctx, e, in, out)
	if err != nil {
		return err
	}
	use := corpus.Use{IgnoreHeads: !format.Holds.Heads && out.Gaps != "raise"}
	return run.Run[*tree.Sentence]{Command: "convert", Corpus: c, Use: use, Step: step.Chain(), Output: out, Layout: run.Sentences(format)}.Do(ctx, e)
}

// suited is discbracket, tagged or tokens: the first that suits the first sentence.
var suited = formats.Format{NewWriter: func(w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
	return &suitedWriter{out: w, options: options}, nil
}}

// A suitedWriter chooses its format when it sees the first sentence.
type suitedWriter struct {
	out     io.Writer
	options formats.WriteOptions
	chosen  formats.Writer
}

func (w *suitedWriter) Write(s *tree.Sentence) (err error) {
	if w.chosen == nil {
		format := tokens.Format
		if s.Root != nil {
			format = discbracket.Format
		} else if s.Words[0].Tag != "" {
			format = tagged.Format
		}
		if w.chosen, err = format.NewWriter(w.out, w.options); err != nil {
			return err
		}
	}
	return w.chosen.Write(s)
}

func (w *suitedWriter) Flush() error { return run.Flush[*tree.Sentence](w.chosen) }

func (w *suitedWriter) Close() error {
	if w.chosen == nil {
		return nil
	}
	return w.chosen.Close()
}
