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
	if s.Root == nil || len(s.Root.Children) < 2 {
		return
	}
	root := s.Root
	rights := rightNeighbours(root.Children, len(s.Words))
	var family *ancestry
	kept := make([]*Node, 0, len(root.Children))
	for _, child := range root.Children {
		first := child.First()
		target := root
		if first > 0 && rights[first] < len(s.Words) {
			if family == nil {
				family = newAncestry(root, len(s.Words))
			}
			target = family.commonAncestor(first-1, rights[first])
		}
		if target == root {
			kept = append(kept, child)
			continue
		}
		family.move(child, target)
	}
	root.Children = kept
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

// An ancestry leads upwards in a tree.
type ancestry struct {
	parents map[*Node]*Node
	leaves  []*Node
}

func newAncestry(root *Node, words int) *ancestry {
	a := &ancestry{parents: make(map[*Node]*Node, 2*words), leaves: make([]*Node, words)}
	for node := range root.Preorder() {
		if node.IsWord() {
			a.leaves[node.Position] = node
		}
		for _, child := range node.Children {
			a.parents[child] = node
		}
	}
	return a
}

// commonAncestor returns the lowest phrase over two different words. Two
// climbers that each go on from the other's word after the root meet there.
func (a *ancestry) commonAncestor(left, right int) *Node {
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
