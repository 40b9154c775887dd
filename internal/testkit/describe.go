package testkit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// Describe spells out a sentence's id, comment, words and tree, with functions
// and secondary edges but not heads, for tests to compare and show.
func Describe(s *tree.Sentence) string {
	var text strings.Builder
	fmt.Fprintf(&text, "id %q comment %q\n", s.ID, s.Comment)
	for i, word := range s.Words {
		fmt.Fprintf(&text, "%d %q lemma %q tag %q morph %q\n", i, word.Form, word.Lemma, word.Tag, word.Morph)
	}
	if s.Root != nil {
		text.WriteString(Edges(s.Root))
	}
	return text.String()
}

// Shape spells out a tree's labels and positions, with a star after each head:
// "(ROOT (S* 0 1*) 2)".
func Shape(root *tree.Node) string {
	var text strings.Builder
	writeNode(&text, root, func(n *tree.Node) string {
		if n.Head {
			return "*"
		}
		return ""
	})
	return text.String()
}

// Edges spells out a tree with its functions after ":" and its secondary edges
// after "+": "(ROOT (S 0:su+su>INF[2] 1:hd (INF:vc 2:hd)))".
func Edges(root *tree.Node) string {
	var text strings.Builder
	writeNode(&text, root, edges)
	return text.String()
}

func writeNode(text *strings.Builder, n *tree.Node, suffix func(*tree.Node) string) {
	if n.IsWord() {
		fmt.Fprintf(text, "%d%s", n.Position, suffix(n))
		return
	}
	text.WriteString("(" + n.Label + suffix(n))
	for _, child := range n.Children {
		text.WriteByte(' ')
		writeNode(text, child, suffix)
	}
	text.WriteByte(')')
}

// edges sorts secondary edges, since not every format keeps their order.
func edges(n *tree.Node) string {
	var secondary []string
	for _, edge := range n.Secondary {
		secondary = append(secondary, fmt.Sprintf("+%s>%s%v", edge.Function, edge.Parent.Label, edge.Parent.Positions()))
	}
	slices.Sort(secondary)
	if n.Function == "" {
		return strings.Join(secondary, "")
	}
	return ":" + n.Function + strings.Join(secondary, "")
}
