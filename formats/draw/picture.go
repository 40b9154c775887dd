package draw

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/tree"
)

// MaxSVGTrees is how many trees one SVG, PDF, PNG or TikZ file may hold. An
// image states its size first, so it waits in memory until it is complete.
const MaxSVGTrees = 1000

// Lengths in pixels.
const (
	padding     = 12
	columnGap   = 9
	rowHeight   = 17 // of a line of text
	baseline    = 13 // from the top of a row
	stem        = 5  // between a label and a line
	hopRadius   = 4
	monospaceEm = 0.61
)

// A pen is how a picture shows a style.
type pen struct {
	size  int
	bold  bool
	color string
}

var pens = [...]pen{
	plainStyle:    {size: 15, color: "#111111"},
	phraseStyle:   {size: 13, bold: true, color: "#333333"},
	gapStyle:      {size: 13, bold: true, color: "#0a62c9"},
	tagStyle:      {size: 12, color: "#1b7441"},
	functionStyle: {size: 11, color: "#666666"},
	markedStyle:   {size: 13, bold: true, color: "#c9240a"},
}

// A picture is diagrams as text and lines, from the top left corner.
type picture struct {
	width, height int
	texts         []text
	paths         []path
}

type point struct{ x, y int }

type text struct {
	label
	node      *tree.Node // that it is about, if any
	at        point      // on the baseline
	centred   bool       // else it starts there
	monospace bool
}

// A path is a bar with its branches.
type path struct {
	node     *tree.Node
	style    style
	segments []segment
}

func (p *path) add(kind segmentKind, x, y int) {
	p.segments = append(p.segments, segment{kind, point{x, y}})
}

func (p *path) width() float64 {
	if p.style == phraseStyle {
		return 1
	}
	return 1.6
}

type segment struct {
	kind segmentKind
	to   point
}

type segmentKind uint8

const (
	moveTo segmentKind = iota
	lineTo
	hopTo // a half circle over a crossing line, from 2 × hopRadius to the left
)

// An album is a canvas that collects pictures, and renders them at the end.
type album struct {
	out      io.Writer
	render   func(io.Writer, []*picture) error
	pictures []*picture
	trees    int
}

func (a *album) diagrams(diagrams ...*diagram) error {
	if a.trees += len(diagrams); a.trees > MaxSVGTrees {
		return fmt.Errorf("one file holds at most %d trees, unless it is text", MaxSVGTrees)
	}
	a.pictures = append(a.pictures, newPicture(diagrams))
	return nil
}

// lines go under the last picture.
func (a *album) lines(lines []string) error {
	p := a.pictures[len(a.pictures)-1]
	p.height += padding
	for _, line := range lines {
		p.texts = append(p.texts, text{label: label{line, plainStyle}, at: point{padding, p.height + baseline}, monospace: true})
		p.height += rowHeight
		p.width = max(p.width, int(float64(cells.StringWidth(line)*pens[plainStyle].size)*monospaceEm)+2*padding)
	}
	return nil
}

func (a *album) close() error { return a.render(a.out, a.pictures) }

// stacked returns the size of pictures one under the other.
func stacked(pictures []*picture) (width, height int) {
	for _, p := range pictures {
		width, height = max(width, p.width), height+p.height
	}
	return max(width, 1), height + padding
}

func newPicture(diagrams []*diagram) *picture {
	var centres []int
	x := padding
	for _, width := range columnWidths(diagrams, textWidth) {
		centres = append(centres, x+width/2)
		x += width + columnGap
	}
	p := &picture{width: x - columnGap + padding}
	for _, d := range diagrams {
		p.height += padding
		if title := (label{d.title, functionStyle}); title.text != "" {
			p.texts = append(p.texts, text{label: title, at: point{padding, p.height + baseline}})
			p.width, p.height = max(p.width, textWidth(title)+2*padding), p.height+rowHeight
		}
		p.addDiagram(d, centres)
	}
	return p
}

func (p *picture) addDiagram(d *diagram, x []int) {
	functionHeight := 0
	if d.hasFunctions() {
		functionHeight = rowHeight
	}
	top := p.height
	labelTop := func(level int) int { return top + (d.levels-level)*(rowHeight+3*stem+functionHeight) }
	for i := range d.bars {
		b := &d.bars[i]
		p.centre(b.node, b.label, x[b.column], labelTop(b.level))
		y, line := labelTop(b.level)+rowHeight+stem, path{node: b.node, style: b.label.style}
		line.add(moveTo, x[b.column], y)
		line.add(lineTo, x[b.column], y-stem)
		line.add(moveTo, x[b.left()], y)
		for _, c := range d.crossings(b) {
			line.add(lineTo, x[c]-hopRadius, y)
			line.add(hopTo, x[c]+hopRadius, y)
		}
		line.add(lineTo, x[b.right()], y)
		for _, branch := range b.branches {
			line.add(moveTo, x[branch.column], y)
			if branch.function.text != "" {
				p.centre(branch.node, branch.function, x[branch.column], y+stem-1)
				line.add(lineTo, x[branch.column], y+stem)
				line.add(moveTo, x[branch.column], y+stem+rowHeight-1)
			}
			line.add(lineTo, x[branch.column], labelTop(branch.level))
		}
		p.paths = append(p.paths, line)
	}
	p.height = labelTop(0)
	if d.hasTags() {
		for i, c := range d.columns {
			p.centre(c.node, c.tag, x[i], p.height)
		}
		p.height += rowHeight
	}
	for i, c := range d.columns {
		p.centre(c.node, c.word, x[i], p.height)
	}
	p.height += rowHeight
}

// centre puts a label on x, in the row that starts at top.
func (p *picture) centre(node *tree.Node, l label, x, top int) {
	p.texts = append(p.texts, text{label: l, node: node, at: point{x, top + baseline}, centred: true})
}

// textWidth estimates a label's width in Helvetica, erring on the wide side.
func textWidth(l label) int {
	ems := 0.0
	for _, r := range l.text {
		switch {
		case strings.ContainsRune("iIjlftr.,:;!'()[]/- ", r):
			ems += 0.35
		case strings.ContainsRune("mwMW@%", r):
			ems += 0.98
		case r > unicode.MaxLatin1:
			ems += min(1.3, 1.05*float64(cells.RuneWidth(r)))
		case unicode.IsUpper(r) || r == '&':
			ems += 0.76
		default:
			ems += 0.6
		}
	}
	if pens[l.style].bold {
		ems *= 1.08
	}
	return int(math.Ceil(ems * float64(pens[l.style].size)))
}
