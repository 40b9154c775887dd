package xmlbank

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A Draft is a sentence as its file has it. In its tree, a node with a label is
// a phrase even if it has no children, and children are in any order.
type Draft struct {
	tree.Sentence
	in       *formats.Input
	line     int
	warnings []error
}

// NewDraft starts the sentence that record holds.
func NewDraft(in *formats.Input, record *Element, id string) *Draft {
	return &Draft{Sentence: tree.Sentence{ID: id}, in: in, line: record.Line}
}

// Normal returns the normal form of the word e, if it has one.
func (d *Draft) Normal(e *Element) string {
	if !d.in.Reading.Has(reading.NormalForms) {
		return ""
	}
	return e.Get("norm")
}

// Faultf returns the error of a sentence that is bad because of e.
func (d *Draft) Faultf(e *Element, format string, args ...any) error {
	return d.fault(e.Line, fmt.Errorf(format, args...))
}

// Warnf notes something in e that is mended. The user hears of it unless the
// sentence turns out bad.
func (d *Draft) Warnf(e *Element, format string, args ...any) {
	d.warnings = append(d.warnings, d.fault(e.Line, fmt.Errorf(format, args...)))
}

func (d *Draft) warn(message string) {
	d.warnings = append(d.warnings, d.fault(d.line, errors.New(message)))
}

func (d *Draft) fault(line int, err error) error { return d.in.BadSentence(line, d.ID, err) }

// Finish prunes empty words, phrases with no children and the secondary edges
// that lead to them, orders the children, and returns the valid sentence.
func (d *Draft) Finish() (*tree.Sentence, error) {
	pruned := map[*tree.Node]bool{}
	d.prune(d.Root, pruned)
	if len(pruned) > 0 {
		d.dropEdgesTo(pruned)
	}
	d.Root.Sort()
	if slices.ContainsFunc(d.Words, isEmpty) {
		d.warn("removed the words that have no form, and any phrase over nothing else")
		d.RemoveWords(isEmpty)
	}
	if err := d.Validate(); err != nil {
		return nil, d.fault(d.line, err)
	}
	for _, warning := range d.warnings {
		if d.in.Notify != nil {
			d.in.Notify(warning.Error())
		}
	}
	sentence := d.Sentence
	return &sentence, nil
}

func isEmpty(word tree.Word) bool { return word.Form == "" }

func (d *Draft) prune(phrase *tree.Node, pruned map[*tree.Node]bool) {
	phrase.Children = slices.DeleteFunc(phrase.Children, func(child *tree.Node) bool {
		d.prune(child, pruned)
		if child.Label == "" || len(child.Children) > 0 {
			return false
		}
		d.warn(fmt.Sprintf("pruned the phrase %s, which has no children", child.Label))
		pruned[child] = true
		return true
	})
}

func (d *Draft) dropEdgesTo(pruned map[*tree.Node]bool) {
	for node := range d.Root.Preorder() {
		node.Secondary = slices.DeleteFunc(node.Secondary, func(edge tree.Edge) bool {
			if pruned[edge.Parent] {
				d.warn(fmt.Sprintf("pruned a secondary edge to the empty phrase %s", edge.Parent.Label))
			}
			return pruned[edge.Parent]
		})
	}
}
