package xpath

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/feature"
)

var arithmetic = map[string]func(a, b float64) float64{
	"+":    func(a, b float64) float64 { return a + b },
	"-":    func(a, b float64) float64 { return a - b },
	"*":    func(a, b float64) float64 { return a * b },
	"div":  func(a, b float64) float64 { return a / b },
	"idiv": func(a, b float64) float64 { return math.Trunc(a / b) },
	"mod":  math.Mod,
}

var orders = map[string]func(a, b float64) bool{
	"=":  func(a, b float64) bool { return a == b },
	"!=": func(a, b float64) bool { return a != b },
	"<":  func(a, b float64) bool { return a < b },
	"<=": func(a, b float64) bool { return a <= b },
	">":  func(a, b float64) bool { return a > b },
	">=": func(a, b float64) bool { return a >= b },
}

// The comparisons of values, and those of nodes, by the order that each goes by.
var (
	valueOrders = map[string]string{"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
	nodeOrders  = map[string]string{"is": "=", "<<": "<", ">>": ">"}
)

func (c *compiler) binary(e *Expr) expression {
	left, right := c.compile(e.parts[0]), c.compile(e.parts[1])
	switch e.name {
	case "and":
		a, b := left.asBoolean(), right.asBoolean()
		return expression{boolean: func(c context) bool { return a(c) && b(c) }}
	case "or":
		a, b := left.asBoolean(), right.asBoolean()
		return expression{boolean: func(c context) bool { return a(c) || b(c) }}
	case "|", "union", "intersect", "except":
		return expression{nodes: combine(e.name, needNodes(left, e.parts[0]), needNodes(right, e.parts[1]))}
	case "is", "<<", ">>":
		if e.name != "is" {
			c.terms.Add(feature.Term{Feature: Order, Value: e.name})
		}
		a, b, holds := needNodes(left, e.parts[0]), needNodes(right, e.parts[1]), orders[nodeOrders[e.name]]
		return expression{boolean: func(c context) bool {
			x, y := a(c), b(c)
			return len(x) > 0 && len(y) > 0 && holds(float64(x[0]), float64(y[0]))
		}}
	case "||":
		return ofTexts(concat)([]expression{left, right})
	case "to":
		return countUp(left.asNumber(), right.asNumber())
	}
	if compute, ok := arithmetic[e.name]; ok {
		a, b := left.asNumber(), right.asNumber()
		return expression{number: func(c context) float64 { return compute(a(c), b(c)) }}
	}
	if isEquality(e.name) {
		c.noteComparison(e.parts[0], e.parts[1])
		c.noteComparison(e.parts[1], e.parts[0])
		if texts := e.parts[1].texts(); left.attribute != nil && texts != nil && !slices.Contains(texts, "") { // as most comparisons are
			return expression{boolean: hasValue(left, texts, e.name == "=" || e.name == "eq")}
		}
	}
	return expression{boolean: compare(e.name, left, right)}
}

func isEquality(operator string) bool {
	return operator == "=" || operator == "!=" || operator == "eq" || operator == "ne"
}

func (c *compiler) noteComparison(path, value *Expr) {
	name := c.attributes[c.attributeNamed(path.lastAttribute())].feature
	for _, text := range value.texts() {
		isImplied := name == "func" && (text == top || text == feature.Missing)
		if name != "" && name != "secondary" && name != "confidence" && !isImplied {
			c.terms.Add(feature.Term{Feature: name, Value: text})
		}
	}
}

// hasValue tests whether an attribute is equal to one of texts, or else unequal to one.
func hasValue(e expression, texts []string, equal bool) func(context) bool {
	if text := texts[0]; len(texts) == 1 && equal {
		switch e.attribute.name {
		case "cat":
			return func(c context) bool {
				return c.tagOf(c.node) == nodeTag && lowersTo(c.category(&c.elements[c.node.element()]), text)
			}
		case "rel":
			return func(c context) bool {
				return c.tagOf(c.node) == nodeTag && c.relation(&c.elements[c.node.element()]) == text
			}
		}
	}
	valueOf := e.asText()
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	return func(c context) bool {
		value := valueOf(c)
		c.steps += len(texts) / 16
		return value != "" && (slices.Contains(texts, value) == equal || !equal && len(texts) > 1)
	}
}

// compare holds if it does for some pair of the two sides' values. An order is
// that of numbers, as in XPath 1.0, but lt and its kin order two texts as texts.
func compare(operator string, left, right expression) func(context) bool {
	holds := orders[cmp.Or(valueOrders[operator], operator)]
	equality, ofTexts := isEquality(operator), isEquality(operator) || valueOrders[operator] != ""
	if left.number != nil && right.number != nil {
		return func(c context) bool { return holds(left.number(c), right.number(c)) }
	}
	if (left.boolean != nil || right.boolean != nil) && (equality || left.nodes != nil || right.nodes != nil) {
		left, right = expression{boolean: left.asBoolean()}, expression{boolean: right.asBoolean()}
	}
	fits := func(m *Matcher, a, b item) bool {
		switch {
		case equality && (a.kind == booleanItem || b.kind == booleanItem):
			return holds(ofBoolean(a.truth()).number, ofBoolean(b.truth()).number)
		case !ofTexts || a.kind == numberItem || b.kind == numberItem:
			return holds(m.numberOf(a), m.numberOf(b))
		}
		x, y := m.textOf(a), m.textOf(b)
		m.steps += min(len(x), len(y)) / 16
		return holds(float64(strings.Compare(x, y)), 0)
	}
	lefts, rights := left.all(), right.all()
	return func(c context) bool {
		as := lefts(c)
		if len(as) == 0 {
			return false
		}
		bs := rights(c)
		for _, a := range as {
			for _, b := range bs {
				if !c.spend(1) || fits(c.Matcher, a, b) {
					return true
				}
			}
		}
		return false
	}
}

func combine(operator string, left, right func(context) []ref) func(context) []ref {
	return func(c context) []ref {
		a, b := left(c), right(c)
		if !c.spend(len(a) + len(b)) {
			return nil
		}
		start := len(c.sets)
		c.sets = append(c.sets, b...)
		if operator == "|" || operator == "union" {
			c.sets = append(c.sets, a...)
			return c.inOrder(start)
		}
		b = c.inOrder(start)
		start = len(c.sets)
		for _, node := range a {
			if _, found := slices.BinarySearch(b, node); found == (operator == "intersect") {
				c.sets = append(c.sets, node)
			}
		}
		return c.inOrder(start)
	}
}

func countUp(from, upTo func(context) float64) expression {
	return expression{items: func(c context, to []item) []item {
		for n, last := from(c), upTo(c); n <= last && c.spend(itemSteps); n++ {
			to = append(to, ofNumber(n))
		}
		return to
	}}
}
