package nn

// gradients are what one tape finds, by the index of the parameter.
type gradients struct {
	params *Params
	dense  []Matrix
	rows   []map[int][]float32 // of a table, only those that were looked up
	order  [][]int             // those rows by first use, since maps have no order
	uses   [][]use             // by the index of the layer
}

// A use is a layer's output and input.
type use struct{ y, x Batch }

func newGradients(params *Params) *gradients {
	count := len(params.All)
	g := &gradients{
		params: params, dense: make([]Matrix, count),
		rows: make([]map[int][]float32, count), order: make([][]int, count),
		uses: make([][]use, len(params.layers)),
	}
	for i, param := range params.All {
		if param.lookup {
			g.rows[i] = map[int][]float32{}
		} else {
			g.dense[i] = NewMatrix(param.Rows, param.Cols)
		}
	}
	return g
}

func (g *gradients) reset() {
	for i := range g.rows {
		clear(g.rows[i])
		g.order[i] = g.order[i][:0]
	}
	for i := range g.uses {
		g.uses[i] = g.uses[i][:0]
	}
}

func (g *gradients) row(table *Param, row int, memory *arena) []float32 {
	grad, ok := g.rows[table.index][row]
	if !ok {
		grad = memory.zeros(table.Cols)
		g.rows[table.index][row] = grad
		g.order[table.index] = append(g.order[table.index], row)
	}
	return grad
}

// Gradient returns a copy of what Backward found for param.
func (t *Tape) Gradient(param *Param) Matrix {
	grad := NewMatrix(param.Rows, param.Cols)
	copy(grad.Data, t.gradients.dense[param.index].Data)
	for row, values := range t.gradients.rows[param.index] {
		copy(grad.Row(row), values)
	}
	return grad
}

// findWeightGrads takes all uses of a layer in one product, which is much
// faster than one for each step of a recurrence.
func (t *Tape) findWeightGrads() {
	for _, layer := range t.gradients.params.layers {
		dWeights, dBias := t.gradients.dense[layer.Weights.index], Matrix{}
		if layer.Bias != nil {
			dBias = t.gradients.dense[layer.Bias.index]
		}
		uses := t.gradients.uses[layer.index]
		if len(uses) == 0 {
			clear(dWeights.Data)
			clear(dBias.Data)
			continue
		}
		used := t.memory.used
		all := t.join(uses)
		t.engine.WeightGrad(dWeights, dBias, all.y, all.x, layer)
		t.memory.used = used
	}
}

// join stacks the inputs, and the gradients of the outputs.
func (t *Tape) join(uses []use) use {
	if len(uses) == 1 {
		return uses[0]
	}
	rows := 0
	for i := range uses {
		rows += uses[i].x.Value.Rows
	}
	like := func(m Matrix) Matrix {
		return Matrix{Rows: rows, Cols: m.Cols, Stride: m.Cols, Data: t.memory.take(rows * m.Cols)}
	}
	all := use{y: Batch{Grad: like(uses[0].y.Grad)}, x: Batch{Value: like(uses[0].x.Value)}}
	at := 0
	for i := range uses {
		for row := range uses[i].x.Value.Rows {
			copy(all.y.Grad.Row(at), uses[i].y.Grad.Row(row))
			copy(all.x.Value.Row(at), uses[i].x.Value.Row(row))
			at++
		}
	}
	return all
}
