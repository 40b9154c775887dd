package index

import (
	"math"
	"slices"
	"strconv"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/tree"
)

// A sentence is stored twice over: its record has what a query can ask about, and its
// details, which are compressed, have the rest. A record is
//
//	flags, its number, its id and its comment if it has any
//	its nodes, their confidences if they have any, and its secondary edges
//	for each flat.Column, the place of each word's value in the lexicon

// A kind is what a node is, but for its place.
type kind struct {
	label, function string
	isWord, isHead  bool
}

// A numbering counts things from 0, in the order in which they come.
type numbering[T comparable] struct {
	numbers map[T]int
	values  []T
}

func (n *numbering[T]) of(value T) (number int, isNew bool) {
	number, known := n.numbers[value]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]int{}
		}
		number = len(n.values)
		n.numbers[value], n.values = number, append(n.values, value)
	}
	return number, !known
}

func defaultID(number int64) string { return strconv.FormatInt(number+1, 10) }

// header writes what comes before the nodes.
func (e *encoder) header(s *tree.Sentence) {
	hasID := s.ID != defaultID(s.Number)
	e.flags(hasID, s.Comment != "")
	e.signed(s.Number)
	if hasID {
		e.text(s.ID)
	}
	if s.Comment != "" {
		e.text(s.Comment)
	}
}

func (d *decoder) header(s *tree.Sentence) {
	var hasID, hasComment bool
	d.flags(&hasID, &hasComment)
	if s.Number, s.Comment = d.signed(), ""; hasID {
		s.ID = d.text()
	} else {
		s.ID = defaultID(s.Number)
	}
	if hasComment {
		s.Comment = d.text()
	}
}

// tree gives each node in preorder its kind. A word also says how many phrases end
// with it, and where it stands unless that is right after the word before.
func (e *encoder) tree(t *flat.Tree, kinds *numbering[kind]) {
	number := func(k kind) int { number, _ := kinds.of(k); return number }
	e.count(len(t.Nodes))
	next := 0
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if e.count(number(kind{n.Label, n.Function, n.IsWord, n.IsHead})); !n.IsWord {
			continue
		}
		ending := 0
		if i+1 < len(t.Nodes) {
			ending = n.Depth - t.Nodes[i+1].Depth
		}
		if n.First == next {
			e.count(2 * ending)
		} else {
			e.count(2*ending + 1)
			e.count(n.First)
		}
		next = n.First + 1
	}
	hasConfidence := slices.ContainsFunc(t.Nodes, func(n flat.Node) bool { return n.Confidence != 0 })
	e.flags(hasConfidence)
	for i := 0; hasConfidence && i < len(t.Nodes); i++ {
		if !t.Nodes[i].IsWord {
			e.fixed(math.Float32bits(t.Nodes[i].Confidence))
		}
	}
	e.count(len(t.Edges))
	for _, edge := range t.Edges {
		e.count(edge.Parent)
		e.count(edge.Child)
		e.count(number(kind{function: edge.Function}))
	}
}

// tree fills in t, which has room for its words, and gives those their tags.
func (d *decoder) tree(t *flat.Tree, kinds []kind) {
	count := d.length()
	t.Nodes = slices.Grow(t.Nodes[:0], count)[:count]
	nodes, parent, next, words := t.Nodes, -1, 0, 0
	for i := range nodes {
		number := d.count()
		if number >= len(kinds) || (parent < 0) != (i == 0) {
			d.fail()
			return
		}
		k, n := &kinds[number], &nodes[i]
		n.Label, n.Function, n.IsWord, n.IsHead, n.Parent, n.Confidence = k.label, k.function, k.isWord, k.isHead, parent, 0
		if !k.isWord {
			parent = i
			continue
		}
		step := d.count()
		if step&1 != 0 {
			next = d.count()
		}
		if next >= len(t.Words) {
			d.fail()
			return
		}
		n.First, t.Words[next].Tag = next, k.label
		next, words = next+1, words+1
		for ending := step >> 1; ending > 0 && parent >= 0; ending-- {
			parent = nodes[parent].Parent
		}
	}
	if words != len(t.Words) || count < 2 || !nodes[count-1].IsWord {
		d.fail()
		return
	}
	t.Measure()
	for i, hasConfidence := 0, d.count() != 0; hasConfidence && i < count; i++ {
		if !nodes[i].IsWord {
			nodes[i].Confidence = math.Float32frombits(d.fixed())
		}
	}
	t.Edges = t.Edges[:0]
	for range d.length() {
		parent, child, number := d.count(), d.count(), d.count()
		if parent >= count || child >= count || number >= len(kinds) {
			d.fail()
			return
		}
		t.Edges = append(t.Edges, flat.Edge{Parent: parent, Child: child, Function: kinds[number].function})
	}
}

