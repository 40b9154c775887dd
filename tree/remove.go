package tree

import "slices"

// RemovePunctuation removes the words that are punctuation, as RemoveWords does.
func (s *Sentence) RemovePunctuation() bool { return s.RemoveWords(Word.IsPunctuation) }

// RemoveWords removes the words that unwanted accepts and renumbers the rest.
// Phrases left empty go, with the secondary edges that lead to them, and a
// phrase that loses its head is headed by its first child.
//
// If no word would be left, it changes nothing and reports false.
func (s *Sentence) RemoveWords(unwanted func(Word) bool) bool {
	positions := make([]int, len(s.Words))
	kept := make([]Word, 0, len(s.Words))
	for i, word := range s.Words {
		positions[i] = removed
		if !unwanted(word) {
			positions[i] = len(kept)
			kept = append(kept, word)
		}
	}
	if len(kept) == 0 || len(kept) == len(s.Words) {
		return len(kept) > 0
	}
	s.Words = kept
	if s.Root != nil {
		renumberTree(s.Root, positions)
	}
	if s.Parse != nil {
		for _, alternative := range s.Parse.Alternatives {
			if alternative.Root != s.Root {
				renumberTree(alternative.Root, positions)
			}
		}
	}
	return true
}

// removed is the new position of a word that goes, and of a phrase left empty.
const removed = -1

func renumberTree(root *Node, positions []int) {
	renumber(root, positions)
	for node := range root.Preorder() {
		node.Secondary = slices.DeleteFunc(node.Secondary, func(e Edge) bool { return e.Parent.Position == removed })
	}
}

func renumber(n *Node, positions []int) {
	if n.IsWord() {
		n.Position = positions[n.Position]
		return
	}
	headed := n.HeadChild() != nil
	for _, child := range n.Children {
		renumber(child, positions)
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.Position == removed })
	slices.SortFunc(n.Children, byFirstWord)
	if len(n.Children) == 0 {
		n.Position = removed
	} else if headed && n.HeadChild() == nil {
		n.Children[0].Head = true
	}
}

// LengthWithin reports whether s has from least to most words, punctuation
// included. A most of 0 sets no limit.
func (s *Sentence) LengthWithin(least, most int) bool {
	return len(s.Words) >= least && (most == 0 || len(s.Words) <= most)
}
