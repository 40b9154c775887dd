package transition

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/crossbranch/crossbranch/tree"
)

// A State is a stack and a buffer part of the way through a derivation.
type State struct {
	// PromoteLimit is how many promotes may follow each other, or 0 for any number.
	PromoteLimit int

	words int
	parts []part // the words, then the phrases in order of promotion

	// The stack is slots[:depth] and the buffer slots[front:]. They never
	// meet, as there are no more items than words.
	slots        []int32
	depth, front int

	promotes int // just before this state
	hasRoot  bool
}

// A part is a word or a phrase, linked by index so that a move allocates nothing.
type part struct {
	label                   string
	parent, first, children int32
	class                   Class
	head                    bool
}

const noParent = -1

// NewState returns the state with an empty stack and every word in the buffer.
func NewState(words int) *State {
	state := new(State)
	state.start(words)
	return state
}

// start keeps the memory that s has.
func (s *State) start(words int) {
	words = max(words, 0)
	*s = State{words: words, parts: slices.Grow(s.parts[:0], 2*words), slots: slices.Grow(s.slots[:0], words)}
	for position := range int32(words) {
		s.parts = append(s.parts, part{parent: noParent, first: position, class: Word})
		s.slots = append(s.slots, position)
	}
}

// Situation returns what decides the legal moves.
func (s *State) Situation() Situation {
	situation := Situation{
		BufferEmpty: s.front == len(s.slots),
		HasRoot:     s.hasRoot,
		MayPromote:  s.PromoteLimit == 0 || s.promotes < s.PromoteLimit,
	}
	if s.depth > 0 {
		situation.S0 = s.item(0).class
	}
	if s.depth > 1 {
		situation.S1 = s.item(1).class
		situation.InOrder = s.item(1).first < s.item(0).first
	}
	return situation
}

// item returns s0 for 0 and s1 for 1.
func (s *State) item(fromTop int) *part { return &s.parts[s.slots[s.depth-1-fromTop]] }

// Allows reports whether move is legal.
func (s *State) Allows(move Transition) bool {
	if move.Kind == Promote && move.Label == tree.RootLabel {
		return s.Situation().AllowsRoot()
	}
	return s.Situation().Allows(move.Kind)
}

// Apply makes a move. It leaves the state as it is if the move is not legal.
func (s *State) Apply(move Transition) error {
	if !s.Allows(move) {
		return fmt.Errorf("%v is not legal with %d on the stack and %d in the buffer", move, s.depth, len(s.slots)-s.front)
	}
	top := s.depth - 1
	switch move.Kind {
	case Shift:
		s.slots[s.depth] = s.slots[s.front]
		s.depth, s.front = s.depth+1, s.front+1
	case Swap:
		s0, s1 := s.slots[top], s.slots[top-1]
		s.depth, s.front = s.depth-1, s.front-1
		s.slots[top-1], s.slots[s.front] = s0, s1
	case AdjoinLeft:
		s.adjoin(s.slots[top], s.slots[top-1])
	case AdjoinRight:
		s.adjoin(s.slots[top-1], s.slots[top])
	case Promote:
		s.promote(move.Label)
		s.promotes++
		return nil
	}
	s.promotes = 0
	return nil
}

func (s *State) adjoin(parent, child int32) {
	phrase := &s.parts[parent]
	phrase.first = min(phrase.first, s.parts[child].first)
	phrase.children++
	s.parts[child].parent = parent
	s.depth--
	s.slots[s.depth-1] = parent
}

func (s *State) promote(label string) {
	head, index := s.item(0), int32(len(s.parts))
	head.parent, head.head = index, true
	phrase := part{label: label, parent: noParent, first: head.first, children: 1, class: Phrase}
	if label == tree.RootLabel {
		phrase.class, s.hasRoot = Root, true
	}
	s.parts = append(s.parts, phrase)
	s.slots[s.depth-1] = index
}

// Items returns the trees on the stack, bottom first, and in the buffer, front
// first. They are copies, which later moves do not change.
func (s *State) Items() (stack, buffer []*tree.Node) {
	nodes := s.build()
	for _, index := range s.slots[:s.depth] {
		stack = append(stack, &nodes[index])
	}
	for _, index := range s.slots[s.front:] {
		buffer = append(buffer, &nodes[index])
	}
	return stack, buffer
}

// build returns a node for each part.
func (s *State) build() []tree.Node {
	nodes := make([]tree.Node, len(s.parts))
	links := make([]*tree.Node, len(s.parts))
	for i, p := range s.parts {
		nodes[i].Label, nodes[i].Head = p.label, p.head
		if p.children > 0 {
			nodes[i].Children, links = links[:0:p.children], links[p.children:]
		}
	}
	// Linking each node when its first word comes up leaves children in order.
	for position := range int32(s.words) {
		nodes[position].Position = int(position)
		for i := position; s.parts[i].first == position && s.parts[i].parent != noParent; i = s.parts[i].parent {
			parent := &nodes[s.parts[i].parent]
			parent.Children = append(parent.Children, &nodes[i])
		}
	}
	return nodes
}

// A search replays every tree that it finds.
var spareStates = sync.Pool{New: func() any { return new(State) }}

// Replay returns the tree that moves build over so many words, with its heads
// marked. The moves must be legal and must finish the derivation.
func Replay(words int, moves []Transition) (*tree.Node, error) {
	state := spareStates.Get().(*State)
	defer spareStates.Put(state)
	state.start(words)
	for step, move := range moves {
		if err := state.Apply(move); err != nil {
			return nil, fmt.Errorf("step %d: %w", step, err)
		}
	}
	if !state.Situation().Finished() {
		return nil, errors.New("the transitions end before ROOT is all that is left")
	}
	return &state.build()[state.slots[0]], nil
}
