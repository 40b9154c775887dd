// Package solve finds the matches of a syntax tree.
//
// A query is a formula of constraints on variables, which stand for nodes or for
// the values of features. It is multiplied out into alternatives, and each of
// those is solved by binding one variable after another.
package solve

import (
	"slices"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// A variable is an index into the declarations, and into a state's bindings.
type variable = int

type declaration struct {
	name    string // empty for a node that has none
	isValue bool
	sources []*feature.Feature // whose values a value variable ranges over
}

// A test says whether a constraint holds, once its variables are bound.
type test func(*state) bool

// A constraint is a test, a subquery, or the mere mention of a node.
type constraint struct {
	variables []variable
	holds     test
	fits      nodeTest // in place of holds, if it has one variable

	// selective marks a constraint that few bindings meet.
	selective bool

	// The subquery of some() or no(), and whether it must have a match.
	subquery []conjunction
	wanted   bool

	// What it was made from, if it is about the node a, or about a and b.
	a, b     variable
	node     *syntax.Node
	relation *syntax.Relation // not inverse
}

// A conjunction holds if all its constraints do. A formula is a list of them, of
// which one must hold.
type conjunction []constraint

// own returns the variables that c mentions outside its subqueries.
func (c conjunction) own() []variable {
	var variables []variable
	for _, constraint := range c {
		if constraint.subquery == nil {
			variables = append(variables, constraint.variables...)
		}
	}
	return distinct(variables)
}

// dangles reports whether c refers to a node that belongs to another alternative.
func (c conjunction) dangles(outer []variable) bool {
	return slices.ContainsFunc(c, func(reference constraint) bool {
		names := func(other constraint) bool { return other.node != nil && !other.node.Refers && other.a == reference.a }
		return reference.node != nil && reference.node.Refers && !slices.Contains(outer, reference.a) && !slices.ContainsFunc(c, names)
	})
}

func mentioned(formula []conjunction) []variable {
	var variables []variable
	for _, constraint := range slices.Concat(formula...) {
		variables = append(variables, constraint.variables...)
	}
	return distinct(variables)
}

func distinct(variables []variable) []variable {
	return slices.Compact(slices.Sorted(slices.Values(variables)))
}
