// Package draw draws trees with crossing branches, as text for a terminal or as
// SVG. It also draws a parse against its gold tree, and a derivation.
package draw

import (
	"fmt"
	"io"
	"strings"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/tree"
)

// Options say what a drawing shows. The zero value shows everything, in black,
// at whatever width it takes.
type Options struct {
	HideFunctions bool

	// Width is the number of columns that text may take, or 0 for any number.
	// A wider tree goes on underneath. SVG ignores it.
	Width int

	// Color lets text use a terminal's colours. SVG always has colour.
	Color bool
}

// A Writer draws pictures one under the other. It is a formats.Writer.
type Writer struct {
	canvas  canvas
	options Options
}

// A canvas is a medium.
type canvas interface {
	// diagrams draws trees over the same words, with their columns aligned.
	diagrams(...*diagram) error
	lines([]string) error
	close() error
}

// NewTextWriter returns a Writer that draws with Unicode's box characters. It
// writes each picture at once.
func NewTextWriter(w io.Writer, options Options) *Writer {
	return &Writer{&terminal{out: w, width: options.Width, color: options.Color}, options}
}

// NewSVGWriter returns a Writer that makes one SVG image of at most
// [MaxSVGTrees] trees, and writes it on Close.
func NewSVGWriter(w io.Writer, options Options) *Writer {
	return &Writer{&svg{out: w}, options}
}

// Text returns a sentence's tree as text.
func Text(s *tree.Sentence) string {
	var text strings.Builder
	_ = NewTextWriter(&text, Options{}).Write(s) // a Builder does not fail
	return text.String()
}

// Write draws a sentence's tree, or only its words if it has none. The tree
// must be valid.
func (w *Writer) Write(s *tree.Sentence) error {
	return w.canvas.diagrams(newDiagram(title(s), s, differences{}, w.options))
}

// WriteComparison draws a gold tree above a parse of the same words, and marks
// the phrases, tags and functions in which they differ. Punctuation does not
// count towards a phrase.
func (w *Writer) WriteComparison(gold, parse *tree.Sentence) error {
	if err := checkComparable(gold, parse); err != nil {
		return err
	}
	missed, spurious := compare(gold, parse)
	return w.canvas.diagrams(
		newDiagram(fmt.Sprintf("%s, gold: %s not in the parse", title(gold), phrases(len(missed.phrases))), gold, missed, w.options),
		newDiagram(fmt.Sprintf("%s, parse: %s not in the gold tree", title(parse), phrases(len(spurious.phrases))), parse, spurious, w.options),
	)
}

// WriteDerivation draws a sentence's tree, and under it the stack and buffer
// after each of the moves. The caption says whose moves they are.
func (w *Writer) WriteDerivation(s *tree.Sentence, caption string, moves []transition.Transition) error {
	table, err := derivation(s, caption, moves, w.options.Width)
	if err != nil {
		return fmt.Errorf("sentence %s: %w", s.ID, err)
	}
	if err := w.Write(s); err != nil {
		return err
	}
	return w.canvas.lines(table)
}

// Close finishes the output. It does not close the io.Writer underneath.
func (w *Writer) Close() error { return w.canvas.close() }

func title(s *tree.Sentence) string {
	title := strings.TrimSpace("sentence " + s.ID)
	if s.DocID != "" {
		title += " of " + s.DocID
	}
	if s.Parse != nil && s.Parse.Status != tree.StatusOK && s.Parse.Status != "" {
		title += fmt.Sprintf(" (%s)", s.Parse.Status)
	}
	return title
}

func phrases(n int) string {
	if n == 1 {
		return "1 phrase"
	}
	return fmt.Sprintf("%d phrases", n)
}
