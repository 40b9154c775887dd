package feature

import (
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
)

// Spell returns a word or a tag as a Penn file has it.
func Spell(text string) string {
	if !strings.ContainsAny(text, "()") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "(", "-LRB-"), ")", "-RRB-")
}

// Any is like New, and also knows Name and Category.
func Any(name string) *Feature {
	if name != Name && name != Category {
		return New(name)
	}
	joined := Remember(func(parts [2]string) string { return parts[0] + "-" + parts[1] })
	return &Feature{OfWords: true, OfPhrases: true, Text: func(t *flat.Tree, n int) string {
		node := &t.Nodes[n]
		if node.IsWord || node.Function == "" || name == Category {
			return node.Label
		}
		return joined([2]string{node.Label, node.Function})
	}}
}
