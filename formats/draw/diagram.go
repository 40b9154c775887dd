package draw

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/tree"
)

// A diagram is a tree laid out on a grid, for any medium. Each word has a
// column. A phrase is a horizontal bar at some level, and has its label in the
// column of one of its children. So a column holds a single line of descent, and
// nothing can overlap as long as a column is as wide as its labels and bars at
// one level are apart.
type diagram struct {
	title   string
	columns []column
	bars    []bar
	levels  int
}

type column struct {
	word, tag label
	node      *tree.Node
	top       int // the level at which the column's line ends
}

type bar struct {
	node     *tree.Node
	label    label
	level    int // from 1; words are at 0
	column   int
	branches []branch // from left to right
}

// A branch is the vertical line from a bar down to a child.
type branch struct {
	node          *tree.Node
	function      label
	column, level int // the child's
}

type label struct {
	text  string
	style style
}

type style uint8

const (
	plainStyle style = iota
	phraseStyle
	gapStyle // a discontinuous phrase
	tagStyle
	functionStyle
	markedStyle // a difference between two trees
)

func (b *bar) left() int  { return b.branches[0].column }
func (b *bar) right() int { return b.branches[len(b.branches)-1].column }

// crossings returns the columns whose lines pass through b without joining it.
func (d *diagram) crossings(b *bar) []int {
	var columns []int
	for i, branch := range b.branches[1:] {
		for c := b.branches[i].column + 1; c < branch.column; c++ {
			if d.columns[c].top > b.level {
				columns = append(columns, c)
			}
		}
	}
	return columns
}

// A placement is a node's extent, and its place in the grid once that is known.
type placement struct {
	node               *tree.Node
	children           []*placement
	first, last, words int
	column, level      int
}

func newDiagram(title string, s *tree.Sentence, marked differences, options Options) *diagram {
	d := &diagram{title: printable(title), columns: make([]column, len(s.Words))}
	if options.HideCaption {
		d.title = ""
	}
	for i, word := range s.Words {
		d.columns[i].word = marked.label(word.Form, plainStyle, false)
		d.columns[i].tag = marked.label(word.Tag, tagStyle, marked.tags[i])
	}
	if s.Root == nil {
		return d
	}
	// Narrow phrases go first and so lie lowest: what fills a gap then crosses
	// the bar over that gap with one line. Children still precede parents.
	var phrases []*placement
	measure(s.Root, s.Words, &phrases)
	slices.SortStableFunc(phrases, func(a, b *placement) int { return cmp.Compare(a.last-a.first, b.last-b.first) })
	skyline := make([]int, len(s.Words))
	for _, p := range phrases {
		b := bar{node: p.node, label: phraseLabel(p, marked, options), column: p.column}
		for _, child := range p.children {
			branch := branch{node: child.node, column: child.column, level: child.level}
			if child.node.IsWord() {
				d.columns[child.column].node = child.node
			}
			if !options.HideFunctions {
				branch.function = marked.label(function(child.node), functionStyle, marked.functions[child.node])
			}
			b.branches = append(b.branches, branch)
		}
		slices.SortFunc(b.branches, func(a, b branch) int { return cmp.Compare(a.column, b.column) })
		p.level = d.add(b, skyline)
	}
	return d
}

// add puts b on top of the bars that it overlaps, and returns its level.
func (d *diagram) add(b bar, skyline []int) int {
	under := skyline[b.left() : b.right()+1]
	b.level = slices.Max(under) + 1
	for i := range under {
		under[i] = b.level
	}
	for _, branch := range b.branches {
		d.columns[branch.column].top = b.level
	}
	d.bars = append(d.bars, b)
	d.levels = max(d.levels, b.level)
	return b.level
}

// measure finds the extent and column of n, and appends its phrases in post-order.
func measure(n *tree.Node, words []tree.Word, phrases *[]*placement) *placement {
	if n.IsWord() {
		return &placement{node: n, first: n.Position, last: n.Position, words: 1, column: n.Position}
	}
	p := &placement{node: n, first: n.First()}
	for _, child := range n.Children {
		c := measure(child, words, phrases)
		p.children = append(p.children, c)
		p.first, p.last, p.words = min(p.first, c.first), max(p.last, c.last), p.words+c.words
	}
	p.column = anchor(p.children, words).column
	*phrases = append(*phrases, p)
	return p
}

// anchor picks the child over which a phrase's label stands: the most central
// one but for punctuation. Marked heads play no part, so that equal trees look
// the same.
func anchor(children []*placement, words []tree.Word) *placement {
	byColumn := func(a, b *placement) int { return cmp.Compare(a.column, b.column) }
	twiceMiddle := slices.MinFunc(children, byColumn).column + slices.MaxFunc(children, byColumn).column
	distance := func(p *placement) int {
		if p.node.IsWord() && words[p.column].IsPunctuation() {
			return math.MaxInt
		}
		return max(2*p.column-twiceMiddle, twiceMiddle-2*p.column)
	}
	return slices.MinFunc(children, func(a, b *placement) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(b.words, a.words), byColumn(b, a))
	})
}

// function is empty for the dashes that some tools write in place of none.
func function(n *tree.Node) string {
	if strings.Trim(n.Function, "-") == "" {
		return ""
	}
	return n.Function
}

func phraseLabel(p *placement, marked differences, options Options) label {
	text, style := p.node.Label, phraseStyle
	if p.words <= p.last-p.first {
		style = gapStyle
	}
	if p.node.Confidence > 0 && !options.HideConfidence {
		text += fmt.Sprintf(" %.2f", p.node.Confidence)
	}
	return marked.label(text, style, marked.phrases[p.node])
}

// label has signs around what is marked, which then shows without colour too.
func (d differences) label(text string, style style, marked bool) label {
	if marked && d.areMatches {
		return label{"[" + printable(text) + "]", markedStyle}
	}
	if marked {
		return label{"*" + printable(text) + "*", markedStyle}
	}
	return label{printable(text), style}
}

// printable leaves nothing that steers a terminal or that XML cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '\u00ad' || unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsControl(r) || r == '\ufffe' || r == '\uffff':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// columnWidths gives each column the width of its widest label in any diagram.
func columnWidths(diagrams []*diagram, measure func(label) int) []int {
	widths := make([]int, len(diagrams[0].columns))
	fit := func(column int, l label) { widths[column] = max(widths[column], measure(l), 1) }
	for _, d := range diagrams {
		for i, c := range d.columns {
			fit(i, c.word)
			fit(i, c.tag)
		}
		for _, b := range d.bars {
			fit(b.column, b.label)
			for _, branch := range b.branches {
				fit(branch.column, branch.function)
			}
		}
	}
	return widths
}

func (d *diagram) hasTags() bool {
	return slices.ContainsFunc(d.columns, func(c column) bool { return c.tag.text != "" })
}

func (d *diagram) hasFunctions() bool {
	return slices.ContainsFunc(d.bars, func(b bar) bool {
		return slices.ContainsFunc(b.branches, func(b branch) bool { return b.function.text != "" })
	})
}
