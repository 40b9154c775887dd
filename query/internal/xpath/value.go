package xpath

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// An expression is an Expr that has been compiled. Its type is known by then. None
// runs inside itself, so each can keep its own memory for the next time.
type expression struct {
	// One of these is set. The last appends a sequence that is not all nodes.
	nodes   func(context) []ref
	boolean func(context) bool
	number  func(context) float64
	text    func(context) string
	items   func(c context, to []item) []item

	// attribute is set, as a short cut, if the nodes are just @name.
	attribute *attribute
}

// An item is a member of any sequence.
type item struct {
	kind   itemKind
	node   ref
	number float64 // 1 or 0 for a boolean
	text   string
}

type itemKind uint8

const (
	textItem itemKind = iota
	numberItem
	booleanItem
	nodeItem
)

// itemSteps is what it costs to make an item, which bounds the memory of sequences.
const itemSteps = 4

func ofBoolean(holds bool) item {
	if holds {
		return item{kind: booleanItem, number: 1}
	}
	return item{kind: booleanItem}
}

func ofNumber(n float64) item { return item{kind: numberItem, number: n} }

func (i item) truth() bool {
	return i.kind == nodeItem || i.text != "" || i.number != 0 && !math.IsNaN(i.number)
}

func (m *Matcher) numberOf(i item) float64 {
	if i.kind == numberItem || i.kind == booleanItem {
		return i.number
	}
	if number := m.attributes[i.node.attribute()].number; number != nil {
		return float64(number(&m.document, &m.elements[i.node.element()]))
	}
	return parseNumber(m.textOf(i))
}

func (m *Matcher) textOf(i item) string {
	switch i.kind {
	case nodeItem:
		return m.text(i.node)
	case numberItem:
		return formatNumber(i.number)
	case booleanItem:
		return strconv.FormatBool(i.truth())
	}
	return i.text
}

// asItems returns the function that appends e's values.
func (e expression) asItems() func(c context, to []item) []item {
	switch {
	case e.items != nil:
		return e.items
	case e.nodes == nil:
		first := e.first()
		return func(c context, to []item) []item { value, _ := first(c); return append(to, value) }
	}
	return func(c context, to []item) []item {
		for _, node := range e.nodes(c) {
			to = append(to, item{kind: nodeItem, node: node})
		}
		return to
	}
}

// all returns the function that gives e's values, which last until its next call.
func (e expression) all() func(context) []item {
	var room []item
	items := e.asItems()
	return func(c context) []item {
		if room = items(c, room[:0]); !c.spend(len(room)) {
			return nil
		}
		return room
	}
}

// first returns the function that gives e's first value, and whether it has one.
func (e expression) first() func(context) (item, bool) {
	switch {
	case e.boolean != nil:
		return func(c context) (item, bool) { return ofBoolean(e.boolean(c)), true }
	case e.number != nil:
		return func(c context) (item, bool) { return ofNumber(e.number(c)), true }
	case e.text != nil:
		return func(c context) (item, bool) { return item{text: e.text(c)}, true }
	}
	all := e.all()
	return func(c context) (item, bool) {
		if items := all(c); len(items) > 0 {
			return items[0], true
		}
		return item{}, false
	}
}

func (e expression) asBoolean() func(context) bool {
	switch {
	case e.boolean != nil:
		return e.boolean
	case e.attribute != nil:
		text := e.asText()
		return func(c context) bool { return text(c) != "" }
	case e.nodes != nil:
		return func(c context) bool { return len(e.nodes(c)) > 0 }
	}
	first := e.first()
	return func(c context) bool { value, _ := first(c); return value.truth() }
}

func (e expression) asNumber() func(context) float64 {
	if e.number != nil {
		return e.number
	}
	first := e.first()
	return func(c context) float64 {
		if e.attribute != nil && e.attribute.number != nil && c.tagOf(c.node) == nodeTag {
			return float64(e.attribute.number(&c.document, &c.elements[c.node.element()]))
		}
		value, _ := first(c)
		return c.numberOf(value)
	}
}

func (e expression) asText() func(context) string {
	switch {
	case e.text != nil:
		return e.text
	case e.attribute != nil:
		return func(c context) string {
			if c.node.attribute() > 0 {
				return ""
			}
			return e.attribute.of(&c.document, &c.elements[c.node.element()])
		}
	}
	first := e.first()
	return func(c context) string { value, _ := first(c); return c.textOf(value) }
}

// like returns items as an expression of nodes, if all of its sources are.
func like(items func(context, []item) []item, sources ...expression) expression {
	e := expression{items: items}
	for _, source := range sources {
		if source.nodes == nil {
			return e
		}
	}
	all := e.all()
	return expression{nodes: func(c context) []ref {
		items := all(c)
		start := len(c.sets)
		for _, i := range items {
			c.sets = append(c.sets, i.node)
		}
		return c.sets[start:]
	}}
}

const space = " \t\r\n"

func parseNumber(text string) float64 {
	text = strings.Trim(text, space)
	isOther := func(r rune) bool { return r != '.' && (r < '0' || r > '9') }
	if digits := strings.TrimPrefix(text, "-"); digits == "" || strings.ContainsFunc(digits, isOther) {
		return math.NaN()
	}
	number, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return math.NaN()
	}
	return number
}

func formatNumber(n float64) string {
	switch {
	case n == 0:
		return "0" // without its sign
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}
