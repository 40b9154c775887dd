package kernel

import "math"

func portable() *Set {
	return &Set{
		Name:     "go",
		Multiply: multiply, MultiplyInt8: multiplyInt8,
		Round: round, MaxAbs: maxAbs, SumSquares: sumSquares,
		Add: add, Times: times, AddProduct: addProduct, Blend: blend,
		Exp: exp, Tanh: tanh, ReLU: relu, TanhGrad: tanhGrad, ReLUGrad: reluGrad,
		Forget: forget, Cell: cell, ForgetGrad: forgetGrad, CellGrad: cellGrad,
		RoughStep: roughStep, Adam: adam,
	}
}

func multiply(p Product) {
	rowStep, depthStep := p.steps()
	for i := range p.C.Rows {
		c, a := p.C.row(i), p.A.Data[i*rowStep:]
		copy(c, p.Base.row(i))
		k := 0
		for ; k+4 <= p.B.Rows; k += 4 { // four rows a pass spare three stores
			a0, a1, a2, a3 := a[k*depthStep], a[(k+1)*depthStep], a[(k+2)*depthStep], a[(k+3)*depthStep]
			b0, b1, b2, b3 := p.B.row(k)[:len(c)], p.B.row(k + 1)[:len(c)], p.B.row(k + 2)[:len(c)], p.B.row(k + 3)[:len(c)]
			for j := range c {
				c[j] = c[j] + a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; k < p.B.Rows; k++ {
			for j, b := range p.B.row(k) {
				c[j] += a[k*depthStep] * b
			}
		}
	}
}

func multiplyInt8(p Int8Product) {
	for i := range p.C.Rows {
		a, base, c := p.A.Levels[i*p.A.Stride:], p.Base.row(i), p.C.row(i)
		for j := range c {
			var sum int32
			for k := range p.B.Quads {
				for n, b := range p.B.Levels[(k*p.B.Stride+j)*quad:][:quad] {
					sum += int32(int8(a[k*quad+n])) * int32(b)
				}
			}
			c[j] = base[j] + float32(sum)*p.B.Scales[j]*p.A.Scales[i]
		}
	}
}

// round may be given a dst padded to whole vectors, and assembly may fill it.
func round(x []float32, dst []uint8, scale float32) {
	for n := range x {
		dst[n] = uint8(int8(math.RoundToEven(float64(x[n] * scale))))
	}
}

func maxAbs(x []float32) (largest float32) {
	for _, value := range x {
		largest = max(largest, abs(value))
	}
	return largest
}

func sumSquares(x []float32) (sum float32) {
	for _, value := range x {
		sum += value * value
	}
	return sum
}

func add(dst, x []float32) {
	for n := range dst {
		dst[n] += x[n]
	}
}

func times(dst, x, y []float32) {
	for n := range dst {
		dst[n] = x[n] * y[n]
	}
}

func addProduct(dst, x, y []float32) {
	for n := range dst {
		dst[n] += x[n] * y[n]
	}
}

func blend(dst, x []float32, share float32) {
	for n := range dst {
		dst[n] += share * (x[n] - dst[n])
	}
}

// exp's assembly stops at 2^±80, well short of slow denormal numbers.
func exp(dst, x []float32, shift float32) {
	for n := range dst {
		dst[n] = float32(math.Exp(float64(x[n] - shift)))
	}
}

func sigmoidOf(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }

func tanhOf(x float32) float32 { return 2*sigmoidOf(2*x) - 1 }

func tanh(dst, x []float32) {
	for n := range dst {
		dst[n] = tanhOf(x[n])
	}
}

func relu(dst, x []float32) {
	for n := range dst {
		dst[n] = max(x[n], 0)
	}
}

func tanhGrad(dx, dy, y []float32) {
	for n := range dx {
		dx[n] += dy[n] * (1 - y[n]*y[n])
	}
}

func reluGrad(dx, dy, y []float32) {
	for n := range dx {
		if y[n] > 0 {
			dx[n] += dy[n]
		}
	}
}

// forget adds to a memory cell what its gate f lets through of an older one.
func forget(c, f, memory []float32) {
	for n := range c {
		c[n] += sigmoidOf(f[n]) * memory[n]
	}
}

// cell finishes an LSTM step whose c holds what forget carried over.
func cell(h, c, i, o, u []float32) {
	for n := range h {
		c[n] += sigmoidOf(i[n]) * tanhOf(u[n])
		h[n] = sigmoidOf(o[n]) * tanhOf(c[n])
	}
}

// roughStep is a whole LSTM step. Its assembly takes half the time of forget
// and cell, and is right only to 1e-3, which is finer than int8.
func roughStep(h, c, i, o, u, f, memory []float32) {
	c = c[:len(h)]
	clear(c)
	forget(c, f, memory)
	cell(h, c, i, o, u)
}

func forgetGrad(df, dMemory, dc, f, memory []float32) {
	for n := range df {
		gate := sigmoidOf(f[n])
		df[n] = dc[n] * memory[n] * gate * (1 - gate)
		dMemory[n] += dc[n] * gate
	}
}

// cellGrad leaves in dc the whole gradient of c, for forgetGrad.
func cellGrad(dc, di, do, du, dh, c, i, o, u []float32) {
	for n := range dc {
		output, squashed := sigmoidOf(o[n]), tanhOf(c[n])
		do[n] = dh[n] * squashed * output * (1 - output)
		dc[n] += dh[n] * output * (1 - squashed*squashed)
		input, update := sigmoidOf(i[n]), tanhOf(u[n])
		di[n] = dc[n] * update * input * (1 - input)
		du[n] = dc[n] * input * (1 - update*update)
	}
}

// adam takes a rate and an epsilon that already hold the bias corrections.
func adam(w, m, v, g []float32, gradScale, rate, epsilon float32) {
	for n := range w {
		grad := g[n] * gradScale
		m[n] += (1 - Beta1) * (grad - m[n])
		v[n] += (1 - Beta2) * (grad*grad - v[n])
		w[n] -= rate * m[n] / (float32(math.Sqrt(float64(v[n]))) + epsilon)
	}
}
