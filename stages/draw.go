package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// Drawing says which trees [Job.Draw] draws, and how.
type Drawing struct {
	IDs           []string // if any, only the first sentence with each of these ids
	Discontinuous bool     // only trees with a gap that is not just punctuation
	Limit         int      // if above 0, at most this many

	// Gold is a treebank with the input's sentences in the same order, to draw
	// them against. IDs and Discontinuous then look at the gold side.
	Gold string

	// Oracle names an oracle whose derivation follows each tree.
	Oracle string

	HideFunctions bool
	Width         int    // of text; 0 is the terminal's, and unlimited elsewhere
	Color         string // "always", "never", or else only on a terminal
}

// A subject is what one picture shows. gold is nil unless it is a comparison.
type subject struct{ sentence, gold *tree.Sentence }

func (s subject) reference() *tree.Sentence { return cmp.Or(s.gold, s.sentence) }

// Draw draws the input's trees as "text" or "svg". A folder gets a file for each.
func (j *Job) Draw(ctx context.Context, in Input, drawing Drawing, out Output) error {
	medium, err := drawingMedium(out)
	if err != nil {
		return err
	}
	picture, err := drawing.picture()
	if err != nil {
		return err
	}
	in.ignoreHeads = drawing.Oracle == ""
	subjects, err := j.subjects(in, drawing.Gold)
	if err != nil {
		return err
	}
	// create calls fill with a Writer for one output.
	create := func(out Output, fill func(*draw.Writer) error) error {
		return j.create(out, func(file io.Writer) error {
			w := draw.NewTextWriter(file, drawing.options(file))
			if medium == "svg" {
				w = draw.NewSVGWriter(file, drawing.options(file))
			}
			if err := fill(w); err != nil {
				return err
			}
			return w.Close()
		})
	}
	if !out.isFolder() {
		return create(out, func(w *draw.Writer) error {
			return drawing.each(ctx, subjects, func(s subject) error { return picture(w, s) })
		})
	}
	if err := os.MkdirAll(out.Path, 0o777); err != nil {
		return err
	}
	names := fileNames{}
	return drawing.each(ctx, subjects, func(s subject) error {
		path := filepath.Join(out.Path, names.next(s.reference().ID)+drawingExtensions[medium])
		return create(Output{Path: path}, func(w *draw.Writer) error { return picture(w, s) })
	})
}

var drawingExtensions = map[string]string{"text": ".txt", "svg": ".svg"}

func drawingMedium(out Output) (string, error) {
	switch {
	case drawingExtensions[out.To] != "":
		return out.To, nil
	case out.To != "":
		return "", usage.Errorf("a drawing is text or svg, not %s", out.To)
	case out.isFolder() || strings.EqualFold(filepath.Ext(out.Path), ".svg"):
		return "svg", nil
	case out.isUnnamed() || strings.EqualFold(filepath.Ext(out.Path), ".txt"):
		return "text", nil
	}
	return "", usage.Errorf("%s: a drawing goes in a .svg or .txt file, unless --to names its format", out.Path)
}

// options fits the drawing to out if that is a terminal.
func (d Drawing) options(out io.Writer) draw.Options {
	options := draw.Options{HideFunctions: d.HideFunctions, Width: d.Width, Color: d.Color == "always"}
	if file, ok := out.(*os.File); ok && isTerminal(file) {
		width, _, _ := term.GetSize(int(file.Fd())) // 0, for no limit, if it fails
		options.Width = cmp.Or(d.Width, width)
		options.Color = options.Color || d.Color != "never" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return options
}

func (d Drawing) picture() (func(*draw.Writer, subject) error, error) {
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
			return fmt.Errorf("%s: sentence %s: %w", s.sentence.Source, s.sentence.ID, err)
		}
		return w.WriteDerivation(s.sentence, o.String()+" oracle", moves)
	}, nil
}

// subjects reads the input, beside its gold treebank if there is one.
func (j *Job) subjects(in Input, goldPath string) (pipeline.Source[subject], error) {
	source, err := j.Read(in)
	if err != nil || goldPath == "" {
		return pipeline.Through(source, pipeline.Map(func(s *tree.Sentence) (subject, error) { return subject{sentence: s}, nil })), err
	}
	in.Paths, in.From = []string{goldPath}, ""
	gold, err := j.Read(in)
	if err != nil {
		return nil, err
	}
	return besideGold(source, gold), nil
}

// besideGold pairs two sources in order.
func besideGold(parses, gold pipeline.Source[*tree.Sentence]) pipeline.Source[subject] {
	return pipeline.Through(gold, func(ctx context.Context, gold <-chan *tree.Sentence, out chan<- subject) error {
		err := pipeline.Run(ctx, parses, pipeline.ForEach(func(parse *tree.Sentence) error {
			reference, ok := <-gold
			if !ok {
				return fmt.Errorf("%s: sentence %s has no gold tree", parse.Source, parse.ID)
			}
			return pipeline.Send(ctx, out, subject{parse, reference})
		}))
		if err != nil {
			return err
		}
		if reference, ok := <-gold; ok {
			return fmt.Errorf("%s: sentence %s has no parse", reference.Source, reference.ID)
		}
		return nil
	})
}

var errDrawnEnough = errors.New("drawn enough")

// each calls visit for the chosen subjects, and reads no further than it must.
func (d Drawing) each(ctx context.Context, subjects pipeline.Source[subject], visit func(subject) error) error {
	wanted, drawn := slices.Clone(d.IDs), 0
	err := pipeline.Run(ctx, subjects, pipeline.ForEach(func(s subject) error {
		reference := s.reference()
		if reference.Root == nil {
			return fmt.Errorf("%s: sentence %s has no tree: parse it first", reference.Source, reference.ID)
		}
		if len(d.IDs) > 0 && !slices.Contains(wanted, reference.ID) {
			return nil
		}
		wanted = slices.DeleteFunc(wanted, func(id string) bool { return id == reference.ID })
		if !d.Discontinuous || hasRealGap(*reference) {
			drawn++
			if err := visit(s); err != nil {
				return err
			}
		}
		if len(d.IDs) > 0 && len(wanted) == 0 || d.Limit > 0 && drawn == d.Limit {
			return errDrawnEnough
		}
		return nil
	}))
	switch {
	case err != nil && !errors.Is(err, errDrawnEnough):
		return err
	case err == nil && len(wanted) > 0:
		return fmt.Errorf("no sentence has the id %s", strings.Join(wanted, " or "))
	case drawn == 0:
		return errors.New("there is no tree to draw")
	}
	return nil
}

// hasRealGap reports whether s has a gap even without its punctuation.
func hasRealGap(s tree.Sentence) bool {
	s.Root, s.Words, s.Parse = s.Root.Clone(), slices.Clone(s.Words), nil
	return s.RemovePunctuation() && s.GapDegree() > 0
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
