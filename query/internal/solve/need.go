package solve

import (
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// Need says what every sentence with a match has.
func (m *Matcher) Need() flat.Need { return m.need(m.formula, nil) }

// need goes by the constraints of a formula, and by those of the query around it.
func (m *Matcher) need(formula []conjunction, around conjunction) flat.Need {
	var choices []flat.Need
	for _, alternative := range formula {
		known := slices.Concat(around, alternative)
		var needs []flat.Need
		for _, c := range alternative {
			switch {
			case c.subquery != nil && c.wanted:
				needs = append(needs, m.need(c.subquery, known))
			case c.node != nil && c.node.Description != nil:
				needs = append(needs, wordNeed(c.node.Description), m.nodeNeed(c.a, known, flat.Every()))
			case c.relation != nil && !c.relation.Negated:
				needs = append(needs, m.edgeNeed(c, known))
			}
		}
		choices = append(choices, flat.AllOf(needs...))
	}
	return flat.AnyOf(choices...)
}

// Counted is as [flat.Matcher] has it, for a TIGERSearch query of one node, or of a
// parent and a child.
func (m *Matcher) Counted() flat.Guess {
	if m.tregex || len(m.formula) != 1 || len(m.results) != len(m.variables) {
		return nil
	}
	known := m.formula[0]
	isPrimary := func(s *flat.Shape) flat.Truth { return flat.TruthOf(!s.IsSecondary) }
	switch others := slices.DeleteFunc(slices.Clone(known), func(c constraint) bool { return c.node != nil }); {
	case len(others) == 0 && len(m.results) == 1:
		return flat.Every(isPrimary, guess(known.described(m.results[0])))
	case len(others) == 1 && len(m.results) == 2:
		if c := others[0]; c.relation != nil && c.relation.Kind == syntax.Parent && !c.relation.Negated && c.a != c.b {
			return flat.Every(flat.HasParent, edgeGuess(c, known), guess(known.described(c.b)))
		}
	}
	return nil
}

// described joins the descriptions of v.
func (c conjunction) described(v variable) (all syntax.And) {
	for _, constraint := range c {
		if constraint.node != nil && constraint.a == v && constraint.node.Description != nil {
			all = append(all, constraint.node.Description)
		}
	}
	return all
}

// hasChild reports whether c puts a node below v.
func (c conjunction) hasChild(v variable) bool {
	return slices.ContainsFunc(c, func(c constraint) bool {
		if c.subquery != nil {
			return c.wanted && !slices.ContainsFunc(c.subquery, func(inner conjunction) bool { return !inner.hasChild(v) })
		}
		return c.relation != nil && c.a == v && !c.relation.Negated && (c.relation.Kind == syntax.Dominates || isEdge(c.relation.Kind))
	})
}

func isEdge(kind syntax.Kind) bool {
	return kind == syntax.Parent || kind == syntax.Secondary || kind == syntax.NthChild || kind == syntax.OnlyChild || kind == syntax.HeadChild
}

// nodeNeed is for the node v below such an edge.
func (m *Matcher) nodeNeed(v variable, known conjunction, edge flat.Guess) flat.Need {
	description := known.described(v)
	need := flat.Every(edge, guess(description)).Need()
	if m.tregex && !known.hasChild(v) {
		return flat.AnyOf(need, leafNeed(description))
	}
	return need
}

func (m *Matcher) edgeNeed(c constraint, known conjunction) flat.Need {
	if !isEdge(c.relation.Kind) {
		return nil
	}
	return m.nodeNeed(c.b, known, edgeGuess(c, known))
}

// edgeGuess is about the child of an edge, by that edge and its parent.
func edgeGuess(c constraint, known conjunction) flat.Guess {
	label, isSecondary := valueGuess(c.relation.Label, false), c.relation.Kind == syntax.Secondary
	edge := func(s *flat.Shape) flat.Truth {
		return min(flat.TruthOf(s.IsSecondary == isSecondary), label(s.Function))
	}
	return flat.Every(edge, guess(known.described(c.a)).OfParent())
}
