package reference

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/crossbranch/crossbranch/nn/internal/equation"
)

// A rule is a function of one or two numbers. It returns its value, and its
// derivative by each of them.
type rule func(a, b float64) (value, byA, byB float64)

var rules = map[equation.Op]rule{
	equation.Plus:  func(a, b float64) (_, _, _ float64) { return a + b, 1, 1 },
	equation.Minus: func(a, b float64) (_, _, _ float64) { return a - b, 1, -1 },
	equation.Times: func(a, b float64) (_, _, _ float64) { return a * b, b, a },
	equation.Over:  func(a, b float64) (_, _, _ float64) { return a / b, 1 / b, -a / (b * b) },
	equation.Log:   func(a, _ float64) (_, _, _ float64) { return math.Log(a), 1 / a, 0 },
	equation.Sqrt:  func(a, _ float64) (_, _, _ float64) { return math.Sqrt(a), 0.5 / math.Sqrt(a), 0 },
	equation.Exp: func(a, _ float64) (_, _, _ float64) {
		y := math.Exp(a)
		return y, y, 0
	},
	equation.Sigmoid: func(a, _ float64) (_, _, _ float64) {
		y := 1 / (1 + math.Exp(-a))
		return y, y * (1 - y), 0
	},
	equation.Tanh: func(a, _ float64) (_, _, _ float64) {
		y := math.Tanh(a)
		return y, 1 - y*y, 0
	},
	equation.Rectify: func(a, _ float64) (_, _, _ float64) {
		if a > 0 {
			return a, 1, 0
		}
		return 0, 0, 0
	},
	equation.NormalCDF: func(a, _ float64) (_, _, _ float64) {
		return math.Erfc(-a/math.Sqrt2) / 2, math.Exp(-a*a/2) / math.Sqrt(2*math.Pi), 0
	},
}

// forward returns an operation's value.
func forward(op equation.Op, args []*mat.Dense) *mat.Dense {
	switch op {
	case equation.Product:
		return product(args[0], args[1])
	case equation.Transpose:
		return mat.DenseCopyOf(args[0].T())
	case equation.RowTotal:
		return rowTotals(args[0])
	default:
		return elementwise(op, args, func(value, _, _ float64) float64 { return value })
	}
}

// backward returns the gradient of argument k, given that of the operation.
func backward(op equation.Op, k int, args []*mat.Dense, grad *mat.Dense) *mat.Dense {
	switch {
	case op == equation.Product && k == 0:
		return product(grad, args[1].T())
	case op == equation.Product:
		return product(args[0].T(), grad)
	case op == equation.Transpose:
		return mat.DenseCopyOf(grad.T())
	case op == equation.RowTotal:
		return rowTotals(grad)
	default:
		slopes := elementwise(op, args, func(_, byA, byB float64) float64 { return [...]float64{byA, byB}[k] })
		slopes.MulElem(slopes, grad)
		return slopes
	}
}

// elementwise applies an operation's rule, and keeps one of its three results.
func elementwise(op equation.Op, args []*mat.Dense, keep func(value, byA, byB float64) float64) *mat.Dense {
	rule, a, b := rules[op], args[0].RawMatrix(), args[len(args)-1].RawMatrix()
	kept := make([]float64, len(a.Data))
	for i := range kept {
		kept[i] = keep(rule(a.Data[i], b.Data[i]))
	}
	return mat.NewDense(a.Rows, a.Cols, kept)
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func rowTotals(m *mat.Dense) *mat.Dense {
	rows, cols := m.Dims()
	totals := mat.NewDense(rows, cols, nil)
	for i := range rows {
		floats.AddConst(floats.Sum(m.RawRowView(i)), totals.RawRowView(i))
	}
	return totals
}
