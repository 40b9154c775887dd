//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Every arm64 processor that Go runs on has NEON.
func accelerated() []*Set {
	if !cpu.ARM64.HasASIMDDP {
		return []*Set{neon()}
	}
	dot := neon()
	dot.Name = "neon-sdot"
	dot.MultiplyInt8 = tiling{kernel: tileInt8SDOT, rows: 6, cols: 16, raggedCols: 15}.multiplyInt8
	return []*Set{dot, neon()}
}

// neon overrides the portable set, so that a kernel with no assembly still runs.
func neon() *Set {
	s := portable()
	s.Name = "neon"
	s.Multiply = tiling{kernel: tileNEON, rows: 6, cols: 16, raggedCols: 15}.multiply
	s.MultiplyInt8 = tiling{kernel: tileInt8NEON, rows: 4, cols: 16, raggedCols: 15}.multiplyInt8
	s.Round, s.MaxAbs, s.SumSquares = roundNEON, maxAbsNEON, sumSquaresNEON
	s.Add, s.Times, s.AddProduct, s.Blend = addNEON, timesNEON, addProductNEON, blendNEON
	s.Exp, s.Tanh, s.ReLU, s.TanhGrad, s.ReLUGrad = expNEON, tanhNEON, reluNEON, tanhGradNEON, reluGradNEON
	s.Forget, s.Cell, s.ForgetGrad, s.CellGrad = forgetNEON, cellNEON, forgetGradNEON, cellGradNEON
	s.RoughStep, s.Adam = roughStepNEON, adamNEON
	return s
}
