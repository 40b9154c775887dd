package solve

import (
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
)

// A state is the search in one sentence.
type state struct {
	flat.Tree
	variables []declaration

	// The bindings, by variable.
	nodes  []int
	values []string

	// What a variable may stand for, by level. It is found when first needed.
	domains []domain
	steps   int
}

type domain struct {
	known  bool
	nodes  []int
	values []string
}

func (s *state) solvable(p *plan) bool { return !s.solve(p, func() bool { return false }) }

// solve calls found with each solution bound, and reports whether it saw them all:
// found did not return false, and the steps sufficed.
func (s *state) solve(p *plan, found func() bool) bool {
	if s.steps++; !s.passes(p.checks) {
		return true
	}
	for _, l := range p.levels {
		if d := s.domain(l); len(d.nodes)+len(d.values) == 0 {
			return true
		}
	}
	return s.bind(p.levels, found)
}

func (s *state) bind(levels []*level, found func() bool) bool {
	if len(levels) == 0 {
		return found()
	}
	l, d := levels[0], &s.domains[levels[0].id]
	s.steps += len(d.nodes) + len(d.values)
	if s.steps > feature.MaxSteps {
		return false
	}
	for _, n := range d.nodes {
		s.nodes[l.variable] = n
		if s.passes(l.checks) && !s.bind(levels[1:], found) {
			return false
		}
	}
	for _, value := range d.values {
		s.values[l.variable] = value
		if s.passes(l.checks) && !s.bind(levels[1:], found) {
			return false
		}
	}
	return true
}

func (s *state) passes(tests []test) bool {
	for i, holds := range tests {
		if !holds(s) {
			s.steps += i / 4
			return false
		}
	}
	s.steps += len(tests) / 4
	return true
}

func (s *state) domain(l *level) *domain {
	d := &s.domains[l.id]
	if d.known {
		return d
	}
	d.known, d.nodes, d.values = true, d.nodes[:0], d.values[:0]
	if s.steps += len(s.Nodes); s.steps > feature.MaxSteps {
		return d
	}
	if declared := &s.variables[l.variable]; declared.isValue {
		d.values = s.appendValues(d.values, declared.sources)
		return d
	}
nodes:
	for n := range s.Nodes {
		for _, fits := range l.filters {
			if !fits(s, n) {
				continue nodes
			}
		}
		d.nodes = append(d.nodes, n)
	}
	return d
}

func (s *state) appendValues(values []string, sources []*feature.Feature) []string {
	for _, source := range sources {
		s.steps += len(s.Nodes)
		for n := range s.Nodes {
			if value, ok := source.Value(&s.Tree, n); ok {
				values = append(values, value)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
