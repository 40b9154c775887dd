package network

import "slices"

// open knows the head words of a state's items, which alone can still get a host
// or be one.
type open struct {
	words []int32 // the stack from its top, then the buffer from its front
	depth int     // of the stack
	root  int32   // the one that heads ROOT, or none

	// The words from unlisted on lie at the back of the buffer, as they did at the
	// start. Only all adds them to words.
	unlisted int32

	positions []uint8 // by word
}

// Where an item stands, as seen from one of the top two of the stack.
const (
	beside = iota // the other of the two
	third
	deeper
	nextInBuffer
	laterInBuffer
	positions

	closed = positions // it heads no item
)

func (c *Chart) listOpen(o *open, s State) {
	length := int32(len(c.hosts))
	o.words, o.root, o.unlisted = o.words[:0], none, length
	if s.hasRoot {
		o.root = s.rootWord
	}
	for at := s.top[stack]; at != none; at = c.cells[stack][at].below {
		o.words = append(o.words, c.cells[stack][at].word)
	}
	o.depth = len(o.words)
	for at := s.top[buffer]; at != none; at = c.cells[buffer][at].below {
		word := c.cells[buffer][at].word
		if o.words = append(o.words, word); at < length { // one of the first state's cells
			o.unlisted = word + 1
			break
		}
	}
	o.setPositions(int(length))
}

func (o *open) setPositions(length int) {
	o.positions = slices.Grow(o.positions[:0], length)[:length]
	fill(o.positions[:o.unlisted], closed)
	fill(o.positions[o.unlisted:], laterInBuffer)
	for index, word := range o.words[:o.depth] {
		o.positions[word] = uint8(min(max(index-1, beside), deeper))
	}
	for index, word := range o.words[o.depth:] {
		o.positions[word] = uint8(min(nextInBuffer+index, laterInBuffer))
	}
}

func fill(positions []uint8, position uint8) {
	for i := range positions {
		positions[i] = position
	}
}

// all lists every open word.
func (o *open) all() []int32 {
	for ; int(o.unlisted) < len(o.positions); o.unlisted++ {
		o.words = append(o.words, o.unlisted)
	}
	return o.words
}
