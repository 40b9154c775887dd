package draw

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// Inline returns a tree as an svg element with no caption, for a web page whose style
// sheet gives it colours.
//
// Each label is a g, with a rect behind its text, and each phrase's branches are a path.
// Their class is word, tag, function, phrase or gap, and their data-node is their node's
// place in preorder. The i-th marked node and its words also have the classes marked and
// mark-i. A marked node may be nil.
func Inline(s *tree.Sentence, options Options, marked ...*tree.Node) (string, error) {
	options.HideCaption = true
	d := newDiagram("", s, differences{}, options)
	if err := d.checkSize(s); err != nil {
		return "", err
	}
	places, owners := map[*tree.Node]int{nil: -1}, ownersOf(s, marked)
	if s.Root != nil {
		for node := range s.Root.Preorder() {
			places[node] = len(places) - 1
		}
	}
	attributes := func(node *tree.Node, style style) string {
		class, mark := classes[style], -1
		switch {
		case node == nil || style == functionStyle:
		case style == plainStyle:
			mark = owners[node.Position]
		default:
			mark = slices.Index(marked, node)
		}
		if mark >= 0 {
			class += fmt.Sprintf(" marked mark-%d", mark)
		}
		return fmt.Sprintf(`class="%s" data-node="%d"`, class, places[node])
	}

	var out strings.Builder
	p := newPicture([]*diagram{d})
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" class="tree" role="img" aria-label="tree" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
		` font-family="Helvetica, Arial, Liberation Sans, sans-serif" text-anchor="middle" fill="currentColor">`, p.width, p.height+padding)
	for _, line := range p.paths {
		fmt.Fprintf(&out, `<path %s fill="none" stroke="currentColor" d="`, attributes(line.node, line.style))
		writeSVGSegments(&out, line, 0)
		out.WriteString(`"/>`)
	}
	for _, t := range p.texts {
		width := textWidth(t.label) + columnGap - 1
		fmt.Fprintf(&out, `<g %s><rect x="%d" y="%d" width="%d" height="%d" rx="3" fill="none"/><text x="%d" y="%d" font-size="%d">%s</text></g>`,
			attributes(t.node, t.style), t.at.x-width/2, t.at.y-baseline, width, rowHeight, t.at.x, t.at.y, pens[t.style].size, html.EscapeString(t.text))
	}
	return out.String() + "</svg>", nil
}

var classes = map[style]string{plainStyle: "word", phraseStyle: "phrase", gapStyle: "gap", tagStyle: "tag", functionStyle: "function"}

// A Stretch is a run of adjacent words.
type Stretch struct {
	Words []string `json:"words"`
	Mark  int      `json:"mark"` // the place of the smallest marked node that has them, or -1
}

// Stretches cuts a sentence where its marked nodes begin and end, as a concordance shows it.
// A marked node may be nil.
func Stretches(s *tree.Sentence, marked ...*tree.Node) (stretches []Stretch) {
	owners := ownersOf(s, marked)
	for i, word := range s.Words {
		if i == 0 || owners[i] != owners[i-1] {
			stretches = append(stretches, Stretch{Mark: owners[i]})
		}
		last := &stretches[len(stretches)-1]
		last.Words = append(last.Words, word.Form)
	}
	return stretches
}

// ownersOf gives each word the place of the smallest marked node that has it, or -1.
func ownersOf(s *tree.Sentence, marked []*tree.Node) []int {
	owners, sizes := slices.Repeat([]int{-1}, len(s.Words)), make([]int, len(s.Words))
	for i, node := range marked {
		if node == nil {
			continue
		}
		positions := node.Positions()
		for _, position := range positions {
			if owners[position] < 0 || len(positions) <= sizes[position] {
				owners[position], sizes[position] = i, len(positions)
			}
		}
	}
	return owners
}
