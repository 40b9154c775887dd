package xpath

import (
	"math"
	"slices"
	"strings"
)

// This file has the functions on sequences.

func cast(convert func(*Matcher, item) item) compiling {
	return func(a []expression) expression {
		all := a[0].all()
		return expression{items: func(c context, to []item) []item {
			for _, i := range all(c) {
				to = append(to, convert(c.Matcher, i))
			}
			return to
		}}
	}
}

func toNumber(m *Matcher, i item) item  { return ofNumber(m.numberOf(i)) }
func toInteger(m *Matcher, i item) item { return ofNumber(math.Trunc(m.numberOf(i))) }

func atomize(m *Matcher, i item) item {
	if i.kind == nodeItem {
		return item{text: m.text(i.node)}
	}
	return i
}

func count(a []expression) expression {
	if nodes := a[0].nodes; nodes != nil {
		return expression{number: func(c context) float64 { return float64(len(nodes(c))) }}
	}
	all := a[0].all()
	return expression{number: func(c context) float64 { return float64(len(all(c))) }}
}

func exists(a []expression) expression {
	length := count(a).number
	return expression{boolean: func(c context) bool { return length(c) > 0 }}
}

func (m *Matcher) total(items []item) (total float64) {
	for _, i := range items {
		total += m.numberOf(i)
	}
	return total
}

func sum(a []expression) expression {
	all := a[0].all()
	return expression{number: func(c context) float64 { return c.total(all(c)) }}
}

// summary gives one number for a sequence, and nothing for an empty one.
func summary(e expression, compute func(*Matcher, []item) float64) expression {
	all := e.all()
	return expression{items: func(c context, to []item) []item {
		if items := all(c); len(items) > 0 {
			return append(to, ofNumber(compute(c.Matcher, items)))
		}
		return to
	}}
}

func average(a []expression) expression {
	return summary(a[0], func(m *Matcher, items []item) float64 { return m.total(items) / float64(len(items)) })
}

func extreme(choose func(a, b float64) float64) compiling {
	return func(a []expression) expression {
		return summary(a[0], func(m *Matcher, items []item) float64 {
			best := m.numberOf(items[0])
			for _, i := range items[1:] {
				best = choose(best, m.numberOf(i))
			}
			return best
		})
	}
}

func rearrange(change func([]item) []item) compiling {
	return func(a []expression) expression {
		all := a[0].all()
		return like(func(c context, to []item) []item { return append(to, change(all(c))...) }, a[0])
	}
}

func reverse(items []item) []item {
	slices.Reverse(items)
	return items
}

func subsequence(a []expression) expression {
	all, bounds := a[0].all(), window(a[1:])
	return like(func(c context, to []item) []item {
		first, end := bounds(c)
		for i, value := range all(c) {
			if position := float64(i + 1); position >= first && position < end {
				to = append(to, value)
			}
		}
		return to
	}, a[0])
}

func distinctValues(a []expression) expression {
	all, seen := cast(atomize)(a).all(), map[item]bool{}
	return expression{items: func(c context, to []item) []item {
		clear(seen)
		for _, i := range all(c) {
			if c.spend(itemSteps+len(i.text)/16) && !seen[i] {
				seen[i], to = true, append(to, i)
			}
		}
		return to
	}}
}

func indexOf(a []expression) expression {
	all, first := cast(atomize)(a).all(), cast(atomize)(a[1:]).first()
	return expression{items: func(c context, to []item) []item {
		wanted, ok := first(c)
		for i, value := range all(c) {
			if ok && c.spend(len(value.text)/16) && value == wanted {
				to = append(to, ofNumber(float64(i+1)))
			}
		}
		return to
	}}
}

// deepEqual takes two elements for equal only if they are one, since each <node>
// has an id of its own.
func deepEqual(a []expression) expression {
	left, right := a[0].all(), a[1].all()
	return expression{boolean: func(c context) bool {
		return slices.EqualFunc(left(c), right(c), func(x, y item) bool {
			if attribute := x.node.attribute(); attribute > 0 && attribute == y.node.attribute() {
				return c.text(x.node) == c.text(y.node)
			}
			return c.spend(len(x.text)/16) && x == y
		})
	}}
}

func stringJoin(a []expression) expression {
	all, separator := a[0].all(), func(context) string { return "" }
	if len(a) > 1 {
		separator = a[1].asText()
	}
	return expression{text: func(c context) string {
		var texts []string
		between := separator(c)
		for _, i := range all(c) {
			if text := c.textOf(i); c.spend(len(text) + len(between)) {
				texts = append(texts, text)
			}
		}
		return strings.Join(texts, between)
	}}
}
