// Command generate writes the amd64 kernels with avo. It is a module of its
// own, so that users of crossbranch do not depend on avo.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
)

func main() {
	build.ConstraintExpr("!purego")
	for _, set := range []isa{avx2, avx512} {
		set.floatTile()
		set.int8Tile()
		set.round("roundUnsigned", 128)
		set.elementwise()
		set.reductions()
	}
	narrowProduct()
	avx2.round("round", 0)
	avxVNNI.int8Tile()
	pass.Compile = pass.Concat(pass.Compile, pass.FunctionPass(encodeVNNI))
	build.Generate()
}
