// Package draw is the draw command.
package draw

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// Options say which trees Job.Draw draws, and how.
type Options struct {
	IDs           []string // if any, only the first sentence with each of these ids
	Source        string   // if not empty, only the sentences of the input with this path or file name
	Sentences     []int64  // if any, only those at these places in their input, from 0
	Discontinuous bool     // only trees with a gap that is not just punctuation
	Limit         int      // if above 0, at most this many

	// Gold is a treebank with the input's sentences in the same order, to draw
	// them against. IDs and Discontinuous then look at the gold side.
	Gold string

	// Oracle names an oracle whose derivation follows each tree.
	Oracle string

	HideFunctions  bool
	HideCaption    bool
	HideConfidence bool
	Width          int    // of text; 0 is the terminal's, and unlimited elsewhere
	Color          string // "always", "never", or else only on a terminal
}

// A subject is what one picture shows. gold is nil unless it is a comparison.
type subject struct{ sentence, gold *tree.Sentence }

func (s subject) reference() *tree.Sentence { return cmp.Or(s.gold, s.sentence) }

// Run draws the input's trees as "text", "svg", "pdf", "png" or "tikz". A folder
// gets a file for each.
func Run(ctx context.Context, e *env.Env, in corpus.Input, drawing Options, out run.Output) error {
	medium, err := mediumOf(out)
	if err != nil {
		return err
	}
	picture, err := drawing.picture()
	if err != nil {
		return err
	}
	subjects, err := subjects(ctx, e, in, corpus.Use{IgnoreHeads: drawing.Oracle == ""}, drawing.Gold)
	if err != nil {
		return err
	}
	choice := &selection{Options: drawing, skipBad: in.SkipBad, log: e.Log}
	// create calls fill with a Writer for one output.
	create := func(out run.Output, fill func(*draw.Writer) error) error {
		return out.Create(e, func(file io.Writer) error {
			if terminal, ok := file.(*os.File); ok && medium.binary && env.IsTerminal(terminal) {
				return usage.Errorf("%s is not for a terminal: name a file with -o", medium.name)
			}
			w := medium.newWriter(file, drawing.options(file))
			if err := fill(w); err != nil {
				return err
			}
			return w.Close()
		})
	}
	if !out.IsFolder() {
		return create(out, func(w *draw.Writer) error {
			return choice.each(ctx, subjects, func(s subject) error { return picture(w, s) })
		})
	}
	if err := os.MkdirAll(out.Path, 0o777); err != nil {
		return err
	}
	names := fileNames{}
	return choice.each(ctx, subjects, func(s subject) error {
		path := filepath.Join(out.Path, names.next(s.reference().ID)+medium.extensions[0])
		return create(run.Output{Path: path}, func(w *draw.Writer) error { return picture(w, s) })
	})
}

// A medium is a format of drawings.
type medium struct {
	name       string
	extensions []string // the first is for new files
	binary     bool
	newWriter  func(io.Writer, draw.Options) *draw.Writer
}

var media = []medium{
	{name: "text", extensions: []string{".txt"}, newWriter: draw.NewTextWriter},
	{name: "svg", extensions: []string{".svg"}, newWriter: draw.NewSVGWriter},
	{name: "pdf", extensions: []string{".pdf"}, binary: true, newWriter: draw.NewPDFWriter},
	{name: "png", extensions: []string{".png"}, binary: true, newWriter: draw.NewPNGWriter},
	{name: "tikz", extensions: []string{".tex", ".tikz"}, newWriter: draw.NewTikZWriter},
}

