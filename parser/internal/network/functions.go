package network

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// A function is told from a finished tree: from the child's first, last and
// head word, the parent's head word, and both labels. A word has a label of its
// own, and a head child's label differs from any other's.
func (n *Network) declareFunctions() {
	p := &n.Params
	n.functionLabels = p.Table("function_labels", 2*(len(n.Labels.Names)+1), n.LabelWidth)
	n.functionHidden = p.Dense("function_hidden", 4*n.NodeWidth+2*n.LabelWidth, n.HiddenWidth)
	n.functionScores = p.Dense("function_scores", n.HiddenWidth, len(n.Edges.Names))
}

// A Tree is a root with the chart of its words.
type Tree struct {
	Chart *Chart
	Root  *tree.Node
}

// An edge is a child, its parent, and the chart of their words.
type edge struct {
	chart         *Chart
	parent, child *tree.Node
}

func appendEdges(edges []edge, chart *Chart, parent *tree.Node) []edge {
	for _, child := range parent.Children {
		edges = appendEdges(append(edges, edge{chart, parent, child}), chart, child)
	}
	return edges
}

func (r *Runner) functionLogits(trees []Tree) ([]edge, nn.Batch) {
	t := r.Tape
	r.edges = r.edges[:0]
	for _, whole := range trees {
		r.edges = appendEdges(r.edges, whole.Chart, whole.Root)
	}
	x := t.New(len(r.edges), r.functionHidden.Weights.Rows)
	for i, e := range r.edges {
		word := func(position int) nn.Vector { return r.output(&e.chart.items[position]) }
		t.Fill(x.Row(i), word(e.child.First()), word(e.child.Last()), word(e.child.HeadWord()), word(e.parent.HeadWord()),
			r.functionLabel(e.child, e.child.Head), r.functionLabel(e.parent, false))
	}
	return r.edges, t.Affine(r.functionScores, r.hiddenLayer(r.functionHidden, x))
}

func (r *Runner) functionLabel(node *tree.Node, head bool) nn.Vector {
	row := 0
	if !node.IsWord() {
		row = 2 * (r.Labels.Of(node.Label) + 1)
	}
	if head {
		row++
	}
	return r.Tape.Lookup(r.functionLabels, row)
}

// LabelFunctions gives every node below the roots its function.
func (r *Runner) LabelFunctions(trees []Tree) {
	edges, logits := r.functionLogits(trees)
	for i, e := range edges {
		e.child.Function = r.Edges.Names[best(logits.Value.Row(i))]
	}
}

func (r *Runner) functionLoss(trees []Tree) float64 {
	edges, logits := r.functionLogits(trees)
	gold := make([]int, len(edges))
	for i, e := range edges {
		gold[i] = r.Edges.Of(e.child.Function)
	}
	return r.classLoss(logits, gold)
}
