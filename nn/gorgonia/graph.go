package gorgonia

import (
	"fmt"
	"math"
	"slices"

	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/nn/internal/equation"
)

// A graph has a node for each term. Gorgonia takes a matrix with one row or column
// for a vector, so every node has a further row and column, its margin, which no
// result depends on.
type graph struct {
	*g.ExprGraph
	nodes     map[*equation.Term]*g.Node
	variables int
}

func newGraph(order []*equation.Term) *graph {
	gr := &graph{ExprGraph: g.NewGraph(), nodes: map[*equation.Term]*g.Node{}}
	for _, term := range order {
		gr.nodes[term] = gr.node(term)
	}
	return gr
}

func (gr *graph) node(term *equation.Term) *g.Node {
	if term.Op == equation.Variable {
		return gr.variable(term.Batch.Value)
	}
	first, last := term.Args[0], term.Args[len(term.Args)-1]
	a, b := gr.nodes[first], gr.nodes[last]
	switch term.Op {
	case equation.Plus:
		return plus(a, b)
	case equation.Minus:
		return g.Must(g.Sub(a, b))
	case equation.Times:
		return times(a, b)
	case equation.Over:
		return g.Must(g.HadamardDiv(a, gr.withMargin(last, 1)))
	case equation.Exp:
		return g.Must(g.Exp(a))
	case equation.Log:
		return g.Must(g.Log(gr.withMargin(first, 1)))
	case equation.Sqrt:
		return g.Must(g.Sqrt(gr.withMargin(first, 1)))
	case equation.Sigmoid:
		return g.Must(g.Sigmoid(a))
	case equation.Tanh:
		return g.Must(g.Tanh(a))
	case equation.Rectify:
		return g.Must(g.Rectify(a))
	case equation.NormalCDF:
		return normalCDF(a)
	case equation.Product:
		return g.Must(g.Mul(gr.withMargin(first, 0), b))
	case equation.Transpose:
		return g.Must(g.Transpose(a))
	case equation.RowTotal:
		return g.Must(g.Mul(a, gr.variable(filled(term.Cols, term.Cols, 1))))
	}
	panic(fmt.Sprint("unknown operation ", term.Op))
}

// normalCDF integrates the normal density by Simpson's rule, as gorgonia has no
// error function. That is right to 1e-6 for x within ±6.
func normalCDF(x *g.Node) *g.Node {
	const steps = 24
	square := times(x, x)
	var terms g.Nodes
	for i := range steps + 1 {
		share, weight := float64(i)/steps, float64(2+2*(i%2))
		if i == 0 || i == steps {
			weight = 1
		}
		density := g.Must(g.Exp(scaled(square, -share*share/2)))
		terms = append(terms, scaled(density, weight/(3*steps*math.Sqrt(2*math.Pi))))
	}
	return plus(times(x, g.Must(g.ReduceAdd(terms))), g.NewConstant(float32(0.5)))
}

func plus(a, b *g.Node) *g.Node  { return g.Must(g.Add(a, b)) }
func times(a, b *g.Node) *g.Node { return g.Must(g.HadamardProd(a, b)) }

func scaled(x *g.Node, factor float64) *g.Node {
	return g.Must(g.Mul(x, g.NewConstant(float32(factor))))
}

func filled(rows, cols int, value float32) nn.Matrix {
	return nn.Matrix{Rows: rows, Cols: cols, Data: slices.Repeat([]float32{value}, cols)}
}

// withMargin returns a term's node with a value throughout its margin.
func (gr *graph) withMargin(term *equation.Term, value float32) *g.Node {
	inside := times(gr.nodes[term], gr.variable(filled(term.Rows, term.Cols, 1)))
	return plus(inside, gr.padded(filled(term.Rows, term.Cols, 0), value))
}

func (gr *graph) variable(m nn.Matrix) *g.Node { return gr.padded(m, 0) }

// padded copies m into a node. Nodes of one name and shape would merge.
func (gr *graph) padded(m nn.Matrix, margin float32) *g.Node {
	rows, cols := m.Rows+1, m.Cols+1
	values := slices.Repeat([]float32{margin}, rows*cols)
	for i := range m.Rows {
		copy(values[i*cols:], m.Row(i))
	}
	gr.variables++
	value := tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(values))
	return g.NewMatrix(gr.ExprGraph, tensor.Float32, g.WithName(fmt.Sprint("v", gr.variables)), g.WithShape(rows, cols), g.WithValue(value))
}

// addTo adds a value to m, without its margin.
func addTo(m nn.Matrix, value g.Value) {
	padded := value.Data().([]float32)
	for i := range m.Rows {
		for j := range m.Cols {
			m.Row(i)[j] += padded[i*(m.Cols+1)+j]
		}
	}
}

func (gr *graph) evaluate(nodes g.Nodes) []g.Value {
	values := make([]g.Value, len(nodes))
	for i, node := range nodes {
		g.Read(node, &values[i]) // a copy: the machine reuses a node's memory
	}
	machine := g.NewTapeMachine(gr.ExprGraph)
	check(machine.RunAll())
	check(machine.Close())
	return values
}
