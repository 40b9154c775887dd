package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/tree"
)

// decode makes a sentence of the standard columns of a row. Any of them may be
// null, so long as there are words or a tree.
func decode(row []cell.Value, fields []tree.Field) (*tree.Sentence, error) {
	sentence := new(headerOf(row, fields))
	phrases := structs(row[colConstituents])
	sentence.Words = make([]tree.Word, len(row[colWords].Items))
	// The length is read only in place of the words.
	if length := row[colLength].Int; length > 0 && length <= cell.MaxItems {
		sentence.Words = slices.Repeat([]tree.Word{{Form: "_"}}, int(length))
	}
	if row[colTree].Text != "" && (len(phrases) == 0 || len(sentence.Words) == 0 || row[colTags].Kind == cell.Null) {
		parsed, err := discbracket.Parse(row[colTree].Text)
		if err != nil {
			return nil, fmt.Errorf("column tree: %w", err)
		}
		sentence.Words, sentence.Root = parsed.Words, parsed.Root
	}
	if err := decodeWords(sentence.Words, row); err != nil {
		return nil, err
	}
	if len(phrases) > 0 {
		var err error
		if sentence.Root, err = decodeTree(phrases, len(sentence.Words)); err != nil {
			return nil, fmt.Errorf("column constituents: %w", err)
		}
	}
	if err := sentence.Validate(); err != nil {
		return nil, err
	}
	if err := errors.Join(decodeEdges(sentence, row), decodeParse(sentence, row)); err != nil {
		return nil, err
	}
	return sentence, nil
}

// headerOf returns a row's sentence without its words and trees.
func headerOf(row []cell.Value, fields []tree.Field) tree.Sentence {
	for _, pair := range structs(row[colAttributes]) {
		fields = append(fields, tree.Field{Name: pair[0].Text, Value: pair[1].Text})
	}
	return tree.Sentence{
		Source: row[colSource].Text, Number: row[colSentence].Int,
		ID: row[colID].Text, DocID: row[colDocID].Text,
		Comment: row[colComment].Text, Text: row[colText].Text, Fields: fields,
	}
}

// structs returns the fields of each element of a list that is not null.
func structs(list cell.Value) [][]cell.Value {
	elements := make([][]cell.Value, 0, len(list.Items))
	for _, item := range list.Items {
		if item.Kind != cell.Null {
			elements = append(elements, item.Items)
		}
	}
	return elements
}

func decodeWords(words []tree.Word, row []cell.Value) error {
	for _, place := range []int{colWords, colTags, colLemmas, colMorphs, colNormalForms, colFunctions, colStarts, colEnds} {
		items := row[place].Items
		if len(items) > 0 && len(items) != len(words) {
			return fmt.Errorf("column %s: has %d elements for %d words", sentenceSchema[place].Name, len(items), len(words))
		}
		for i := range items {
			switch word, item := &words[i], &items[i]; place {
			case colWords:
				word.Form = item.Text
			case colTags:
				word.Tag = item.Text
			case colLemmas:
				word.Lemma = item.Text
			case colMorphs:
				word.Morph = item.Text
			case colNormalForms:
				word.Normal = item.Text
			case colStarts:
				word.Start = item.Int
			case colEnds:
				word.End = item.Int
			}
		}
	}
	return nil
}

// decodeTree builds a tree from constituents, in which parents come first. A
// word hangs under the last constituent that has it.
func decodeTree(phrases [][]cell.Value, words int) (*tree.Node, error) {
	nodes := make([]tree.Node, len(phrases)+words)
	leaves := nodes[len(phrases):]
	parents, depths := make([]int, len(nodes)), make([]int, len(phrases))
	owners := parents[len(phrases):]
	for i, fields := range phrases {
		node, parent := &nodes[i], fields[phraseParent].Int
		node.Label, node.Function = fields[phraseLabel].Text, fields[phraseFunction].Text
		node.Confidence = float32(fields[phraseConfidence].Float())
		if i == 0 {
			continue
		}
		if fields[phraseParent].Kind == cell.Null || parent < 0 || parent >= int64(i) {
			return nil, fmt.Errorf("the parent of constituent %d does not come before it", i)
		}
		if depths[i] = depths[parent] + 1; depths[i] >= formats.MaxDepth {
			return nil, formats.ErrTooDeep
		}
		if len(fields[phrasePositions].Items) == 0 {
			return nil, fmt.Errorf("constituent %d has no positions", i)
		}
		for _, position := range fields[phrasePositions].Items {
			if position.Int < 0 || position.Int >= int64(words) || owners[position.Int] != int(parent) {
				return nil, fmt.Errorf("constituent %d has position %d, which its parent cannot give it", i, position.Int)
			}
			owners[position.Int] = i
		}
		parents[i] = int(parent)
	}
	for position := range leaves {
		leaves[position].Position = position
	}
	link(nodes, parents, len(phrases))
	markHeads(nodes, phrases, owners)
	return &nodes[0], nil
}

