// Package flat lays out one sentence's tree as a list, in which any relation
// between two nodes is quick to test. Queries are matched in this form. An index
// and a table fill it in without making a [tree.Sentence].
package flat

import (
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// A Tree holds one sentence at a time, and reuses its memory.
type Tree struct {
	Words  []tree.Word
	Nodes  []Node // in preorder, so the root is 0
	Leaves []int  // each word's node
	Edges  []Edge // the secondary ones, in the order of their children

	ID, Comment string
	Fields      []tree.Field

	// Origins has the node that each of Nodes was made from, after Load.
	Origins []*tree.Node
}

// A Node is a phrase or a word.
type Node struct {
	Label      string // a phrase's category, or a word's tag
	Function   string
	Confidence float32
	IsWord     bool
	IsHead     bool
	Parent     int // -1 for the root
	First      int // the position of its first word

	// Measure finds these, and a phrase's First.
	Last   int
	Length int // in words
	End    int // the nodes below this one end before this index
	Depth  int
}

// HasGap reports whether a word that is not n's stands between two of its words.
func (n *Node) HasGap() bool { return n.Last-n.First >= n.Length }

// An Edge is a secondary one.
type Edge struct {
	Parent, Child int
	Function      string
}

// Load replaces t's sentence with s, which must have a tree.
func (t *Tree) Load(s *tree.Sentence) {
	t.Words, t.ID, t.Comment, t.Fields = s.Words, s.ID, s.Comment, s.Fields
	t.Nodes, t.Origins, t.Edges = t.Nodes[:0], t.Origins[:0], t.Edges[:0]
	t.add(s.Root, -1)
	t.Measure()
	for child, origin := range t.Origins {
		for _, edge := range origin.Secondary {
			if parent := slices.Index(t.Origins, edge.Parent); parent >= 0 {
				t.Edges = append(t.Edges, Edge{parent, child, edge.Function})
			}
		}
	}
}

func (t *Tree) add(n *tree.Node, parent int) {
	i := len(t.Nodes)
	t.Nodes = append(t.Nodes, Node{Label: n.Label, Function: n.Function, Confidence: n.Confidence, IsHead: n.Head, Parent: parent})
	t.Origins = append(t.Origins, n)
	if node := &t.Nodes[i]; n.IsWord() {
		node.IsWord, node.Label, node.First = true, t.Words[n.Position].Tag, n.Position
	}
	for _, child := range n.Children {
		t.add(child, i)
	}
}

// Measure completes a tree whose nodes know their parents, and whose words know
// their positions.
func (t *Tree) Measure() {
	t.Leaves = slices.Grow(t.Leaves[:0], len(t.Words))[:len(t.Words)]
	nodes := t.Nodes
	for i := range nodes {
		n := &nodes[i]
		n.End, n.Depth = i+1, 0
		if i > 0 {
			n.Depth = nodes[n.Parent].Depth + 1
		}
		if n.IsWord {
			n.Last, n.Length, t.Leaves[n.First] = n.First, 1, i
		} else {
			n.First, n.Last, n.Length = len(t.Words), 0, 0
		}
	}
	for i := len(nodes) - 1; i > 0; i-- {
		n := &nodes[i]
		p := &nodes[n.Parent]
		p.First, p.Last, p.End, p.Length = min(p.First, n.First), max(p.Last, n.Last), max(p.End, n.End), p.Length+n.Length
	}
}

// Build returns the nodes of a tree like t, in the order of t.Nodes.
func (t *Tree) Build() []tree.Node {
	nodes, room := make([]tree.Node, len(t.Nodes)), make([]*tree.Node, len(t.Nodes)-1)
	for i := range t.Nodes {
		from, n := &t.Nodes[i], &nodes[i]
		n.Function, n.Head, n.Confidence = from.Function, from.IsHead, from.Confidence
		if from.IsWord {
			n.Position = from.First
		} else {
			arity := t.Arity(i)
			n.Label, n.Children, room = from.Label, room[:0:arity], room[arity:]
		}
		if i > 0 {
			nodes[from.Parent].Children = append(nodes[from.Parent].Children, n)
		}
	}
	for _, e := range t.Edges {
		nodes[e.Child].Secondary = append(nodes[e.Child].Secondary, tree.Edge{Function: e.Function, Parent: &nodes[e.Parent]})
	}
	return nodes
}

// Covers reports whether b is a, or is below it.
func (t *Tree) Covers(a, b int) bool { return a <= b && b < t.Nodes[a].End }

// Arity counts n's children.
func (t *Tree) Arity(n int) (count int) {
	for child := n + 1; child < t.Nodes[n].End; child = t.Nodes[child].End {
		count++
	}
	return count
}

// HeadChild returns the child of n that is marked as its head, or else the first.
func (t *Tree) HeadChild(n int) int {
	for child := n + 1; child < t.Nodes[n].End; child = t.Nodes[child].End {
		if t.Nodes[child].IsHead {
			return child
		}
	}
	return n + 1
}

// Head returns the node of n's head word.
func (t *Tree) Head(n int) int {
	for !t.Nodes[n].IsWord {
		n = t.HeadChild(n)
	}
	return n
}

// Gaps counts n's gaps and the words in them. Without punctuation, it counts as
// if the sentence had none.
func (t *Tree) Gaps(n int, withPunctuation bool) (gaps, length int) {
	node := &t.Nodes[n]
	if !node.HasGap() {
		return 0, 0
	}
	begun, open := false, 0
	for position := node.First; position <= node.Last; position++ {
		if !withPunctuation && t.Words[position].IsPunctuation() {
			continue
		}
		if !t.Covers(n, t.Leaves[position]) {
			open++
			continue
		}
		if begun && open > 0 {
			gaps, length = gaps+1, length+open
		}
		begun, open = true, 0
	}
	return gaps, length
}
