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
	schedule := newSchedule(lengths)
	for direction, order := range schedule.rows {
		inputs := t.New(len(order), x.Value.Cols)
		for i, row := range order {
			t.Fill(inputs.Row(i), x.Row(row))
		}
		states := l.sweep(t, direction, inputs, schedule.active)
		for i, row := range order {
			t.Fill(y.Row(row).Slice(direction*l.width, l.width), states.Row(i).Slice(0, l.width))
		}
	}
	return y
}

func (l *BiLSTM) sweep(t *Tape, direction int, inputs Batch, active []int) Batch {
	var allGates Batch
	if t.Training() { // one large product runs backwards faster; forwards, small ones stay in the cache
		allGates = t.Affine(l.input[direction], inputs)
	} else {
		allGates = t.New(active[0], 4*l.width)
	}
	states := t.New(inputs.Value.Rows, 2*l.width)
	at := 0
	for time, count := range active {
		var gates, memories Batch
		if t.Training() {
			gates = allGates.rows(at, count)
		} else {
			gates = allGates.rows(0, count)
			t.AffineInto(gates, l.input[direction], inputs.rows(at, count))
		}
		if time > 0 {
			previous := states.rows(at-active[time-1], count)
			t.AffineInto(gates, l.recurrent[direction], previous.Columns(0, l.width))
			memories = previous.Columns(l.width, l.width)
		}
		t.Cell(states.rows(at, count), gates, memories)
		at += count
	}
	return states
}

// A schedule orders the elements of sequences by time, longest sequence first,
// so that each step continues the first rows of the step before.
type schedule struct {
	active []int    // how many sequences last until each time
	rows   [2][]int // the elements in that order, forwards and backwards
}

func newSchedule(lengths []int) schedule {
	type sequence struct{ start, length int }
	sequences, total := make([]sequence, len(lengths)), 0
	for i, length := range lengths {
		sequences[i] = sequence{total, length}
		total += length
	}
	slices.SortStableFunc(sequences, func(a, b sequence) int { return b.length - a.length })
	s := schedule{active: make([]int, sequences[0].length), rows: [2][]int{make([]int, 0, total), make([]int, 0, total)}}
	for time := range s.active {
		for _, q := range sequences {
			if q.length <= time {
				break
			}
			s.active[time]++
			s.rows[0] = append(s.rows[0], q.start+time)
			s.rows[1] = append(s.rows[1], q.start+q.length-1-time)
		}
	}
	return s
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
// below it. An empty Vector is the state at the bottom.
func (l *StackLSTM) Push(t *Tape, inputs, below []Vector) Batch {
	states := t.New(len(inputs), 2*l.width*len(l.layers))
	for depth, layer := range l.layers {
		at := 2 * l.width * (len(l.layers) - 1 - depth)
		in := layer.Weights.Rows
		x := t.New(len(inputs), in+l.width) // the input, the old H, the old C
		for i, input := range inputs {
			if depth > 0 {
				input = states.Row(i).Slice(at+2*l.width, l.width)
			}
			if below[i].Value == nil {
				t.Fill(x.Row(i), input)
			} else {
				t.Fill(x.Row(i), input, below[i].Slice(at, 2*l.width))
			}
		}
		t.Cell(states.Columns(at, 2*l.width), t.Affine(layer, x.Columns(0, in)), x.Columns(in, l.width))
	}
	return states
}

// Output returns the top layer's H of a state.
func (l *StackLSTM) Output(state Vector) Vector { return state.Slice(0, l.width) }