// link gives each phrase its children, in the order of their first words. The
// nodes are so many phrases, the root first, and then the words.
func link(nodes []tree.Node, parents []int, phrases int) {
	counts := make([]int, phrases)
	for _, parent := range parents[1:] {
		counts[parent]++
	}
	room := make([]*tree.Node, len(nodes)-1)
	for i, count := range counts {
		nodes[i].Children, room = room[:0:count], room[count:]
	}
	// A phrase joins its parent when it gets its first word.
	for word := phrases; word < len(nodes); word++ {
		for child, isNew := word, true; isNew && child > 0; child = parents[child] {
			parent := &nodes[parents[child]]
			isNew = len(parent.Children) == 0
			parent.Children = append(parent.Children, &nodes[child])
		}
	}
}

// markHeads marks the child of each phrase that has its head word.
func markHeads(nodes []tree.Node, phrases [][]cell.Value, owners []int) {
	for i, fields := range phrases {
		head := fields[phraseHead]
		if head.Kind == cell.Null || head.Int < 0 || head.Int >= int64(len(owners)) {
			continue
		}
		child, parent := len(phrases)+int(head.Int), owners[head.Int]
		for parent > i {
			child, parent = parent, int(phrases[parent][phraseParent].Int)
		}
		if parent == i {
			nodes[child].Head = true
		}
	}
}

// decodeEdges adds the words' functions and the secondary edges to the tree.
func decodeEdges(sentence *tree.Sentence, row []cell.Value) error {
	functions, edges := row[colFunctions].Items, structs(row[colSecondaryEdges])
	if sentence.Root == nil || len(functions)+len(edges) == 0 {
		return nil
	}
	phrases := make([]*tree.Node, 0, len(row[colConstituents].Items))
	leaves := make([]*tree.Node, len(sentence.Words))
	for node := range sentence.Root.Preorder() {
		if node.IsWord() {
			leaves[node.Position] = node
		} else {
			phrases = append(phrases, node)
		}
	}
	for i := range functions {
		leaves[i].Function = functions[i].Text
	}
	for i, edge := range edges {
		child := cmp.Or(nodeAt(leaves, edge[edgeWord]), nodeAt(phrases, edge[edgeConstituent]))
		parent := nodeAt(phrases, edge[edgeParent])
		if child == nil || parent == nil {
			return fmt.Errorf("column secondary_edges: edge %d leads out of the tree", i)
		}
		child.Secondary = append(child.Secondary, tree.Edge{Function: edge[edgeFunction].Text, Parent: parent})
	}
	return nil
}

func nodeAt(nodes []*tree.Node, index cell.Value) *tree.Node {
	if index.Kind == cell.Null || index.Int < 0 || index.Int >= int64(len(nodes)) {
		return nil
	}
	return nodes[index.Int]
}

func decodeParse(sentence *tree.Sentence, row []cell.Value) error {
	status := cmp.Or(tree.Status(row[colStatus].Text), tree.StatusOK)
	if sentence.Root == nil || row[colLogProb].Kind == cell.Null && status == tree.StatusOK {
		return nil
	}
	sentence.Parse = &tree.Parse{LogProb: row[colLogProb].Float(), Status: status}
	for _, fields := range structs(row[colAlternatives]) {
		parsed, err := discbracket.Parse(fields[0].Text)
		if err == nil && !slices.EqualFunc(parsed.Words, sentence.Words, func(a, b tree.Word) bool { return a.Form == b.Form }) {
			err = errors.New("a tree has other words than the sentence")
		}
		if err != nil {
			return fmt.Errorf("column alternatives: %w", err)
		}
		sentence.Parse.Alternatives = append(sentence.Parse.Alternatives, tree.Alternative{Root: parsed.Root, LogProb: fields[1].Float()})
	}
	return nil
}
