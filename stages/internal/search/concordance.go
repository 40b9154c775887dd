package search

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	drawcmd "github.com/crossbranch/crossbranch/stages/internal/draw"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// contextWidth is the columns of text on each side of a match.
const contextWidth = 32

// concordance has a line for each match, under the name of its file.
func concordance(nodes []queries.Shown, color string, ofCandidates bool) view {
	newWriter := func(w io.Writer, _ formats.WriteOptions) (run.Writer[found], error) {
		return &concordanceWriter{Writer: bufio.NewWriter(w), nodes: nodes, color: drawcmd.UsesColor(w, color), ofCandidates: ofCandidates}, nil
	}
	return view{Layout: run.Layout[found]{NewWriter: newWriter}, uses: func(feature string) bool { return feature == "word" }}
}

type concordanceWriter struct {
	*bufio.Writer
	nodes []queries.Shown
	color bool

	// ofCandidates adds each line's probability, with + if it is in the best tree.
	ofCandidates bool

	source string // of the last line
}

func (w *concordanceWriter) Write(f found) error {
	var lines strings.Builder
	if f.Source != w.source {
		w.source = f.Source
		fmt.Fprintln(&lines, printable(f.Source))
	}
	for _, match := range f.matches {
		neighbours(&lines, f.Sentence, 0)
		fmt.Fprintf(&lines, "%6s  %s%s\n", printable(f.ID), w.rank(match), w.line(f.Sentence, match.Nodes))
		neighbours(&lines, f.Sentence, 1)
	}
	_, err := w.WriteString(lines.String())
	return err
}

func (w *concordanceWriter) rank(match queries.Match) string {
	switch {
	case !w.ofCandidates:
		return ""
	case match.InBest:
		return fmt.Sprintf("%.2f+ ", match.Probability)
	}
	return fmt.Sprintf("%.2f  ", match.Probability)
}

// neighbours adds a line with the sentence's context on one side, if it has any.
func neighbours(lines *strings.Builder, s *tree.Sentence, side int) {
	if text := queries.FieldOf(s, corpus.ContextColumns()[side]); !text.Null {
		fmt.Fprintf(lines, "%6s  %s\n", "<>"[side:side+1], printable(text.Value))
	}
}

func (w *concordanceWriter) Close() error { return w.Flush() }

// owners gives each word the smallest of the nodes that covers it, as an index
// into w.nodes, or -1.
func (w *concordanceWriter) owners(s *tree.Sentence, match query.Match) []int {
	owners, sizes := slices.Repeat([]int{-1}, len(s.Words)), make([]int, len(s.Words))
	for i, node := range w.nodes {
		if match[node.Place].Node == nil {
			continue
		}
		positions := match[node.Place].Positions()
		for _, position := range positions {
			if owners[position] < 0 || len(positions) <= sizes[position] {
				owners[position], sizes[position] = i, len(positions)
			}
		}
	}
	return owners
}

func (w *concordanceWriter) line(s *tree.Sentence, match query.Match) string {
	owners := w.owners(s, match)
	stretches := w.stretches(s, owners)
	before := ""
	if owners[0] < 0 {
		before, stretches = stretches[0], stretches[1:]
	}
	if excess := runewidth.StringWidth(before) - contextWidth; excess > 0 {
		before = runewidth.TruncateLeft(before, excess+1, "…")
	}
	if last := len(stretches) - 1; last >= 0 && owners[len(owners)-1] < 0 {
		stretches[last] = runewidth.Truncate(stretches[last], contextWidth, "…")
	}
	return runewidth.FillLeft(before, contextWidth) + " " + strings.Join(stretches, " ")
}

// stretches are the runs of adjacent words of one node, or of none.
func (w *concordanceWriter) stretches(s *tree.Sentence, owners []int) (stretches []string) {
	for start, end := 0, 0; start < len(owners); start = end {
		var forms []string
		for ; end < len(owners) && owners[end] == owners[start]; end++ {
			forms = append(forms, printable(s.Words[end].Form))
		}
		stretches = append(stretches, w.marked(strings.Join(forms, " "), owners[start]))
	}
	return stretches
}

func (w *concordanceWriter) marked(words string, owner int) string {
	if owner < 0 {
		return words
	}
	name := ""
	if len(w.nodes) > 1 {
		name = w.nodes[owner].Name
	}
	if !w.color {
		return "[" + words + "]" + name
	}
	const red, colors = 31, 6
	return fmt.Sprintf("\x1b[1;%dm[%s]\x1b[22m%s\x1b[0m", red+owner%colors, words, name)
}

// printable leaves nothing that steers a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
