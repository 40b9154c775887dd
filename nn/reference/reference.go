// Package reference is an engine that evaluates each layer's equations in plain
// Go and float64, and differentiates them by the chain rule. It is slow, and
// shares no arithmetic with the fast engine, which the tests hold to it.
package reference

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/nn/internal/equation"
)

// New returns the reference engine.
func New() nn.Engine { return equation.Engine(calculus{}) }

type calculus struct{}

func (calculus) Name() string              { return "reference" }
func (c calculus) Fork() equation.Calculus { return c }

// matrices has a value, or a gradient, for each term.
type matrices map[*equation.Term]*mat.Dense

func (m matrices) of(terms []*equation.Term) []*mat.Dense {
	found := make([]*mat.Dense, len(terms))
	for i, term := range terms {
		found[i] = m[term]
	}
	return found
}

func (m matrices) add(term *equation.Term, more *mat.Dense) {
	if m[term] == nil {
		m[term] = mat.NewDense(term.Rows, term.Cols, nil)
	}
	m[term].Add(m[term], more)
}

func evaluate(order []*equation.Term) matrices {
	values := matrices{}
	for _, term := range order {
		if term.Op == equation.Variable {
			values[term] = widened(term.Batch.Value)
		} else {
			values[term] = forward(term.Op, values.of(term.Args))
		}
	}
	return values
}

func widened(m nn.Matrix) *mat.Dense {
	wide := make([]float64, 0, m.Rows*m.Cols)
	for i := range m.Rows {
		for _, value := range m.Row(i) {
			wide = append(wide, float64(value))
		}
	}
	return mat.NewDense(m.Rows, m.Cols, wide)
}

// isEmpty reports whether there are no examples, for which gonum has no matrix.
func isEmpty(results []equation.Result) bool { return results[0].Term.Rows == 0 }

func (calculus) Evaluate(results ...equation.Result) {
	if isEmpty(results) {
		return
	}
	values := evaluate(equation.InOrder(results))
	for _, result := range results {
		for i := range result.Term.Rows {
			for j, value := range values[result.Term].RawRowView(i) {
				result.Batch.Value.Row(i)[j] = float32(value)
			}
		}
	}
}

func (calculus) Differentiate(results ...equation.Result) {
	if isEmpty(results) {
		return
	}
	order := equation.InOrder(results)
	values, grads, wanted := evaluate(order), matrices{}, dependOnGradients(order)
	for _, result := range results {
		grads.add(result.Term, widened(result.Batch.Grad))
	}
	for n := len(order) - 1; n >= 0; n-- {
		term := order[n]
		for k, arg := range term.Args {
			if wanted[arg] {
				grads.add(arg, backward(term.Op, k, values.of(term.Args), grads[term]))
			}
		}
		if term.Batch.Grad.Data == nil {
			continue
		}
		for i := range term.Rows {
			for j, grad := range grads[term].RawRowView(i) {
				term.Batch.Grad.Row(i)[j] += float32(grad)
			}
		}
	}
}

// dependOnGradients finds the terms that lead to a variable with a gradient.
func dependOnGradients(order []*equation.Term) map[*equation.Term]bool {
	depends := map[*equation.Term]bool{}
	for _, term := range order {
		depends[term] = term.Batch.Grad.Data != nil
		for _, arg := range term.Args {
			depends[term] = depends[term] || depends[arg]
		}
	}
	return depends
}

// Adam is algorithm 1 of Kingma and Ba (ICLR 2015), with their constants.
func (calculus) Adam(weights, grad []float32, moments nn.Moments, gradScale, rate float32) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	steps := float64(moments.Steps)
	firstBias, secondBias := 1-math.Pow(beta1, steps), 1-math.Pow(beta2, steps)
	for i := range weights {
		g := float64(grad[i]) * float64(gradScale)
		first := beta1*float64(moments.First[i]) + (1-beta1)*g
		second := beta2*float64(moments.Second[i]) + (1-beta2)*g*g
		moments.First[i], moments.Second[i] = float32(first), float32(second)
		weights[i] -= float32(float64(rate) * first / firstBias / (math.Sqrt(second/secondBias) + epsilon))
	}
}
