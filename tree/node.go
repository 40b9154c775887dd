package tree

import (
	"cmp"
	"iter"
	"slices"
)

// RootLabel is the label of every tree's root, whatever its file calls it.
const RootLabel = "ROOT"

// A Node is a phrase or, if it has no children, a word. A word's form and tag
// are in its Sentence.
type Node struct {
	Label    string  // a phrase's category
	Morph    string  // a phrase's morphology, which few treebanks have
	Function string  // the label of the edge to the parent
	Position int     // a word's index in Sentence.Words
	Children []*Node // ordered by their first word
	Head     bool    // whether this is its parent's head child

	Secondary []Edge

	// Confidence is a phrase's share of the probability of the k best trees,
	// or 0 if it was not asked for.
	Confidence float32
}

// An Edge leads to a further parent of a node.
type Edge struct {
	Function string
	Parent   *Node
}

// IsWord reports whether n is a leaf.
func (n *Node) IsWord() bool { return len(n.Children) == 0 }

// First returns the position of n's first word.
func (n *Node) First() int {
	for !n.IsWord() {
		n = n.Children[0]
	}
	return n.Position
}

// HeadChild returns the child marked as head, or nil if there is none.
func (n *Node) HeadChild() *Node {
	for _, child := range n.Children {
		if child.Head {
			return child
		}
	}
	return nil
}

// HeadWord follows head children down from n to a word, and returns its
// position. It takes the first child of a phrase whose head is not marked.
func (n *Node) HeadWord() int {
	for !n.IsWord() {
		n = cmp.Or(n.HeadChild(), n.Children[0])
	}
	return n.Position
}

// Sort orders the children of n and of every phrase below it by first word.
func (n *Node) Sort() {
	for _, child := range n.Children {
		child.Sort()
	}
	slices.SortFunc(n.Children, byFirstWord)
}

func byFirstWord(a, b *Node) int { return a.First() - b.First() }

// Preorder yields n and every node below it, parents before their children.
func (n *Node) Preorder() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.preorder(yield) }
}

func (n *Node) preorder(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.preorder(yield) {
			return false
		}
	}
	return true
}

// Positions returns the positions of n's words in rising order.
func (n *Node) Positions() []int {
	var positions []int
	for node := range n.Preorder() {
		if node.IsWord() {
			positions = append(positions, node.Position)
		}
	}
	slices.Sort(positions)
	return positions
}

// FanOut counts the runs of adjacent words in rising positions. It is 1 for a
// continuous phrase.
func FanOut(positions []int) int {
	runs := 0
	for i, position := range positions {
		if i == 0 || position != positions[i-1]+1 {
			runs++
		}
	}
	return runs
}

// Last returns the position of n's last word.
func (n *Node) Last() int {
	if n.IsWord() {
		return n.Position
	}
	last := 0
	for _, child := range n.Children {
		last = max(last, child.Last())
	}
	return last
}

// Clone returns a deep copy of the tree under n, or nil if n is nil. Secondary
// edges lead to the copies of their parents; one that leaves the tree is left
// out.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	copies := map[*Node]*Node{}
	for node := range n.Preorder() {
		for _, edge := range node.Secondary {
			copies[edge.Parent] = nil
		}
	}
	clone := n.clone(copies)
	if len(copies) == 0 {
		return clone
	}
	for node := range clone.Preorder() {
		edges := node.Secondary
		node.Secondary = nil
		for _, edge := range edges {
			if parent := copies[edge.Parent]; parent != nil {
				node.Secondary = append(node.Secondary, Edge{edge.Function, parent})
			}
		}
	}
	return clone
}

// clone copies n, and records the copy of each node that is a key of copies.
func (n *Node) clone(copies map[*Node]*Node) *Node {
	clone := *n
	if _, wanted := copies[n]; wanted {
		copies[n] = &clone
	}
	clone.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		clone.Children[i] = child.clone(copies)
	}
	return &clone
}
