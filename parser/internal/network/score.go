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
	rows := t.Join(&x)
	for _, point := range points {
		r.addContext(rows, point)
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
	r.parts, r.below = slices.Grow(r.parts[:0], len(cells))[:len(cells)], slices.Grow(r.below[:0], len(cells))[:len(cells)]
	clear(r.below)
	for i, c := range cells {
		top := &c.chart.cells[side][c.index]
		r.parts[i] = c.chart.items[top.item].vector
		if top.below != none {
			r.below[i] = c.chart.cells[side][top.below].state
		}
	}
	states := r.lstms[side].Push(r.Tape, r.parts, r.below)
	for i, c := range cells {
		r.keep(&c.chart.cells[side][c.index].state, &states, i, &c.chart.memory)
	}
}

// addOutput adds an item's H, or what stands in for an item that is not there.
func (r *Runner) addOutput(rows *nn.Joiner, it *item) {
	if it == nil {
		r.addRow(rows, r.absent, 0)
	} else {
		rows.Add(&it.vector, 0, r.NodeWidth)
	}
}

// addRow adds a row of a table.
func (r *Runner) addRow(rows *nn.Joiner, table *nn.Param, row int) {
	v := r.Tape.Lookup(table, row)
	rows.Add(&v, 0, table.Cols)
}

// addContext adds what the choice of a move sees of a state.
func (r *Runner) addContext(rows *nn.Joiner, point Point) {
	c, s, hasLSTMs := point.Chart, &point.State, r.Context == Stack
	for side, seen := range r.itemsSeen() {
		if top := s.top[side]; hasLSTMs && top == none {
			r.addRow(rows, r.empty, side)
		} else if hasLSTMs {
			rows.Add(&c.cells[side][top].state, 0, r.StackWidth)
		}
		for depth := range seen {
			it := c.next(s, side)
			r.addOutput(rows, it)
			if r.Boundaries && side == stack && depth < boundedItems {
				var first, last *item
				if it != nil {
					first, last = &c.items[it.first], &c.items[it.last]
				}
				r.addOutput(rows, first)
				r.addOutput(rows, last)
			}
		}
	}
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
