// Package reference is an engine that states each layer as equations in
// gorgonia's operations, and leaves the gradients to its automatic
// differentiation and the updates to its Adam. It is slow. It is the check on
// the fast engine, and the place to try a layer before writing a backward pass.
package reference

import (
	g "gorgonia.org/gorgonia"

	"github.com/crossbranch/crossbranch/nn"
)

// An equation gives a layer's outputs from its inputs, each a matrix with an
// example in each row.
type equation func(inputs g.Nodes) g.Nodes

// affine is y = x·W + b, with b repeated for every row by a column of ones.
func affine(in g.Nodes) g.Nodes {
	x, weights, ones, bias := in[0], in[1], in[2], in[3]
	return g.Nodes{plus(product(x, weights), product(ones, bias))}
}

func relu(in g.Nodes) g.Nodes { return g.Nodes{g.Must(g.Rectify(in[0]))} }

func hyperbolic(in g.Nodes) g.Nodes { return g.Nodes{tanh(in[0])} }

// logSoftmax is y = x − log Σ exp(x). Its x has each row's largest element
// taken off. A column of ones takes the sum, and a row of ones spreads it.
func logSoftmax(in g.Nodes) g.Nodes {
	x, column, row := in[0], in[1], in[2]
	total := product(g.Must(g.Exp(x)), column)
	return g.Nodes{g.Must(g.Sub(x, product(log(total), row)))}
}

var activations = map[nn.Activation]equation{nn.ReLU: relu, nn.Tanh: hyperbolic, nn.LogSoftmax: logSoftmax}

// cell is the step of an LSTM with one memory, and of a Tree-LSTM with two.
// After i, o and u come a forget gate and a memory for each.
func cell(in g.Nodes) g.Nodes {
	i, o, u := in[0], in[1], in[2]
	c := times(sigmoid(i), tanh(u))
	for rest := in[3:]; len(rest) > 0; rest = rest[2:] {
		f, memory := rest[0], rest[1]
		c = plus(c, times(sigmoid(f), memory))
	}
	h := times(sigmoid(o), tanh(c))
	return g.Nodes{h, c}
}

func plus(a, b *g.Node) *g.Node    { return g.Must(g.Add(a, b)) }
func times(a, b *g.Node) *g.Node   { return g.Must(g.HadamardProd(a, b)) }
func sigmoid(x *g.Node) *g.Node    { return g.Must(g.Sigmoid(x)) }
func tanh(x *g.Node) *g.Node       { return g.Must(g.Tanh(x)) }
func product(a, b *g.Node) *g.Node { return g.Must(g.Mul(a, b)) }

// log stays finite on the zeros that pad a variable.
func log(x *g.Node) *g.Node { return g.Must(g.Log(plus(x, g.NewConstant(float32(1e-12))))) }
