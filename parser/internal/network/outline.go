package network

// Outline hashes what shows of a state from outside: each item's label, head word
// and outer words. States with one outline have the same legal moves, and nearly
// the same scores, however their phrases are built inside.
func (c *Chart) Outline(s State) uint64 {
	return Mix(Mix(c.outlineOf(s, stack), uint64(s.promotes)), c.outlineOf(s, buffer))
}

func (c *Chart) outlineOf(s State, side int) uint64 {
	if s.top[side] == none {
		return 0
	}
	return c.cells[side][s.top[side]].outline
}

func (it *item) outline() uint64 {
	return uint64(it.promoted)<<50 | uint64(it.class)<<48 | uint64(it.word)<<32 | uint64(it.first)<<16 | uint64(it.last)
}

// Mix gives the same hash on every machine, which a parse must not depend on.
func Mix(hash, more uint64) uint64 {
	const golden = 0x9E3779B97F4A7C15
	hash = (hash*golden + more + 1) * golden
	return (hash ^ hash>>32) * golden
}

// Retract forgets what was added to c since it last was scored, as no state needs it.
func (c *Chart) Retract() {
	c.items = c.items[:c.itemsDone]
	for side := range c.cells {
		c.cells[side] = c.cells[side][:c.cellsDone[side]]
	}
}

// SharesScores reports whether a search may give states of one outline the same
// scores. Models without an attachment scorer keep the exact search, and so their parses.
func (n *Network) SharesScores() bool { return n.attachment != nil }
