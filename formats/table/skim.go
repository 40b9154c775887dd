package table

import (
	"iter"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/table/internal/parquetio"
	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/tree"
)

// Skimmed returns Parquet and Arrow as the searches of package stages read them. Its
// argument's type is internal, and with nil they are read as ever.
func Skimmed(g *skim.Glance) formats.Registry {
	return formats.Registry{parquetStore.skimmed(g, 0), arrowStore.skimmed(g, 0), arrowStreamStore.skimmed(g, 0)}
}

// Parts cuts a Parquet table of sentences into its row groups, for those searches. They
// can be read until in is closed. Any other input has none, and keeps its faults for
// its reader.
func Parts(in *formats.Input) (parts []skim.Part) {
	if format, err := recognise(in); err != nil || format.Name != Parquet.Name || in.Random == nil {
		return nil
	}
	table, err := parquetio.Open(in)
	if err != nil {
		return nil
	}
	if s := newSource(table, in); !s.isOurs() || !s.has("constituents") || in.TextColumn != "" {
		return nil
	}
	for _, group := range parquetio.Groups(table) {
		s := parquetStore
		s.open = group.Open
		format := func(g *skim.Glance) formats.Format { return s.skimmed(g, group.First) }
		parts = append(parts, skim.Part{First: group.First, Rows: group.Rows, Format: format})
	}
	return parts
}

// skimmed is for a store whose rows start at the number first.
func (s store) skimmed(g *skim.Glance, first int64) formats.Format {
	format := s.format()
	format.Read = func(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
		k := &skimmer{glance: g, name: in.Name, first: first, number: first - 1}
		k.build = k.buildRow
		return readSentences(s, in, k.decode)
	}
	return format
}

// A skimmer lays out rows as flat trees, and builds only those that are asked for.
type skimmer struct {
	glance        *skim.Glance
	name          string
	first, number int64 // of the rows
	row           []cell.Value
	header        tree.Sentence
	build         func(*tree.Sentence) (*tree.Sentence, error)

	// Memory that is used again. The nodes are the row's phrases, and then its words.
	words   []tree.Word
	nodes   []rowNode
	phrases []int // the place in the flat tree of each, in that tree's order
}

// A rowNode's links are 0 where it has none, since the root is no one's child.
type rowNode struct {
	parent, firstChild, lastChild, sibling, depth int32
}

// decode leaves all that is unusual, and so every fault, to the function of that name.
func (k *skimmer) decode(row []cell.Value, fields []tree.Field) (s *tree.Sentence, err error) {
	k.row, k.number = row, k.number+1
	if k.glance != nil && k.layOut(row) {
		k.header = headerOf(row, fields)
		s, k.glance.Build = &k.header, k.build
	} else if s, err = decode(row, fields); err != nil {
		return nil, err
	}
	if s.Source == "" && k.first > 0 { // the registry would count from 0
		s.Source, s.Number = k.name, k.number
	}
	return s, nil
}

func (k *skimmer) buildRow(header *tree.Sentence) (*tree.Sentence, error) {
	s, err := decode(k.row, nil)
	if err != nil {
		return nil, &formats.Error{Source: k.name, ID: header.ID, BadSentence: true, Err: err}
	}
	s.Source, s.Number, s.ID, s.Fields = header.Source, header.Number, header.ID, header.Fields
	return s, nil
}

func (k *skimmer) layOut(row []cell.Value) bool {
	phrases, functions := row[colConstituents].Items, row[colFunctions].Items
	if len(phrases) == 0 || row[colTree].Text != "" && row[colTags].Kind == cell.Null || !k.takeWords(row) || !k.link(phrases) {
		return false
	}
	t := &k.glance.Tree
	t.Words, t.Nodes, k.phrases = k.words, t.Nodes[:0], k.phrases[:0]
	k.add(0, -1, phrases, functions)
	t.Measure()
	return t.Nodes[0].Label == tree.RootLabel && k.takeEdges(row[colSecondaryEdges].Items)
}

