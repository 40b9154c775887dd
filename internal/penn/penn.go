// Package penn undoes what attaching phrases at their traces does. The traces are gone
// by then, and a parser never had them, so it goes by labels and by the order of words.
package penn

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// Restore puts the moved phrases of s where the Penn Treebank has them. Whatever the
// tree's labels, no phrase has a gap afterwards.
func Restore(s *tree.Sentence) {
	if s.Root == nil {
		return
	}
	r := restoration{Sentence: s, parents: map[*tree.Node]*tree.Node{}, leaves: make([]*tree.Node, len(s.Words))}
	nodes := slices.Collect(s.Root.Preorder())
	for _, n := range nodes {
		for _, child := range n.Children {
			r.parents[child] = n
		}
		if n.IsWord() {
			r.leaves[n.Position] = n
		}
	}
	for _, rule := range []func(*tree.Node){r.enclose, r.front, r.share} {
		for _, n := range nodes[1:] {
			if !n.IsWord() && r.parents[n] != nil {
				rule(n)
			}
		}
	}
	if s.GapDegree() > 0 {
		r.extrapose()
		r.raise(s.Root)
	}
	for n := range s.Root.Preorder() {
		n.Secondary = slices.DeleteFunc(n.Secondary, func(e tree.Edge) bool { return e.Parent != s.Root && r.parents[e.Parent] == nil })
	}
}

// Gaps is the value of formats.WriteOptions.Gaps that asks for it.
const Gaps = "penn"

// Restored is like Restore, and leaves s as it is.
func Restored(s *tree.Sentence) *tree.Sentence {
	restored := *s
	restored.Root = s.Root.Clone()
	Restore(&restored)
	return &restored
}

// A restoration keeps children in their order, and no phrase empty.
type restoration struct {
	*tree.Sentence
	parents map[*tree.Node]*tree.Node // of the nodes that are in the tree
	leaves  []*tree.Node
}

func is(n *tree.Node, labels ...string) bool { return slices.Contains(labels, n.Label) }
func isClause(n *tree.Node) bool             { return is(n, "S", "SINV", "SQ", "SBARQ", "FRAG") }
func isWh(n *tree.Node) bool                 { return strings.HasPrefix(n.Label, "WH") }
func isTopic(n *tree.Node) bool              { return slices.Contains(strings.Split(n.Function, "-"), "TPC") }

func (r restoration) dominates(above, n *tree.Node) bool {
	for n != nil && n != above {
		n = r.parents[n]
	}
	return n != nil
}

// has reports whether the word at a position, if there is one, is n's.
func (r restoration) has(n *tree.Node, position int) bool {
	return position >= 0 && position < len(r.leaves) && r.dominates(n, r.leaves[position])
}

// move makes n a child of a phrase that is not below it.
func (r restoration) move(n, to *tree.Node) {
	from := r.parents[n]
	if from == to {
		return
	}
	to.Children, r.parents[n] = append(to.Children, n), to
	for gone := n; ; gone, from = from, r.parents[from] {
		from.Children = slices.DeleteFunc(from.Children, func(child *tree.Node) bool { return child == gone })
		if gone != n {
			delete(r.parents, gone)
		}
		if len(from.Children) > 0 {
			from.Children[0].Head = from.Children[0].Head || gone.Head
			break
		}
	}
	if n.Head {
		n.Head = !slices.ContainsFunc(to.Children, func(child *tree.Node) bool { return child != n && child.Head })
	}
	r.sortUp(from)
	r.sortUp(to)
}

func (r restoration) sortUp(n *tree.Node) {
	for ; n != nil; n = r.parents[n] {
		slices.SortFunc(n.Children, func(a, b *tree.Node) int { return a.First() - b.First() })
	}
}

// enclose puts a parenthetical such as "she said" back inside its quotation.
func (r restoration) enclose(parenthetical *tree.Node) {
	if !is(parenthetical, "PRN") {
		return
	}
	quotation := parenthetical
	for !quotation.IsWord() && (!is(quotation, "VP") || len(quotation.Children) == 1) {
		quotation = quotation.Children[0]
	}
	if quotation.IsWord() {
		return
	}
	if quotation = quotation.Children[0]; is(quotation, "SBAR") && len(quotation.Children) == 1 {
		quotation = quotation.Children[0]
	}
	if isClause(quotation) {
		r.move(quotation, r.parents[parenthetical])
		r.move(parenthetical, r.around(parenthetical, quotation))
	}
}

