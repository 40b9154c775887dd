package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/tree"
)

// A Change is one step of a correction.
type Change struct {
	// Kind is move, group, ungroup, fix, unfix or unshare, or else what gets the Text:
	// label, which for a word is its tag, function, lemma or morph.
	Kind  string `json:"kind"`
	Nodes []int  `json:"nodes"`
	To    int    `json:"to"`   // the phrase that nodes move into
	Text  string `json:"text"` // for group, the new phrase's label
}

const maxText = 200

// Apply makes a change, and returns the places of the nodes that came of it. After
// an error the draft is to be dropped.
func (d *Draft) Apply(change Change) (places []int, err error) {
	all := d.Nodes()
	var nodes []*tree.Node
	for _, place := range slices.Compact(slices.Sorted(slices.Values(change.Nodes))) {
		if place <= 0 || place >= len(all) {
			return nil, errors.New("the root stays as it is: select a word or a phrase")
		}
		nodes = append(nodes, all[place])
	}
	if len(nodes) == 0 || change.To < 0 || change.To >= len(all) {
		return nil, errors.New("select a word or a phrase first")
	}
	switch change.Kind {
	case "move":
		err = d.move(outermost(nodes), all[change.To])
	case "group":
		nodes, err = d.group(outermost(nodes), change.Text)
	case "ungroup":
		nodes, err = d.ungroup(nodes)
	default:
		for _, node := range nodes {
			if err := d.set(node, change.Kind, strings.TrimSpace(change.Text)); err != nil {
				return nil, err
			}
		}
	}
	if err != nil {
		return nil, err
	}
	d.tidy()
	places = []int{}
	for place, node := range d.Nodes() {
		if slices.Contains(nodes, node) {
			places = append(places, place)
		}
	}
	return places, d.Validate()
}

func contains(outer, inner *tree.Node) bool {
	return slices.Contains(slices.Collect(outer.Preorder()), inner)
}

// outermost leaves out the nodes that go along with another anyway.
func outermost(nodes []*tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node *tree.Node) bool {
		return slices.ContainsFunc(nodes, func(other *tree.Node) bool { return other != node && contains(other, node) })
	})
}

func (d *Draft) move(nodes []*tree.Node, target *tree.Node) error {
	switch {
	case target.IsWord():
		return errors.New("a word has no parts: move to a phrase, or group the two")
	case slices.ContainsFunc(nodes, func(node *tree.Node) bool { return contains(node, target) }):
		return errors.New("a phrase cannot move into itself")
	}
	parents := d.parents()
	// The target gains them first, so that it is never taken for an empty phrase.
	target.Children = append(target.Children, nodes...)
	for _, node := range nodes {
		detach(node, parents)
	}
	return nil
}

// detach takes a node from its parent, which goes too if that leaves it empty.
func detach(node *tree.Node, parents map[*tree.Node]*tree.Node) {
	parent := parents[node]
	i := slices.Index(parent.Children, node)
	if parent.Children = slices.Delete(parent.Children, i, i+1); len(parent.Children) == 0 {
		detach(parent, parents)
	}
}

// group makes a phrase of nodes, in the lowest phrase that has them all.
func (d *Draft) group(nodes []*tree.Node, label string) ([]*tree.Node, error) {
	parents, phrase := d.parents(), &tree.Node{Children: nodes}
	above := parents[nodes[0]]
	for slices.ContainsFunc(nodes, func(node *tree.Node) bool { return !contains(above, node) }) {
		above = parents[above]
	}
	above.Children = append(above.Children, phrase)
	for _, node := range nodes {
		detach(node, parents)
	}
	return []*tree.Node{phrase}, d.set(phrase, "label", strings.TrimSpace(label))
}

// ungroup gives the children of phrases to their parents. The phrases are in preorder.
func (d *Draft) ungroup(phrases []*tree.Node) (children []*tree.Node, err error) {
	if slices.ContainsFunc(phrases, (*tree.Node).IsWord) {
		return nil, errors.New("a word cannot be ungrouped: select a phrase")
	}
	for _, phrase := range phrases {
		parents := d.parents()
		parents[phrase].Children = append(parents[phrase].Children, phrase.Children...)
		children = append(children, phrase.Children...)
		detach(phrase, parents)
	}
	return children, nil
}

func (d *Draft) set(node *tree.Node, kind, text string) error {
	switch {
	case utf8.RuneCountInString(text) > maxText:
		return fmt.Errorf("a %s has at most %d characters", kind, maxText)
	case (kind == "label" || kind == "function") && strings.ContainsFunc(text, unicode.IsSpace):
		return fmt.Errorf("a %s has no spaces in it", kind)
	case kind == "label" && (text == "" || text == tree.RootLabel || text == tree.AnyLabel && !node.IsWord()):
		return fmt.Errorf("type a label other than %s and %s", tree.RootLabel, tree.AnyLabel)
	case kind == "label" && node.IsWord():
		d.Words[node.Position].Tag = text
	case kind == "label":
		node.Label = text
	case kind == "function":
		node.Function = text
	case kind == "lemma" && node.IsWord():
		d.Words[node.Position].Lemma = text
	case kind == "morph" && node.IsWord():
		d.Words[node.Position].Morph = text
	case kind == "unshare":
		node.Secondary = nil
	case (kind == "fix" || kind == "unfix") && node.IsWord():
		return errors.New("only a phrase can be pinned: group the words first")
	case kind == "fix" || kind == "unfix":
		d.fixed[node] = kind == "fix"
	default:
		return fmt.Errorf("there is no change %.40q for what is selected", kind)
	}
	return nil
}

// tidy sorts the children, and drops the secondary edges that have lost their sense.
func (d *Draft) tidy() {
	d.Root.Sort()
	parents := d.parents()
	for node := range d.Root.Preorder() {
		node.Head = false // no correction says which child it is
		node.Secondary = slices.DeleteFunc(node.Secondary, func(edge tree.Edge) bool {
			return edge.Parent != d.Root && parents[edge.Parent] == nil || contains(node, edge.Parent)
		})
	}
}
