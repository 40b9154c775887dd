package network

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// functions predicts the label of each edge: from the child's first, last and
// head word, the parent's head word, and both labels. A word has a label of its
// own, and a head child's label differs from any other's.
type functions struct {
	labels         *nn.Param
	hidden, scores *nn.Dense
}

func newFunctions(n *Network) *functions {
	p := &n.Params
	return &functions{
		labels: p.Table("function_labels", 2*(len(n.Labels.Names)+1), n.LabelWidth),
		hidden: p.Dense("function_hidden", 4*n.NodeWidth+2*n.LabelWidth, n.HiddenWidth),
		scores: p.Dense("function_scores", n.HiddenWidth, len(n.FunctionNames.Names)),
	}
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

func (p *functions) logits(r *Runner, trees []Tree) ([]edge, nn.Batch) {
	t := r.Tape
	r.edges = r.edges[:0]
	for _, whole := range trees {
		r.edges = appendEdges(r.edges, whole.Chart, whole.Root)
	}
	x := t.New(len(r.edges), p.hidden.Weights.Rows)
	rows := t.Join(&x)
	for _, e := range r.edges {
		for _, word := range [4]int{e.child.First(), e.child.Last(), e.child.HeadWord(), e.parent.HeadWord()} {
			r.addOutput(rows, &e.chart.items[word])
		}
		r.addRow(rows, p.labels, labelRow(r, e.child, e.child.Head))
		r.addRow(rows, p.labels, labelRow(r, e.parent, false))
	}
	return r.edges, t.Affine(p.scores, r.hiddenLayer(p.hidden, x))
}

func labelRow(r *Runner, node *tree.Node, head bool) int {
	row := 2 * r.nodeClass(node)
	if head {
		row++
	}
	return row
}

// nodeClass is 0 for a word, and one more than its label's number for a phrase.
func (v *Vocabulary) nodeClass(node *tree.Node) int {
	if node.IsWord() {
		return 0
	}
	return v.Labels.Of(node.Label) + 1
}

func (p *functions) predict(r *Runner, g *group) {
	edges, logits := p.logits(r, g.trees)
	for i, e := range edges {
		if e.child.Function == "" { // else it was given
			e.child.Function = r.FunctionNames.Names[best(logits.Value.Row(i))]
		}
	}
}

func (p *functions) loss(r *Runner, g *group) float64 {
	edges, logits := p.logits(r, g.trees)
	gold := make([]int, len(edges))
	for i, e := range edges {
		gold[i] = r.FunctionNames.Of(e.child.Function)
	}
	return r.classLoss(logits, gold)
}
