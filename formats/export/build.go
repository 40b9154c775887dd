package export

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// minColumns are word, tag, morphology, function and parent. A lemma makes
// their count even; each secondary edge adds two.
const minColumns = 5

// A row is the line of a word or a phrase.
type row struct {
	line     int
	fields   []string
	edges    []string // function and parent, in pairs; the first is the primary edge
	parent   int      // an index into the rows
	children int
	depth    int // 0 until known; -1 while it is being found
}

// A builder makes a tree of a sentence's lines. Its slices and map are reused.
type builder struct {
	in                   *formats.Input
	lemmas, versionKnown bool

	id      string
	fields  []string
	rows    []row       // words, then phrases, then the root
	phrases map[int]int // from a phrase's number to its row
}

// build fills in sentence from the lines that follow its #BOS at line first.
func (b *builder) build(sentence *tree.Sentence, body string, first int) (*tree.Sentence, error) {
	b.id = sentence.ID
	b.split(sentence, body, first)
	words := len(b.rows)
	for words > 0 && phraseNumber(b.rows[words-1].fields[0]) > 0 {
		words--
	}
	if words == 0 {
		return nil, b.bad(first, record.ErrNoWords)
	}
	if err := b.checkColumns(); err != nil {
		return nil, err
	}
	sentence.Words = make([]tree.Word, words)
	nodes := b.label(sentence.Words)
	if err := b.findParents(words); err != nil {
		return nil, err
	}
	b.link(nodes, words)
	b.linkSecondary(nodes, words)
	sentence.Root = &nodes[len(nodes)-1]
	dropInnerRoot(sentence.Root)
	return sentence, nil
}

func (b *builder) bad(line int, cause error) error { return b.in.BadSentence(line, b.id, cause) }

// split fills b.rows, and adds the lines' comments to the sentence's.
func (b *builder) split(sentence *tree.Sentence, body string, line int) {
	b.fields, b.rows = b.fields[:0], b.rows[:0]
	var comments []string
	for text := range strings.SplitSeq(body, "\n") {
		line++
		start := len(b.fields)
		var comment string
		if b.fields, comment = appendFields(b.fields, text); comment != "" {
			comments = append(comments, comment)
		}
		if len(b.fields) > start {
			b.rows = append(b.rows, row{line: line, fields: b.fields[start:]})
		}
	}
	if len(comments) > 0 {
		sentence.Comment = strings.TrimPrefix(sentence.Comment+"\n"+strings.Join(comments, "\n"), "\n")
	}
}

