package transition

// MinPromoteLimit is the least number of promotes that may follow each other,
// however few a treebank has.
const MinPromoteLimit = 3

// Class is what legality needs to know of an item.
type Class uint8

// The classes of an item.
const (
	Absent Class = iota // the stack is not that deep
	Word
	Phrase
	Root
)

// A Situation is the part of a parser state that decides which moves are
// legal. Every unfinished state has one.
type Situation struct {
	S0, S1      Class
	InOrder     bool // s1's first word is before s0's
	BufferEmpty bool
	HasRoot     bool // ROOT exists, on the stack or in the buffer
	MayPromote  bool // the run of promotes just before is under its limit
}

// Allows reports whether a move is legal. For Promote it answers for every
// label but ROOT.
func (s Situation) Allows(kind Kind) bool {
	switch kind {
	case Shift:
		return !s.BufferEmpty
	case Swap:
		return s.S1 != Absent && s.InOrder
	case AdjoinLeft:
		return canAdjoin(s.S0, s.S1)
	case AdjoinRight:
		return canAdjoin(s.S1, s.S0)
	case Promote:
		return s.MayPromote && (s.S0 == Word || s.S0 == Phrase)
	}
	return false
}

// AllowsRoot reports whether s0 may be promoted to ROOT, which often happens
// long before the last shift.
func (s Situation) AllowsRoot() bool { return s.S0 != Absent && !s.HasRoot }

// Finished reports whether ROOT is all that is left.
func (s Situation) Finished() bool { return s.BufferEmpty && s.S0 == Root && s.S1 == Absent }

func canAdjoin(parent, child Class) bool {
	return (parent == Phrase || parent == Root) && (child == Word || child == Phrase)
}
