package stages

import (
	"context"
	"io"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/tagged"
	"github.com/crossbranch/crossbranch/formats/tokens"
	"github.com/crossbranch/crossbranch/tree"
)

// Convert writes the input's sentences in another format. If out names none, it
// is discbracket, tagged or tokens: the first that suits the first sentence.
func (j *Job) Convert(ctx context.Context, in Input, out Output) error {
	format, err := out.format(discbracket.Format.Name)
	if err != nil {
		return err
	}
	in.ignoreHeads = !tableFormats[format.Name] && format.Name != "conllu" && out.Gaps != "raise"
	if out.isUnnamed() {
		format.NewWriter = func(w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
			return &suitedWriter{out: w, options: options}, nil
		}
	}
	unchanged := func(batch []*tree.Sentence) ([]*tree.Sentence, error) { return batch, nil }
	return task[*tree.Sentence]{
		name:      "convert",
		newWorker: func() (worker[*tree.Sentence], error) { return unchanged, nil },
		encoder:   sentenceEncoder(format),
	}.run(ctx, j, in, out)
}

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

func (w *suitedWriter) Flush() error { return flush[*tree.Sentence](w.chosen) }

func (w *suitedWriter) Close() error {
	if w.chosen == nil {
		return nil
	}
	return w.chosen.Close()
}
