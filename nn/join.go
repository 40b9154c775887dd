package nn

// A Joiner fills a batch from left to right and row after row. It is quicker
// than Fill where the parts are many and short, since it copies no Vector.
type Joiner struct {
	tape        *Tape
	value, grad []float32
	at          int
}

// Join starts on a batch that New has made.
func (t *Tape) Join(b *Batch) *Joiner {
	return &Joiner{tape: t, value: b.Value.Data, grad: b.Grad.Data}
}

// Add copies width elements of v.
func (j *Joiner) Add(v *Vector, from, width int) {
	copy(j.value[j.at:j.at+width], v.Value[from:from+width])
	if v.Grad != nil {
		j.tape.copies = append(j.tape.copies, copied{j.grad[j.at:], v.Grad[from : from+width]})
	}
	j.at += width
}

// Skip leaves zeros.
func (j *Joiner) Skip(width int) {
	clear(j.value[j.at : j.at+width])
	j.at += width
}

func (t *Tape) copyRow(dst *Batch, to int, src *Batch, from int) {
	copy(dst.Value.Row(to), src.Value.Row(from))
	if src.Grad.Data != nil {
		t.copies = append(t.copies, copied{dst.Grad.Row(to), src.Grad.Row(from)})
	}
}
