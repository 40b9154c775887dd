package xpath

import (
	"slices"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
)

// Order is the feature of a term that says that a query depends on the order of
// siblings in the file.
const Order = "order"

// A step leads from a node to others.
type step struct {
	axis       axis
	tags       uint // a bit for each that fits
	predicates []func(context) bool
}

// A move leads from a set of nodes to another.
type move func(m *Matcher, from []ref) []ref

func (c *compiler) path(parts []*Expr) expression {
	start := contextNode
	switch first := parts[0]; {
	case first.kind == rootExpr:
		start, parts = documentNode, parts[1:]
	case first.kind == contextExpr && c.current == nil:
		parts = parts[1:]
	case first.kind != stepExpr:
		start, parts = c.nodesOf(first), parts[1:]
	case c.current != nil:
		scan.Failf(first.at, "a path cannot start here, since the predicate is on values and not on nodes")
	}
	var moves []move
	for i, part := range parts {
		isLast := i == len(parts)-1
		if part.kind == stepExpr {
			s, positional := c.step(part, isLast)
			// After //, a step to children is one to descendants, which is much less work.
			if i > 0 && parts[i-1] == slashes && part.mode == "child" && !positional {
				s.axis, moves = axes["descendant"], moves[:len(moves)-1]
			}
			moves = append(moves, s.take)
			continue
		}
		e, mapped := c.mapping(part)
		if e.nodes == nil && isLast {
			from := follow(start, moves)
			return expression{items: func(c context, to []item) []item { return mapped(c.Matcher, from(c), to) }}
		}
		needNodes(e, part)
		moves = append(moves, gather(mapped))
	}
	return expression{nodes: follow(start, moves)}
}

// follow returns the path that makes moves from the nodes of start.
func follow(start func(context) []ref, moves []move) func(context) []ref {
	return func(c context) []ref {
		nodes := start(c)
		for i := 0; i < len(moves) && len(nodes) > 0; i++ {
			nodes = moves[i](c.Matcher, nodes)
		}
		return nodes
	}
}

const allTags, elementTags uint = 1<<(attributeTag+1) - 1, 1<<documentTag - 1

var kindTags = map[string]uint{"node()": allTags, "*": elementTags, "element()": elementTags, "text()": 1 << textTag, "attribute()": 1 << attributeTag}

func (c *compiler) step(e *Expr, isLast bool) (s *step, positional bool) {
	s = &step{axis: axes[e.mode], tags: kindTags[e.name]}
	switch t, known := tagNamed(e.name); {
	case e.mode == "attribute":
		c.attributeTest(s, e.name)
	case isKindTest(e.name):
	case !known:
		c.terms.Add(feature.Term{Feature: "element", Value: e.name})
	case t == metaTag:
		c.terms.Note("metadata")
		fallthrough
	default:
		s.tags = 1 << t
	}
	if isLast && e.mode != "attribute" && e.name != "node" {
		c.noteText()
	}
	s.predicates, positional = c.predicates(e.parts, nil)
	switch e.mode {
	case "following", "preceding", "following-sibling", "preceding-sibling":
		c.terms.Add(feature.Term{Feature: Order, Value: e.mode + "::"})
	case "child", "descendant":
		if positional && e.name == "node" {
			c.terms.Add(feature.Term{Feature: Order, Value: "a position, as in node[1],"})
		}
	}
	return s, positional
}

func (c *compiler) attributeTest(s *step, test string) {
	switch number := c.attributeNamed(test); {
	case test == "*", test == "node()", test == "attribute()":
		// No file has the universal features as attributes, so they must be asked for by name.
		s.axis, s.tags = c.toAttributes(1, len(c.attributes)-len(feature.UniversalParts)), allTags
		for _, name := range []string{"word", "lemma", "pos", "morph", "func", "confidence"} {
			c.terms.Note(feature.Optional + name)
		}
	case number > 0:
		s.axis, s.tags = c.toAttributes(number, number+1), allTags
		if name := c.attributes[number].feature; name != "" {
			c.terms.Note(name)
		}
	case !isKindTest(test):
		c.terms.Add(feature.Term{Feature: "attribute", Value: test})
	}
}

func (s *step) take(m *Matcher, from []ref) []ref {
	start := len(m.sets)
	for _, node := range from {
		first := len(m.sets)
		m.sets = s.axis(&m.document, node, m.sets)
		if !m.spend(1 + len(m.sets) - first) {
			return nil
		}
		kept := m.sets[:first]
		for _, r := range m.sets[first:] {
			if s.tags&(1<<m.tagOf(r)) != 0 {
				kept = append(kept, r)
			}
		}
		m.sets = kept
		m.keep(first, s.predicates)
		if len(m.sets)-start > len(m.elements)<<attributeBits { // then most are there twice
			m.inOrder(start)
		}
	}
	return m.inOrder(start)
}

// A mapping appends what an expression gives at each of some nodes.
type mapping func(m *Matcher, from []ref, to []item) []item

// mapping compiles a step that follows no axis, such as number(@begin).
func (c *compiler) mapping(part *Expr) (expression, mapping) {
	outerPositional, outerCurrent := c.positional, c.current
	c.current = nil
	e, steps := c.repeated(part)
	c.positional, c.current = outerPositional, outerCurrent
	items := e.asItems()
	return e, func(m *Matcher, from []ref, to []item) []item {
		mark := len(m.sets)
		for i, node := range from {
			before := len(to)
			to, m.sets = items(context{m, node, i + 1, len(from)}, to), m.sets[:mark]
			if !m.spend(1 + steps + itemSteps*(len(to)-before)) {
				break
			}
		}
		return to
	}
}

// gather makes a set of the nodes that a mapping gives.
func gather(mapped mapping) move {
	var room []item
	return func(m *Matcher, from []ref) []ref {
		room = mapped(m, from, room[:0])
		start := len(m.sets)
		for _, i := range room {
			m.sets = append(m.sets, i.node)
		}
		return m.inOrder(start)
	}
}

// keep applies predicates to the set that starts at first on the stack.
func (m *Matcher) keep(first int, predicates []func(context) bool) {
	for _, holds := range predicates {
		kept, end := first, len(m.sets)
		for i := first; i < end; i++ {
			node := m.sets[i]
			keep := holds(context{m, node, i - first + 1, end - first})
			m.sets = m.sets[:end] // without the predicate's own sets
			if keep {
				m.sets[kept] = node
				kept++
			}
		}
		m.sets = m.sets[:kept]
		m.steps += kept - first
	}
}

// inOrder makes a set of what starts at start on the stack.
func (m *Matcher) inOrder(start int) []ref {
	nodes := m.sets[start:]
	if len(nodes) > 1 {
		slices.Sort(nodes)
		nodes = slices.Compact(nodes)
		m.sets = m.sets[:start+len(nodes)]
	}
	return nodes
}

func (m *Matcher) setOf(node ref) []ref {
	m.sets = append(m.sets, node)
	return m.sets[len(m.sets)-1:]
}

func contextNode(c context) []ref  { return c.setOf(c.node) }
func documentNode(c context) []ref { return c.setOf(refOf(0)) }
