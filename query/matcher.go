package query

import (
	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/solve"
	"github.com/crossbranch/crossbranch/query/internal/xpath"
	"github.com/crossbranch/crossbranch/tree"
)

// A Match is one binding of all the query's nodes, in the order of [Query.Names].
type Match []Node

// A Node is one of a match. It is zero if it belongs to an alternative of the
// query other than the one that matched.
type Node struct {
	*tree.Node

	// Function is the tree node's, unless XPath has reached that by a secondary edge.
	Function string
}

// ErrLimit is the error for a sentence in which a query explodes.
var ErrLimit = feature.ErrLimit

// A Matcher finds the matches of a query. It serves one goroutine.
type Matcher struct {
	engine
	tree *flat.Tree // by pointer, so that a Matcher is comparable
}

// NewMatcher returns a matcher for q.
func (q *Query) NewMatcher() *Matcher {
	m, _ := q.newMatcher() // as Compile has done without an error
	return m
}

func (q *Query) newMatcher() (m *Matcher, err error) {
	m = &Matcher{tree: new(flat.Tree)}
	if q.IsXPath() {
		m.path, err = xpath.NewMatcher(q.path)
	} else {
		m.formula, err = solve.NewMatcher(q.formula, q.syntax == Tregex)
	}
	return m, err
}

// Find returns the matches in a valid sentence, and none if it has no tree. Its
// only error is [ErrLimit], which ends any search within a fraction of a second.
func (m *Matcher) Find(s *tree.Sentence) (matches []Match, err error) {
	if s.Root == nil {
		return nil, nil
	}
	t := m.tree
	if t.Load(s); m.path != nil {
		selections, err := m.path.Find(t)
		for _, selection := range selections {
			matches = append(matches, Match{{t.Origins[selection.Node], selection.Function}})
		}
		return matches, m.excuse(t, err)
	}
	bindings, err := m.formula.Find(t)
	for _, binding := range bindings {
		match := make(Match, len(binding))
		for i, n := range binding {
			if n != solve.Unbound {
				match[i] = Node{t.Origins[n], t.Nodes[n].Function}
			}
		}
		matches = append(matches, match)
	}
	return matches, m.excuse(t, err)
}

// Flat returns m as the searches of package stages use it. Its type is internal.
func (m *Matcher) Flat() flat.Matcher { return m.engine }

// An engine has one of its fields set.
type engine struct {
	formula *solve.Matcher
	path    *xpath.Matcher
}

func (e engine) Need() flat.Need {
	if e.path != nil {
		return e.path.Need()
	}
	return e.formula.Need()
}

func (e engine) Counted() flat.Guess {
	if e.path != nil {
		return e.path.Counted()
	}
	return e.formula.Counted()
}

func (e engine) Count(t *flat.Tree) (int, error) {
	if e.path != nil {
		selections, err := e.path.Find(t)
		return len(selections), e.excuse(t, err)
	}
	bindings, err := e.formula.Find(t)
	return len(bindings), e.excuse(t, err)
}

// excuse forgives the limit in a sentence that cannot match. An index passes over
// such a one, and a search must come out the same without.
func (e engine) excuse(t *flat.Tree, err error) error {
	if err == nil || !t.Meets(e.Need()) {
		return nil
	}
	return err
}
