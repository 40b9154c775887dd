// Package xpath evaluates XPath over a sentence as Alpino XML has it. No XML is
// made: the elements are a list, and attributes are computed when asked for.
//
// The language is XPath 2.0 without its types, in the mode that is compatible
// with 1.0: what 1.0 allows means what it does there.
package xpath

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/tree"
)

// A ref is a node of the document: an element's index, and the number of one of
// its attributes or else 0. So refs sort in document order.
type ref int

const attributeBits = 7

func refOf(element int) ref  { return ref(element << attributeBits) }
func (r ref) element() int   { return int(r >> attributeBits) }
func (r ref) attribute() int { return int(r & (1<<attributeBits - 1)) }

// A tag tells the kinds of element apart.
type tag uint8

const (
	nodeTag tag = iota
	topTag
	sentenceTag
	commentsTag
	commentTag
	metadataTag
	metaTag
	documentTag // this and the next are no elements in XML
	textTag
	attributeTag
)

var tagNames = [attributeTag]string{"node", "alpino_ds", "sentence", "comments", "comment", "metadata", "meta"}

// An element is any node but an attribute.
type element struct {
	tag         tag
	parent, end int // its descendants end before the index end

	// A <node> has one of the tree, and an id. If it is empty, and stands for the
	// full one, it has a secondary edge, counted from 1.
	node, id, edge int

	// entry is the index of a <meta> or of a comment's text, and -1 for the sentence's.
	entry int
}

type document struct {
	*flat.Tree
	elements []element
	entries  []tree.Field
	nodes    int // the count of <node>

	// By node of the tree, once measure has run.
	coindices []int // 0 for none
	spans     []span
}

type span struct{ begin, end int }

func (d *document) load(t *flat.Tree) {
	d.Tree, d.elements, d.entries, d.spans, d.nodes = t, d.elements[:0], d.entries[:0], d.spans[:0], 0
	root := d.open(documentTag, -1)
	top := d.open(topTag, root)
	d.addMetadata(top)
	d.addNode(0, top)
	d.addText(sentenceTag, top, -1)
	if t.Comment != "" {
		comments := d.open(commentsTag, top)
		for line := range strings.SplitSeq(t.Comment, "\n") {
			d.addText(commentTag, comments, d.enter(tree.Field{Value: line}))
		}
		d.close(comments)
	}
	d.close(top)
	d.close(root)
}

// measure numbers the shared nodes, and finds the spans. As in the treebanks, a
// phrase spans its shared children too.
func (d *document) measure() {
	if len(d.spans) > 0 {
		return
	}
	d.coindices = d.coindices[:0]
	for i := range d.Nodes {
		d.coindices, d.spans = append(d.coindices, 0), append(d.spans, span{d.Nodes[i].First, d.Nodes[i].Last + 1})
	}
	shared := 0
	for _, edge := range d.Edges {
		if d.coindices[edge.Child] == 0 {
			shared++
			d.coindices[edge.Child] = shared
		}
	}
	for grown := true; grown; {
		grown = false
		for _, edge := range d.Edges {
			child := d.spans[edge.Child]
			for n := edge.Parent; n >= 0; n = d.Nodes[n].Parent {
				wider := span{min(d.spans[n].begin, child.begin), max(d.spans[n].end, child.end)}
				grown = grown || wider != d.spans[n]
				d.spans[n] = wider
			}
		}
	}
}

func (d *document) open(t tag, parent int) int {
	d.elements = append(d.elements, element{tag: t, parent: parent, end: len(d.elements) + 1})
	return len(d.elements) - 1
}

func (d *document) close(e int) { d.elements[e].end = len(d.elements) }

func (d *document) openNode(n, parent, edge int) int {
	d.elements = append(d.elements, element{parent: parent, end: len(d.elements) + 1, node: n, id: d.nodes, edge: edge})
	d.nodes++
	return len(d.elements) - 1
}

func (d *document) addNode(n, parent int) {
	e := d.openNode(n, parent, 0)
	for child := n + 1; child < d.Nodes[n].End; child = d.Nodes[child].End {
		if d.Nodes[child].IsWord {
			d.openNode(child, e, 0)
		} else {
			d.addNode(child, e)
		}
	}
	for i := range d.Edges {
		if d.Edges[i].Parent == n {
			d.openNode(d.Edges[i].Child, e, i+1)
		}
	}
	d.close(e)
}

func (d *document) enter(entry tree.Field) int {
	d.entries = append(d.entries, entry)
	return len(d.entries) - 1
}

func (d *document) addText(t tag, parent, entry int) {
	e := d.open(t, parent)
	d.elements[d.open(textTag, e)].entry = entry
	d.close(e)
}

// addMetadata gives each line of a field a <meta>, as the reader of Alpino XML
// joins the values of one name.
func (d *document) addMetadata(parent int) {
	if len(d.Fields) == 0 {
		return
	}
	metadata := d.open(metadataTag, parent)
	for _, field := range d.Fields {
		if field.Null {
			continue
		}
		for field.Value = range strings.SplitSeq(field.Value, "\n") {
			d.elements[d.open(metaTag, metadata)].entry = d.enter(field)
		}
	}
	d.close(metadata)
}

// function is the label of the edge to a <node>.
func (d *document) function(e *element) string {
	if e.edge > 0 {
		return d.Edges[e.edge-1].Function
	}
	return d.Nodes[e.node].Function
}

func (d *document) tagOf(r ref) tag {
	if r.attribute() > 0 {
		return attributeTag
	}
	return d.elements[r.element()].tag
}

// text is a node's string value.
func (m *Matcher) text(r ref) string {
	e := &m.elements[r.element()]
	if r.attribute() > 0 {
		return m.attributes[r.attribute()].of(&m.document, e)
	}
	var text strings.Builder
	for _, inner := range m.elements[r.element():e.end] {
		switch {
		case inner.tag != textTag || m.exhausted():
		case inner.entry >= 0:
			text.WriteString(m.entries[inner.entry].Value)
		default:
			for i := range m.Words {
				text.WriteString(" "[:min(i, 1)])
				text.WriteString(m.Words[i].Form)
			}
		}
	}
	m.spend(e.end - r.element() + text.Len())
	return text.String()
}

func (m *Matcher) name(r ref) string {
	if r.attribute() > 0 {
		return m.attributes[r.attribute()].name
	}
	return tagNames[m.tagOf(r)]
}

// tagNamed returns the tag of an element's name, if the document can have it.
func tagNamed(name string) (tag, bool) {
	i := slices.Index(tagNames[:], name)
	return tag(i), i >= 0
}
