package index

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/tree"
)

// A Reader skims pieces for one goroutine. It reads of a segment no more than it needs,
// and keeps that for the next piece. It must be closed.
type Reader struct {
	glance *skim.Glance
	header tree.Sentence
	build  func(*tree.Sentence) (*tree.Sentence, error)

	// Of the open segment. After a fault, all that is read is empty.
	segment             *segment
	file                *os.File
	fault               error
	loaded              [sections]bool
	contents            [sections][]byte
	lexicons            [flat.Columns]lexicon
	kinds               []kind
	shapes              []flat.Shape
	documents           []document
	wordsBefore         []int // each sentence, and the end
	candidates, variety set
	counts              []int32 // of each sentence's matches, if they are known

	records, details block
	room             []byte

	sentence int     // that is laid out
	values   decoder // of its words
}

// A block has a byte string for each of its sentences.
type block struct {
	number int // from 1; 0 for none
	stored []byte
	plain  []byte
	items  [][]byte
}

// NewReader returns one that grants g's wish.
func NewReader(g *skim.Glance) *Reader {
	r := &Reader{glance: g}
	r.build = r.buildSentence
	return r
}

// Close lets go of the open segment. The reader can still be used.
func (r *Reader) Close() {
	if r.file != nil {
		_ = r.file.Close() // it was only read
	}
	r.segment, r.file = nil, nil
}

// Skim yields a piece's sentences as a [skim.Glance] has it, up to the first error.
// Its file goes by that source. Every error, Build's too, is an [ErrDamaged].
func (r *Reader) Skim(p *Piece, source string) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		r.open(p.segment)
		g, end := r.glance, p.start+p.sentences
		doc, _ := slices.BinarySearchFunc(r.documents, p.start+1, func(d document, end int) int { return d.end - end })
		for i := p.start; i < end && r.fault == nil; {
			if r.documents[doc].end == i {
				doc++
			}
			in := &r.documents[doc]
			r.header.Source, r.header.DocID, r.header.Fields = cmp.Or(in.source, source), in.id, in.fields
			g.Forget()
			if next := r.nextWanted(i, min(in.end, end)); next > i {
				g.Passed, g.PassedWords, i = next-i, r.wordsBefore[next]-r.wordsBefore[i], next
			} else if r.isCounted(i) {
				g.Passed, g.PassedWords, g.Matches, i = 1, r.wordsBefore[i+1]-r.wordsBefore[i], int(r.counts[i]), i+1
			} else {
				r.layOut(i)
				g.Build, i = r.build, i+1
			}
			if r.fault == nil && !yield(&r.header, nil) {
				return
			}
		}
		if r.fault != nil {
			yield(nil, r.fault)
		}
	}
}

// isCounted leaves a long sentence to the query, which may reach its limit there.
func (r *Reader) isCounted(i int) bool {
	const long = 200
	return len(r.counts) > 0 && r.counts[i] > 0 && r.wordsBefore[i+1]-r.wordsBefore[i] < long && !r.wantsVariety()
}

func (r *Reader) wantsVariety() bool { return r.glance.Variety != nil && r.glance.Variety() }

func (r *Reader) nextWanted(i, end int) int {
	if r.wantsVariety() {
		end = min(end, r.variety[:(end+63)/64].next(i))
	}
	return min(end, r.candidates[:(end+63)/64].next(i))
}

func (r *Reader) open(s *segment) {
	if r.segment == s {
		return
	}
	r.Close()
	r.segment, r.fault, r.loaded, r.lexicons = s, nil, [sections]bool{}, [flat.Columns]lexicon{}
	r.kinds, r.shapes, r.documents, r.wordsBefore = r.kinds[:0], r.shapes[:0], r.documents[:0], append(r.wordsBefore[:0], 0)
	r.records.number, r.details.number = 0, 0
	r.file, _ = os.Open(s.path) // if it is gone, reading fails
	r.decode(lengthSection, func(d *decoder) {
		for words := 0; !d.isDone(); {
			words += d.count()
			r.wordsBefore = append(r.wordsBefore, words)
		}
	})
	r.decode(documentSection, func(d *decoder) {
		for range d.length() {
			r.documents = append(r.documents, d.document())
		}
	})
	if n := len(r.documents); len(r.wordsBefore) != s.sentences+1 || s.sentences > 0 && (n == 0 || r.documents[n-1].end != s.sentences) {
		r.spoil()
		return
	}
	if r.candidates, r.counts, r.variety = nil, r.counts[:0], r.newSet(); r.glance.Counted != nil {
		r.count(r.glance.Counted)
	}
	if r.candidates == nil {
		r.candidates = r.meeting(r.glance.Need)
	}
	if r.wantsVariety() {
		r.variety.addPostings(r.section(varietySection))
	}
}