func mediumOf(out run.Output) (medium, error) {
	name := out.To
	if out.IsFolder() {
		name = cmp.Or(name, "svg")
	} else if out.IsUnnamed() {
		name = cmp.Or(name, "text")
	}
	extension := strings.ToLower(filepath.Ext(out.Path))
	i := slices.IndexFunc(media, func(m medium) bool { return m.name == name || name == "" && slices.Contains(m.extensions, extension) })
	if i < 0 && name != "" {
		return medium{}, usage.Errorf("a drawing is text, svg, pdf, png or tikz, not %s", name)
	}
	if i < 0 {
		return medium{}, usage.Errorf("%s: a drawing goes in a .pdf, .png, .tex, .svg or .txt file, unless --to names its format", out.Path)
	}
	return media[i], nil
}

// Layout draws sentences as text, fitted to the terminal.
func Layout() run.Layout[*tree.Sentence] {
	return run.Layout[*tree.Sentence]{NewWriter: func(w io.Writer, _ formats.WriteOptions) (run.Writer[*tree.Sentence], error) {
		return draw.NewTextWriter(w, Options{}.options(w)), nil
	}}
}

// options fits the drawing to out if that is a terminal.
func (d Options) options(out io.Writer) draw.Options {
	options := draw.Options{
		HideFunctions: d.HideFunctions, HideCaption: d.HideCaption, HideConfidence: d.HideConfidence,
		Width: d.Width, Color: d.Color == "always",
	}
	if file, ok := out.(*os.File); ok && env.IsTerminal(file) {
		width, _, _ := term.GetSize(int(file.Fd())) // 0, for no limit, if it fails
		options.Width = cmp.Or(d.Width, width)
		options.Color = options.Color || d.Color != "never" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return options
}

func (d Options) picture() (func(*draw.Writer, subject) error, error) {
	switch {
	case d.Gold != "" && d.Oracle != "":
		return nil, usage.Errorf("--gold and --oracle do not go together")
	case d.Gold != "":
		return func(w *draw.Writer, s subject) error { return w.WriteComparison(s.gold, s.sentence) }, nil
	case d.Oracle == "":
		return func(w *draw.Writer, s subject) error { return w.Write(s.sentence) }, nil
	}
	o, err := oracle.Parse(d.Oracle)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return func(w *draw.Writer, s subject) error {
		moves, err := o.Derive(s.sentence)
		if err != nil {
			return underivable{corpus.Fault(s.sentence, err)}
		}
		return w.WriteDerivation(s.sentence, o.String()+" oracle", moves)
	}, nil
}

// subjects reads the input, beside its gold treebank if there is one.
func subjects(ctx context.Context, e *env.Env, in corpus.Input, use corpus.Use, goldPath string) (pipeline.Source[subject], error) {
	trees, err := corpus.Read(ctx, e, in, use)
	if err != nil {
		return nil, err
	}
	if goldPath == "" {
		alone := func(s *tree.Sentence) (subject, error) { return subject{sentence: s}, nil }
		return pipeline.Through(trees.Sentences(), pipeline.Map(alone)), nil
	}
	in.Paths, in.From = []string{goldPath}, ""
	gold, err := corpus.Read(ctx, e, in, use)
	if err != nil {
		return nil, err
	}
	return pipeline.Through(corpus.Together(trees.Sentences(), gold.Sentences()), pipeline.Map(comparison)), nil
}

func comparison(pair []*tree.Sentence) (subject, error) {
	s := subject{sentence: pair[0], gold: pair[1]}
	if s.gold == nil {
		return s, fmt.Errorf("%s: sentence %s has no gold tree", s.sentence.Source, s.sentence.ID)
	}
	if s.sentence == nil {
		return s, fmt.Errorf("%s: sentence %s has no parse", s.gold.Source, s.gold.ID)
	}
	return s, nil
}

// fileNames turns ids into names that are distinct and safe on any system.
type fileNames map[string]int

func (used fileNames) next(id string) string {
	const maxBytes = 100
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, id[:min(len(id), maxBytes)])
	key := strings.ToLower(name)
	if used[key]++; used[key] > 1 {
		return fmt.Sprintf("%s.%d", name, used[key])
	}
	return name
}
