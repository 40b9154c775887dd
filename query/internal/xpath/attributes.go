package xpath

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/postag"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/tree"
)

// An attribute is absent where its value is empty.
type attribute struct {
	name    string
	feature string // that it is made from, by its name in a feature.Term
	of      func(*document, *element) string

	// number, if not nil, is the value of every <node>, without the text.
	number func(*document, *element) int

	// ofWords, if not nil, is the feature that it is.
	ofWords *feature.Feature
}

// newAttributes returns those of one Matcher, by their number, which starts at 1.
func newAttributes() []attribute {
	lower := feature.Remember(strings.ToLower)
	attributes := []attribute{
		{},
		numeric("id", func(_ *document, e *element) int { return e.id }),
		numeric("begin", func(d *document, e *element) int { d.measure(); return d.spans[e.node].begin }),
		numeric("end", func(d *document, e *element) int { d.measure(); return d.spans[e.node].end }),
		of(nodeTag, "index", "secondary", (*document).coindex),
		of(nodeTag, "rel", "func", (*document).relation),
		of(nodeTag, "cat", "@cat", func(d *document, e *element) string { return lower(d.category(e)) }),
		of(nodeTag, "confidence", "confidence", (*document).confidence),
		ofWords("word", "word"),
		ofWords("lemma", "lemma"),
		of(nodeTag, "pt", "@pt", func(d *document, e *element) string { return tagIf(d.wordTag(e), true) }),
		of(nodeTag, "pos", "@pos", func(d *document, e *element) string { return tagIf(d.wordTag(e), false) }),
		ofWords("postag", "morph"),
		of(topTag, "version", "", func(*document, *element) string { return "1.3" }),
		of(sentenceTag, "sentid", "", func(d *document, _ *element) string { return d.ID }),
		of(metaTag, "type", "", func(d *document, e *element) string { return fieldTypes[d.entries[e.entry].Type] }),
		of(metaTag, "name", "", func(d *document, e *element) string { return d.entries[e.entry].Name }),
		of(metaTag, "value", "", func(d *document, e *element) string { return d.entries[e.entry].Value }),
	}
	for _, name := range slices.Concat(feature.DutchParts, feature.UniversalParts) {
		attributes = append(attributes, ofWords(name, name))
	}
	return attributes
}

var fieldTypes = [...]string{tree.StringField: "text", tree.IntField: "int", tree.FloatField: "float", tree.BoolField: "bool"}

// attributeNamed returns an attribute's number, or 0.
func (m *Matcher) attributeNamed(name string) int {
	return max(slices.IndexFunc(m.attributes, func(a attribute) bool { return a.name == name }), 0)
}

func of(t tag, name, source string, value func(*document, *element) string) attribute {
	return attribute{name: name, feature: source, of: func(d *document, e *element) string {
		if e.tag != t {
			return ""
		}
		return value(d, e)
	}}
}

func numeric(name string, number func(*document, *element) int) attribute {
	a := of(nodeTag, name, "", func(d *document, e *element) string { return strconv.Itoa(number(d, e)) })
	a.number = number
	return a
}

func ofWords(name, source string) attribute {
	f := feature.New(source)
	return attribute{name: name, feature: source, ofWords: f, of: func(d *document, e *element) string {
		if e.tag != nodeTag || e.edge > 0 || !d.Nodes[e.node].IsWord {
			return ""
		}
		return f.Text(d.Tree, e.node)
	}}
}

func (d *document) wordTag(e *element) string {
	if e.edge > 0 || !d.Nodes[e.node].IsWord {
		return ""
	}
	return d.Nodes[e.node].Label
}

// tagIf returns a tag if it is, or is not, one of the classes that pt takes.
func tagIf(tag string, isClass bool) string {
	if postag.IsClass(tag) != isClass {
		return ""
	}
	return tag
}

// top is the category and the relation of the root.
const top = "top"

func (d *document) relation(e *element) string {
	if e.id == 0 {
		return top
	}
	return cmp.Or(d.function(e), feature.Missing)
}

// category is in the corpus's own letter case.
func (d *document) category(e *element) string {
	switch {
	case e.edge > 0 || d.Nodes[e.node].IsWord:
		return ""
	case e.id == 0:
		return top
	}
	return d.Nodes[e.node].Label
}

// lowersTo is strings.ToLower(label) == text, without a copy of an ASCII label.
func lowersTo(label, text string) bool {
	for i := range len(label) {
		c := label[i]
		if c >= 0x80 {
			return strings.ToLower(label) == text
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if i == len(text) || c != text[i] {
			return false
		}
	}
	return len(label) == len(text)
}

func (d *document) coindex(e *element) string {
	if d.measure(); d.coindices[e.node] == 0 {
		return ""
	}
	return strconv.Itoa(d.coindices[e.node])
}

func (d *document) confidence(e *element) string {
	if e.edge > 0 || d.Nodes[e.node].Confidence == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(d.Nodes[e.node].Confidence), 'f', -1, 32)
}

// Values calls see with each value that the features named after an attribute
// have in t: "@cat", "@pt" or "@pos".
func Values(t *flat.Tree, name string, see func(value string)) {
	for i, n := range t.Nodes {
		switch {
		case n.IsWord != (name != "@cat"):
		case n.IsWord:
			see(tagIf(n.Label, name == "@pt"))
		case i == 0:
			see(top)
		default:
			see(strings.ToLower(n.Label))
		}
	}
}
