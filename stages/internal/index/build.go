package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode"

	"github.com/klauspost/compress/zstd"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/tree"
)

// A Builder makes one segment. Its zero value is ready.
type Builder struct {
	body      encoder
	lengths   encoder
	documents []document

	sentences, words int

	// A record is whole only when the lexicons are sorted, at the end.
	records encoder // without their words
	terms   []int32 // of those, sentence by sentence and column by column

	details encoder  // of the open block
	stored  []extent // the details of the others

	kinds   numbering[kind]
	shapes  postings[flat.Shape]
	columns [flat.Columns]postings[string]
	variety postings[struct{}]
	traits  numbering[string] // what else has made a sentence part of the variety

	tree    flat.Tree
	scratch encoder
}

// postings have for each term the sentences with it, each as a step from the one before.
type postings[T comparable] struct {
	numbering[T]
	lists []encoder
	last  []int // the latest sentence of each
}

// add lists a sentence again only if repeats is set.
func (p *postings[T]) add(term T, sentence int, repeats bool) (number int, isNew bool) {
	if number, isNew = p.of(term); isNew {
		p.lists, p.last = append(p.lists, nil), append(p.last, 0)
	}
	if isNew || repeats || p.last[number] < sentence {
		p.lists[number].count(sentence - p.last[number])
		p.last[number] = sentence
	}
	return number, isNew
}

// A segment is full at so many words, or bytes of blocks.
const fullWords, fullBytes = 300_000, 32 << 20

// IsFull reports whether it is time to write the segment.
func (b *Builder) IsFull() bool {
	return b.words >= fullWords || len(b.body)+len(b.records) >= fullBytes
}

// Add takes a valid sentence with a tree, from the file that goes by that source.
func (b *Builder) Add(s *tree.Sentence, source string) {
	b.addDocument(s, source)
	b.tree.Load(s)
	kinds := len(b.kinds.values)
	b.scratch = b.scratch[:0]
	b.scratch.header(s)
	b.scratch.tree(&b.tree, &b.kinds)
	isNovel := b.addWords(s.Words) || len(b.kinds.values) > kinds
	if b.addShapes() || b.hasNewTrait(s) || isNovel {
		b.variety.add(struct{}{}, b.sentences, false)
	}
	b.records.bytes(b.scratch)

	b.scratch = b.scratch[:0]
	b.scratch.details(s, &b.tree, &b.kinds)
	b.details.bytes(b.scratch)

	b.lengths.count(len(s.Words))
	if b.sentences, b.words = b.sentences+1, b.words+len(s.Words); b.sentences%blockSize == 0 {
		b.endBlock()
	}
}

func (b *Builder) addDocument(s *tree.Sentence, source string) {
	doc := document{source: s.Source, id: s.DocID, fields: s.Fields, end: b.sentences + 1}
	if doc.source == source {
		doc.source = ""
	}
	if n := len(b.documents) - 1; n >= 0 && b.documents[n].source == doc.source && b.documents[n].id == doc.id && slices.Equal(b.documents[n].fields, doc.fields) {
		b.documents = b.documents[:n]
	}
	b.documents = append(b.documents, doc)
}

// addWords reports whether one adds to the variety: by its morphology, or by looking
// like a label, as it does to Tregex.
func (b *Builder) addWords(words []tree.Word) (isNovel bool) {
	for column := range flat.Columns {
		for i := range words {
			value := *column.Of(&words[i])
			number, isNew := b.columns[column].add(value, b.sentences, false)
			b.terms = append(b.terms, int32(number))
			isNovel = isNovel || isNew && (column == flat.Morph || column == flat.Form && mayBeLabel(value) || number < 2)
		}
	}
	return isNovel
}

func mayBeLabel(form string) bool {
	capitals := 0
	for _, r := range form {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals > 1 || capitals == 1 && !slices.ContainsFunc([]rune(form), unicode.IsLower) || form == "(" || form == ")"
}

// addShapes reports whether a secondary edge has a new one.
func (b *Builder) addShapes() (isNovel bool) {
	for n := range b.tree.Nodes {
		b.shapes.add(b.tree.Shape(n), b.sentences, true)
	}
	for _, edge := range b.tree.Edges {
		_, isNew := b.shapes.add(b.tree.EdgeShape(edge), b.sentences, true)
		isNovel = isNovel || isNew
	}
	return isNovel
}

// hasNewTrait reports whether s is the first with confidences, or with some field.
func (b *Builder) hasNewTrait(s *tree.Sentence) (isNovel bool) {
	if slices.ContainsFunc(b.tree.Nodes, func(n flat.Node) bool { return n.Confidence != 0 }) {
		_, isNovel = b.traits.of("")
	}
	for _, field := range s.Fields {
		_, isNew := b.traits.of(field.Name)
		isNovel = isNovel || isNew
	}
	return isNovel
}

var compressor = sync.OnceValue(func() *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false)) // these options are valid
	return e
})

