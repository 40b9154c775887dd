// Package edit changes a tree as a person who corrects it does, and keeps it valid.
package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// A Draft is a valid tree that is being corrected. A page holds it as JSON, and names
// its nodes by their places in preorder.
type Draft struct {
	*tree.Sentence
	fixed map[*tree.Node]bool // the phrases that a new parse must keep
}

// MaxNodes is far more than a real sentence has.
const MaxNodes = 4000

// New returns the draft of a sentence, which it goes on to change.
func New(s *tree.Sentence) *Draft { return &Draft{s, map[*tree.Node]bool{}} }

// Nodes are in preorder.
func (d *Draft) Nodes() []*tree.Node { return slices.Collect(d.Root.Preorder()) }

type wireDraft struct {
	Words []wireWord `json:"words"`
	Nodes []wireNode `json:"nodes"`
}

type wireWord struct {
	Form  string `json:"form"`
	Lemma string `json:"lemma"`
	Tag   string `json:"tag"`
	Morph string `json:"morph"`
}

type wireNode struct {
	Parent    int        `json:"parent"` // -1 for the root
	Words     []int      `json:"words"`
	Label     string     `json:"label"` // empty for a word
	Function  string     `json:"function"`
	Morph     string     `json:"morph,omitempty"`
	Fixed     bool       `json:"fixed,omitempty"`
	Secondary []wireEdge `json:"secondary,omitempty"`
}

type wireEdge struct {
	Parent   int    `json:"parent"`
	Function string `json:"function"`
}

// MarshalJSON writes the words, and the nodes with their parents.
func (d *Draft) MarshalJSON() ([]byte, error) {
	var wire wireDraft
	for _, word := range d.Words {
		wire.Words = append(wire.Words, wireWord{word.Form, word.Lemma, word.Tag, word.Morph})
	}
	nodes, parents := d.Nodes(), d.parents()
	for _, n := range nodes {
		node := wireNode{Parent: slices.Index(nodes, parents[n]), Words: n.Positions(), Function: n.Function, Morph: n.Morph, Fixed: d.fixed[n]}
		if !n.IsWord() {
			node.Label = n.Label
		}
		for _, edge := range n.Secondary {
			node.Secondary = append(node.Secondary, wireEdge{slices.Index(nodes, edge.Parent), edge.Function})
		}
		wire.Nodes = append(wire.Nodes, node)
	}
	return json.Marshal(wire)
}

var errNoTree = errors.New("the nodes make no tree")

// UnmarshalJSON refuses all but a valid tree.
func (d *Draft) UnmarshalJSON(data []byte) error {
	var wire wireDraft
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	if len(wire.Nodes) == 0 || len(wire.Nodes) > MaxNodes {
		return fmt.Errorf("a tree to correct has from 1 to %d words and phrases", MaxNodes)
	}
	nodes := make([]tree.Node, len(wire.Nodes))
	*d = *New(&tree.Sentence{Root: &nodes[0]})
	for _, word := range wire.Words {
		d.Words = append(d.Words, tree.Word{Form: word.Form, Lemma: word.Lemma, Tag: word.Tag, Morph: word.Morph})
	}
	for i, n := range wire.Nodes {
		nodes[i] = tree.Node{Label: n.Label, Function: n.Function, Morph: n.Morph, Position: -1}
		if d.fixed[&nodes[i]] = n.Fixed; n.Label == "" && len(n.Words) == 1 {
			nodes[i].Position = n.Words[0]
		}
		for _, edge := range n.Secondary {
			if edge.Parent < 0 || edge.Parent >= len(nodes) {
				return errNoTree
			}
			nodes[i].Secondary = append(nodes[i].Secondary, tree.Edge{Function: edge.Function, Parent: &nodes[edge.Parent]})
		}
		if i == 0 {
			continue
		}
		if n.Parent < 0 || n.Parent >= i {
			return errNoTree
		}
		nodes[n.Parent].Children = append(nodes[n.Parent].Children, &nodes[i])
	}
	return d.Validate()
}

func (d *Draft) parents() map[*tree.Node]*tree.Node {
	parents := map[*tree.Node]*tree.Node{}
	for node := range d.Root.Preorder() {
		for _, child := range node.Children {
			parents[child] = node
		}
	}
	return parents
}
