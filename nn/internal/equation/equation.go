// Package equation states each layer's equations, once, and makes an engine of
// them and a Calculus that can evaluate and differentiate terms. It does no
// arithmetic of its own. A matrix has an example in each row.
package equation

import (
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/nn"
)

// affine is y = x·W + b.
func affine(x, weights, bias *Term) *Term { return plus(product(x, weights), bias) }

func activation(f nn.Activation, x nn.Batch) *Term {
	switch f {
	case nn.ReLU:
		return apply(Rectify, variable(x))
	case nn.Tanh:
		return tanh(variable(x))
	default:
		return logSoftmax(minus(variable(x), largestOfRows(x.Value)))
	}
}

// logSoftmax is y = x − log Σ exp(x).
func logSoftmax(x *Term) *Term { return minus(x, apply(Log, total(apply(Exp, x)))) }

// largestOfRows is what keeps a softmax from overflowing, and changes nothing else.
func largestOfRows(x nn.Matrix) *Term {
	tops := nn.NewMatrix(x.Rows, x.Cols)
	for i := range x.Rows {
		copy(tops.Row(i), slices.Repeat([]float32{slices.Max(x.Row(i))}, x.Cols))
	}
	return constant(tops)
}

// cell is the step of an LSTM with one memory, and of a Tree-LSTM with two.
func cell(i, o, u *Term, forget, memories []*Term) (h, c *Term) {
	c = times(sigmoid(i), tanh(u))
	for k, memory := range memories {
		c = plus(c, times(sigmoid(forget[k]), memory))
	}
	return times(sigmoid(o), tanh(c)), c
}

// layerNorm is y = gain·(x − mean)/√(variance + ε) + bias.
func layerNorm(x, gain, bias *Term, epsilon float64) *Term {
	centred := minus(x, mean(x))
	deviation := apply(Sqrt, plus(mean(times(centred, centred)), number(epsilon, x)))
	return plus(times(gain, over(centred, deviation)), bias)
}

// gelu is y = x·Φ(x).
func gelu(x *Term) *Term { return times(x, apply(NormalCDF, x)) }

// pairs is y = a·bᵀ.
func pairs(a, b *Term) *Term { return product(a, transpose(b)) }

// attention is y = softmax(Q·Kᵀ/√size)·V, for one head.
func attention(queries, keys, values *Term) *Term {
	scores := pairs(queries, keys)
	weights := apply(Exp, over(scores, number(math.Sqrt(float64(keys.Cols)), scores)))
	return product(over(weights, total(weights)), values)
}
