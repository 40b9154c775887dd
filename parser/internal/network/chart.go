package network

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/given"
)

// A Chart holds all that any state of one sentence has built. Stacks and
// buffers are lists that share their tails, so a state is two indices. A move
// only notes what is new; Runner.Score computes its vectors.
type Chart struct {
	items []item // the words come first
	cells [2][]cell

	// How many of them have been scheduled to get their vectors.
	itemsDone int
	cellsDone [2]int

	hosts   []hosts            // by word; none without an attachment scorer or constraints
	heirs   []int32            // the words that would best head the sentence
	phrases *given.Constraints // nil unless phrases are given

	promoteLimit int32
	memory       store
}

// The two sides of a state.
const (
	stack = iota
	buffer
)

const none = -1

// An item is a word, or a phrase with the children that it has so far.
type item struct {
	vector          nn.Vector
	made            Action // the promote or adjoin that made a phrase
	promoted        Action // the promote that began it
	head, dependent int32  // the items that it was made of
	first, last     int32  // its outer words
	word            int32  // its head word
	level           int32
	class           transition.Class
}

// A cell is an item on top of the cell below it.
type cell struct {
	state       nn.Vector // of the stack LSTM
	outline     uint64    // a hash of the outlines of its items
	item, below int32
	word        int32 // the item's head word
	level       int32
}

// A State is a parser configuration in some Chart.
type State struct {
	top      [2]int32 // cells, or none
	promotes int32    // in a row, just before
	rootWord int32    // the head of ROOT
	hasRoot  bool
}

// NewChart returns an empty chart that takes its memory from pool.
func NewChart(pool *Pool) *Chart { return &Chart{memory: store{pool: pool}} }

// Release empties c and returns its memory.
func (c *Chart) Release() {
	c.memory.release()
	*c = Chart{items: c.items[:0], cells: [2][]cell{c.cells[stack][:0], c.cells[buffer][:0]}, hosts: c.hosts[:0], heirs: c.heirs[:0], memory: c.memory}
}

// Keep returns a copy of values that lives as long as c's vectors.
func (c *Chart) Keep(values []float32) []float32 { return c.memory.clone(values) }

// Start fills an empty chart with the words at the given rows of an encoding,
// and returns the state that has them all in its buffer.
func (r *Runner) Start(c *Chart, encoding *Encoding, firstRow, words int) State {
	leaves := r.Tape.New(words, r.nodeSize())
	for i := range int32(words) {
		r.Tape.Fill(leaves.Row(int(i)), encoding.leaves.Row(firstRow+int(i))) // a word's memory cell is zero
		c.items = append(c.items, item{first: i, last: i, word: i, class: transition.Word})
		r.keep(&c.items[i].vector, &leaves, int(i), &c.memory)
	}
	logProbs := encoding.hosts[firstRow].Value
	for word := range logProbs.Rows {
		c.addHosts(logProbs.Row(word))
	}
	c.rankHosts()
	c.itemsDone, c.promoteLimit = words, int32(r.PromoteLimit)
	s := State{top: [2]int32{none, none}}
	for i := int32(words) - 1; i >= 0; i-- {
		c.push(&s, buffer, i)
	}
	return s
}

func (c *Chart) push(s *State, side int, item int32) {
	it := &c.items[item]
	c.cells[side] = append(c.cells[side], cell{item: item, below: s.top[side], word: it.word, outline: Mix(c.outlineOf(*s, side), it.outline())})
	s.top[side] = int32(len(c.cells[side]) - 1)
}

func (c *Chart) pop(s *State, side int) int32 {
	top := &c.cells[side][s.top[side]]
	s.top[side] = top.below
	return top.item
}

// next is pop for a side that may be empty, for which it returns nil.
func (c *Chart) next(s *State, side int) *item {
	if s.top[side] == none {
		return nil
	}
	return &c.items[c.pop(s, side)]
}

// Apply returns the state after a legal action.
func (c *Chart) Apply(s State, action Action) State {
	promotes := s.promotes
	s.promotes = 0
	switch action.Kind() {
	case transition.Shift:
		c.push(&s, stack, c.pop(&s, buffer))
	case transition.Swap:
		s0, s1 := c.pop(&s, stack), c.pop(&s, stack)
		c.push(&s, stack, s0)
		c.push(&s, buffer, s1)
	case transition.AdjoinLeft:
		s0, s1 := c.pop(&s, stack), c.pop(&s, stack)
		c.push(&s, stack, c.compose(action, s0, s1))
	case transition.AdjoinRight:
		s0, s1 := c.pop(&s, stack), c.pop(&s, stack)
		c.push(&s, stack, c.compose(action, s1, s0))
	case transition.Promote:
		s0 := c.pop(&s, stack)
		c.push(&s, stack, c.compose(action, s0, s0))
		if s.promotes = promotes + 1; action == promoteRoot {
			s.hasRoot, s.rootWord = true, c.items[s0].word
		}
	}
	return s
}

// compose adds a phrase. A promote has its head for a dependent.
func (c *Chart) compose(action Action, head, dependent int32) int32 {
	h, d := &c.items[head], &c.items[dependent]
	phrase := item{
		made: action, promoted: h.promoted, head: head, dependent: dependent,
		first: min(h.first, d.first), last: max(h.last, d.last), word: h.word, class: transition.Phrase,
	}
	if action >= promoteRoot {
		phrase.promoted = action
	}
	if action == promoteRoot || h.class == transition.Root {
		phrase.class = transition.Root
	}
	c.items = append(c.items, phrase)
	return int32(len(c.items) - 1)
}

// Finished reports whether a state has built a whole tree.
func (c *Chart) Finished(s State) bool {
	return s.hasRoot && s.top[buffer] == none && c.Situation(s).Finished()
}

// Situation returns what decides the legal moves of a state.
func (c *Chart) Situation(s State) transition.Situation {
	situation := transition.Situation{BufferEmpty: s.top[buffer] == none, HasRoot: s.hasRoot, MayPromote: s.promotes < c.promoteLimit}
	if s0 := c.next(&s, stack); s0 != nil {
		situation.S0 = s0.class
		if s1 := c.next(&s, stack); s1 != nil {
			situation.S1, situation.InOrder = s1.class, s1.first < s0.first
		}
	}
	return situation
}
