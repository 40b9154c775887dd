package tree

import (
	"errors"
	"fmt"
)

// MaxDepth is the most levels of phrases that a tree read from a file may have.
const MaxDepth = 1000

// Validate reports the first way in which s is not a well-formed sentence. A
// sentence needs words, none of them empty. A tree, if there is one, has a root
// labelled RootLabel, labelled phrases nested at most MaxDepth deep, each word
// exactly once, children ordered by their first word, at most one head among
// them, and secondary edges that lead to its own nodes.
func (s *Sentence) Validate() error {
	if len(s.Words) == 0 {
		return errors.New("the sentence has no words")
	}
	for i := range s.Words {
		if s.Words[i].Form == "" {
			return fmt.Errorf("word %d is empty", i+1)
		}
	}
	switch {
	case s.Root == nil:
		return nil
	case s.Root.IsWord():
		return errors.New("the root has no children")
	case s.Root.Label != RootLabel:
		return fmt.Errorf("the root is labelled %q, not %s", s.Root.Label, RootLabel)
	}
	v := validator{words: s.Words, seen: make([]bool, len(s.Words))}
	if _, err := v.check(s.Root, 1); err != nil {
		return err
	}
	for i, seen := range v.seen {
		if !seen {
			return fmt.Errorf("word %d (%q) is not in the tree", i+1, s.Words[i].Form)
		}
	}
	return checkSecondary(s.Root, v.secondary)
}

type validator struct {
	words     []Word
	seen      []bool
	secondary []Edge
}

// check validates the tree under n and returns the position of its first word.
func (v *validator) check(n *Node, depth int) (first int, err error) {
	if n == nil {
		return 0, errors.New("a phrase has a nil child")
	}
	v.secondary = append(v.secondary, n.Secondary...)
	switch {
	case n.IsWord():
		return n.Position, v.checkWord(n.Position)
	case depth > MaxDepth:
		return 0, fmt.Errorf("phrases are nested past the limit of %d levels", MaxDepth)
	case n.Label == "":
		return 0, errors.New("a phrase has no label")
	}
	previous, headed := -1, false
	for i, child := range n.Children {
		start, err := v.check(child, depth+1)
		switch {
		case err != nil:
			return 0, err
		case start < previous:
			return 0, fmt.Errorf("the children of %s are not ordered by their first word", n.Label)
		case child.Head && headed:
			return 0, fmt.Errorf("%s has two heads", n.Label)
		case i == 0:
			first = start
		}
		previous, headed = start, headed || child.Head
	}
	return first, nil
}

func (v *validator) checkWord(position int) error {
	if position < 0 || position >= len(v.words) {
		return fmt.Errorf("the tree has position %d, but the sentence has %d words", position, len(v.words))
	}
	if v.seen[position] {
		return fmt.Errorf("word %d (%q) is in the tree twice", position+1, v.words[position].Form)
	}
	v.seen[position] = true
	return nil
}

func checkSecondary(root *Node, edges []Edge) error {
	if len(edges) == 0 {
		return nil
	}
	missing := make(map[*Node]bool, len(edges))
	for _, edge := range edges {
		missing[edge.Parent] = true
	}
	for node := range root.Preorder() {
		delete(missing, node)
	}
	if len(missing) > 0 {
		return errors.New("a secondary edge leads out of the tree")
	}
	return nil
}
