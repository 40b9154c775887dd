package tree

import "slices"

// Subtree returns a copy of one of s's nodes as a sentence of its own, below a new root.
// It has the node's words alone, and keeps the source, number, id and fields.
func (s *Sentence) Subtree(n *Node) *Sentence {
	sub := &Sentence{Source: s.Source, Number: s.Number, ID: s.ID, DocID: s.DocID, Fields: s.Fields, Root: n.Clone()}
	positions := n.Positions()
	for _, position := range positions {
		sub.Words = append(sub.Words, s.Words[position])
	}
	for node := range sub.Root.Preorder() {
		if node.IsWord() {
			node.Position, _ = slices.BinarySearch(positions, node.Position)
		}
	}
	if n != s.Root {
		sub.Root.Head = true
		sub.Root = &Node{Label: RootLabel, Children: []*Node{sub.Root}}
	}
	return sub
}
