package network

import "github.com/crossbranch/crossbranch/nn"

// A Runner is one goroutine's workspace for a network. What its methods return
// lives until the tape is reset; a Chart's vectors outlive that when parsing.
type Runner struct {
	*Network
	Tape  *nn.Tape
	Noise Noise

	// Encoder must be set for a network that has a pretrained one.
	Encoder Encoder

	types       map[string]*wordType
	typeVectors store
	lemmas      map[taggedForm]string

	// Scratch.
	items        levels
	cells        [2]levels
	parts, below []nn.Vector
	edges        []edge
	charts       []*Chart
	open         open
	charges      []charges
}

// Noise is the regularisation of training, as probabilities.
type Noise struct {
	Dropout      float32 `toml:"dropout"`       // of the encoder's units
	StateDropout float32 `toml:"state_dropout"` // of the units that choose a move or a function
	WordDropout  float32 `toml:"word_dropout"`  // of a word's being taken for unknown
}

// NewRunner returns a workspace for n on a tape.
func NewRunner(n *Network, tape *nn.Tape) *Runner {
	return &Runner{
		Network: n, Tape: tape,
		types: map[string]*wordType{}, typeVectors: store{pool: new(Pool)}, lemmas: map[taggedForm]string{},
	}
}

// keep sets dst to a row, or outside training to a copy that survives the tape's reset.
func (r *Runner) keep(dst *nn.Vector, from *nn.Batch, row int, memory *store) {
	if r.Tape.Training() {
		*dst = from.Row(row)
	} else {
		dst.Value = memory.clone(from.Value.Row(row))
	}
}

// A Pool lends pages of memory to charts, and counts what is out.
type Pool struct {
	free [][]float32
	lent int
}

const pageSize = 4096 // in float32

// Bytes returns the memory that is lent.
func (p *Pool) Bytes() int { return 4 * pageSize * p.lent }

// A store holds vectors in pages of a pool.
type store struct {
	pool  *Pool
	pages [][]float32
	room  []float32
}

func (s *store) clone(values []float32) []float32 {
	if len(values) > len(s.room) {
		s.room = s.pool.lend(len(values))
		s.pages = append(s.pages, s.room)
	}
	copied := s.room[:len(values):len(values)]
	s.room = s.room[copy(copied, values):]
	return copied
}

func (p *Pool) lend(least int) []float32 {
	p.lent++
	if last := len(p.free) - 1; last >= 0 && len(p.free[last]) >= least {
		page := p.free[last]
		p.free = p.free[:last]
		return page
	}
	return make([]float32, max(least, pageSize))
}

func (s *store) release() {
	s.pool.free = append(s.pool.free, s.pages...)
	s.pool.lent -= len(s.pages)
	clear(s.pages)
	s.pages, s.room = s.pages[:0], nil
}
