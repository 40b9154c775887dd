package solve

import (
	"cmp"
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

type pairTest = func(s *state, a, b int) bool

// relation returns the function that puts r between two variables.
func (c *compiler) relation(r syntax.Relation) func(from, to variable) constraint {
	related := c.pairTest(r)
	isLoose := r.Negated || r.Kind == syntax.Precedes || r.Kind == syntax.StartsBefore && r.Range == syntax.AnyDistance
	return func(a, b variable) constraint {
		if r.Inverse {
			a, b = b, a
		}
		holds := func(s *state) bool { return related(s, s.nodes[a], s.nodes[b]) != r.Negated }
		return constraint{variables: distinct([]variable{a, b}), holds: holds, selective: !isLoose, a: a, b: b, relation: &r}
	}
}

func (c *compiler) pairTest(r syntax.Relation) pairTest {
	switch r.Kind {
	case syntax.Parent:
		if r.Label == nil {
			return isParent
		}
		label := c.edgeLabel("func", r.Label)
		return func(s *state, a, b int) bool { return isParent(s, a, b) && label(s, s.Nodes[b].Function) }
	case syntax.Secondary:
		return c.secondary(r.Label)
	case syntax.Dominates:
		return func(s *state, a, b int) bool { return s.Covers(a, b) && r.Range.Has(s.Nodes[b].Depth-s.Nodes[a].Depth) }
	case syntax.StartsBefore:
		return func(s *state, a, b int) bool { return r.Range.Has(s.Nodes[b].First - s.Nodes[a].First) }
	case syntax.NthChild:
		return func(s *state, a, b int) bool {
			return isParent(s, a, b) && isNth(r.N, childrenBefore(s, b), s.Arity(a))
		}
	case syntax.NthWord:
		return func(s *state, a, b int) bool {
			return s.Nodes[b].IsWord && isAbove(s, a, b) && (r.N == 0 || isNth(r.N, wordsBefore(s, a, b), s.Nodes[a].Length))
		}
	case syntax.DominatesVia:
		fits := c.description(r.Via)
		return chain(func(s *state, a, n int) bool { return s.Nodes[n].Parent == a || fits(s, s.Nodes[n].Parent) })
	case syntax.AdjoinsVia:
		return adjoinsVia(c.description(r.Via))
	case syntax.HeadWord, syntax.HeadChild, syntax.HeadDescendant:
		c.terms.Note("head")
	}
	return plainRelations[r.Kind]
}

var plainRelations = map[syntax.Kind]pairTest{
	syntax.FirstWord: func(s *state, a, b int) bool { return s.Leaves[s.Nodes[a].First] == b },
	syntax.LastWord:  func(s *state, a, b int) bool { return s.Leaves[s.Nodes[a].Last] == b },
	syntax.HeadWord:  func(s *state, a, b int) bool { return s.Nodes[b].IsWord && s.Covers(a, b) && s.Head(a) == b },
	syntax.Gap: func(s *state, a, b int) bool {
		return s.Nodes[a].First < s.Nodes[b].First && s.Nodes[b].Last < s.Nodes[a].Last && !s.Covers(a, b)
	},
	syntax.Same:         func(_ *state, a, b int) bool { return a == b },
	syntax.ParentOrSame: func(s *state, a, b int) bool { return a == b || isParent(s, a, b) },

	syntax.OnlyChild:      func(s *state, a, b int) bool { return isParent(s, a, b) && isOnlyChild(s, a, b) },
	syntax.OnlyDescendant: chain(isOnlyChild),
	syntax.HeadChild:      func(s *state, a, b int) bool { return isParent(s, a, b) && isHeadChild(s, a, b) },
	syntax.HeadDescendant: chain(isHeadChild),
	syntax.Leftmost:       func(s *state, a, b int) bool { return isAbove(s, a, b) && s.Nodes[a].First == s.Nodes[b].First },
	syntax.Rightmost:      func(s *state, a, b int) bool { return isAbove(s, a, b) && s.Nodes[a].Last == s.Nodes[b].Last },

	syntax.Precedes:        precedes,
	syntax.Adjoins:         adjoins,
	syntax.Sibling:         areSiblings,
	syntax.LaterSibling:    func(s *state, a, b int) bool { return areSiblings(s, a, b) && a < b },
	syntax.NextSibling:     func(s *state, a, b int) bool { return areSiblings(s, a, b) && s.Nodes[a].End == b },
	syntax.SiblingPrecedes: func(s *state, a, b int) bool { return areSiblings(s, a, b) && precedes(s, a, b) },
	syntax.SiblingAdjoins:  func(s *state, a, b int) bool { return areSiblings(s, a, b) && adjoins(s, a, b) },
}

func isParent(s *state, a, b int) bool    { return s.Nodes[b].Parent == a }
func isAbove(s *state, a, b int) bool     { return a != b && s.Covers(a, b) }
func areSiblings(s *state, a, b int) bool { return a != b && s.Nodes[a].Parent == s.Nodes[b].Parent }
func precedes(s *state, a, b int) bool    { return s.Nodes[a].Last < s.Nodes[b].First }
func adjoins(s *state, a, b int) bool     { return s.Nodes[a].Last+1 == s.Nodes[b].First }

func isOnlyChild(s *state, _, n int) bool {
	return s.Nodes[s.Nodes[n].Parent].Length == s.Nodes[n].Length
}
func isHeadChild(s *state, _, n int) bool { return s.HeadChild(s.Nodes[n].Parent) == n }

// chain returns the relation of a to a node below it, if each node on the way up
// from that one passes.
func chain(passes pairTest) pairTest {
	return func(s *state, a, b int) bool {
		if !isAbove(s, a, b) {
			return false
		}
		for ; b != a && passes(s, a, b); b = s.Nodes[b].Parent {
			s.steps++
		}
		return b == a
	}
}

func isNth(n, before, of int) bool { return n == before+1 || n == before-of }

func childrenBefore(s *state, n int) (count int) {
	for child := s.Nodes[n].Parent + 1; child < n; child = s.Nodes[child].End {
		count++
	}
	s.steps += count
	return count
}

func wordsBefore(s *state, phrase, word int) (count int) {
	for _, leaf := range s.Leaves[s.Nodes[phrase].First:s.Nodes[word].First] {
		if s.steps++; s.Covers(phrase, leaf) {
			count++
		}
	}
	return count
}

func adjoinsVia(fits nodeTest) pairTest {
	var reached []bool // by position
	return func(s *state, a, b int) bool {
		if !precedes(s, a, b) {
			return false
		}
		start, goal := s.Nodes[a].Last+1, s.Nodes[b].First
		reached = append(reached[:0], make([]bool, len(s.Words)+1)...)
		reached[start] = true
		s.steps += goal - start
		for position := start; position < goal; position++ {
			for n := s.Leaves[position]; reached[position] && s.Nodes[n].First == position; n = s.Nodes[n].Parent {
				if s.steps++; fits(s, n) {
					reached[s.Nodes[n].Last+1] = true
				}
			}
		}
		return reached[goal]
	}
}

func (c *compiler) secondary(label syntax.Expr) pairTest {
	if c.denials > 0 { // that a corpus has none is then no cause for a warning
		c.terms.Note(feature.Optional + "secondary")
	} else {
		c.terms.Note("secondary")
	}
	fits := c.edgeLabel("secondary", label)
	return func(s *state, a, b int) bool {
		return slices.ContainsFunc(s.Edges, func(e flat.Edge) bool { return e.Parent == a && e.Child == b && fits(s, e.Function) })
	}
}

func (c *compiler) edgeLabel(name string, label syntax.Expr) valueTest {
	if label != nil {
		c.terms.Note(name)
	}
	fits := c.value(name, label)
	return func(s *state, function string) bool { return fits(s, cmp.Or(function, feature.Missing)) }
}
