package table

import (
	"slices"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/tree"
)

// An encoder makes the cells of one sentence after another. It reuses its
// memory, so a cell lasts until the next load.
type encoder struct {
	fields []tree.Field   // the names and types of the kept columns
	places map[string]int // of those, by name

	sentence  *tree.Sentence
	phrases   []phrase     // in preorder
	leaves    []*tree.Node // by position
	positions []int        // the phrases' yields
	pending   []int        // the yields of the phrases being visited
	kept      []cell.Value
	unplaced  []tree.Field // that no kept column can hold

	arena    []cell.Value
	brackets []byte
}

func newEncoder(fields []tree.Field) encoder {
	e := encoder{fields: slices.Clone(fields), places: map[string]int{}, kept: make([]cell.Value, len(fields))}
	for i, field := range slices.Backward(fields) {
		e.places[field.Name] = i
	}
	return e
}

type phrase struct {
	node       *tree.Node
	parent     int
	start, end int // in positions
	fanOut     int
}

func (e *encoder) load(sentence *tree.Sentence) {
	e.sentence = sentence
	e.phrases, e.positions, e.pending, e.arena = e.phrases[:0], e.positions[:0], e.pending[:0], e.arena[:0]
	e.leaves = slices.Grow(e.leaves[:0], len(sentence.Words))[:len(sentence.Words)]
	clear(e.leaves)
	if sentence.Root != nil {
		e.visit(sentence.Root, -1)
	}
	e.placeFields()
}

func (e *encoder) visit(node *tree.Node, parent int) {
	if node.IsWord() {
		e.leaves[node.Position] = node
		e.pending = append(e.pending, node.Position)
		return
	}
	index, first := len(e.phrases), len(e.pending)
	e.phrases = append(e.phrases, phrase{})
	for _, child := range node.Children {
		e.visit(child, index)
	}
	yield := e.pending[first:]
	if !slices.IsSorted(yield) {
		slices.Sort(yield)
	}
	start := len(e.positions)
	e.positions = append(e.positions, yield...)
	e.phrases[index] = phrase{node: node, parent: parent, start: start, end: len(e.positions), fanOut: tree.FanOut(yield)}
}

func (e *encoder) placeFields() {
	clear(e.kept)
	e.unplaced = e.unplaced[:0]
	for _, field := range e.sentence.Fields {
		if field.Null {
			continue
		}
		if i, ok := e.places[field.Name]; ok {
			if value, err := cell.ParseScalar(field.Value, fieldKinds[e.fields[i].Type]); err == nil && e.kept[i].Kind == cell.Null {
				e.kept[i] = value
				continue
			}
		}
		e.unplaced = append(e.unplaced, field)
	}
}

// take returns room for n values, which the caller fills.
func (e *encoder) take(n int) []cell.Value {
	if len(e.arena)+n > cap(e.arena) {
		e.arena = make([]cell.Value, 0, 2*cap(e.arena)+n)
	}
	e.arena = e.arena[:len(e.arena)+n]
	return e.arena[len(e.arena)-n:]
}

func (e *encoder) list(n int) cell.Value { return cell.Value{Kind: cell.List, Items: e.take(n)} }

func (e *encoder) structOf(fields ...cell.Value) cell.Value {
	items := e.take(len(fields))
	copy(items, fields)
	return cell.Value{Kind: cell.Struct, Items: items}
}

// column returns the cell at a place among the standard and kept columns.
func (e *encoder) column(place int) cell.Value {
	s := e.sentence
	switch place {
	case colSource:
		return cell.OfString(s.Source)
	case colSentence:
		return cell.OfInt(s.Number)
	case colID:
		return cell.OfString(s.ID)
	case colDocID:
		return cell.NonEmpty(s.DocID)
	case colLength:
		return cell.OfInt(len(s.Words))
	case colWords:
		return e.strings(func(i int) string { return s.Words[i].Form })
	case colTags:
		return e.strings(func(i int) string { return s.Words[i].Tag })
	case colLemmas:
		return e.strings(func(i int) string { return s.Words[i].Lemma })
	case colMorphs:
		return e.strings(func(i int) string { return s.Words[i].Morph })
	case colNormalForms:
		return e.strings(func(i int) string { return s.Words[i].Normal })
	case colText:
		return cell.NonEmpty(s.Text)
	case colStarts:
		return e.offsets(func(i int) int64 { return s.Words[i].Start })
	case colEnds:
		return e.offsets(func(i int) int64 { return s.Words[i].End })
	case colComment:
		return cell.NonEmpty(s.Comment)
	case colAttributes:
		return e.attributes()
	case colStatus, colLogProb, colAlternatives:
		return e.parseColumn(place)
	}
	if place >= standardColumns {
		return e.kept[place-standardColumns]
	}
	return e.treeColumn(place)
}

