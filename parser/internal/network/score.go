package network

import (
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
)

// A Point is a state with its chart.
type Point struct {
	Chart *Chart
	State State
}

// Score returns the log-probability of every action in each of some unfinished
// states. That of an illegal one is about nn.Impossible. Outside training, the
// charges for unlikely hosts and against constraints are taken off.
func (r *Runner) Score(points []Point) nn.Batch {
	for _, point := range points {
		r.schedule(point.Chart)
	}
	r.items.drain(r.compose)
	for side := range r.cells {
		r.cells[side].drain(func(cells []ref) { r.push(side, cells) })
	}
	t := r.Tape
	x := t.New(len(points), r.hidden.Weights.Rows)
	for i, point := range points {
		t.Fill(x.Row(i), r.context(point)...)
	}
	hidden, hints := t.Affine(r.hidden, x), r.surveyAll(points)
	if r.attachment != nil {
		t.AffineInto(hidden, r.attachment.hints, hints)
	}
	logits := t.Affine(r.scores, r.rectify(hidden))
	for i, point := range points {
		forbid(logits.Value.Row(i), point.Chart.Situation(point.State))
	}
	logProbs := t.Activate(nn.LogSoftmax, logits)
	if !t.Training() {
		for i, due := range r.charges {
			row := logProbs.Value.Row(i)
			row[transition.AdjoinRight] -= due.adjoin[0]
			row[transition.AdjoinLeft] -= due.adjoin[1]
			row[promoteRoot] -= due.root
		}
	}
	return logProbs
}

// surveyAll returns the hints of each state, and notes its charges. The hints are
// constants: the attachment scorer learns from arcs alone.
func (r *Runner) surveyAll(points []Point) nn.Batch {
	all := r.Tape.New(len(points), len(hints{})).Value
	clear(all.Data)
	r.charges = slices.Grow(r.charges[:0], len(points))[:len(points)]
	clear(r.charges)
	for i, point := range points {
		c, due, weight := point.Chart, &r.charges[i], r.costWeight()
		if len(c.hosts) == 0 {
			continue
		}
		c.listOpen(&r.open, point.State)
		costs := c.survey(&r.open, all.Row(i))
		// The conversions keep a processor from fusing these products with later sums.
		*due = charges{[2]float32{float32(weight * costs.adjoin[0]), float32(weight * costs.adjoin[1])}, float32(weight * costs.root)}
		if c.phrases != nil {
			r.chargeForPhrases(point, &r.open, due)
		}
	}
	return nn.Batch{Value: all}
}

func (r *Runner) hiddenLayer(layer *nn.Dense, x nn.Batch) nn.Batch {
	return r.rectify(r.Tape.Affine(layer, x))
}

func (r *Runner) rectify(x nn.Batch) nn.Batch {
	return r.Tape.Dropout(r.Tape.Activate(nn.ReLU, x), r.Noise.StateDropout)
}

// push gives cells of one side their LSTM states.
func (r *Runner) push(side int, cells []ref) {
	r.parts, r.below = r.parts[:0], r.below[:0]
	for _, c := range cells {
		top, below := &c.chart.cells[side][c.index], nn.Vector{}
		if top.below != none {
			below = c.chart.cells[side][top.below].state
		}
		r.parts, r.below = append(r.parts, r.output(&c.chart.items[top.item])), append(r.below, below)
	}
	states := r.lstms[side].Push(r.Tape, r.parts, r.below)
	for i, c := range cells {
		c.chart.cells[side][c.index].state = r.keep(states.Row(i), &c.chart.memory)
	}
}

// output returns an item's H, or what stands in for an item that is not there.
func (r *Runner) output(it *item) nn.Vector {
	if it == nil {
		return r.Tape.Lookup(r.absent, 0)
	}
	return it.vector.Slice(0, r.NodeWidth)
}

// context lists what the choice of a move sees of a state.
func (r *Runner) context(point Point) []nn.Vector {
	c, parts := point.Chart, r.parts[:0]
	for side, seen := range r.itemsSeen() {
		s := point.State
		if top := s.top[side]; r.Context == Stack && top == none {
			parts = append(parts, r.Tape.Lookup(r.empty, side))
		} else if r.Context == Stack {
			parts = append(parts, r.lstms[side].Output(c.cells[side][top].state))
		}
		for depth := range seen {
			it := c.next(&s, side)
			parts = append(parts, r.output(it))
			if r.Boundaries && side == stack && depth < boundedItems {
				var first, last *item
				if it != nil {
					first, last = &c.items[it.first], &c.items[it.last]
				}
				parts = append(parts, r.output(first), r.output(last))
			}
		}
	}
	r.parts = parts
	return parts
}

// forbid takes the illegal actions out of a softmax.
func forbid(logits []float32, situation transition.Situation) {
	for kind := range transition.Promote {
		if !situation.Allows(kind) {
			logits[kind] = nn.Impossible
		}
	}
	if !situation.AllowsRoot() {
		logits[promoteRoot] = nn.Impossible
	}
	if !situation.Allows(transition.Promote) {
		for action := int(promoteRoot) + 1; action < len(logits); action++ {
			logits[action] = nn.Impossible
		}
	}
}
