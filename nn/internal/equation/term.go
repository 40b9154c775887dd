package equation

import "github.com/crossbranch/crossbranch/nn"

// An Op is what a term does with its arguments. Product, Transpose and RowTotal
// work on whole matrices, and the others on each element.
type Op uint8

// The operations.
const (
	Variable Op = iota // the term's Batch
	Plus
	Minus
	Times
	Over
	Exp
	Log
	Sqrt
	Sigmoid
	Tanh
	Rectify
	NormalCDF
	Product
	Transpose
	RowTotal // gives each element the sum of its row
)

// A Term is a matrix, stated as an operation on other terms.
type Term struct {
	Op         Op
	Args       []*Term
	Rows, Cols int
	Batch      nn.Batch // of a Variable, which is a constant if it has no gradient
}

// A Result is a term, and the batch that has its value and its gradient.
type Result struct {
	Term  *Term
	Batch nn.Batch
}

// InOrder lists the terms of some results once each, arguments first.
func InOrder(results []Result) []*Term {
	var order []*Term
	seen := map[*Term]bool{}
	var visit func(*Term)
	visit = func(t *Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		for _, arg := range t.Args {
			visit(arg)
		}
		order = append(order, t)
	}
	for _, result := range results {
		visit(result.Term)
	}
	return order
}

func variable(b nn.Batch) *Term {
	return &Term{Op: Variable, Rows: b.Value.Rows, Cols: b.Value.Cols, Batch: b}
}

func constant(m nn.Matrix) *Term { return variable(nn.Batch{Value: m}) }

// repeated is a matrix whose rows are all the same memory. An absent row gives
// an absent matrix.
func repeated(rows int, row []float32) nn.Matrix {
	return nn.Matrix{Rows: rows, Cols: len(row), Data: row}
}

// number has the shape of like, and value in each element.
func number(value float64, like *Term) *Term {
	row := make([]float32, like.Cols)
	for i := range row {
		row[i] = float32(value)
	}
	return constant(repeated(like.Rows, row))
}

func apply(op Op, args ...*Term) *Term {
	return &Term{Op: op, Args: args, Rows: args[0].Rows, Cols: args[0].Cols}
}

func plus(a, b *Term) *Term  { return apply(Plus, a, b) }
func minus(a, b *Term) *Term { return apply(Minus, a, b) }
func times(a, b *Term) *Term { return apply(Times, a, b) }
func over(a, b *Term) *Term  { return apply(Over, a, b) }
func sigmoid(x *Term) *Term  { return apply(Sigmoid, x) }
func tanh(x *Term) *Term     { return apply(Tanh, x) }
func total(x *Term) *Term    { return apply(RowTotal, x) }
func mean(x *Term) *Term     { return over(total(x), number(float64(x.Cols), x)) }

func product(a, b *Term) *Term {
	return &Term{Op: Product, Args: []*Term{a, b}, Rows: a.Rows, Cols: b.Cols}
}

func transpose(x *Term) *Term {
	return &Term{Op: Transpose, Args: []*Term{x}, Rows: x.Cols, Cols: x.Rows}
}