// details writes what the record of s lacks. It finds s laid out in t, and spoils that.
func (e *encoder) details(s *tree.Sentence, t *flat.Tree, kinds *numbering[kind]) {
	hasOffsets := slices.ContainsFunc(s.Words, func(w tree.Word) bool { return w.Start != 0 || w.End != 0 })
	hasNormals := slices.ContainsFunc(s.Words, func(w tree.Word) bool { return w.Normal != "" })
	hasMorphs := slices.ContainsFunc(t.Origins, func(n *tree.Node) bool { return n.Morph != "" })
	e.flags(hasOffsets, hasNormals, hasMorphs, s.Parse != nil)
	e.text(s.Text)
	e.text(s.Verbatim)
	var end int64
	for _, word := range s.Words {
		if hasOffsets {
			e.signed(word.Start - end)
			e.signed(word.End - word.Start)
			end = word.End
		}
		if hasNormals {
			e.text(word.Normal)
		}
	}
	for i := 0; hasMorphs && i < len(t.Origins); i++ {
		e.text(t.Origins[i].Morph)
	}
	if s.Parse == nil {
		return
	}
	e.float(s.Parse.LogProb)
	e.text(string(s.Parse.Status))
	e.count(len(s.Parse.Alternatives))
	for _, alternative := range s.Parse.Alternatives {
		e.float(alternative.LogProb)
		t.Load(&tree.Sentence{Words: s.Words, Root: alternative.Root})
		e.tree(t, kinds)
	}
}

// details completes a sentence whose tree has those nodes.
func (d *decoder) details(s *tree.Sentence, nodes []tree.Node, kinds []kind) {
	var hasOffsets, hasNormals, hasMorphs, hasParse bool
	d.flags(&hasOffsets, &hasNormals, &hasMorphs, &hasParse)
	s.Text, s.Verbatim = d.text(), d.text()
	var end int64
	for i := range s.Words {
		word := &s.Words[i]
		if hasOffsets {
			word.Start = end + d.signed()
			word.End = word.Start + d.signed()
			end = word.End
		}
		if hasNormals {
			word.Normal = d.text()
		}
	}
	for i := 0; hasMorphs && i < len(nodes); i++ {
		nodes[i].Morph = d.text()
	}
	if !hasParse {
		return
	}
	s.Parse = &tree.Parse{LogProb: d.float(), Status: tree.Status(d.text())}
	other := flat.Tree{Words: s.Words}
	for range d.length() {
		logProb := d.float()
		if d.tree(&other, kinds); d.failed {
			return
		}
		s.Parse.Alternatives = append(s.Parse.Alternatives, tree.Alternative{Root: &other.Build()[0], LogProb: logProb})
	}
}

// A document is a run of sentences that share what it has.
type document struct {
	source, id string // no source stands for the file, by whatever path it is read
	fields     []tree.Field
	end        int // the sentence after its last
}

func (e *encoder) document(doc document) {
	e.count(doc.end)
	e.text(doc.source)
	e.text(doc.id)
	e.count(len(doc.fields))
	for _, field := range doc.fields {
		e.text(field.Name)
		e.count(int(field.Type))
		e.text(field.Value)
		e.flags(field.Null)
	}
}

func (d *decoder) document() document {
	doc := document{end: d.count(), source: d.text(), id: d.text()}
	if count := d.length(); count > 0 {
		doc.fields = make([]tree.Field, count)
	}
	for i := range doc.fields {
		doc.fields[i] = tree.Field{Name: d.text(), Type: tree.FieldType(d.count()), Value: d.text(), Null: d.count() != 0}
	}
	return doc
}
