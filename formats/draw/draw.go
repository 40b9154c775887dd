// Package draw draws trees with crossing branches, as text for a terminal or as
// SVG, PDF, PNG or TikZ. It also draws a parse against its gold tree, and a derivation.
package draw

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/tree"
)

// Options say what a drawing shows. The zero value shows everything, in black,
// at whatever width it takes.
type Options struct {
	HideFunctions  bool
	HideCaption    bool // the line above a tree that names its sentence
	HideConfidence bool

	// Width is the number of columns that text may take, or 0 for any number.
	// A wider tree goes on underneath. Only text heeds it.
	Width int

	// Color lets text use a terminal's colours. The other media always have colour.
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
	return &Writer{&album{out: w, render: renderSVG}, options}
}

// NewPNGWriter is like [NewSVGWriter], for a bitmap that is fine enough to print.
func NewPNGWriter(w io.Writer, options Options) *Writer {
	return &Writer{&album{out: w, render: renderPNG}, options}
}

// NewPDFWriter is like [NewSVGWriter]. Each picture gets a page of its own size.
func NewPDFWriter(w io.Writer, options Options) *Writer {
	return &Writer{&album{out: w, render: renderPDF}, options}
}

// NewTikZWriter is like [NewSVGWriter]. Each picture is a tikzpicture, for a
// LaTeX document to \input.
func NewTikZWriter(w io.Writer, options Options) *Writer {
	return &Writer{&album{out: w, render: renderTikZ}, options}
}

// ErrTooLarge is the cause where a tree or a derivation is past the limits of a
// drawing. Nothing of it has been written, and the Writer can go on.
var ErrTooLarge = errors.New("too large to draw")

// The limits, on what memory and time grow with. Real sentences are far below them.
const (
	maxCells = 2_000_000 // a tree's levels × its words
	maxItems = 2_000_000 // a derivation's moves × its words
)

func (w *Writer) draw(s *tree.Sentence, diagrams ...*diagram) error {
	for _, d := range diagrams {
		if err := d.checkSize(s); err != nil {
			return err
		}
	}
	return w.canvas.diagrams(diagrams...)
}

func (d *diagram) checkSize(s *tree.Sentence) error {
	if d.levels*len(d.columns) > maxCells {
		return fmt.Errorf("sentence %s is %w: its %d words × %d levels are past the limit of %d", printable(s.ID), ErrTooLarge, len(d.columns), d.levels, maxCells)
	}
	return nil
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
	return w.draw(s, newDiagram(title(s), s, differences{}, w.options))
}

// WriteComparison draws a gold tree above a parse of the same words, and marks
// the phrases, tags and functions in which they differ. Punctuation does not
// count towards a phrase.
func (w *Writer) WriteComparison(gold, parse *tree.Sentence) error {
	if err := checkComparable(gold, parse); err != nil {
		return err
	}
	missed, spurious := compare(gold, parse)
	return w.draw(gold,
		newDiagram(fmt.Sprintf("%s, gold: %s not in the parse", title(gold), phrases(len(missed.phrases))), gold, missed, w.options),
		newDiagram(fmt.Sprintf("%s, parse: %s not in the gold tree", title(parse), phrases(len(spurious.phrases))), parse, spurious, w.options),
	)
}

// WriteDerivation draws a sentence's tree, and under it the stack and buffer
// after each of the moves. The caption says whose moves they are.
func (w *Writer) WriteDerivation(s *tree.Sentence, caption string, moves []transition.Transition) error {
	if len(moves)*len(s.Words) > maxItems {
		return fmt.Errorf("sentence %s is %w: its %d words × %d moves are past the limit of %d", printable(s.ID), ErrTooLarge, len(s.Words), len(moves), maxItems)
	}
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
