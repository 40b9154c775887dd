package xpath

import (
	"slices"
	"strconv"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
)

type compiler struct {
	*Matcher
	terms feature.Terms
	scope []bound // the innermost last
	size  int     // of all that is compiled so far

	// current is what a dot stands for in a predicate on values, and else nil.
	current *item

	// positional says whether the predicate being compiled has used its position.
	positional bool
}

// A bound variable has its value as an expression.
type bound struct {
	name  string
	value expression
}

func (c *compiler) compile(e *Expr) expression {
	c.size++
	switch e.kind {
	case textExpr:
		text := e.text()
		return expression{text: func(context) string { return text }}
	case numberExpr:
		number, _ := strconv.ParseFloat(e.name, 64) // infinite if it is too large
		return expression{number: func(context) float64 { return number }}
	case variableExpr:
		return c.variable(e)
	case contextExpr:
		if current := c.current; current != nil {
			return expression{items: func(_ context, to []item) []item { return append(to, *current) }}
		}
		c.noteText()
		return expression{nodes: contextNode}
	case rootExpr:
		c.noteText()
		return expression{nodes: documentNode}
	case sequenceExpr:
		return sequence(c.each(e.parts))
	case negationExpr:
		value, sign := c.compile(e.parts[0]).asNumber(), map[string]float64{"+": 1, "-": -1}[e.name]
		return expression{number: func(c context) float64 { return sign * value(c) }}
	case binaryExpr:
		return c.binary(e)
	case callExpr:
		return c.call(e)
	case bindingExpr:
		return c.binding(e)
	case ifExpr:
		return choice(c.compile(e.parts[0]).asBoolean(), c.compile(e.parts[1]), c.compile(e.parts[2]))
	case filterExpr:
		return c.filter(e)
	case stepExpr:
		path := c.path([]*Expr{e})
		if number := c.attributeNamed(e.attribute()); number > 0 {
			path.attribute = &c.attributes[number]
		}
		return path
	}
	return c.path(e.parts)
}

func (c *compiler) each(parts []*Expr) []expression {
	compiled := make([]expression, len(parts))
	for i, part := range parts {
		compiled[i] = c.compile(part)
	}
	return compiled
}

// repeated compiles what is evaluated many times, and returns the steps that one
// time costs beside those of its paths and texts.
func (c *compiler) repeated(e *Expr) (compiled expression, steps int) {
	before := c.size
	compiled = c.compile(e)
	return compiled, (c.size - before) / 16
}

func (c *compiler) nodesOf(e *Expr) func(context) []ref { return needNodes(c.compile(e), e) }

func needNodes(compiled expression, e *Expr) func(context) []ref {
	if compiled.nodes == nil {
		scan.Failf(e.at, "expected nodes, but this is a value")
	}
	return compiled.nodes
}

// noteText records that the query may read the sentence's text.
func (c *compiler) noteText() { c.terms.Note(feature.Optional + "word") }

func sequence(parts []expression) expression {
	if len(parts) == 1 {
		return parts[0]
	}
	var lists []func(context, []item) []item
	for _, part := range parts {
		lists = append(lists, part.asItems())
	}
	return like(func(c context, to []item) []item {
		for _, list := range lists {
			before := len(to)
			if to = list(c, to); !c.spend(itemSteps * (len(to) - before)) {
				break
			}
		}
		return to
	}, parts...)
}

func choice(holds func(context) bool, yes, no expression) expression {
	ifYes, ifNo := yes.asItems(), no.asItems()
	return like(func(c context, to []item) []item {
		if holds(c) {
			return ifYes(c, to)
		}
		return ifNo(c, to)
	}, yes, no)
}

func (c *compiler) variable(e *Expr) expression {
	for _, b := range slices.Backward(c.scope) {
		if b.name == e.name {
			return like(b.value.items, b.value)
		}
	}
	scan.Failf(e.at, "there is no variable %s here: some, every, for and let make one", e.name)
	return expression{}
}

func (c *compiler) binding(e *Expr) expression {
	var value []item
	source := c.compile(e.parts[0])
	// Only whether it has nodes is asked of the source.
	c.scope = append(c.scope, bound{e.name, expression{nodes: source.nodes, items: func(c context, to []item) []item {
		if !c.spend(itemSteps * len(value)) {
			return to
		}
		return append(to, value...)
	}}})
	body, steps := c.repeated(e.parts[1])
	c.scope = c.scope[:len(c.scope)-1]

	// each binds the variable for as long as visit returns true.
	all := source.all()
	each := func(c context, visit func() bool) bool {
		values, mark := all(c), len(c.sets)
		if e.mode == "let" {
			value = values
			return visit()
		}
		for i := range values {
			if value, c.sets = values[i:i+1], c.sets[:mark]; !c.spend(1+steps) || !visit() {
				return false
			}
		}
		return true
	}
	if isEvery := e.mode == "every"; isEvery || e.mode == "some" {
		holds := body.asBoolean()
		return expression{boolean: func(c context) bool { return each(c, func() bool { return holds(c) == isEvery }) == isEvery }}
	}
	items := body.asItems()
	return like(func(c context, to []item) []item {
		each(c, func() bool {
			before := len(to)
			to = items(c, to)
			return c.spend(itemSteps * (len(to) - before))
		})
		return to
	}, body)
}

// predicates compiles those of a step or a filter, and says whether one depends on position.
func (c *compiler) predicates(parts []*Expr, current *item) (predicates []func(context) bool, positional bool) {
	outerPositional, outerCurrent := c.positional, c.current
	defer func() { c.positional, c.current = outerPositional, outerCurrent }()
	c.positional, c.current = false, current
	for _, part := range parts {
		e, steps := c.repeated(part)
		holds := e.asBoolean()
		if first := e.first(); e.number != nil || e.items != nil {
			c.positional, holds = true, func(c context) bool {
				value, _ := first(c)
				return value.kind != numberItem && value.truth() || value.kind == numberItem && value.number == float64(c.position)
			}
		}
		if test := holds; steps > 0 {
			holds = func(c context) bool { return c.spend(steps) && test(c) }
		}
		predicates = append(predicates, holds)
	}
	return predicates, c.positional
}

func (c *compiler) filter(e *Expr) expression {
	source := c.compile(e.parts[0])
	if source.nodes != nil {
		predicates, _ := c.predicates(e.parts[1:], nil)
		return expression{nodes: func(c context) []ref {
			all := source.nodes(c)
			start := len(c.sets)
			c.sets = append(c.sets, all...)
			c.keep(start, predicates)
			return c.sets[start:]
		}}
	}
	current, all := new(item), source.all()
	predicates, _ := c.predicates(e.parts[1:], current)
	return expression{items: func(c context, to []item) []item {
		items := all(c)
		for _, holds := range predicates {
			c.position, c.size = 0, len(items)
			items = slices.DeleteFunc(items, func(i item) bool {
				*current, c.position = i, c.position+1
				return !c.spend(1) || !holds(c)
			})
		}
		return append(to, items...)
	}}
}
