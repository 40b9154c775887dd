package tree

import "strings"

// HeadRules choose the head child of every phrase. They are immutable, and safe
// for concurrent use.
type HeadRules struct {
	name   string
	choose func(phrase *Node, words []Word) *Node
}

// The built-in head schemes.
var (
	// AlpinoHeads go by the functions of the Alpino and Lassy treebanks.
	AlpinoHeads = &HeadRules{name: "alpino", choose: alpinoHead}
)

// Name returns the name of the scheme.
func (r *HeadRules) Name() string { return r.name }

// Mark sets Head on exactly one child of every phrase of s, and clears it on the
// others. It does nothing to a sentence with no tree.
func (r *HeadRules) Mark(s *Sentence) {
	if s.Root != nil {
		r.mark(s.Root, s.Words)
	}
}

func (r *HeadRules) mark(phrase *Node, words []Word) {
	if phrase.IsWord() {
		return
	}
	head := r.choose(phrase, words)
	for _, child := range phrase.Children {
		child.Head = child == head
		r.mark(child, words)
	}
}

// alpinoHeadFunctions are the functions that can head a phrase, best first.
var alpinoHeadFunctions = []string{"hd", "cmp", "crd", "rhd", "whd", "nucl"}

func alpinoHead(phrase *Node, words []Word) *Node {
	for _, function := range alpinoHeadFunctions {
		if child := childWithFunction(phrase, function); child != nil {
			return child
		}
	}
	for _, child := range phrase.Children {
		if !child.IsWord() || !strings.EqualFold(words[child.Position].Tag, "let") {
			return child
		}
	}
	return phrase.Children[0]
}

func childWithFunction(phrase *Node, function string) *Node {
	for _, child := range phrase.Children {
		if strings.EqualFold(child.Function, function) {
			return child
		}
	}
	return nil
}
