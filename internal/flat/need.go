package flat

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// A Matcher is a query as a search of flat trees sees it. It serves one goroutine.
type Matcher interface {
	// Need says what every sentence with a match has.
	Need() Need

	// Counted, if not nil, says of a node or a secondary edge whether it is one match.
	// A sentence has no others.
	Counted() Guess

	// Count returns the number of matches in t.
	Count(t *Tree) (int, error)
}

// A Shape is what an index knows of a node and the edge above it. A corpus has a
// few thousand.
type Shape struct {
	Parent, Function, Label string // the root's Parent is empty
	IsWord                  bool
	HasGap, ParentHasGap    bool
	IsSecondary             bool
}

// Shape returns that of node n and its primary edge.
func (t *Tree) Shape(n int) Shape {
	node := &t.Nodes[n]
	s := Shape{Function: node.Function, Label: node.Label, IsWord: node.IsWord, HasGap: node.HasGap()}
	if n > 0 {
		s.Parent, s.ParentHasGap = t.Nodes[node.Parent].Label, t.Nodes[node.Parent].HasGap()
	}
	return s
}

// EdgeShape returns that of a secondary edge and its child.
func (t *Tree) EdgeShape(e Edge) Shape {
	s, parent := t.Shape(e.Child), &t.Nodes[e.Parent]
	s.Parent, s.ParentHasGap, s.Function, s.IsSecondary = parent.Label, parent.HasGap(), e.Function, true
	return s
}

// A Column is a property of words that has too many values to be part of a Shape.
type Column int

// The columns.
const (
	Form Column = iota
	Lemma
	Morph
	Columns // their number
)

// Of returns the place of a word's value.
func (c Column) Of(w *tree.Word) *string {
	switch c {
	case Form:
		return &w.Form
	case Lemma:
		return &w.Lemma
	}
	return &w.Morph
}

// A Need is something that a sentence must have: an [All], [Any], [ShapeNeed] or
// [WordNeed]. Every sentence meets a nil one.
type Need interface{ metBy(*Tree) bool }

type (
	// All needs each of its parts.
	All []Need

	// Any needs one of its parts.
	Any []Need

	// A ShapeNeed is for a node or a secondary edge that it accepts.
	ShapeNeed func(*Shape) bool

	// A WordNeed is for a word whose value Accepts takes. All those start with Prefix.
	WordNeed struct {
		Column  Column
		Prefix  string
		Accepts func(value string) bool
	}
)

// AllOf joins needs, of which some may be nil.
func AllOf(needs ...Need) Need {
	needs = slices.DeleteFunc(needs, func(n Need) bool { return n == nil })
	switch len(needs) {
	case 0:
		return nil
	case 1:
		return needs[0]
	}
	return All(needs)
}

// AnyOf offers a choice of needs, of which some may be nil.
func AnyOf(needs ...Need) Need {
	switch {
	case slices.ContainsFunc(needs, func(n Need) bool { return n == nil }):
		return nil
	case len(needs) == 1:
		return needs[0]
	}
	return Any(needs)
}

// Meets reports whether t has what is needed.
func (t *Tree) Meets(n Need) bool { return n == nil || n.metBy(t) }

func (a All) metBy(t *Tree) bool {
	return !slices.ContainsFunc(a, func(n Need) bool { return !t.Meets(n) })
}

func (a Any) metBy(t *Tree) bool { return slices.ContainsFunc(a, t.Meets) }

func (accepts ShapeNeed) metBy(t *Tree) bool {
	var shape Shape
	for n := range t.Nodes {
		if shape = t.Shape(n); accepts(&shape) {
			return true
		}
	}
	return slices.ContainsFunc(t.Edges, func(e Edge) bool { shape = t.EdgeShape(e); return accepts(&shape) })
}

func (w WordNeed) metBy(t *Tree) bool {
	for i := range t.Words {
		if w.Takes(*w.Column.Of(&t.Words[i])) {
			return true
		}
	}
	return false
}

// Takes reports whether a word with that value meets the need.
func (w WordNeed) Takes(value string) bool {
	return strings.HasPrefix(value, w.Prefix) && w.Accepts(value)
}

// OfWords returns what is left of a need when a tree may have any shape.
func OfWords(n Need) Need {
	each := func(parts []Need) (left []Need) {
		for _, part := range parts {
			left = append(left, OfWords(part))
		}
		return left
	}
	switch n := n.(type) {
	case All:
		return AllOf(each(n)...)
	case Any:
		return AnyOf(each(n)...)
	case WordNeed:
		return n
	}
	return nil
}

// A Truth is what can be said of a node from its Shape alone. The least of several
// is their conjunction, and the greatest their disjunction.
type Truth int

// The truths.
const (
	No Truth = iota - 1
	Maybe
	Yes
)

// TruthOf returns Yes or No.
func TruthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// A Guess says whether a node of some shape fits a description.
type Guess func(*Shape) Truth

// Unknown is the Guess that cannot tell.
func Unknown(*Shape) Truth { return Maybe }

// HasParent is the Guess that holds of all but the root.
func HasParent(s *Shape) Truth { return TruthOf(s.Parent != "") }

// Not returns the opposite guess.
func (g Guess) Not() Guess { return func(s *Shape) Truth { return -g(s) } }

// Every returns the guess that all of its parts hold.
func Every(parts ...Guess) Guess {
	return func(s *Shape) Truth {
		truth := Yes
		for i := 0; i < len(parts) && truth != No; i++ {
			truth = min(truth, parts[i](s))
		}
		return truth
	}
}

// Some returns the guess that one of its parts holds.
func Some(parts ...Guess) Guess {
	return func(s *Shape) Truth {
		truth := No
		for i := 0; i < len(parts) && truth != Yes; i++ {
			truth = max(truth, parts[i](s))
		}
		return truth
	}
}

// Need returns the need for a node that may fit.
func (g Guess) Need() Need { return ShapeNeed(func(s *Shape) bool { return g(s) != No }) }

// OfParent returns g's guess about a shape's parent. Its function is not known,
// which g is told as it is for the child of a secondary edge.
func (g Guess) OfParent() Guess {
	var parent Shape
	return func(s *Shape) Truth {
		parent = Shape{Label: s.Parent, HasGap: s.ParentHasGap, IsSecondary: true}
		return g(&parent)
	}
}
