package xpath

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/tree"
)

// Need says what every sentence in which the query selects something has.
func (m *Matcher) Need() flat.Need { return m.needOfTruth(m.query, nil) }

// Counted is as [flat.Matcher] has it, for //node[…] and //node[…]/node[…].
func (m *Matcher) Counted() flat.Guess {
	parts := m.query.parts
	if m.query.kind != pathExpr || len(parts) < 3 || len(parts) > 4 || parts[0].kind != rootExpr || parts[1] != slashes {
		return nil
	}
	var steps []flat.Guess
	for _, s := range parts[2:] {
		if s.kind != stepExpr || s.mode != "child" || s.name != "node" {
			return nil
		}
		steps = append(steps, guessOfAll(s.parts))
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return flat.Every(flat.HasParent, steps[1], ofParent(steps[0]))
}

func guessOfAll(predicates []*Expr) flat.Guess {
	guesses := make([]flat.Guess, len(predicates))
	for i, predicate := range predicates {
		guesses[i] = guess(predicate)
	}
	return flat.Every(guesses...)
}

// needOfTruth is for e to be true. At is what is known of the context node if that
// is a <node>, and else nil.
func (m *Matcher) needOfTruth(e *Expr, at flat.Guess) flat.Need {
	if name, test := testOf(e); name != "" {
		return m.wordNeed(name, test)
	}
	switch {
	case e.kind == sequenceExpr && len(e.parts) == 1:
		return m.needOfTruth(e.parts[0], at)
	case e.kind == binaryExpr && e.name == "and":
		return flat.AllOf(m.needOfTruth(e.parts[0], at), m.needOfTruth(e.parts[1], at))
	case e.kind == binaryExpr && e.name == "or":
		return flat.AnyOf(m.needOfTruth(e.parts[0], at), m.needOfTruth(e.parts[1], at))
	case e.kind == binaryExpr && orders[cmp.Or(valueOrders[e.name], e.name)] != nil:
		return m.needOfComparison(e, at)
	case e.kind == callExpr && e.name == "exists", e.kind == bindingExpr && e.mode == "some":
		return m.needOfItems(e.parts[0], at)
	}
	return m.needOfItems(e, at)
}

func (m *Matcher) needOfComparison(e *Expr, at flat.Guess) flat.Need {
	left, right := e.parts[0], e.parts[1]
	if left.kind == callExpr && left.name == "count" && right.kind == numberExpr {
		if orders[cmp.Or(valueOrders[e.name], e.name)](0, parseNumber(right.name)) || strings.ContainsAny(right.name, "eE") {
			return nil
		}
		return m.needOfItems(left.parts[0], at)
	}
	// An empty sequence compares true only with a Boolean.
	isPlain := func(e *Expr) bool {
		return e.kind == stepExpr || e.kind == pathExpr || e.kind == numberExpr || e.texts() != nil || e.kind == callExpr && e.name == "number"
	}
	if !isPlain(left) || !isPlain(right) {
		return nil
	}
	if last := len(left.parts) - 1; left.kind == pathExpr && left.lastAttribute() != "" && right.texts() != nil {
		// a/@b = "c" is a/self::node()[@b = "c"]
		test := &Expr{kind: binaryExpr, name: e.name, parts: []*Expr{left.parts[last], right}}
		return m.needOfPath(append(slices.Clone(left.parts[:last]), &Expr{kind: stepExpr, mode: "self", name: "node()", parts: []*Expr{test}}), at)
	}
	return flat.AllOf(m.needOfItems(left, at), m.needOfItems(right, at))
}

// needOfItems is for e not to be empty.
func (m *Matcher) needOfItems(e *Expr, at flat.Guess) flat.Need {
	switch {
	case e.kind == pathExpr:
		return m.needOfPath(e.parts, at)
	case e.kind == stepExpr:
		return m.needOfPath([]*Expr{e}, at)
	case e.kind == sequenceExpr, e.kind == binaryExpr && (e.name == "|" || e.name == "union"):
		var choices []flat.Need
		for _, part := range e.parts {
			choices = append(choices, m.needOfItems(part, at))
		}
		return flat.AnyOf(choices...)
	case e.kind == filterExpr, e.kind == binaryExpr && (e.name == "intersect" || e.name == "except"):
		return m.needOfItems(e.parts[0], at)
	}
	return nil
}

func (m *Matcher) needOfPath(steps []*Expr, at flat.Guess) flat.Need {
	var needs []flat.Need
	for _, s := range steps {
		if s.kind != stepExpr {
			needs, at = append(needs, m.needOfItems(s, at)), nil
			continue
		}
		from := at
		at = guessOfAll(s.parts)
		switch {
		case s.mode == "attribute":
			at = nil
		case s.mode == "self" && from != nil:
			at = flat.Every(from, at)
			needs = append(needs, at.Need())
		case s.mode == "parent" && from != nil && (s.name == "node" || s.name == "node()"):
			// The parent of the root is no <node>.
			if needs = append(needs, flat.Every(from, ofParent(at)).Need()); s.name != "node" {
				at = nil
			}
		case s.name != "node":
			at = nil
		case s.mode == "child" && from != nil:
			needs = append(needs, flat.Every(at, ofParent(from)).Need())
		case s.parts != nil:
			needs = append(needs, at.Need())
		}
		for _, predicate := range s.parts {
			needs = append(needs, m.needOfTruth(predicate, at))
		}
	}
	return flat.AllOf(needs...)
}

// ofParent returns g's guess about a shape's parent, of which it asks only the category.
func ofParent(g flat.Guess) flat.Guess {
	var parent flat.Shape
	return func(s *flat.Shape) flat.Truth {
		if s.Parent == "" {
			return flat.Maybe
		}
		parent = flat.Shape{Label: s.Parent, Parent: unknownParent}
		return g(&parent)
	}
}

// unknownParent marks the shapes of ofParent. No label has a space.
const unknownParent = " "

// A valueTest is what an expression makes of an attribute's value, which is empty
// if there is none.
type valueTest struct {
	holds  func(value string) flat.Truth
	starts []string // if not nil, a value that passes starts with one of these
}

// testOf returns the attribute of the context node that alone decides e, if there is one.
func testOf(e *Expr) (name string, test valueTest) {
	exactly := func(holds func(string) bool) func(string) flat.Truth {
		return func(value string) flat.Truth { return flat.TruthOf(holds(value)) }
	}
	if name = e.attribute(); name != "" {
		return name, valueTest{holds: exactly(func(value string) bool { return value != "" })}
	}
	if e.kind != binaryExpr && e.kind != callExpr || len(e.parts) < 2 || e.parts[0].attribute() == "" || e.parts[1].texts() == nil {
		return "", test
	}
	name, texts := e.parts[0].attribute(), e.parts[1].texts()
	switch e.name {
	case "=", "eq":
		return name, valueTest{exactly(func(value string) bool { return value != "" && slices.Contains(texts, value) }), texts}
	case "starts-with":
		return name, valueTest{exactly(func(value string) bool { return strings.HasPrefix(value, texts[0]) }), texts[:1]}
	case "ends-with":
		return name, valueTest{holds: exactly(func(value string) bool { return strings.HasSuffix(value, texts[0]) })}
	case "contains":
		return name, valueTest{holds: exactly(func(value string) bool { return strings.Contains(value, texts[0]) })}
	case "matches":
		p := patternOf(e, 2)
		return name, valueTest{p.NewRunner().Guess, []string{p.Prefix}}
	}
	return "", test
}

func (m *Matcher) wordNeed(name string, test valueTest) flat.Need {
	a := m.attributes[m.attributeNamed(name)]
	if a.ofWords == nil || test.holds("") != flat.No {
		return nil
	}
	if test.starts == nil || feature.IsPart(a.feature) {
		test.starts = []string{""}
	}
	accepts := func(value string) bool { return test.holds(a.ofWords.Derive(value)) != flat.No }
	var choices []flat.Need
	for _, start := range test.starts {
		choices = append(choices, flat.WordNeed{Column: a.ofWords.Column, Prefix: start, Accepts: accepts})
	}
	return flat.AnyOf(choices...)
}

// guess says what a predicate makes of a <node> of some shape.
func guess(e *Expr) flat.Guess {
	if name, test := testOf(e); name != "" {
		return attributeGuess(name, test)
	}
	switch {
	case e.kind == sequenceExpr && len(e.parts) == 1:
		return guess(e.parts[0])
	case e.kind == callExpr && e.name == "not":
		return guess(e.parts[0]).Not()
	case e.kind == binaryExpr && e.name == "and":
		return flat.Every(guess(e.parts[0]), guess(e.parts[1]))
	case e.kind == binaryExpr && e.name == "or":
		return flat.Some(guess(e.parts[0]), guess(e.parts[1]))
	}
	return flat.Unknown
}

func attributeGuess(name string, test valueTest) flat.Guess {
	lower, ifAbsent := feature.Remember(strings.ToLower), test.holds("")
	return func(s *flat.Shape) flat.Truth {
		isWord, isPhrase := s.IsWord && !s.IsSecondary, !s.IsWord && !s.IsSecondary
		switch {
		case name == "rel" && s.Parent == "":
			return test.holds(top)
		case name == "rel" && s.Parent != unknownParent:
			return test.holds(cmp.Or(s.Function, feature.Missing))
		case name == "cat" && isPhrase && s.Parent == "":
			return test.holds(top)
		case name == "cat" && isPhrase && (s.Parent != unknownParent || s.Label != tree.RootLabel):
			return test.holds(lower(s.Label))
		case (name == "pt" || name == "pos") && isWord:
			return test.holds(tagIf(s.Label, name == "pt"))
		case name == "cat" && !isPhrase, !isWord && (name == "pt" || name == "pos" || name == "word" || name == "lemma" || feature.IsPart(name)):
			return ifAbsent
		}
		return flat.Maybe
	}
}
