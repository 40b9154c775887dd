package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// A Matcher finds a query's matches. It serves one goroutine.
type Matcher struct {
	// Names has the name of each node of a match, or nothing for one that has none.
	Names []string
	Terms []feature.Term

	state
	tregex  bool
	formula []conjunction
	plans   []*plan
	results []variable // the nodes of a match

	// Memory that is used again.
	matches [][]int
	room    []int
	origins []int // of the nodes of a tree with leaves
}

// Unbound stands in a match for a node of an alternative that did not match.
const Unbound = -1

// NewMatcher compiles a formula. In a Tregex one each word is a leaf below its
// tag, and a match is made of the named nodes. Its error is a *scan.Error.
func NewMatcher(formula syntax.Expr, tregex bool) (m *Matcher, err error) {
	defer scan.Catch(&err)
	c := &compiler{tregex: tregex}
	m = &Matcher{tregex: tregex, formula: c.formula(formula, nowhere)}
	for _, alternative := range m.formula {
		nodes := slices.DeleteFunc(alternative.own(), func(v variable) bool {
			return c.variables[v].isValue || tregex && c.variables[v].name == ""
		})
		if len(nodes) == 0 {
			scan.Failf(0, "a match needs a node outside no() and some(), such as root(#r)")
		}
		m.results = distinct(append(m.results, nodes...))
	}
	for _, v := range m.results {
		m.Names = append(m.Names, c.variables[v].name)
	}
	m.plans, m.Terms = c.plans(m.formula, nil), c.terms.List
	n := len(c.variables)
	m.state = state{variables: c.variables, nodes: make([]int, n), values: make([]string, n), domains: make([]domain, c.levels)}
	return m, nil
}

// Find returns the distinct matches from left to right, each as indices into
// t.Nodes. They last until the next call.
func (m *Matcher) Find(t *flat.Tree) ([][]int, error) {
	if m.tregex {
		m.growLeaves(t)
	} else {
		m.Tree = *t
	}
	m.steps, m.matches, m.room = 0, m.matches[:0], m.room[:0]
	for i := range m.domains {
		m.domains[i].known = false
	}
	for _, plan := range m.plans {
		m.solve(plan, func() bool { return m.record(plan) })
	}
	if m.sort(); m.steps > feature.MaxSteps || len(m.matches) > feature.MaxMatches {
		return nil, feature.ErrLimit
	}
	for _, match := range m.matches {
		for i, n := range match {
			if m.tregex && n != Unbound {
				match[i] = m.origins[n]
			}
		}
	}
	return m.matches, nil
}

// growLeaves makes m's tree a copy of t in which each word hangs below its tag.
func (m *Matcher) growLeaves(t *flat.Tree) {
	m.Words, m.Nodes, m.origins = t.Words, m.Nodes[:0], m.origins[:0]
	for i := range t.Nodes {
		m.Nodes, m.origins = append(m.Nodes, t.Nodes[i]), append(m.origins, i)
		at := len(m.Nodes) - 1
		n := &m.Nodes[at]
		for n.Parent = at - 1; n.Parent >= 0 && m.origins[n.Parent] != t.Nodes[i].Parent; {
			n.Parent = m.Nodes[n.Parent].Parent
		}
		if n.IsWord {
			n.IsWord, n.Function = false, ""
			leaf := flat.Node{Label: feature.Spell(t.Words[n.First].Form), IsWord: true, Parent: at, First: n.First}
			m.Nodes, m.origins = append(m.Nodes, leaf), append(m.origins, i)
		}
	}
	m.Measure()
}

// record adds the match that is bound, and reports whether there is room for more.
func (m *Matcher) record(plan *plan) bool {
	start := len(m.room)
	for _, v := range m.results {
		n := Unbound
		if slices.ContainsFunc(plan.levels, func(l *level) bool { return l.variable == v }) {
			n = m.nodes[v]
		}
		m.room = append(m.room, n)
	}
	m.steps += len(m.results)
	if m.matches = append(m.matches, m.room[start:]); len(m.matches) > 2*feature.MaxMatches {
		m.sort()
		m.room = nil
		return len(m.matches) <= feature.MaxMatches
	}
	return true
}

// sort also drops the matches that came from several values or alternatives.
func (m *Matcher) sort() {
	first := func(n int) int {
		if n == Unbound {
			return math.MaxInt
		}
		return m.Nodes[n].First
	}
	slices.SortFunc(m.matches, func(a, b []int) int {
		return slices.CompareFunc(a, b, func(x, y int) int { return cmp.Or(cmp.Compare(first(x), first(y)), cmp.Compare(x, y)) })
	})
	m.matches = slices.CompactFunc(m.matches, slices.Equal)
}
