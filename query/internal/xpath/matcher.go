package xpath

import (
	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
)

// A Matcher evaluates a query. It serves one goroutine.
type Matcher struct {
	Terms []feature.Term

	document
	query      *Expr
	selects    func(context) []ref
	attributes []attribute
	steps      int
	selected   []Selection

	// Node sets are stretches of sets, which is a stack. None changes once it is
	// made, so one stays good if the stack has to move.
	sets []ref
}

// A Selection is a node that a query selects. An attribute counts as its
// element, and what is no <node> as the tree's root.
type Selection struct {
	Node     int    // an index into the tree's Nodes
	Function string // which for a shared node is the secondary edge's
}

// NewMatcher compiles a query. Its error is a *scan.Error.
func NewMatcher(query *Expr) (m *Matcher, err error) {
	defer scan.Catch(&err)
	m = &Matcher{query: query, attributes: newAttributes()}
	c := &compiler{Matcher: m}
	e := c.compile(query)
	if e.nodes == nil {
		scan.Failf(0, "the query gives a value, and must select nodes")
	}
	m.selects, m.Terms = e.nodes, c.terms.List
	return m, nil
}

// Find returns what the query selects in t. It lasts until the next call.
func (m *Matcher) Find(t *flat.Tree) ([]Selection, error) {
	m.load(t)
	m.steps, m.sets, m.selected = 0, m.sets[:0], m.selected[:0]
	refs := m.selects(context{m, refOf(0), 1, 1})
	if m.exhausted() || len(refs) > feature.MaxMatches {
		return nil, feature.ErrLimit
	}
	for _, r := range refs {
		e := &m.elements[r.element()]
		m.selected = append(m.selected, Selection{e.node, m.function(e)})
	}
	return m.selected, nil
}

// spend counts work, and reports whether it is within the limit.
func (m *Matcher) spend(steps int) bool {
	m.steps += steps
	return !m.exhausted()
}

func (m *Matcher) exhausted() bool { return m.steps > feature.MaxSteps }

// A context is where an expression is evaluated.
type context struct {
	*Matcher
	node           ref
	position, size int
}