func (e *encoder) treeColumn(place int) cell.Value {
	if e.sentence.Root == nil {
		return cell.Value{}
	}
	switch place {
	case colTree:
		return e.tree(e.sentence.Root)
	case colConstituents:
		return e.constituents()
	case colSwaps:
		return cell.OfInt(oracle.Lazier.CountSwaps(e.sentence.Root))
	case colGapDegree:
		return cell.OfInt(slices.MaxFunc(e.phrases, func(a, b phrase) int { return a.fanOut - b.fanOut }).fanOut - 1)
	case colFunctions:
		return e.strings(func(i int) string { return e.leaves[i].Function })
	}
	return e.secondaryEdges()
}

func (e *encoder) parseColumn(place int) cell.Value {
	parse := e.sentence.Parse
	switch {
	case place == colStatus && (parse == nil || parse.Status == ""):
		return cell.OfString(string(tree.StatusOK))
	case place == colStatus:
		return cell.OfString(string(parse.Status))
	case parse == nil, place == colAlternatives && len(parse.Alternatives) == 0:
		return cell.Value{}
	case place == colLogProb:
		return logProb(parse, parse.LogProb)
	}
	list := e.list(len(parse.Alternatives))
	for i, alternative := range parse.Alternatives {
		list.Items[i] = e.structOf(e.tree(alternative.Root), logProb(parse, alternative.LogProb))
	}
	return list
}

// logProb is null for a failed parse, whose 0 would mean certainty.
func logProb(parse *tree.Parse, value float64) cell.Value {
	if parse.Status == tree.StatusFailed {
		return cell.Value{}
	}
	return cell.OfFloat(value)
}

// strings returns a list with a string for each word, or null if all are empty.
func (e *encoder) strings(of func(word int) string) cell.Value {
	first := 0
	for first < len(e.leaves) && of(first) == "" {
		first++
	}
	if first == len(e.leaves) {
		return cell.Value{}
	}
	list := e.list(len(e.leaves))
	for i := range list.Items {
		list.Items[i] = cell.NonEmpty(of(i))
	}
	return list
}

func (e *encoder) offsets(of func(word int) int64) cell.Value {
	if words := e.sentence.Words; len(words) == 0 || words[len(words)-1].End == 0 {
		return cell.Value{}
	}
	list := e.list(len(e.leaves))
	for i := range list.Items {
		list.Items[i] = cell.OfInt(of(i))
	}
	return list
}

func (e *encoder) tree(root *tree.Node) cell.Value {
	e.brackets = discbracket.Append(e.brackets[:0], root, e.sentence.Words)
	return cell.OfString(string(e.brackets))
}

func (e *encoder) constituents() cell.Value {
	list := e.list(len(e.phrases))
	for i, p := range e.phrases {
		positions := e.list(p.end - p.start)
		for j, position := range e.positions[p.start:p.end] {
			positions.Items[j] = cell.OfInt(position)
		}
		fields := e.take(phraseFields)
		clear(fields)
		fields[phraseLabel] = cell.OfString(p.node.Label)
		fields[phraseFunction] = cell.NonEmpty(p.node.Function)
		fields[phrasePositions] = positions
		fields[phraseFanOut] = cell.OfInt(p.fanOut)
		if p.parent >= 0 {
			fields[phraseParent] = cell.OfInt(p.parent)
		}
		if p.node.HeadChild() != nil {
			fields[phraseHead] = cell.OfInt(p.node.HeadWord())
		}
		if p.node.Confidence > 0 {
			fields[phraseConfidence] = cell.OfFloat(float64(p.node.Confidence))
		}
		list.Items[i] = cell.Value{Kind: cell.Struct, Items: fields}
	}
	return list
}

func (e *encoder) secondaryEdges() cell.Value {
	var list cell.Value
	add := func(node *tree.Node, word, constituent cell.Value) {
		for _, edge := range node.Secondary {
			if parent := slices.IndexFunc(e.phrases, func(p phrase) bool { return p.node == edge.Parent }); parent >= 0 {
				list.Kind = cell.List
				list.Items = append(list.Items, e.structOf(word, constituent, cell.OfInt(parent), cell.NonEmpty(edge.Function)))
			}
		}
	}
	for position, leaf := range e.leaves {
		if len(leaf.Secondary) > 0 {
			add(leaf, cell.OfInt(position), cell.Value{})
		}
	}
	for i := range e.phrases {
		if node := e.phrases[i].node; len(node.Secondary) > 0 {
			add(node, cell.Value{}, cell.OfInt(i))
		}
	}
	return list
}

func (e *encoder) attributes() cell.Value {
	if len(e.unplaced) == 0 {
		return cell.Value{}
	}
	list := e.list(len(e.unplaced))
	for i, field := range e.unplaced {
		list.Items[i] = e.structOf(cell.OfString(field.Name), cell.OfString(field.Value))
	}
	return list
}
