package search

import (
	"encoding/binary"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

// Shape returns what tells trees apart: labels and words, but not heads.
func Shape(root *tree.Node) string { return string(appendShape(nil, root)) }

func appendShape(dst []byte, node *tree.Node) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(node.Children)))
	if node.IsWord() {
		return binary.AppendUvarint(dst, uint64(node.Position))
	}
	dst = append(append(dst, node.Label...), 0)
	for _, child := range node.Children {
		dst = appendShape(dst, child)
	}
	return dst
}

// A shapeHasher tells trees apart as Shape does, without building them.
type shapeHasher struct {
	// An item's hash is the sum of its label's and its children's, in any order.
	stack, buffer []uint64 // both with their tops last
}

func (h *shapeHasher) hash(words int, actions []network.Action) uint64 {
	const ofLabel, ofWord, ofChild = 1, 2, 3
	stack, buffer := h.stack[:0], h.buffer[:0]
	for position := words - 1; position >= 0; position-- {
		buffer = append(buffer, network.Mix(uint64(position), ofWord))
	}
	for _, action := range actions {
		s0 := len(stack) - 1
		switch action.Kind() {
		case transition.Shift:
			stack, buffer = append(stack, buffer[len(buffer)-1]), buffer[:len(buffer)-1]
		case transition.Swap:
			buffer = append(buffer, stack[s0-1])
			stack[s0-1], stack = stack[s0], stack[:s0]
		case transition.AdjoinLeft:
			stack[s0-1], stack = stack[s0]+network.Mix(stack[s0-1], ofChild), stack[:s0]
		case transition.AdjoinRight:
			stack[s0-1], stack = stack[s0-1]+network.Mix(stack[s0], ofChild), stack[:s0]
		case transition.Promote:
			stack[s0] = network.Mix(uint64(action), ofLabel) + network.Mix(stack[s0], ofChild)
		}
	}
	h.stack, h.buffer = stack, buffer
	return stack[0]
}
