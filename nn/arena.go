package nn

// An arena hands out scratch memory that is all taken back at once.
type arena struct {
	blocks [][]float32
	block  int // the one in use
	used   int // of that block
}

const (
	blockSize = 1 << 19
	cacheLine = 16 // in float32
)

// take returns n numbers, which are not cleared.
func (a *arena) take(n int) []float32 {
	for a.block < len(a.blocks) && a.used+n > len(a.blocks[a.block]) {
		a.block, a.used = a.block+1, 0
	}
	if a.block == len(a.blocks) {
		a.blocks = append(a.blocks, make([]float32, max(n, blockSize)))
	}
	taken := a.blocks[a.block][a.used : a.used+n : a.used+n]
	a.used += (n + cacheLine - 1) / cacheLine * cacheLine
	return taken
}

func (a *arena) zeros(n int) []float32 {
	taken := a.take(n)
	clear(taken)
	return taken
}

func (a *arena) reset() { a.block, a.used = 0, 0 }
