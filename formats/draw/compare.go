package draw

import (
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// differences are the parts of one tree that another does not share.
type differences struct {
	areMatches bool // of a query, and no faults

	phrases   map[*tree.Node]bool
	functions map[*tree.Node]bool
	tags      map[int]bool
}

func checkComparable(gold, parse *tree.Sentence) error {
	if gold.Root == nil || parse.Root == nil {
		return fmt.Errorf("sentence %s: a comparison needs a tree on both sides", gold.ID)
	}
	if len(gold.Words) != len(parse.Words) {
		return fmt.Errorf("sentence %s has %d words, and its parse %d", gold.ID, len(gold.Words), len(parse.Words))
	}
	for i, word := range gold.Words {
		if other := parse.Words[i].Form; other != word.Form {
			return fmt.Errorf("sentence %s has %q where its parse has %q", gold.ID, word.Form, other)
		}
	}
	return nil
}

func compare(gold, parse *tree.Sentence) (missed, spurious differences) {
	tags := make(map[int]bool)
	for i, word := range gold.Words {
		tags[i] = word.Tag != parse.Words[i].Tag
	}
	missed = differences{phrases: map[*tree.Node]bool{}, functions: map[*tree.Node]bool{}, tags: tags}
	spurious = differences{phrases: map[*tree.Node]bool{}, functions: missed.functions, tags: tags}

	unmatched := make(map[string][]*tree.Node) // a unary chain can repeat a phrase
	for node := range gold.Root.Preorder() {
		if key, counts := identity(node, gold.Words); counts {
			unmatched[key] = append(unmatched[key], node)
			missed.phrases[node] = true
		}
	}
	for node := range parse.Root.Preorder() {
		key, counts := identity(node, gold.Words)
		if !counts {
			continue
		}
		if len(unmatched[key]) == 0 {
			spurious.phrases[node] = true
			continue
		}
		match := unmatched[key][0]
		unmatched[key] = unmatched[key][1:]
		delete(missed.phrases, match)
		if node.Function != match.Function && function(node) != "" && function(match) != "" {
			missed.functions[match], spurious.functions[node] = true, true
		}
	}
	return missed, spurious
}

// identity is the same for nodes that match. Punctuation does not count.
func identity(n *tree.Node, words []tree.Word) (key string, counts bool) {
	positions := slices.DeleteFunc(n.Positions(), func(i int) bool { return words[i].IsPunctuation() })
	if n.IsWord() {
		return fmt.Sprint(n.Position), len(positions) > 0
	}
	return fmt.Sprint(n.Label, positions), len(positions) > 0
}
