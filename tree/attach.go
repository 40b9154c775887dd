package tree

import "slices"

// AttachRoot moves punctuation and loose phrases from the root to where they
// make no false gaps, as treetools' root_attach does.
//
// It takes the root's children from left to right. A child's left neighbour is
// the word before it. Its right neighbour is the word after it and after any
// children of the root that follow it with no word between. A child with both
// neighbours moves under their lowest common ancestor.
func (s *Sentence) AttachRoot() {
	if s.Root == nil {
		return
	}
	family := ancestry{sentence: s}
	for i, target := range family.rootTargets {
		family.move(s.Root.Children[i], target)
		s.Root.Children[i] = nil
	}
	s.Root.Children = slices.DeleteFunc(s.Root.Children, func(n *Node) bool { return n == nil })
}

// LooksAttached reports whether a sample of trees seems to have been through
// AttachRoot, or to have no need of it. It goes by the sentences that can tell:
// those with punctuation between other words, or with something to move. A
// parser's trees pass, though a few of them may have something to move.
func LooksAttached(sample []*Sentence) bool {
	loose, attached := 0, 0
	for _, s := range sample {
		switch {
		case s.Root == nil:
		case s.hasLooseChild():
			loose++
		case len(s.Words) > 2 && slices.ContainsFunc(s.Words[1:len(s.Words)-1], Word.IsPunctuation):
			attached++
		}
	}
	return 3*loose <= attached
}

func (s *Sentence) hasLooseChild() bool {
	family := ancestry{sentence: s}
	for range family.rootTargets {
		return true
	}
	return false
}

// An ancestry leads upwards in a sentence's tree.
type ancestry struct {
	sentence *Sentence
	parents  map[*Node]*Node // nil until it is needed
	leaves   []*Node
}

// rootTargets yields the index of each child of the root that belongs lower
// down, and the phrase that it belongs under.
func (a *ancestry) rootTargets(yield func(int, *Node) bool) {
	root, words := a.sentence.Root, len(a.sentence.Words)
	rights := rightNeighbours(root.Children, words)
	for i, child := range root.Children {
		first := child.First()
		if first == 0 || rights[first] == words {
			continue
		}
		if target := a.commonAncestor(first-1, rights[first]); target != root && !yield(i, target) {
			return
		}
	}
}

// rightNeighbours returns the right neighbour of each of the root's children,
// indexed by the child's first word. Other entries are 0.
func rightNeighbours(children []*Node, words int) []int {
	rights := make([]int, words+1)
	for _, child := range slices.Backward(children) {
		next := child.Last() + 1
		rights[child.First()] = max(next, rights[next])
	}
	return rights
}

func (a *ancestry) index() {
	words := len(a.sentence.Words)
	a.parents, a.leaves = make(map[*Node]*Node, 2*words), make([]*Node, words)
	for node := range a.sentence.Root.Preorder() {
		if node.IsWord() {
			a.leaves[node.Position] = node
		}
		for _, child := range node.Children {
			a.parents[child] = node
		}
	}
}

// commonAncestor returns the lowest phrase over two different words. Two
// climbers that each go on from the other's word after the root meet there.
func (a *ancestry) commonAncestor(left, right int) *Node {
	if a.parents == nil {
		a.index()
	}
	x, y := a.leaves[left], a.leaves[right]
	for x != y {
		if x = a.parents[x]; x == nil {
			x = a.leaves[right]
		}
		if y = a.parents[y]; y == nil {
			y = a.leaves[left]
		}
	}
	return x
}

// move adds a child of the root to target's children. If it was the root's
// head, the child of the root that now holds it takes over.
func (a *ancestry) move(child, target *Node) {
	root := a.parents[child]
	if child.Head {
		top := target
		for a.parents[top] != root {
			top = a.parents[top]
		}
		child.Head, top.Head = false, true
	}
	place, _ := slices.BinarySearchFunc(target.Children, child.First(), func(n *Node, first int) int {
		return n.First() - first
	})
	target.Children = slices.Insert(target.Children, place, child)
	a.parents[child] = target
}
