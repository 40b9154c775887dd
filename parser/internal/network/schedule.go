package network

// A ref is an item or a cell of a chart.
type ref struct {
	chart *Chart
	index int32
}

// levels sorts work into batches, each of which needs only those before it.
type levels [][]ref

func (l *levels) add(level int32, work ref) {
	for int(level) >= len(*l) {
		if len(*l) < cap(*l) {
			*l = (*l)[:len(*l)+1] // with its old buffer
		} else {
			*l = append(*l, nil)
		}
	}
	(*l)[level] = append((*l)[level], work)
}

// drain runs the batches in order, and leaves l empty.
func (l *levels) drain(run func([]ref)) {
	for i, batch := range *l {
		if len(batch) > 0 {
			run(batch)
		}
		(*l)[i] = batch[:0]
	}
	*l = (*l)[:0]
}

// schedule notes what is new in c: phrases by their height, with promotes on
// even levels and adjoins on odd ones, and cells by their depth. A training
// chart is all new, and a search's has one move's worth.
func (r *Runner) schedule(c *Chart) {
	after := func(index int32) int32 {
		if int(index) < c.itemsDone {
			return 0
		}
		return c.items[index].level + 1
	}
	for i := c.itemsDone; i < len(c.items); i++ {
		phrase := &c.items[i]
		phrase.level = max(after(phrase.head), after(phrase.dependent))
		if (phrase.level%2 == 0) != (phrase.made >= promoteRoot) {
			phrase.level++
		}
		r.items.add(phrase.level, ref{c, int32(i)})
	}
	c.itemsDone = len(c.items)
	for side, cells := range c.cells {
		for i := c.cellsDone[side]; i < len(cells) && r.Context == Stack; i++ {
			if below := cells[i].below; int(below) >= c.cellsDone[side] {
				cells[i].level = cells[below].level + 1
			}
			r.cells[side].add(cells[i].level, ref{c, int32(i)})
		}
		c.cellsDone[side] = len(cells)
	}
}
