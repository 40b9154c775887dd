package search

import (
	"math/bits"
	"slices"
)

// outlines finds a state by its outline. That is a hash already, and is looked up
// for every state, and a Go map is several times as slow.
type outlines struct {
	slots []outlineSlot // a power of two, and at most half full
	count int
}

type outlineSlot struct {
	outline uint64
	state   int32
	used    bool
}

// reset makes room for about so many outlines.
func (o *outlines) reset(expected int) {
	size := 2 << bits.Len(uint(expected))
	o.slots, o.count = slices.Grow(o.slots[:0], size)[:size], 0
	clear(o.slots)
}

// findOrAdd returns the first state with an outline, or none if that is this one.
func (o *outlines) findOrAdd(outline uint64, state int32) int32 {
	slot := o.slotOf(outline)
	if slot.used {
		return slot.state
	}
	*slot = outlineSlot{outline, state, true}
	if o.count++; 2*o.count > len(o.slots) {
		o.grow()
	}
	return none
}

func (o *outlines) slotOf(outline uint64) *outlineSlot {
	for at := int(outline >> 33); ; at++ {
		if slot := &o.slots[at&(len(o.slots)-1)]; !slot.used || slot.outline == outline {
			return slot
		}
	}
}

func (o *outlines) grow() {
	before := o.slots
	o.slots = make([]outlineSlot, 4*len(before))
	for _, slot := range before {
		if slot.used {
			*o.slotOf(slot.outline) = slot
		}
	}
}
