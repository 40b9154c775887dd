package solve

import (
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// Bounds on a query, and on what it is multiplied out to.
const (
	maxVariables    = 200
	maxAlternatives = 1024
	maxSize         = 250_000
)

// A compiler turns a syntax tree into constraints. Their tests remember what they
// have seen, so each Matcher has its own.
type compiler struct {
	// tregex says that words are leaves below their tags, and that a node is part of
	// a match only if it has a name.
	tregex bool

	variables []declaration
	terms     feature.Terms
	levels    int // in all plans
	size      int

	at       int  // the offset of what is being compiled
	included bool // within a named query, which has no offsets of its own
	denials  int  // how many no() are open

	// mentions gathers the variables of the description being compiled.
	mentions []variable
}

// nowhere is where the links start that are in no node.
const nowhere = -1

func (c *compiler) formula(e syntax.Expr, from variable) []conjunction {
	switch e := e.(type) {
	case syntax.Or:
		var formula []conjunction
		for _, choice := range e {
			formula = append(formula, c.part(choice, from)...)
		}
		return formula
	case syntax.And:
		formula := c.part(e[0], from)
		for _, demand := range e[1:] {
			formula = c.both(formula, c.part(demand, from))
		}
		return formula
	case *syntax.Node:
		_, formula := c.node(e)
		return formula
	case *syntax.Link:
		related := c.relation(e.Relation)
		to, formula := c.node(e.To)
		return c.both(formula, only(related(from, to)))
	case *syntax.Predicate:
		n, formula := c.node(e.Node)
		return c.both(formula, only(constraint{variables: []variable{n}, fits: property(e), selective: true}))
	case *syntax.Included:
		c.moveTo(e.At)
		defer func(outer bool) { c.included = outer }(c.included)
		c.included = true
		return c.formula(e.Body, from)
	}
	return c.subquery(e.(*syntax.Subquery), from)
}

// part compiles one of a formula. If it adds nothing to a match, one way in which
// it holds is enough.
func (c *compiler) part(e syntax.Expr, from variable) []conjunction {
	switch e.(type) {
	case syntax.And, *syntax.Subquery:
	default:
		if c.tregex && !binds(e) {
			return having(c.formula(e, from), true)
		}
	}
	return c.formula(e, from)
}

// binds reports whether e has a variable, or gives a node its name.
func binds(e syntax.Expr) bool {
	return syntax.Has(e, func(part syntax.Expr) bool {
		n, isNode := part.(*syntax.Node)
		_, isVariable := part.(*syntax.Variable)
		return isVariable || isNode && n.Name != "" && !n.Refers
	})
}

func (c *compiler) subquery(e *syntax.Subquery, from variable) []conjunction {
	if e.Quantifier != syntax.Some {
		c.denials++
		defer func() { c.denials-- }()
	}
	body := c.formula(e.Body, from)
	switch {
	case e.Quantifier != syntax.Optional:
		return having(body, e.Quantifier == syntax.Some)
	case binds(e.Body):
		return slices.Concat(body, having(body, false))
	}
	return []conjunction{nil}
}

func having(subquery []conjunction, wanted bool) []conjunction {
	return only(constraint{variables: mentioned(subquery), subquery: subquery, wanted: wanted})
}

func only(c constraint) []conjunction { return []conjunction{{c}} }

func (c *compiler) both(a, b []conjunction) []conjunction {
	if len(a)*len(b) > maxAlternatives {
		scan.Failf(c.at, "the query has more than %d alternatives", maxAlternatives)
	}
	var product []conjunction
	for _, left := range a {
		for _, right := range b {
			c.grow(len(left) + len(right))
			product = append(product, slices.Concat(left, right))
		}
	}
	return product
}

func (c *compiler) grow(size int) {
	if c.size += size; c.size > maxSize {
		scan.Failf(c.at, "the query is too large")
	}
}

func (c *compiler) moveTo(offset int) {
	if !c.included {
		c.at = offset
	}
}

func (c *compiler) node(n *syntax.Node) (variable, []conjunction) {
	v := c.declare(n.At, n.Name, false)
	own := constraint{variables: []variable{v}, a: v, node: n}
	if n.Description != nil {
		c.mentions = []variable{v}
		fits := c.description(n.Description)
		if own.variables, own.selective = distinct(c.mentions), true; len(own.variables) == 1 {
			own.fits = fits
		} else {
			own.holds = func(s *state) bool { return fits(s, s.nodes[v]) }
		}
	}
	formula := only(own)
	if namesake, ok := n.Description.(*syntax.Namesake); ok {
		_, reference := c.node(&syntax.Node{At: n.At, Name: namesake.Name, Refers: true})
		formula = c.both(formula, reference)
	}
	if n.Links != nil {
		formula = c.both(formula, c.part(n.Links, v))
	}
	return v, formula
}

// declare returns the variable of that name, or a new one if there is no name.
func (c *compiler) declare(offset int, name string, isValue bool) variable {
	c.moveTo(offset)
	v := slices.IndexFunc(c.variables, func(d declaration) bool { return d.name == name && name != "" })
	if v >= 0 && c.variables[v].isValue != isValue {
		scan.Failf(c.at, "#%s cannot stand for both a node and a value", name)
	}
	if v >= 0 {
		return v
	}
	if len(c.variables) == maxVariables {
		scan.Failf(c.at, "the query has more than %d nodes and variables", maxVariables)
	}
	c.variables = append(c.variables, declaration{name: name, isValue: isValue})
	return len(c.variables) - 1
}

func property(p *syntax.Predicate) nodeTest {
	holds := map[string]func(t *flat.Tree, n int) bool{
		"root":          func(_ *flat.Tree, n int) bool { return n == 0 },
		"continuous":    func(t *flat.Tree, n int) bool { return !t.Nodes[n].HasGap() },
		"discontinuous": func(t *flat.Tree, n int) bool { return t.Nodes[n].HasGap() },
		"arity":         func(t *flat.Tree, n int) bool { return p.Range.Has(t.Arity(n)) },
		"tokenarity":    func(t *flat.Tree, n int) bool { return p.Range.Has(t.Nodes[n].Length) },
	}[p.Name]
	return func(s *state, n int) bool { return holds(&s.Tree, n) }
}
