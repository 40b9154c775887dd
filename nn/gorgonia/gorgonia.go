// Package gorgonia is an engine that builds each layer's equations as a graph in
// gorgonia, and leaves the gradients to its automatic differentiation and the
// updates to its Adam. It is slow, and a second check on the other two engines.
package gorgonia

import (
	"slices"
	"sync"

	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/nn/internal/equation"
)

// New returns the engine. It keeps Adam's moments to itself, so a training run on
// it cannot be resumed.
func New() nn.Engine { return equation.Engine(newCalculus()) }

// gorgonia has global state that is not safe for concurrent use.
var gorgonia sync.Mutex

type calculus struct {
	solvers map[*float32]*g.AdamSolver // by the first of their weights
}

func newCalculus() calculus { return calculus{map[*float32]*g.AdamSolver{}} }

func (calculus) Name() string            { return "gorgonia" }
func (calculus) Fork() equation.Calculus { return newCalculus() }

func (calculus) Evaluate(results ...equation.Result) {
	gorgonia.Lock()
	defer gorgonia.Unlock()
	graph := newGraph(equation.InOrder(results))
	var outputs g.Nodes
	for _, result := range results {
		outputs = append(outputs, graph.nodes[result.Term])
	}
	for i, value := range graph.evaluate(outputs) {
		m := results[i].Batch.Value
		for row := range m.Rows {
			clear(m.Row(row))
		}
		addTo(m, value)
	}
}

func (calculus) Differentiate(results ...equation.Result) {
	gorgonia.Lock()
	defer gorgonia.Unlock()
	order := equation.InOrder(results)
	graph := newGraph(order)
	var sums, wanted g.Nodes
	for _, result := range results {
		sums = append(sums, g.Must(g.Sum(times(graph.nodes[result.Term], graph.variable(result.Batch.Grad)))))
	}
	variables := slices.DeleteFunc(order, func(term *equation.Term) bool { return term.Batch.Grad.Data == nil })
	for _, term := range variables {
		wanted = append(wanted, graph.nodes[term])
	}
	grads, err := g.Grad(g.Must(g.ReduceAdd(sums)), wanted...)
	check(err)
	for i, grad := range graph.evaluate(grads) {
		addTo(variables[i].Batch.Grad, grad)
	}
}

func (c calculus) Adam(weights, grad []float32, _ nn.Moments, gradScale, rate float32) {
	gorgonia.Lock()
	defer gorgonia.Unlock()
	solver, ok := c.solvers[&weights[0]]
	if !ok {
		solver = g.NewAdamSolver()
		c.solvers[&weights[0]] = solver
	}
	g.WithLearnRate(float64(rate))(solver)
	// A further element keeps gorgonia from taking one weight for a scalar.
	values, scaled := append(slices.Clone(weights), 0), make([]float32, len(grad)+1)
	for i := range grad {
		scaled[i] = grad[i] * gradScale
	}
	check(solver.Step([]g.ValueGrad{learnable{tensor.New(tensor.WithBacking(values)), tensor.New(tensor.WithBacking(scaled))}}))
	copy(weights, values)
}

type learnable struct{ value, grad g.Value }

func (l learnable) Value() g.Value         { return l.value }
func (l learnable) Grad() (g.Value, error) { return l.grad, nil }

// check panics, as gorgonia's Must does: only a wrong equation gets here.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
