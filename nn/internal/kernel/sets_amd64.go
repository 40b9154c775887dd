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
	if x86.HasAVXVNNI {
		sets = append(sets, avxVNNI())
	}
	return append(sets, avx2())
}

func avx512() *Set {
	floats := tiling{kernel: tileAVX512, rows: 6, cols: 64, raggedCols: 63, strips: true}
	bytes := tiling{kernel: tileInt8AVX512, rows: 6, cols: 64, raggedCols: 63, strips: true}.
		int8(rounding{128, roundUnsignedAVX512, maxAbsAVX512, tallyAVX512, levelAVX512})
	return &Set{
		Name:     "avx512",
		Multiply: floats.multiply, MultiplyFused: floats.multiply, Wide: bytes.wide(), Narrow: bytes.narrow(),
		SumSquares: sumSquaresAVX512,
		Add:        addAVX512, Times: timesAVX512, AddProduct: addProductAVX512,
		AddScaled: addScaledAVX512, Scale: scaleAVX512, Blend: blendAVX512,
		Normalise: normaliseAVX512, NormaliseGrad: normaliseGradAVX512,
		Exp: expAVX512, Tanh: tanhAVX512, ReLU: reluAVX512, GELU: geluAVX512,
		TanhGrad: tanhGradAVX512, ReLUGrad: reluGradAVX512, GELUGrad: geluGradAVX512,
		Forget: forgetAVX512, Cell: cellAVX512, ForgetGrad: forgetGradAVX512, CellGrad: cellGradAVX512,
		RoughForget: roughForgetAVX512, RoughMemory: roughMemoryAVX512, RoughOutput: roughOutputAVX512,
		Adam: adamAVX512,
	}
}

// avxVNNI differs from avx2 only in its int8 products.
func avxVNNI() *Set {
	bytes := tiling{kernel: tileInt8AVXVNNI, rows: 6, cols: 16, raggedCols: 8, strips: true}.
		int8(rounding{128, roundUnsignedAVX2, maxAbsAVX2, tallyAVX2, levelAVX2})
	set := avx2()
	set.Name, set.Wide, set.Narrow = "avx-vnni", bytes.wide(), bytes.narrow()
	return set
}

func avx2() *Set {
	floats := tiling{kernel: tileAVX2, rows: 6, cols: 16, raggedCols: 8, strips: true}
	signed := tiling{kernel: tileInt8AVX2, rows: 4, cols: 16, raggedCols: 8, strips: true}.
		int8(rounding{0, roundAVX2, maxAbsAVX2, tallyAVX2, levelAVX2})
	unsigned := Int8{Multiply: multiplyNarrowAVX2, panel: 16, rounding: rounding{128, roundUnsignedAVX2, maxAbsAVX2, tallyAVX2, levelAVX2}}
	return &Set{
		Name:     "avx2",
		Multiply: floats.multiply, MultiplyFused: floats.multiply, Wide: signed.wide(), Narrow: unsigned.narrow(),
		SumSquares: sumSquaresAVX2,
		Add:        addAVX2, Times: timesAVX2, AddProduct: addProductAVX2,
		AddScaled: addScaledAVX2, Scale: scaleAVX2, Blend: blendAVX2,
		Normalise: normaliseAVX2, NormaliseGrad: normaliseGradAVX2,
		Exp: expAVX2, Tanh: tanhAVX2, ReLU: reluAVX2, GELU: geluAVX2,
		TanhGrad: tanhGradAVX2, ReLUGrad: reluGradAVX2, GELUGrad: geluGradAVX2,
		Forget: forgetAVX2, Cell: cellAVX2, ForgetGrad: forgetGradAVX2, CellGrad: cellGradAVX2,
		RoughForget: roughForgetAVX2, RoughMemory: roughMemoryAVX2, RoughOutput: roughOutputAVX2,
		Adam: adamAVX2,
	}
}

func multiplyNarrowAVX2(p Int8Product) {
	productNarrowAVX2(tile{
		rows: p.C.Rows, cols: p.C.Cols, depth: p.B.quads,
		a: &p.A.levels[0], aRow: p.A.stride, rowScales: &p.A.scales[0],
		b: address(&p.B.levels[0]), bStep: p.B.at(p.B.panel), colScales: &p.B.scales[0], start: &p.B.start[0],
		base: &p.Base.Data[0], baseRow: p.Base.Stride * elementSize, c: &p.C.Data[0], cRow: p.C.Stride * elementSize,
	})
}
