package xpath

import "slices"

// An axis appends the nodes that it leads to, the nearest first.
type axis func(d *document, from ref, to []ref) []ref

var axes = map[string]axis{
	"self":               self,
	"child":              ofElements(children),
	"descendant":         ofElements(descendants),
	"descendant-or-self": orSelf(ofElements(descendants)),
	"parent":             parent,
	"ancestor":           ancestors,
	"ancestor-or-self":   orSelf(ancestors),
	"following-sibling":  ofElements(followingSiblings),
	"preceding-sibling":  ofElements(precedingSiblings),
	"following":          following,
	"preceding":          preceding,
	"attribute":          nowhere, // until a step says which
	"namespace":          nowhere,
}

func nowhere(_ *document, _ ref, to []ref) []ref { return to }

func self(_ *document, from ref, to []ref) []ref { return append(to, from) }

func orSelf(others axis) axis {
	return func(d *document, from ref, to []ref) []ref { return others(d, from, append(to, from)) }
}

// ofElements makes an axis that leads nowhere from an attribute.
func ofElements(follow func(d *document, from int, to []ref) []ref) axis {
	return func(d *document, from ref, to []ref) []ref {
		if from.attribute() > 0 {
			return to
		}
		return follow(d, from.element(), to)
	}
}

func (d *document) appendSiblings(to []ref, first, end int) []ref {
	for e := first; e < end; e = d.elements[e].end {
		to = append(to, refOf(e))
	}
	return to
}

func appendRange(to []ref, first, end int) []ref {
	for e := first; e < end; e++ {
		to = append(to, refOf(e))
	}
	return to
}

func children(d *document, from int, to []ref) []ref {
	return d.appendSiblings(to, from+1, d.elements[from].end)
}

func descendants(d *document, from int, to []ref) []ref {
	return appendRange(to, from+1, d.elements[from].end)
}

func parent(d *document, from ref, to []ref) []ref {
	if from.attribute() > 0 {
		return append(to, refOf(from.element()))
	}
	if above := d.elements[from.element()].parent; above >= 0 {
		return append(to, refOf(above))
	}
	return to
}

func ancestors(d *document, from ref, to []ref) []ref {
	for from != refOf(0) {
		to = parent(d, from, to)
		from = to[len(to)-1]
	}
	return to
}

func followingSiblings(d *document, from int, to []ref) []ref {
	if from == 0 {
		return to
	}
	return d.appendSiblings(to, d.elements[from].end, d.elements[d.elements[from].parent].end)
}

func precedingSiblings(d *document, from int, to []ref) []ref {
	start := len(to)
	to = d.appendSiblings(to, d.elements[from].parent+1, from)
	slices.Reverse(to[start:])
	return to
}

func following(d *document, from ref, to []ref) []ref {
	if from.attribute() > 0 {
		return appendRange(to, from.element()+1, len(d.elements))
	}
	return appendRange(to, d.elements[from.element()].end, len(d.elements))
}

func preceding(d *document, from ref, to []ref) []ref {
	for e := from.element() - 1; e > 0; e-- {
		if d.elements[e].end <= from.element() {
			to = append(to, refOf(e))
		}
	}
	return to
}

// toAttributes is the axis to those from the number first up to end.
func (m *Matcher) toAttributes(first, end int) axis {
	return ofElements(func(d *document, from int, to []ref) []ref {
		for number := first; number < end; number++ {
			if m.attributes[number].of(d, &d.elements[from]) != "" {
				to = append(to, refOf(from)+ref(number))
			}
		}
		return to
	})
}