func (k *skimmer) takeWords(row []cell.Value) bool {
	length := max(int64(len(row[colWords].Items)), row[colLength].Int)
	if length == 0 || length > cell.MaxItems {
		return false
	}
	k.words = slices.Grow(k.words[:0], int(length))[:length]
	for i := range k.words {
		k.words[i] = tree.Word{Form: "_"}
	}
	return decodeWords(k.words, row) == nil && !slices.ContainsFunc(row[colWords].Items, func(v cell.Value) bool { return v.Text == "" })
}

// link finds what decodeTree does, as links between nodes.
func (k *skimmer) link(phrases []cell.Value) bool {
	k.nodes = append(k.nodes[:0], make([]rowNode, len(phrases)+len(k.words))...)
	nodes, leaves := k.nodes, k.nodes[len(phrases):]
	for i := range phrases {
		fields := phrases[i].Items
		if len(fields) == 0 || fields[phraseLabel].Text == "" {
			return false
		}
		if i == 0 {
			continue
		}
		parent, positions := fields[phraseParent].Int, fields[phrasePositions].Items
		if fields[phraseParent].Kind == cell.Null || parent < 0 || parent >= int64(i) || len(positions) == 0 || nodes[parent].depth+1 >= formats.MaxDepth {
			return false
		}
		nodes[i].parent, nodes[i].depth = int32(parent), nodes[parent].depth+1
		for j := range positions {
			position := positions[j].Int
			if position < 0 || position >= int64(len(leaves)) || leaves[position].parent != int32(parent) {
				return false
			}
			leaves[position].parent = int32(i)
		}
	}
	// A phrase joins its parent when it gets its first word.
	for word := int32(len(phrases)); int(word) < len(nodes); word++ {
		for child, isNew := word, true; isNew && child > 0; child = nodes[child].parent {
			parent := &nodes[nodes[child].parent]
			if isNew = parent.firstChild == 0; isNew {
				parent.firstChild = child
			} else {
				nodes[parent.lastChild].sibling = child
			}
			parent.lastChild = child
		}
	}
	return true
}

// add lays out node n and those below it. It marks no heads.
func (k *skimmer) add(n int32, parent int, phrases, functions []cell.Value) {
	t := &k.glance.Tree
	at := len(t.Nodes)
	t.Nodes = append(t.Nodes, flat.Node{Parent: parent})
	node := &t.Nodes[at]
	if position := int(n) - len(phrases); position >= 0 {
		node.IsWord, node.First, node.Label = true, position, k.words[position].Tag
		if len(functions) > 0 {
			node.Function = functions[position].Text
		}
		return
	}
	fields := phrases[n].Items
	node.Label, node.Function, node.Confidence = fields[phraseLabel].Text, fields[phraseFunction].Text, float32(fields[phraseConfidence].Float())
	k.phrases = append(k.phrases, at)
	for child := k.nodes[n].firstChild; child != 0; child = k.nodes[child].sibling {
		k.add(child, at, phrases, functions)
	}
}

func (k *skimmer) takeEdges(edges []cell.Value) bool {
	t := &k.glance.Tree
	place := func(places []int, index cell.Value) int {
		if index.Kind == cell.Null || index.Int < 0 || index.Int >= int64(len(places)) {
			return -1
		}
		return places[index.Int]
	}
	t.Edges = t.Edges[:0]
	for _, edge := range edges {
		if edge.Kind == cell.Null {
			continue
		}
		child, parent := place(t.Leaves, edge.Items[edgeWord]), place(k.phrases, edge.Items[edgeParent])
		if child < 0 {
			child = place(k.phrases, edge.Items[edgeConstituent])
		}
		if child < 0 || parent < 0 {
			return false
		}
		t.Edges = append(t.Edges, flat.Edge{Parent: parent, Child: child, Function: edge.Items[edgeFunction].Text})
	}
	slices.SortStableFunc(t.Edges, func(a, b flat.Edge) int { return a.Child - b.Child })
	return true
}
