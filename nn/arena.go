package nn

// An arena hands out scratch memory that is all taken back at once.
type arena struct {
	block []float32
	used  int // since the reset, which may be more than block has
	peak  int
}

const cacheLine = 16 // in float32

// take returns n numbers, which are not cleared.
func (a *arena) take(n int) []float32 {
	from := a.used
	a.used += (n + cacheLine - 1) / cacheLine * cacheLine
	a.peak = max(a.peak, a.used)
	if a.used > len(a.block) {
		return make([]float32, n)
	}
	return a.block[from : from+n : from+n]
}

func (a *arena) zeros(n int) []float32 {
	taken := a.take(n)
	clear(taken)
	return taken
}

// reset also makes room for the most that was ever taken, and a little more.
func (a *arena) reset() {
	if a.used = 0; a.peak > len(a.block) {
		a.block = make([]float32, a.peak+a.peak/8)
	}
}
