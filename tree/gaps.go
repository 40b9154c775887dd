package tree

import "slices"

// GapDegree returns the most gaps that any phrase of s has. It is 0 for a
// continuous tree, and for a sentence with no tree.
func (s *Sentence) GapDegree() int {
	if s.Root == nil {
		return 0
	}
	degree := 0
	s.eachYield(func(_ *Node, positions []int) {
		degree = max(degree, FanOut(positions)-1)
	})
	return degree
}

// eachYield calls visit with every phrase and its words' rising positions,
// children before their parents. The slice is valid only during the call.
func (s *Sentence) eachYield(visit func(phrase *Node, positions []int)) {
	appendYield(make([]int, 0, len(s.Words)), s.Root, visit)
}

func appendYield(positions []int, n *Node, visit func(*Node, []int)) []int {
	if n.IsWord() {
		return append(positions, n.Position)
	}
	start := len(positions)
	for _, child := range n.Children {
		positions = appendYield(positions, child, visit)
	}
	slices.Sort(positions[start:])
	visit(n, positions[start:])
	return positions
}
