package network

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
)

// parts returns how a phrase was made, and the vectors that it was made of.
func (p ref) parts() (made Action, head, dependent *nn.Vector) {
	phrase := &p.chart.items[p.index]
	return phrase.made, &p.chart.items[phrase.head].vector, &p.chart.items[phrase.dependent].vector
}

// compose gives vectors to phrases that are all promoted or all adjoined.
func (r *Runner) compose(phrases []ref) {
	if r.Composition == Head {
		for _, p := range phrases {
			_, head, _ := p.parts()
			p.chart.items[p.index].vector = *head
		}
		return
	}
	var vectors nn.Batch
	switch made, _, _ := phrases[0].parts(); {
	case made >= promoteRoot:
		vectors = r.promoteAll(phrases)
	case r.Composition == RecNN:
		vectors = r.adjoinRecNN(phrases)
	default:
		vectors = r.adjoinTreeLSTM(phrases)
	}
	for i, p := range phrases {
		r.keep(&p.chart.items[p.index].vector, &vectors, i, &p.chart.memory)
	}
}

// promoteAll reads the label and the head's H, and in a Tree-LSTM goes on from
// the head's C.
func (r *Runner) promoteAll(phrases []ref) nn.Batch {
	t, in := r.Tape, r.promote.Weights.Rows
	x := t.New(len(phrases), r.LabelWidth+r.nodeSize())
	rows := t.Join(&x)
	for _, p := range phrases {
		made, head, _ := p.parts()
		r.addRow(rows, r.labels, int(made-promoteRoot))
		rows.Add(head, 0, len(head.Value))
	}
	y := t.Affine(r.promote, x.Columns(0, in))
	if r.Composition == RecNN {
		return t.Activate(nn.Tanh, y)
	}
	states := t.New(len(phrases), r.nodeSize())
	t.Cell(states, y, x.Columns(in, r.NodeWidth))
	return states
}

// direction is 0 for adj-left and 1 for adj-right.
func direction(adjoin Action) int { return int(adjoin) - int(transition.AdjoinLeft) }

var directionBits = [2]nn.Vector{{Value: []float32{0}}, {Value: []float32{1}}}

func (r *Runner) adjoinRecNN(phrases []ref) nn.Batch {
	t := r.Tape
	x := t.New(len(phrases), r.adjoin.Weights.Rows)
	for i, p := range phrases {
		made, head, dependent := p.parts()
		t.Fill(x.Row(i), *head, *dependent, directionBits[direction(made)])
	}
	return t.Activate(nn.Tanh, t.Affine(r.adjoin, x))
}

// adjoinTreeLSTM has a bias for each direction, in which the two forget gates
// share their part.
func (r *Runner) adjoinTreeLSTM(phrases []ref) nn.Batch {
	t, width := r.Tape, r.NodeWidth
	x, gates := t.New(len(phrases), 4*width), t.New(len(phrases), 5*width)
	inputs, biases := t.Join(&x), t.Join(&gates)
	for _, p := range phrases {
		made, head, dependent := p.parts()
		for _, from := range [2]int{0, width} { // H, then C
			inputs.Add(head, from, width)
			inputs.Add(dependent, from, width)
		}
		bias := t.Lookup(r.directionBias, direction(made))
		biases.Add(&bias, 0, 4*width)
		biases.Add(&bias, 3*width, width)
	}
	t.AffineInto(gates, r.adjoin, x.Columns(0, 2*width))
	states := t.New(len(phrases), 2*width)
	t.Cell(states, gates, x.Columns(2*width, 2*width))
	return states
}
