package draw

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"math"
	"strings"
	"unicode"
)

// MaxSVGTrees is how many trees one image may hold. An image states its size
// first, so it waits in memory until it is complete.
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

// A pen is how SVG shows a style. Attributes stand on the elements, since a
// style sheet would leak into a page that embeds the image.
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

// An svg is a canvas that grows downwards.
type svg struct {
	out           io.Writer
	body          bytes.Buffer
	width, height int
	trees         int
}

func (s *svg) diagrams(diagrams ...*diagram) error {
	if s.trees += len(diagrams); s.trees > MaxSVGTrees {
		return fmt.Errorf("one SVG image holds at most %d trees", MaxSVGTrees)
	}
	var centres []int
	x := padding
	for _, width := range columnWidths(diagrams, textWidth) {
		centres = append(centres, x+width/2)
		x += width + columnGap
	}
	for _, d := range diagrams {
		title := label{d.title, functionStyle}
		s.height += padding
		s.body.WriteString(`<g text-anchor="start">`)
		s.text(title, padding, s.height)
		s.body.WriteString("</g>\n")
		s.height += rowHeight
		s.width = max(s.width, x-columnGap+padding, textWidth(title)+2*padding)
		s.diagram(d, centres)
	}
	return nil
}

func (s *svg) diagram(d *diagram, x []int) {
	functionHeight := 0
	if d.hasFunctions() {
		functionHeight = rowHeight
	}
	top := s.height
	labelTop := func(level int) int { return top + (d.levels-level)*(rowHeight+3*stem+functionHeight) }
	for i := range d.bars {
		b := &d.bars[i]
		s.text(b.label, x[b.column], labelTop(b.level))
		y := labelTop(b.level) + rowHeight + stem
		path := fmt.Appendf(nil, "M%d %dv%dM%d %d", x[b.column], y, -stem, x[b.left()], y)
		for _, c := range d.crossings(b) {
			path = fmt.Appendf(path, "H%da%[2]d %[2]d 0 0 1 %d 0", x[c]-hopRadius, hopRadius, 2*hopRadius)
		}
		path = fmt.Appendf(path, "H%d", x[b.right()])
		for _, branch := range b.branches {
			path = fmt.Appendf(path, "M%d %d", x[branch.column], y)
			if branch.function.text != "" {
				s.text(branch.function, x[branch.column], y+stem-1)
				path = fmt.Appendf(path, "v%dm0 %d", stem, rowHeight-1)
			}
			path = fmt.Appendf(path, "V%d", labelTop(branch.level))
		}
		s.path(path, b.label.style)
	}
	s.height = labelTop(0)
	if d.hasTags() {
		for i, c := range d.columns {
			s.text(c.tag, x[i], s.height)
		}
		s.height += rowHeight
	}
	for i, c := range d.columns {
		s.text(c.word, x[i], s.height)
	}
	s.height += rowHeight
}

// text centres a label on x, in the row that starts at top.
func (s *svg) text(l label, x, top int) {
	pen, weight := pens[l.style], ""
	if pen.bold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(&s.body, "<text x=\"%d\" y=\"%d\" font-size=\"%d\" fill=\"%s\"%s>%s</text>\n",
		x, top+baseline, pen.size, pen.color, weight, html.EscapeString(l.text))
}

func (s *svg) path(data []byte, style style) {
	width := 1.0
	if style != phraseStyle {
		width = 1.6
	}
	fmt.Fprintf(&s.body, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%g\"/>\n", data, pens[style].color, width)
}

func (s *svg) lines(lines []string) error {
	s.height += padding
	s.body.WriteString("<g text-anchor=\"start\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n")
	for _, line := range lines {
		// Ordinary spaces would collapse.
		s.text(label{strings.ReplaceAll(line, " ", "\u00a0"), plainStyle}, padding, s.height)
		s.height += rowHeight
		s.width = max(s.width, int(float64(cells.StringWidth(line)*pens[plainStyle].size)*monospaceEm)+2*padding)
	}
	s.body.WriteString("</g>\n")
	return nil
}

func (s *svg) close() error {
	_, err := fmt.Fprintf(s.out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"
 font-family="Helvetica, Arial, Liberation Sans, sans-serif" text-anchor="middle" stroke-linecap="square">
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, max(s.width, 1), s.height+padding, s.body.Bytes())
	return err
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
