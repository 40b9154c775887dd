package alpino

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/tree"
)

// A builder turns one <alpino_ds> into a sentence.
type builder struct {
	*xmlbank.Draft
	leaves  []leaf
	indexed map[string]*tree.Node
	traces  []trace
}

type leaf struct {
	element *xmlbank.Element
	node    *tree.Node
	word    tree.Word
	begin   int
}

// A trace is an empty node, which stands for the full node with its index.
type trace struct {
	element *xmlbank.Element
	parent  *tree.Node
}

func readSentence(in *formats.Input, record *xmlbank.Element, defaultID string) (*tree.Sentence, error) {
	text := cmp.Or(record.Find("sentence"), &xmlbank.Element{})
	id := cmp.Or(text.Get("sentid"), record.Get("id"), defaultID)
	b := builder{Draft: xmlbank.NewDraft(in, record, id), indexed: map[string]*tree.Node{}}
	b.Comment = comments(record)
	readMetadata(in, record, &b.Sentence)
	b.Root = &tree.Node{Label: tree.RootLabel}
	if record.Find("node") == nil {
		return nil, b.Faultf(record, "the <alpino_ds> has no <node>")
	}
	for top := range record.All("node") {
		add := b.addNode
		if strings.EqualFold(top.Get("cat"), "top") {
			add = b.addChildren
		}
		if err := add(top, b.Root); err != nil {
			return nil, err
		}
	}
	b.addMissingWords(text)
	if err := b.orderWords(); err != nil {
		return nil, err
	}
	b.resolveTraces()
	return b.Finish()
}

func comments(record *xmlbank.Element) string {
	var lines []string
	for comment := range record.All("comment") {
		if line := strings.TrimSpace(comment.Text); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (b *builder) addChildren(e *xmlbank.Element, parent *tree.Node) error {
	for _, child := range e.Children {
		if child.Name != "node" {
			continue
		}
		if err := b.addNode(child, parent); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addNode(e *xmlbank.Element, parent *tree.Node) error {
	form, isWord := e.Lookup("word")
	label, _ := e.Lookup("cat")
	index := e.Get("index")
	hasChildren := slices.ContainsFunc(e.Children, func(child *xmlbank.Element) bool { return child.Name == "node" })
	if !isWord && !hasChildren && (label == "" || index != "") {
		b.traces = append(b.traces, trace{e, parent})
		return nil
	}
	node := &tree.Node{Function: e.Get("rel")}
	parent.Children = append(parent.Children, node)
	if index != "" && b.indexed[index] == nil {
		b.indexed[index] = node
	}
	switch {
	case isWord && !hasChildren:
		return b.addWord(e, node, form)
	case label == "":
		return b.Faultf(e, "a <node> has children but no cat attribute")
	}
	node.Label = strings.ToUpper(label)
	return b.addChildren(e, node)
}

func (b *builder) addWord(e *xmlbank.Element, node *tree.Node, form string) error {
	begin, err := strconv.Atoi(e.Get("begin"))
	if err != nil || begin < 0 {
		return b.Faultf(e, "the word %q has no position in its begin attribute", form)
	}
	word := tree.Word{Form: form, Lemma: e.Get("lemma", "root"), Tag: e.Get("pt", "pos"), Morph: e.Get("postag", "frame")}
	b.leaves = append(b.leaves, leaf{e, node, word, begin})
	return nil
}

// addMissingWords puts the words of <sentence> that the tree skips under the
// root. Old versions of Alpino leave punctuation out of the tree.
func (b *builder) addMissingWords(text *xmlbank.Element) {
	tokens := strings.Fields(text.Text)
	if len(tokens) <= len(b.leaves) {
		return
	}
	covered := make([]bool, len(tokens))
	for _, leaf := range b.leaves {
		if leaf.begin >= len(tokens) || tokens[leaf.begin] != leaf.word.Form {
			return // positions do not count these tokens, as when a word has a space in it
		}
		covered[leaf.begin] = true
	}
	for i, token := range tokens {
		if !covered[i] {
			b.Warnf(text, "word %d (%q) is not in the tree, and goes under the root", i+1, token)
			node := &tree.Node{}
			b.Root.Children = append(b.Root.Children, node)
			b.leaves = append(b.leaves, leaf{text, node, tree.Word{Form: token}, i})
		}
	}
}

func (b *builder) orderWords() error {
	slices.SortStableFunc(b.leaves, func(x, y leaf) int { return cmp.Compare(x.begin, y.begin) })
	b.Words = make([]tree.Word, len(b.leaves))
	for i, leaf := range b.leaves {
		if i > 0 && leaf.begin == b.leaves[i-1].begin {
			return b.Faultf(leaf.element, "%q and %q both begin at %d", b.Words[i-1].Form, leaf.word.Form, leaf.begin)
		}
		leaf.node.Position, b.Words[i] = i, leaf.word
	}
	return nil
}

func (b *builder) resolveTraces() {
	for _, trace := range b.traces {
		index := trace.element.Get("index")
		node := b.indexed[index]
		if node == nil {
			b.Warnf(trace.element, "pruned an empty node, since no word or phrase has its index %q", index)
			continue
		}
		node.Secondary = append(node.Secondary, tree.Edge{Function: trace.element.Get("rel"), Parent: trace.parent})
	}
}
