package transition

import (
	"fmt"
	"strings"
)

// Parse is the inverse of [Transition.String].
func Parse(name string) (Transition, error) {
	if label, ok := strings.CutPrefix(name, kindNames[Promote]); ok && label != "" {
		return Transition{Kind: Promote, Label: label}, nil
	}
	for kind := range Promote {
		if name == kindNames[kind] {
			return Transition{Kind: kind}, nil
		}
	}
	return Transition{}, fmt.Errorf("unknown transition %q: want shift, swap, adj-left, adj-right or pro:LABEL", name)
}

// ParseSequence reads names of transitions with white space between them.
func ParseSequence(names string) ([]Transition, error) {
	var moves []Transition
	for name := range strings.FieldsSeq(names) {
		move, err := Parse(name)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", len(moves), err)
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// Names returns the name of each move.
func Names(moves []Transition) []string {
	names := make([]string, len(moves))
	for i, move := range moves {
		names[i] = move.String()
	}
	return names
}
