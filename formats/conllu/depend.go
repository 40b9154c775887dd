package conllu

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

const rootRelation = "root"

// An arc leads to a word's head, which is given by its ID. 0 is the root.
type arc struct {
	head     int
	relation string
}

// A dependencies holds the arcs of each word of a sentence.
type dependencies struct {
	words     []tree.Word
	basic     []arc
	enhanced  [][]arc // the basic ones and the secondary edges
	headWords map[*tree.Node]int
}

// dependenciesOf needs a tree whose heads are marked.
func dependenciesOf(s *tree.Sentence) *dependencies {
	d := &dependencies{words: s.Words, basic: make([]arc, len(s.Words)), enhanced: make([][]arc, len(s.Words)), headWords: map[*tree.Node]int{}}
	d.basic[d.attach(s.Root, d.rootHead(s.Root))] = arc{0, rootRelation}
	for node := range s.Root.Preorder() {
		for _, edge := range node.Secondary {
			d.enhance(node, edge, edge.Parent == s.Root)
		}
	}
	for i, arcs := range d.enhanced {
		arcs = append(arcs, d.basic[i])
		slices.SortFunc(arcs, func(a, b arc) int { return cmp.Or(a.head-b.head, cmp.Compare(a.relation, b.relation)) })
		d.enhanced[i] = slices.Compact(arcs)
	}
	return d
}

// rootHead passes over punctuation, which heads the root in the negra scheme but
// is no root of a dependency tree.
func (d *dependencies) rootHead(root *tree.Node) *tree.Node {
	head := root.HeadChild()
	for _, child := range slices.Concat([]*tree.Node{head}, root.Children) {
		if !child.IsWord() || !d.words[child.Position].IsPunctuation() {
			return child
		}
	}
	return head
}

// attach makes the other children of n depend on head, and returns the position
// of n's head word.
func (d *dependencies) attach(n, head *tree.Node) int {
	if n.IsWord() {
		return n.Position
	}
	position := d.attach(head, head.HeadChild())
	for _, child := range n.Children {
		if child != head {
			dependent := d.attach(child, child.HeadChild())
			d.basic[dependent] = arc{position + 1, relation(child.Function, d.words[dependent])}
		}
	}
	d.headWords[n] = position
	return position
}

func (d *dependencies) enhance(n *tree.Node, edge tree.Edge, toRoot bool) {
	dependent := n.HeadWord()
	extra := arc{d.headWords[edge.Parent] + 1, relation(edge.Function, d.words[dependent])}
	if toRoot {
		extra = arc{0, rootRelation}
	}
	if extra.head != dependent+1 {
		d.enhanced[dependent] = append(d.enhanced[dependent], extra)
	}
}

// relation names the arc from a word that is not the root.
func relation(function string, dependent tree.Word) string {
	switch {
	case function != "" && !strings.EqualFold(function, rootRelation):
		return function
	case dependent.IsPunctuation():
		return "punct"
	}
	return "dep"
}
