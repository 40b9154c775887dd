package stats

import "github.com/crossbranch/crossbranch/tree"

// A shape describes the phrases below a root.
type shape struct {
	phrases                  []LabelRow
	discontinuous, gapDegree int32
	illNested                bool
}

func measure(root *tree.Node) shape {
	var s shape
	s.visit(root)
	return s
}

// An extent tells whether a node has a gap without listing its words.
type extent struct{ first, last, words int }

func (s *shape) visit(n *tree.Node) extent {
	if n.IsWord() {
		return extent{n.Position, n.Position, 1}
	}
	whole := extent{first: n.First()}
	var gapped [][]int
	for _, child := range n.Children {
		part := s.visit(child)
		whole.last, whole.words = max(whole.last, part.last), whole.words+part.words
		if child.IsWord() {
			continue
		}
		fanOut := int32(1)
		if part.last-part.first+1 != part.words {
			positions := child.Positions()
			fanOut = int32(tree.FanOut(positions))
			s.discontinuous++
			// If any two phrases interleave, so do the siblings above them.
			for _, sibling := range gapped {
				s.illNested = s.illNested || interleave(sibling, positions)
			}
			gapped = append(gapped, positions)
		}
		s.gapDegree = max(s.gapDegree, fanOut-1)
		s.phrases = append(s.phrases, LabelRow{Label: child.Label, FanOut: fanOut, GapDegree: fanOut - 1, Phrases: 1})
	}
	return whole
}

// interleave reports whether the words of two phrases, of which a starts first,
// come in the order a, b, a, b.
func interleave(a, b []int) bool {
	for _, position := range a {
		if b[0] < position && position < b[len(b)-1] {
			return true
		}
	}
	return false
}