// phraseNumber returns the number in a field such as #500, or 0.
func phraseNumber(field string) int {
	if field[0] != '#' || !isNumber(field[1:]) {
		return 0
	}
	if number, err := strconv.Atoi(field[1:]); err == nil && number >= firstPhrase {
		return number
	}
	return 0
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// checkColumns settles the sentence's version: the one before it, unless none
// of its lines fit that, as where two files were joined.
func (b *builder) checkColumns() error {
	even := 0
	for i := range b.rows {
		even += 1 - len(b.rows[i].fields)%2
	}
	lemmas := b.lemmas
	if !b.versionKnown || even == 0 || even == len(b.rows) {
		lemmas = 2*even > len(b.rows)
	}
	want := minColumns
	if lemmas {
		want++
	}
	for i := range b.rows {
		row := &b.rows[i]
		if got := len(row.fields); got < want || (got-want)%2 != 0 {
			return b.bad(row.line, fmt.Errorf("the line has %d columns; it needs %d, and 2 more for each secondary edge", got, want))
		}
		row.edges = row.fields[want-2:]
	}
	b.lemmas, b.versionKnown = lemmas, true
	return nil
}

// label fills in words, and returns a node for each row and one for the root.
func (b *builder) label(words []tree.Word) []tree.Node {
	nodes := make([]tree.Node, len(b.rows)+1)
	for i := range b.rows {
		fields, node := b.rows[i].fields, &nodes[i]
		form, lemma := fields[0], ""
		if fields = fields[1:]; b.lemmas {
			lemma, fields = escapes.UndoValue(fields[0]), fields[1:]
		}
		morph := escapes.UndoValue(fields[1])
		node.Function = escapes.UndoValue(fields[2])
		if i < len(words) {
			node.Position = i
			words[i] = tree.Word{Form: escapes.Undo(form), Lemma: lemma, Tag: escapes.UndoValue(fields[0]), Morph: morph}
		} else {
			node.Label, node.Morph = escapes.Undo(fields[0]), morph
		}
	}
	nodes[len(b.rows)].Label = tree.RootLabel
	return nodes
}

// findParents adds the root's row, and checks that every row leads to it.
func (b *builder) findParents(words int) error {
	root := len(b.rows)
	b.rows = append(b.rows, row{depth: 1})
	if len(b.phrases) > 1024 || b.phrases == nil {
		b.phrases = map[int]int{}
	}
	clear(b.phrases)
	b.phrases[0] = root
	for i := words; i < root; i++ {
		number := phraseNumber(b.rows[i].fields[0])
		if _, taken := b.phrases[number]; taken {
			return b.bad(b.rows[i].line, fmt.Errorf("two phrases have the number #%d", number))
		}
		b.phrases[number] = i
	}
	for i := range root {
		row := &b.rows[i]
		for edge := 1; edge < len(row.edges); edge += 2 {
			if !isNumber(row.edges[edge]) {
				return b.bad(row.line, fmt.Errorf("the parent %s is not a number; are the columns right?", record.Excerpt(row.edges[edge])))
			}
		}
		var found bool
		if row.parent, found = b.phrase(row.edges[1]); !found {
			return b.bad(row.line, fmt.Errorf("the parent #%s is missing", row.edges[1]))
		}
	}
	for i := range root {
		if err := b.findDepth(i, 0); err != nil {
			return b.bad(b.rows[i].line, err)
		}
	}
	return nil
}

func (b *builder) phrase(digits string) (index int, found bool) {
	number, err := strconv.Atoi(digits)
	index, found = b.phrases[number]
	return index, found && err == nil
}

func (b *builder) findDepth(i, climbed int) error {
	row := &b.rows[i]
	switch {
	case row.depth > 0:
		return nil
	case row.depth < 0:
		return errors.New("the parents form a cycle through " + row.fields[0])
	case climbed > formats.MaxDepth:
		return formats.ErrTooDeep
	}
	row.depth = -1
	if err := b.findDepth(row.parent, climbed+1); err != nil {
		return err
	}
	if row.depth = b.rows[row.parent].depth + 1; row.depth > formats.MaxDepth+1 {
		return formats.ErrTooDeep
	}
	return nil
}

// link hangs nodes under their parents. It climbs from each word in turn, so
// children come in the order of their first words, and a phrase with no words
// is never reached.
func (b *builder) link(nodes []tree.Node, words int) {
	root := len(nodes) - 1
	for i := range root {
		b.rows[b.rows[i].parent].children++
	}
	room := make([]*tree.Node, root)
	for word := range words {
		for child, isNew := word, true; isNew && child != root; child = b.rows[child].parent {
			index := b.rows[child].parent
			parent := &nodes[index]
			if isNew = parent.IsWord(); isNew {
				size := b.rows[index].children
				parent.Children, room = room[:0:size], room[size:]
			}
			parent.Children = append(parent.Children, &nodes[child])
		}
	}
}

func (b *builder) linkSecondary(nodes []tree.Node, words int) {
	for i := range len(nodes) - 1 {
		row, node := &b.rows[i], &nodes[i]
		if i >= words && node.IsWord() {
			b.in.Notice(row.line, fmt.Sprintf("sentence %s: the phrase %s has no words, and is left out", b.id, row.fields[0]))
			continue
		}
		for edges := row.edges[2:]; len(edges) > 0; edges = edges[2:] {
			parent, found := b.phrase(edges[1])
			if !found || nodes[parent].IsWord() {
				b.in.Notice(row.line, fmt.Sprintf("sentence %s: the secondary edge to #%s leads nowhere, and is left out", b.id, edges[1]))
				continue
			}
			node.Secondary = append(node.Secondary, tree.Edge{Function: escapes.UndoValue(edges[0]), Parent: &nodes[parent]})
		}
	}
}

// dropInnerRoot merges with the root a phrase that only spells it out, such as
// #510 VROOT.
func dropInnerRoot(root *tree.Node) {
	inner := root.Children[0]
	if len(root.Children) > 1 || inner.IsWord() || !record.IsRootLabel(inner.Label) {
		return
	}
	root.Children = inner.Children
	for node := range root.Preorder() {
		for i := range node.Secondary {
			if node.Secondary[i].Parent == inner {
				node.Secondary[i].Parent = root
			}
		}
	}
}