// around returns the lowest phrase in top that has the words on both sides of n, or else top.
func (r restoration) around(n, top *tree.Node) *tree.Node {
	if before := n.First() - 1; r.has(top, before) {
		for at := r.parents[r.leaves[before]]; at != top; at = r.parents[at] {
			if r.has(at, n.Last()+1) && !r.dominates(n, at) {
				return at
			}
		}
	}
	return top
}

// front takes a wh-phrase up to the clause that it opens, and a topic to the one that it
// stands in front of.
func (r restoration) front(n *tree.Node) {
	if isWh(r.parents[n]) || !isWh(n) && !isTopic(n) {
		return
	}
	first, last := n.First(), n.Last()
	for at := r.parents[n]; at != nil; at = r.parents[at] {
		opens := isWh(n) && is(at, "SBAR", "SBARQ") || !isWh(n) && isClause(at)
		if opens && (r.has(at, last+1) || r.has(at, first-1)) {
			if isWh(n) && at != r.parents[n] {
				n.Function = "" // which was its trace's
			}
			n.Secondary = nil
			r.move(n, at)
			return
		}
		if isWh(n) && r.has(at, first-1) { // it stands in its own place
			return
		}
	}
}

// share takes a phrase that several conjuncts end in up to where they meet.
func (r restoration) share(n *tree.Node) {
	top := r.parents[n]
	for _, edge := range n.Secondary {
		for r.parents[edge.Parent] != nil && !r.dominates(top, edge.Parent) {
			top = r.parents[top]
		}
	}
	if top != r.parents[n] && r.parents[n].Last() == n.Last() {
		n.Secondary = nil
		r.move(n, top)
	}
}

// runs cuts a phrase's children at each gap between them. It has none if one of those
// has a gap of its own.
func runs(n *tree.Node) (runs [][]*tree.Node) {
	next := -1
	for _, child := range n.Children {
		positions := child.Positions()
		if tree.FanOut(positions) > 1 {
			return nil
		}
		if positions[0] != next {
			runs = append(runs, nil)
		}
		runs[len(runs)-1], next = append(runs[len(runs)-1], child), positions[len(positions)-1]+1
	}
	return runs
}

// extrapose moves what stands apart to the right of a phrase into the verb phrase before it.
func (r restoration) extrapose() {
	for _, n := range slices.Backward(slices.Collect(r.Root.Preorder())) {
		parts := runs(n)
		if len(parts) < 2 || isClause(n) || is(n, "VP", "SBAR") {
			continue
		}
		for _, moved := range slices.Concat(parts[r.staying(parts)+1:]...) {
			to := r.parents[r.leaves[moved.First()-1]]
			for !is(to, "VP") && !r.dominates(to, n) && !r.has(to, moved.Last()+1) {
				to = r.parents[to]
			}
			r.move(moved, r.highestEnding(to, n, moved))
		}
	}
}

// highestEnding leaves the clauses that end just before a moved phrase, and are not its host's.
func (r restoration) highestEnding(to, host, moved *tree.Node) *tree.Node {
	for at := to; !r.dominates(at, host) && !r.has(at, moved.Last()+1); at = r.parents[at] {
		if !is(at, "VP") {
			to = r.parents[at]
		}
	}
	return to
}

// staying chooses the run that goes on being the phrase: the first with a word of its own,
// else the first that is not just a fronted phrase.
func (r restoration) staying(runs [][]*tree.Node) int {
	with := func(fits func(*tree.Node) bool) int {
		return slices.IndexFunc(runs, func(run []*tree.Node) bool { return slices.ContainsFunc(run, fits) })
	}
	if i := with(func(n *tree.Node) bool { return is(n, "VP") || n.IsWord() && !r.Words[n.Position].IsPunctuation() }); i >= 0 {
		return i
	}
	return max(with(func(n *tree.Node) bool { return !isWh(n) && !isTopic(n) }), 0)
}

// raise closes every gap that is left, from the bottom up.
func (r restoration) raise(n *tree.Node) {
	for _, child := range slices.Clone(n.Children) {
		r.raise(child)
	}
	parts := runs(n)
	stays := r.staying(parts)
	for i, run := range parts {
		for j := 0; i != stays && j < len(run); j++ {
			r.move(run[j], r.parents[n])
		}
	}
}
