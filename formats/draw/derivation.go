package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/tree"
)

const (
	defaultTableWidth = 120
	minSideWidth      = 16
	maxRunWords       = 3 // a longer run of words is shown by its ends
)

// derivation returns the lines of a table with a row for each move. The top of
// the stack and the front of the buffer meet in the middle.
func derivation(s *tree.Sentence, caption string, moves []transition.Transition, width int) ([]string, error) {
	if width == 0 {
		width = defaultTableWidth
	}
	names, nameWidth, swaps := transition.Names(moves), len("move"), 0
	for i, move := range moves {
		names[i] = printable(names[i])
		nameWidth = max(nameWidth, cells.StringWidth(names[i]))
		if move.Kind == transition.Swap {
			swaps++
		}
	}
	room := max(2*minSideWidth, width-len("step  ")-nameWidth-len("   | "))
	stackWidth, bufferWidth := room*3/5, room*2/5
	row := func(step, move, stack, buffer string) string {
		line := fmt.Sprintf("%-4s  %s  %s │ %s", step, cells.FillRight(move, nameWidth), cells.FillLeft(stack, stackWidth), buffer)
		return strings.TrimRight(line, " ")
	}

	table := []string{fmt.Sprintf("%s: moves %d, swaps %d", printable(caption), len(moves), swaps), row("step", "move", "stack", "buffer")}
	state := transition.NewState(len(s.Words))
	for i, move := range moves {
		if err := state.Apply(move); err != nil {
			return nil, fmt.Errorf("move %d: %w", i+1, err)
		}
		stack, buffer := state.Items()
		slices.Reverse(stack)
		top := nearest(stack, s.Words, stackWidth)
		slices.Reverse(top)
		front := nearest(buffer, s.Words, bufferWidth)
		table = append(table, row(fmt.Sprint(i+1), names[i], strings.Join(top, " "), strings.Join(front, " ")))
	}
	return table, nil
}

// nearest describes the first items that fit in width, and counts the rest.
func nearest(items []*tree.Node, words []tree.Word, width int) []string {
	var shown []string
	for i, item := range items {
		room := width
		if rest := len(items) - i - 1; rest > 0 {
			room -= len(fmt.Sprintf(" +%d", rest))
		}
		text := describe(item, words)
		if i == 0 {
			text = cells.Truncate(text, room, "…")
		}
		if cells.StringWidth(text) > room {
			return append(shown, fmt.Sprintf("+%d", len(items)-i))
		}
		shown = append(shown, text)
		width -= cells.StringWidth(text) + len(" ")
	}
	return shown
}

// describe writes a phrase as PP[daar _ naar], with _ for a gap.
func describe(n *tree.Node, words []tree.Word) string {
	if n.IsWord() {
		return printable(words[n.Position].Form)
	}
	var runs, run []string
	positions := n.Positions()
	for i, position := range positions {
		run = append(run, words[position].Form)
		if i+1 < len(positions) && positions[i+1] == position+1 {
			continue
		}
		if len(run) > maxRunWords {
			run = []string{run[0], "…", run[len(run)-1]}
		}
		runs, run = append(runs, strings.Join(run, " ")), nil
	}
	return printable(fmt.Sprintf("%s[%s]", n.Label, strings.Join(runs, " _ ")))
}
