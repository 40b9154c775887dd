package reference

import (
	"fmt"
	"sync"

	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/crossbranch/crossbranch/nn"
)

// gorgonia has global state that is not safe for concurrent use.
var gorgonia sync.Mutex

// A call is an equation with its data.
type call struct {
	equation        equation
	inputs, outputs []nn.Batch
}

// forward adds the equation's results to the outputs' values.
func (c call) forward() {
	gorgonia.Lock()
	defer gorgonia.Unlock()
	graph := g.NewGraph()
	_, results := c.build(graph)
	for i, value := range evaluate(graph, results) {
		addTo(c.outputs[i].Value, value)
	}
}

// backward adds to the gradient of every input that has one. By the chain rule
// that is the derivative of Σ output · the output's gradient.
func (c call) backward() {
	gorgonia.Lock()
	defer gorgonia.Unlock()
	graph := g.NewGraph()
	inputs, results := c.build(graph)
	var terms, wanted g.Nodes
	for i, result := range results {
		terms = append(terms, g.Must(g.Sum(times(result, variable(graph, fmt.Sprint("gradient", i), c.outputs[i].Grad)))))
	}
	var targets []nn.Matrix
	for i, input := range c.inputs {
		if input.Grad.Data != nil {
			wanted, targets = append(wanted, inputs[i]), append(targets, input.Grad)
		}
	}
	grads, err := g.Grad(g.Must(g.ReduceAdd(terms)), wanted...)
	check(err)
	for i, grad := range evaluate(graph, grads) {
		addTo(targets[i], grad)
	}
}

func (c call) build(graph *g.ExprGraph) (inputs, results g.Nodes) {
	for i, input := range c.inputs {
		inputs = append(inputs, variable(graph, fmt.Sprint("input", i), input.Value))
	}
	return inputs, c.equation(inputs)
}

// variable copies m into a node. Nodes of one name and shape would merge. The
// copy has a further row and column of zeros, because gorgonia takes a matrix
// with one row or column for a vector; the equations give the same results with
// or without them.
func variable(graph *g.ExprGraph, name string, m nn.Matrix) *g.Node {
	padded := nn.NewMatrix(m.Rows+1, m.Cols+1)
	for i := range m.Rows {
		copy(padded.Row(i), m.Row(i))
	}
	value := tensor.New(tensor.WithShape(padded.Rows, padded.Cols), tensor.WithBacking(padded.Data))
	return g.NewMatrix(graph, tensor.Float32, g.WithName(name), g.WithShape(padded.Rows, padded.Cols), g.WithValue(value))
}

// addTo adds a value with the padding of variable to m.
func addTo(m nn.Matrix, value g.Value) {
	padded := value.Data().([]float32)
	for i := range m.Rows {
		for j := range m.Cols {
			m.Row(i)[j] += padded[i*(m.Cols+1)+j]
		}
	}
}

func evaluate(graph *g.ExprGraph, nodes g.Nodes) []g.Value {
	values := make([]g.Value, len(nodes))
	for i, node := range nodes {
		g.Read(node, &values[i]) // a copy: the machine reuses a node's memory
	}
	machine := g.NewTapeMachine(graph)
	check(machine.RunAll())
	check(machine.Close())
	return values
}

// check panics, as gorgonia's Must does: only a wrong equation gets here.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
