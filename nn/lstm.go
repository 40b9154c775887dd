package nn

import (
	"fmt"
	"slices"
)

// A BiLSTM reads sequences in both directions.
type BiLSTM struct {
	width            int
	input, recurrent [2]*Dense // forwards, backwards
}

// BiLSTM declares one layer with width units a direction.
func (p *Params) BiLSTM(name string, in, width int) *BiLSTM {
	l := &BiLSTM{width: width}
	for i, direction := range []string{".forward", ".backward"} {
		l.input[i] = p.Gates(name+direction+".input", in, width)
		l.recurrent[i] = p.Additive(name+direction+".recurrent", width, 4*width)
	}
	return l
}

// Run reads sequences of the given lengths, none empty, which follow each other
// in the rows of x. It returns both directions' outputs side by side.
func (l *BiLSTM) Run(t *Tape, x Batch, lengths []int) Batch {
	y := t.New(x.Value.Rows, 2*l.width)
	t.Scratch(func() {
		order, instants := schedule(lengths)
		inputs, outputs := t.New(len(order), x.Value.Cols), t.New(len(order), 2*l.width)
		for i, row := range order {
			t.copyRow(&inputs, i, &x, row)
		}
		for direction := range l.input {
			t.Scratch(func() { l.sweep(t, direction, inputs, outputs.Columns(direction*l.width, l.width), instants) })
			slices.Reverse(instants)
		}
		for i, row := range order {
			t.copyRow(&y, row, &outputs, i)
		}
	})
	return y
}

// blockRows fill a matrix product, and their gates still fit in the cache.
const blockRows = 48

// sweep goes through the instants in their order, and sets h.
func (l *BiLSTM) sweep(t *Tape, direction int, x, h Batch, instants []instant) {
	c, before := t.New(x.Value.Rows, l.width), instant{}
	step := func(now instant, from, count int, gates, memories Batch) {
		t.cell(Cell{H: h.rows(now.first+from, count), C: c.rows(now.first+from, count), Gates: gates.rows(from, count), Memories: memories})
	}
	for len(instants) > 0 {
		first, rows, block := instants[0].first, 0, 0
		for ; block < len(instants) && (rows < blockRows || t.Training()); block++ { // one large product runs backwards faster
			first, rows = min(first, instants[block].first), rows+instants[block].count
		}
		t.Scratch(func() {
			allGates := t.Affine(l.input[direction], x.rows(first, rows))
			for _, now := range instants[:block] {
				gates, going := allGates.rows(now.first-first, now.count), min(before.count, now.count)
				if going > 0 {
					t.AffineInto(gates.rows(0, going), l.recurrent[direction], h.rows(before.first, going))
					step(now, 0, going, gates, c.rows(before.first, going))
				}
				if going < now.count { // these sequences begin here
					step(now, going, now.count-going, gates, Batch{})
				}
				before = now
			}
		})
		instants = instants[block:]
	}
}

// An instant is the rows of a schedule that have one position in their sequences.
type instant struct{ first, count int }

// schedule orders the elements of sequences by position, longest sequence first.
// So an instant's rows continue the first rows of its neighbours, in either direction.
func schedule(lengths []int) (order []int, instants []instant) {
	type sequence struct{ start, length int }
	sequences, total := make([]sequence, len(lengths)), 0
	for i, length := range lengths {
		sequences[i] = sequence{total, length}
		total += length
	}
	slices.SortStableFunc(sequences, func(a, b sequence) int { return b.length - a.length })
	order, instants = make([]int, 0, total), make([]instant, sequences[0].length)
	for position := range instants {
		first := len(order)
		for _, q := range sequences {
			if q.length <= position {
				break
			}
			order = append(order, q.start+position)
		}
		instants[position] = instant{first, len(order) - first}
	}
	return order, instants
}

// A StackLSTM is an LSTM of several layers that can go on from any earlier
// state. A state is each layer's H and C, the top layer's first.
type StackLSTM struct {
	width  int
	layers []*Dense
}

// StackLSTM declares one with the given number of layers.
func (p *Params) StackLSTM(name string, in, width, layers int) *StackLSTM {
	l := &StackLSTM{width: width}
	for i := range layers {
		l.layers = append(l.layers, p.Gates(fmt.Sprintf("%s.%d", name, i), in+width, width))
		in = width
	}
	return l
}

// Push returns the states that follow from reading each input after the state
// below it. An empty Vector is the state at the bottom. Of an input that is too
// long, it reads the start.
func (l *StackLSTM) Push(t *Tape, inputs, below []Vector) Batch {
	states := t.New(len(inputs), 2*l.width*len(l.layers))
	for depth, layer := range l.layers {
		at := 2 * l.width * (len(l.layers) - 1 - depth)
		in := layer.Weights.Rows
		x := t.New(len(inputs), in+l.width) // the input, the old H, the old C
		rows := t.Join(&x)
		for i := range inputs {
			if depth == 0 {
				rows.Add(&inputs[i], 0, in-l.width)
			} else {
				lower := states.Row(i)
				rows.Add(&lower, at+2*l.width, l.width)
			}
			if below[i].Value == nil {
				rows.Skip(2 * l.width)
			} else {
				rows.Add(&below[i], at, 2*l.width)
			}
		}
		t.Cell(states.Columns(at, 2*l.width), t.Affine(layer, x.Columns(0, in)), x.Columns(in, l.width))
	}
	return states
}

// Output returns the top layer's H of a state.
func (l *StackLSTM) Output(state Vector) Vector { return state.Slice(0, l.width) }