func (r *Reader) spoil() { r.fault = fmt.Errorf("%s %w", r.segment.path, ErrDamaged) }

func (r *Reader) read(x extent, room []byte) []byte {
	if r.fault == nil && x.size <= r.segment.body.size {
		if data, err := x.read(r.file, room); err == nil {
			return data
		}
	}
	r.spoil()
	return nil
}

// section returns bytes that last as long as the segment is open.
func (r *Reader) section(number int) []byte {
	if !r.loaded[number] {
		r.contents[number], r.loaded[number] = r.read(r.segment.sections[number], r.contents[number]), true
	}
	return r.contents[number]
}

func (r *Reader) decode(section int, with func(*decoder)) {
	d := decoder{data: r.section(section)}
	if with(&d); d.failed {
		r.spoil()
	}
}

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(1<<31)) // these options are valid
	return d
})

// item returns a sentence's record or its details.
func (r *Reader) item(b *block, sentence int) decoder {
	if number := sentence/blockSize + 1; b.number != number {
		b.number = number
		r.readBlock(b)
	}
	if sentence%blockSize >= len(b.items) {
		return decoder{failed: true}
	}
	return decoder{data: b.items[sentence%blockSize]}
}

func (r *Reader) readBlock(b *block) {
	extents := decoder{data: r.section(blockSection)}
	extents.at = min((b.number-1)*entrySize, len(extents.data))
	var d decoder
	if records, details := extents.extent(), extents.extent(); b == &r.records {
		b.stored = r.read(records, b.stored)
		d.data = b.stored
	} else {
		var err error
		b.stored = r.read(details, b.stored)
		if b.plain, err = decompressor().DecodeAll(b.stored, b.plain[:0]); err == nil {
			d.data = b.plain
		}
	}
	for b.items = b.items[:0]; !d.isDone(); {
		b.items = append(b.items, d.bytes())
	}
}

func (r *Reader) layOut(sentence int) {
	if len(r.kinds) == 0 {
		r.decode(kindSection, func(d *decoder) {
			for range d.length() {
				k := kind{label: d.text(), function: d.text()}
				d.flags(&k.isWord, &k.isHead)
				r.kinds = append(r.kinds, k)
			}
		})
	}
	d, t, length := r.item(&r.records, sentence), &r.glance.Tree, r.wordsBefore[sentence+1]-r.wordsBefore[sentence]
	if length < 1 || length > len(d.data) {
		r.spoil()
		return
	}
	t.Words = slices.Grow(t.Words[:0], length)[:length]
	d.header(&r.header)
	d.tree(t, r.kinds)
	r.sentence, r.values = sentence, d
	if r.fillWords(&d, t.Words, r.glance.Columns); d.failed {
		r.spoil()
	}
}

// fillWords leaves the other columns as they are.
func (r *Reader) fillWords(d *decoder, words []tree.Word, wanted [flat.Columns]bool) {
	for column := flat.Form; slices.Contains(wanted[column:], true); column++ {
		if !wanted[column] {
			for range words {
				d.count()
			}
			continue
		}
		l := r.lexicon(column)
		for i := range words {
			place := d.count()
			*column.Of(&words[i]) = r.page(l, place/pageSize).item(place % pageSize)
		}
	}
}

func (r *Reader) buildSentence(header *tree.Sentence) (*tree.Sentence, error) {
	t, s, values := &r.glance.Tree, *header, r.values
	s.Words = make([]tree.Word, len(t.Words))
	for i := range s.Words {
		s.Words[i].Tag = t.Words[i].Tag
	}
	r.fillWords(&values, s.Words, [flat.Columns]bool{true, true, true})
	detach(s.Words)
	nodes, details := t.Build(), r.item(&r.details, r.sentence)
	s.Root = &nodes[0]
	if details.details(&s, nodes, r.kinds); values.failed || details.failed {
		r.spoil()
	}
	return &s, r.fault
}

// detach gives words memory of their own, so that a sentence which is kept does not
// keep its segment's lexicons.
func detach(words []tree.Word) {
	size := 0
	for i := range words {
		size += len(words[i].Form) + len(words[i].Lemma) + len(words[i].Morph)
	}
	var own strings.Builder
	own.Grow(size)
	for i := range words {
		for column := range flat.Columns {
			value, start := column.Of(&words[i]), own.Len()
			own.WriteString(*value)
			*value = own.String()[start:]
		}
	}
}
