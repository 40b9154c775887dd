// Package sexp parses the bracket notation that the discbracket and Penn
// formats share.
package sexp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// Escapes keeps brackets and blanks out of labels and words.
var Escapes = escape.New("()")

// The tag of brackets in the NEGRA scheme, and how bracket formats spell it.
const (
	bracketTag        = "$("
	writtenBracketTag = "$["
)

// AppendTag appends a word's tag to dst.
func AppendTag(dst []byte, tag string) []byte {
	if tag == bracketTag {
		return append(dst, writtenBracketTag...)
	}
	return Escapes.AppendValue(dst, tag)
}

// Tag reverses AppendTag.
func Tag(label string) string {
	if label == writtenBracketTag {
		return bracketTag
	}
	return Escapes.UndoValue(label)
}

// StartsWithBareTag reports whether text starts with that tag and its word, as
// some tools write it, so that its bracket opens nothing.
func StartsWithBareTag(text string) bool {
	return strings.HasPrefix(text, bracketTag+" ") && !strings.HasPrefix(text, bracketTag+" (")
}

// A Leaf is a bracket of the form (label text).
type Leaf struct {
	Node        *tree.Node
	Label, Text string
}

// ErrUnclosed is the fault of a tree that lacks a closing bracket.
var ErrUnclosed = errors.New("a bracket is not closed")

// Parse reads the tree at the start of text, and returns its top node, its
// leaves in written order and the text after it. Labels are as written, and a
// leaf's Position is its index among the leaves.
func Parse(text string) (top *tree.Node, leaves []Leaf, rest string, err error) {
	p := parser{rest: text}
	if p.peek() != '(' {
		return nil, nil, "", fmt.Errorf("%s stands where a tree should start", record.Excerpt(p.rest))
	}
	top, err = p.node(0)
	return top, p.leaves, p.rest, err
}

type parser struct {
	rest   string
	leaves []Leaf
	spare  []tree.Node // allocated together
}

// node reads a bracket, from its opening on.
func (p *parser) node(depth int) (*tree.Node, error) {
	if depth > formats.MaxDepth {
		return nil, formats.ErrTooDeep
	}
	if len(p.spare) == 0 {
		p.spare = make([]tree.Node, 16)
	}
	node := &p.spare[0]
	p.spare, p.rest = p.spare[1:], p.rest[1:]
	label := p.token()
	text := p.token()
	if text != "" {
		node.Position = len(p.leaves)
		p.leaves = append(p.leaves, Leaf{Node: node, Label: label, Text: text})
	} else {
		node.Label = label
	}
	for text == "" && p.peek() == '(' {
		child, err := p.node(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	switch next := p.peek(); {
	case p.rest == "":
		return nil, ErrUnclosed
	case next != ')':
		return nil, fmt.Errorf("%s stands where the bracket %s should close", record.Excerpt(p.rest), record.Excerpt(label))
	case text == "" && node.IsWord():
		return nil, fmt.Errorf("the bracket %s has neither a word nor children", record.Excerpt(label))
	}
	p.rest = p.rest[1:]
	return node, nil
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// peek skips spaces and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.rest != ""; p.rest = p.rest[1:] {
		if !isSpace(p.rest[0]) {
			return p.rest[0]
		}
	}
	return 0
}

// token returns the next label or word, which is empty before a bracket.
func (p *parser) token() string {
	if p.peek(); StartsWithBareTag(p.rest) {
		p.rest = p.rest[len(bracketTag):]
		return bracketTag
	}
	end := 0
	for end < len(p.rest) && !isSpace(p.rest[end]) && p.rest[end] != '(' && p.rest[end] != ')' {
		end++
	}
	token := p.rest[:end]
	p.rest = p.rest[end:]
	return token
}
