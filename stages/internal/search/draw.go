package search

import (
	"errors"
	"io"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/draw"
	drawcmd "github.com/crossbranch/crossbranch/stages/internal/draw"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// drawings has a tree for each match, with its nodes marked.
func drawings(nodes []queries.Shown, out run.Output, options Options) (view, error) {
	newPictures, binary, err := drawcmd.Medium(out, drawcmd.Options{
		Color: options.Color, Width: options.Width,
		HideFunctions: options.HideFunctions, HideCaption: options.HideCaption, HideConfidence: options.HideConfidence,
	})
	newWriter := func(w io.Writer, _ formats.WriteOptions) (run.Writer[found], error) {
		if w == io.Discard { // a run tries its options so, and a picture cannot be empty
			return drawingWriter{draw.NewTextWriter(w, draw.Options{}), nodes}, nil
		}
		return drawingWriter{newPictures(w), nodes}, nil
	}
	return view{Layout: run.Layout[found]{Binary: binary, NewWriter: newWriter}}, err
}

type drawingWriter struct {
	pictures *draw.Writer
	nodes    []queries.Shown
}

func (w drawingWriter) Write(f found) error {
	for _, match := range f.matches {
		var marked []*tree.Node
		for _, node := range queries.Bound(w.nodes, match.Nodes) {
			marked = append(marked, match.Nodes[node.Place].Node)
		}
		err := w.pictures.WriteMarked(match.Sentence, marked...)
		if errors.Is(err, draw.ErrTooLarge) {
			return &formats.Error{Source: f.Source, BadSentence: true, Err: err}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w drawingWriter) Close() error { return w.pictures.Close() }
