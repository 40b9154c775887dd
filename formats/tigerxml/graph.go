package tigerxml

import (
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/tree"
)

// A graph is a sentence's nodes while their edges are being followed.
type graph struct {
	*xmlbank.Draft
	vertices []*vertex // words first, then phrases, each in document order
	byID     map[string]*vertex
	extra    []extraEdge
}

type vertex struct {
	id      string
	element *xmlbank.Element
	node    *tree.Node
	parent  *vertex
}

// An extraEdge leads to a node that has a parent already.
type extraEdge struct {
	element       *xmlbank.Element
	parent, child *vertex
}

func readSentence(in *formats.Input, s *xmlbank.Element) (*tree.Sentence, error) {
	id, renamed := s.Lookup(ownID)
	if !renamed {
		id, _ = s.Lookup("id")
	}
	g := graph{Draft: xmlbank.NewDraft(in, s, id), byID: map[string]*vertex{}}
	g.Comment, _ = s.Lookup("comment")
	if s.Parent != nil && s.Parent.Name == "subcorpus" {
		g.DocID, _ = s.Parent.Lookup("name")
	} else {
		g.DocID, _ = s.Lookup(ownDocument)
	}
	if s.Find("terminals") == nil {
		return nil, g.Faultf(s, "the <s> has no <terminals>")
	}
	steps := []func(*xmlbank.Element) error{g.addWords, g.addPhrases, g.addEdges, g.addRoot, g.addSecondaryEdges}
	for _, step := range steps {
		if err := step(s); err != nil {
			return nil, err
		}
	}
	return g.Finish()
}

func (g *graph) addWords(s *xmlbank.Element) error {
	for t := range s.All("t") {
		form, ok := t.Lookup("word")
		if !ok {
			return g.Faultf(t, "a <t> has no word attribute")
		}
		if err := g.add(t, &tree.Node{Position: len(g.Words)}); err != nil {
			return err
		}
		g.Words = append(g.Words, tree.Word{Form: form, Lemma: t.Get("lemma"), Tag: t.Get("pos"), Morph: t.Get("morph"), Normal: g.Normal(t)})
	}
	return nil
}

func (g *graph) addPhrases(s *xmlbank.Element) error {
	for nt := range s.All("nt") {
		label, _ := nt.Lookup("cat")
		if label == "" {
			return g.Faultf(nt, "an <nt> has no cat attribute")
		}
		if err := g.add(nt, &tree.Node{Label: label, Morph: nt.Get("morph")}); err != nil {
			return err
		}
	}
	return nil
}

func (g *graph) add(e *xmlbank.Element, node *tree.Node) error {
	id, _ := e.Lookup("id")
	switch {
	case id == "":
		return g.Faultf(e, "a <%s> has no id", e.Name)
	case g.byID[id] != nil:
		return g.Faultf(e, "two nodes have the id %q", id)
	}
	v := &vertex{id: id, element: e, node: node}
	g.vertices, g.byID[id] = append(g.vertices, v), v
	return nil
}

func (g *graph) addEdges(*xmlbank.Element) error {
	for i, parent := range g.vertices {
		for edge := range parent.element.All("edge") {
			child := g.byID[edge.Get("idref")]
			switch {
			case i < len(g.Words):
				return g.Faultf(edge, "the word %q has an <edge>, which only a phrase may have", parent.id)
			case child == nil:
				return g.Faultf(edge, "an edge leads to %q, which is not in the sentence", edge.Get("idref"))
			case child.parent != nil:
				g.extra = append(g.extra, extraEdge{edge, parent, child})
			default:
				child.parent, child.node.Function = parent, edge.Get("label")
				parent.node.Children = append(parent.node.Children, child.node)
			}
		}
	}
	return nil
}

// addRoot puts whatever has no parent under the root. A phrase that stands for
// the root gives way to its children.
func (g *graph) addRoot(s *xmlbank.Element) error {
	g.Root = &tree.Node{Label: tree.RootLabel}
	for _, v := range g.vertices {
		switch {
		case v.parent != nil:
		case v.node.Label != "" && record.IsRootLabel(v.node.Label):
			g.Root.Children = append(g.Root.Children, v.node.Children...)
			v.node = g.Root
		default:
			g.Root.Children = append(g.Root.Children, v.node)
		}
	}
	for _, v := range g.vertices {
		if err := g.checkAncestors(s, v); err != nil {
			return err
		}
	}
	return nil
}

func (g *graph) checkAncestors(s *xmlbank.Element, v *vertex) error {
	for depth := 0; v != nil; v, depth = v.parent, depth+1 {
		if depth > len(g.vertices) {
			return g.Faultf(v.element, "the edges form a cycle through %q", v.id)
		}
		if depth > formats.MaxDepth {
			return g.Faultf(s, "%w, or in a cycle", formats.ErrTooDeep)
		}
	}
	return nil
}

func (g *graph) addSecondaryEdges(*xmlbank.Element) error {
	for _, edge := range g.extra {
		if edge.parent.isUnder(edge.child) {
			return g.Faultf(edge.element, "the edges form a cycle through %q", edge.child.id)
		}
		g.Warnf(edge.element, "%q has two parents; the edge from %q is now a secondary edge", edge.child.id, edge.parent.id)
		edge.child.addSecondary(edge.element, edge.parent)
	}
	for _, child := range g.vertices {
		for edge := range child.element.All("secedge") {
			target := edge.Get("idref")
			switch parent := g.byID[target]; {
			case parent == nil || parent.node.Label == "":
				g.Warnf(edge, "pruned a secondary edge to %q, which is no phrase of the sentence", target)
			case child.node == g.Root:
				g.Warnf(edge, "pruned a secondary edge from the root")
			default:
				child.addSecondary(edge, parent)
			}
		}
	}
	return nil
}

func (v *vertex) isUnder(ancestor *vertex) bool {
	for v != nil && v != ancestor {
		v = v.parent
	}
	return v != nil
}

func (v *vertex) addSecondary(edge *xmlbank.Element, parent *vertex) {
	v.node.Secondary = append(v.node.Secondary, tree.Edge{Function: edge.Get("label"), Parent: parent.node})
}
