package edit

import (
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// Unparsed returns the draft's words and tags for a parser, with the fixed phrases given.
func (d *Draft) Unparsed() *tree.Sentence {
	s := &tree.Sentence{Words: slices.Clone(d.Words)}
	var given []tree.Phrase
	for _, node := range d.Nodes()[1:] {
		if d.fixed[node] && !node.IsWord() {
			given = append(given, tree.Phrase{Label: node.Label, Function: node.Function, Words: node.Positions()})
		}
	}
	if given != nil {
		s.Given = &tree.Partial{Phrases: given}
	}
	return s
}

// With returns the draft of a parse of Unparsed. The fixed phrases are fixed in it too,
// and those of their children that it still has keep their functions. If the draft has
// no functions, it gets none.
func (d *Draft) With(root *tree.Node) *Draft {
	key := func(n *tree.Node) string { return fmt.Sprint(n.Label, n.Positions()) }
	fixed, hasFunctions := map[string]*tree.Node{}, false
	for _, node := range d.Nodes() {
		hasFunctions = hasFunctions || node.Function != ""
		if d.fixed[node] {
			fixed[key(node)] = node
		}
	}
	other := New(&tree.Sentence{Words: d.Words, Root: root})
	for node := range root.Preorder() {
		if !hasFunctions {
			node.Function, node.Secondary = "", nil
		}
		old := fixed[key(node)]
		if old == nil {
			continue
		}
		delete(fixed, key(node))
		other.fixed[node] = true
		for _, child := range node.Children {
			if i := slices.IndexFunc(old.Children, func(c *tree.Node) bool { return key(c) == key(child) }); i >= 0 && old.Children[i].Function != "" {
				child.Function = old.Children[i].Function
			}
		}
	}
	return other
}
