// Package transition is the shift-promote-adjoin-swap system: its moves, when
// each is legal, and what each does. s0 is the top of the stack and s1 the item
// under it.
package transition

// Kind is a move without its label.
type Kind uint8

// The five moves.
const (
	Shift       Kind = iota // the front of the buffer goes on the stack
	Swap                    // s1 goes back to the front of the buffer
	AdjoinLeft              // s1 becomes a child of s0
	AdjoinRight             // s0 becomes a child of s1
	Promote                 // s0 becomes the head child of a new phrase
)

// A Transition is a move. Only Promote has a label.
type Transition struct {
	Kind  Kind
	Label string
}

var kindNames = [...]string{Shift: "shift", Swap: "swap", AdjoinLeft: "adj-left", AdjoinRight: "adj-right", Promote: "pro:"}

// String returns shift, swap, adj-left, adj-right or pro:LABEL.
func (t Transition) String() string { return kindNames[t.Kind] + t.Label }
