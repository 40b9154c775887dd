// Package xmlbank is what the XML treebank formats share: reading a file one
// sentence element at a time, mending the trees in it, and writing tags.
package xmlbank

import (
	"encoding/xml"
	"iter"

	"github.com/crossbranch/crossbranch/formats/internal/escape"
)

// An Element is a part of an XML document. Names have no namespace.
type Element struct {
	Name     string
	Line     int
	Text     string // the text directly inside, unless that is all blank
	Children []*Element

	// Parent leads up to the document's root. The elements above a record have
	// neither children nor text.
	Parent *Element

	attributes []xml.Attr
}

// Lookup returns an attribute's value, and whether e has that attribute.
func (e *Element) Lookup(name string) (string, bool) {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value, true
		}
	}
	return "", false
}

// Get returns the value of the first of these attributes that is neither missing
// nor empty nor "--", which treebanks write for a missing value.
func (e *Element) Get(names ...string) string {
	for _, name := range names {
		if value, _ := e.Lookup(name); value != "" && value != escape.Missing {
			return value
		}
	}
	return ""
}

// Find returns the first element of that name below e, or nil.
func (e *Element) Find(name string) *Element {
	for found := range e.All(name) {
		return found
	}
	return nil
}

// All yields the elements of that name below e, but not those inside them.
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.all(name, yield) }
}

func (e *Element) all(name string, yield func(*Element) bool) bool {
	for _, child := range e.Children {
		if child.Name == name {
			if !yield(child) {
				return false
			}
		} else if !child.all(name, yield) {
			return false
		}
	}
	return true
}
