//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C generate . -out ../vector_amd64.s -stubs ../vector_amd64.go -pkg kernel

func accelerated() []*Set {
	var sets []*Set
	x86 := &cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA {
		return nil
	}
	if x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512VL && x86.HasAVX512VNNI {
		sets = append(sets, avx512())
	}
	return append(sets, avx2())
}

func avx512() *Set {
	return &Set{
		Name:         "avx512",
		Multiply:     tiling{kernel: tileAVX512, rows: 6, cols: 64, raggedCols: 63}.multiply,
		MultiplyInt8: tiling{kernel: tileInt8AVX512, rows: 6, cols: 64, raggedCols: 63}.multiplyInt8,
		ByteOffset:   128,
		Round:        roundAVX512, MaxAbs: maxAbsAVX512, SumSquares: sumSquaresAVX512,
		Add: addAVX512, Times: timesAVX512, AddProduct: addProductAVX512, Blend: blendAVX512,
		Exp: expAVX512, Tanh: tanhAVX512, ReLU: reluAVX512, TanhGrad: tanhGradAVX512, ReLUGrad: reluGradAVX512,
		Forget: forgetAVX512, Cell: cellAVX512, ForgetGrad: forgetGradAVX512, CellGrad: cellGradAVX512,
		RoughStep: roughStepAVX512, Adam: adamAVX512,
	}
}

func avx2() *Set {
	return &Set{
		Name:         "avx2",
		Multiply:     tiling{kernel: tileAVX2, rows: 6, cols: 16, raggedCols: 8}.multiply,
		MultiplyInt8: tiling{kernel: tileInt8AVX2, rows: 4, cols: 16, raggedCols: 8}.multiplyInt8,

		Round: roundAVX2, MaxAbs: maxAbsAVX2, SumSquares: sumSquaresAVX2,
		Add: addAVX2, Times: timesAVX2, AddProduct: addProductAVX2, Blend: blendAVX2,
		Exp: expAVX2, Tanh: tanhAVX2, ReLU: reluAVX2, TanhGrad: tanhGradAVX2, ReLUGrad: reluGradAVX2,
		Forget: forgetAVX2, Cell: cellAVX2, ForgetGrad: forgetGradAVX2, CellGrad: cellGradAVX2,
		RoughStep: roughStepAVX2, Adam: adamAVX2,
	}
}