func (b *Builder) endBlock() {
	if len(b.details) > 0 {
		b.stored, b.details = append(b.stored, b.store(compressor().EncodeAll(b.details, b.scratch[:0]))), b.details[:0]
	}
}

// storeRecords ends each with its words' places in the lexicons, and returns the blocks' section.
func (b *Builder) storeRecords(places [flat.Columns][]int) (section encoder) {
	records, lengths, terms := decoder{data: b.records}, decoder{data: b.lengths}, b.terms
	var block encoder
	for _, details := range b.stored {
		for i := 0; i < blockSize && !records.isDone(); i++ {
			b.scratch = append(b.scratch[:0], records.bytes()...)
			length := lengths.count()
			for _, places := range places {
				for _, term := range terms[:length] {
					b.scratch.count(places[term])
				}
				terms = terms[length:]
			}
			block.bytes(b.scratch)
		}
		section.extent(b.store(block))
		section.extent(details)
		block = block[:0]
	}
	return section
}

func (b *Builder) store(data []byte) extent {
	b.body = append(b.body, data...)
	return extent{uint32(len(b.body) - len(data)), uint32(len(data)), crc32.ChecksumIEEE(data)}
}

// Write stores the sentences, which are those of pieces, in the index of a folder. It
// returns the bytes that it took, and leaves b empty.
func (b *Builder) Write(folder string, pieces []*Piece) (int64, error) {
	s := &segment{sections: b.finish(), pieces: pieces}
	s.body = extent{0, uint32(len(b.body)), crc32.ChecksumIEEE(b.body)}
	// The same work done twice, as after a crash, makes one file.
	name := sha256.New()
	for _, p := range pieces {
		p.sentences = int(p.End - p.First - p.Skipped)
		fmt.Fprintf(name, "%q %d %d %d\n", p.Key, p.Stamp.Checksum, p.First, p.End)
	}
	b.body = append(b.body, s.ending()...)
	data := b.body
	if *b = (Builder{}); uint64(len(data)) > math.MaxUint32 {
		return 0, errors.New("some sentences are too large for an index")
	}
	if err := os.MkdirAll(filepath.Join(folder, Folder), 0o777); err != nil {
		return 0, err
	}
	return int64(len(data)), atomicfile.WriteFile(filepath.Join(folder, Folder, fmt.Sprintf("%.10x%s", name.Sum(nil), extension)), data)
}

func (b *Builder) finish() (extents [sections]extent) {
	b.endBlock()
	var kinds, documents encoder
	kinds.count(len(b.kinds.values))
	for _, k := range b.kinds.values {
		kinds.text(k.label)
		kinds.text(k.function)
		kinds.flags(k.isWord, k.isHead)
	}
	documents.count(len(b.documents))
	for _, doc := range b.documents {
		documents.document(doc)
	}
	contents := [sections]encoder{
		kindSection: kinds, lengthSection: b.lengths, documentSection: documents, varietySection: slices.Concat(b.variety.lists...),
		shapeSection: encodeShapes(b.shapes.values), shapePostings: list(b.shapes.lists),
	}
	var places [flat.Columns][]int
	for i := range b.columns {
		contents[lexiconSections+i], places[i] = b.storeLexicon(&b.columns[i])
	}
	contents[blockSection] = b.storeRecords(places)
	for i, content := range contents {
		extents[i] = b.store(content)
	}
	return extents
}

func encodeShapes(shapes []flat.Shape) (e encoder) {
	var texts numbering[string]
	var numbers encoder
	numbers.count(len(shapes))
	for _, s := range shapes {
		for _, text := range []string{s.Parent, s.Function, s.Label} {
			number, _ := texts.of(text)
			numbers.count(number)
		}
		numbers.flags(s.IsWord, s.HasGap, s.ParentHasGap, s.IsSecondary)
	}
	e.bytes(list(texts.values))
	return append(e, numbers...)
}

// decodeShapes appends to room.
func decodeShapes(d *decoder, room []flat.Shape) []flat.Shape {
	texts := storedList[string]{d.text()}
	for range d.length() {
		s := flat.Shape{Parent: texts.item(d.count()), Function: texts.item(d.count()), Label: texts.item(d.count())}
		d.flags(&s.IsWord, &s.HasGap, &s.ParentHasGap, &s.IsSecondary)
		room = append(room, s)
	}
	return room
}
