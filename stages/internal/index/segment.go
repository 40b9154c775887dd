// Package index keeps a corpus's trees in a form that is quick to search, with
// postings that say which sentences have what.
//
// The index of the files in a folder is the segments in its [Folder]. A segment holds
// some hundred thousand words, as [Piece]s of one file or of several, and is written
// once and whole. It says itself what it holds, so no other file must agree with it,
// and any may be deleted. Every byte that is read has been held against a checksum.
//
// A segment is its blocks of sentences and pages of words, its sections, a head that says
// where those are, and a tail: the head's checksum and size, the format's version, and the magic.
package index

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/crossbranch/crossbranch/internal/flat"
)

const (
	// Version is that of the format.
	Version = 1

	magic    = "CBINDEX\n"
	tailSize = int64(3*4 + len(magic))

	// blockSize is how many sentences are read together.
	blockSize = 64
)

// The sections of a segment.
const (
	kindSection     = iota // what the trees' nodes are numbered by
	lengthSection          // of each sentence
	documentSection        // runs of sentences with the same source, document and fields
	varietySection         // postings of the sentences that are the first with some label or the like
	blockSection           // the extents of each block's trees, and of its details
	shapeSection           // the flat.Shapes, after the texts that they use
	shapePostings          // for each of those, with a sentence as often as it has the shape
	lexiconSections        // one for each flat.Column
	sections        = lexiconSections + int(flat.Columns)
)

// ErrDamaged is the cause of the error for a segment that is not as it was written.
var ErrDamaged = errors.New("is damaged")

// An extent is where some bytes of a segment are.
type extent struct {
	offset, size, checksum uint32
}

func (e *encoder) extent(x extent) { e.fixed(x.offset); e.fixed(x.size); e.fixed(x.checksum) }
func (d *decoder) extent() extent  { return extent{d.fixed(), d.fixed(), d.fixed()} }

// read uses room if that is large enough.
func (x extent) read(file io.ReaderAt, room []byte) ([]byte, error) {
	if cap(room) < int(x.size) {
		room = make([]byte, x.size)
	}
	room = room[:x.size]
	if _, err := file.ReadAt(room, int64(x.offset)); err != nil || crc32.ChecksumIEEE(room) != x.checksum {
		return nil, ErrDamaged
	}
	return room, nil
}

// A segment is what the head of one says.
type segment struct {
	path      string
	body      extent // all before the head
	sections  [sections]extent
	pieces    []*Piece
	sentences int
}

// A Piece is a stretch of one file's sentences.
type Piece struct {
	Key
	Stamp Stamp

	// First and End count the file's records, of which Skipped were bad sentences.
	First, End, Skipped int64
	IsLast              bool

	segment          *segment
	start, sentences int // in the segment
}

// A Key names a file, and a way of reading it.
type Key struct {
	Name    string // within the folder; that of a member starts with its archive's
	OnDisk  string // the name, or the archive's
	Reading string // all else that decides which sentences its bytes are
}

// SharesSegment reports whether the two are read together.
func (p *Piece) SharesSegment(other *Piece) bool { return p.segment == other.segment }

// ending returns the head and the tail.
func (s *segment) ending() []byte {
	var e encoder
	e.extent(s.body)
	for _, x := range s.sections {
		e.extent(x)
	}
	e.count(len(s.pieces))
	for _, p := range s.pieces {
		e.text(p.Name)
		e.text(p.OnDisk)
		e.text(p.Reading)
		for _, n := range []int64{p.Stamp.Size, p.Stamp.Modified, p.Stamp.Changed, p.First, p.End, p.Skipped} {
			e.signed(n)
		}
		e.fixed(p.Stamp.Checksum)
		e.flags(p.IsLast)
		e.count(p.sentences)
	}
	size := len(e)
	e.fixed(crc32.ChecksumIEEE(e))
	e.fixed(uint32(size))
	e.fixed(Version)
	return append(e, magic...)
}

func openSegment(path string) (*segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	s, err := readHead(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	s.path = path
	return s, nil
}

func readHead(file io.ReaderAt, size int64) (*segment, error) {
	tail := decoder{data: make([]byte, tailSize)}
	if _, err := file.ReadAt(tail.data, size-tailSize); err != nil {
		return nil, ErrDamaged
	}
	checksum, headSize, version := tail.fixed(), tail.fixed(), tail.fixed()
	start := size - tailSize - int64(headSize)
	switch {
	case string(tail.take(len(magic))) != magic || version == 0:
		return nil, ErrDamaged
	case version > Version:
		return nil, fmt.Errorf("has format version %d, and this crossbranch reads up to %d", version, Version)
	case start < 0:
		return nil, ErrDamaged
	}
	head, err := extent{uint32(start), headSize, checksum}.read(file, nil)
	if err != nil {
		return nil, err
	}
	d := &decoder{data: head}
	s := &segment{body: d.extent()}
	for i := range s.sections {
		if s.sections[i] = d.extent(); s.sections[i].size > s.body.size {
			d.fail()
		}
	}
	for range d.length() {
		p := &Piece{Key: Key{d.text(), d.text(), d.text()}, segment: s, start: s.sentences}
		p.Stamp = Stamp{Size: d.signed(), Modified: d.signed(), Changed: d.signed()}
		p.First, p.End, p.Skipped, p.Stamp.Checksum = d.signed(), d.signed(), d.signed(), d.fixed()
		d.flags(&p.IsLast)
		p.sentences = d.count()
		s.pieces, s.sentences = append(s.pieces, p), s.sentences+p.sentences
	}
	if d.failed || int64(s.body.size) != start {
		return nil, ErrDamaged
	}
	return s, nil
}

// readBody returns all before the head.
func (s *segment) readBody() ([]byte, error) {
	file, err := os.Open(s.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return s.body.read(file, nil)
}
