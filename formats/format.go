// Package formats says what a file format is to crossbranch, and does what all
// formats share: decompression, decoding, recognition and errors with a place.
// Each format is a sub-package, and package all lists them.
package formats

import (
	"bufio"
	"io"
	"iter"

	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A Format is one way of storing sentences.
type Format struct {
	Name       string
	Extensions []string // with the dot
	Binary     bool     // not text, so its bytes are not decoded
	FileEach   bool     // a treebank in it is often a folder with a file for each sentence
	Holds      Capacity

	// Recognise reports whether a file that starts with head is in this
	// format. It is nil if only a name or an extension can tell.
	Recognise func(head []byte) bool

	// Likely, if not nil, is a guess that is good enough for text whose
	// extension says nothing.
	Likely func(head []byte) bool

	// Resembles, if not nil, is a guess too weak to act on. It earns a notice
	// when an input is read as raw text.
	Resembles func(head []byte) bool

	// Columns says what ReadOptions' columns mean to Read.
	Columns Columns

	// Read yields the sentences of an input, or is nil for a format that is
	// only written. After an error that Skippable accepts it goes on with the
	// next sentence; after any other it stops.
	Read func(*Input) iter.Seq2[*tree.Sentence, error]

	// NewWriter is nil for a format that is only read.
	NewWriter func(io.Writer, WriteOptions) (Writer, error)
}

// A Capacity says what a format can hold, of the things that commands ask about.
type Capacity struct {
	IDs          bool // an id, which no sentence may lack
	Heads        bool // the head of each phrase
	Alternatives bool // a parse's k best trees, and the confidence of its phrases
	Rows         bool // tables of other things than sentences
}

// An Input is an open file as a Format reads it.
type Input struct {
	Name string // valid UTF-8, and so not always the file's path

	// Reader is decompressed and, unless the format is binary, valid UTF-8
	// with no byte order mark. Line ends are as in the file.
	Reader *bufio.Reader

	// Random gives a binary format the same bytes in any order. It is nil for
	// a pipe or a compressed file, until Spool.
	Random *io.SectionReader

	ReadOptions

	file    io.Closer // nil unless Open opened one
	decoded bool

	pipe   *pipe        // nil unless plain text may come slowly
	layers []func() int // count the bytes on their way from pipe to Reader

	// The count of invalid bytes in UTF-8 text, and the line of the first.
	replaced, firstReplaced int
}

// ReadOptions are a user's choices about input. The zero value recognises
// format and encoding from the content.
type ReadOptions struct {
	From     string // a format's name
	Encoding string
	Language string // an ISO 639-1 code, for cutting raw text into words

	// Traces says what becomes of the traces in Penn brackets: DropTraces, as
	// if empty, or AttachTraces.
	Traces string

	// Phrases names the scheme in which CoNLL's dependencies project phrases:
	// TigerPhrases, or if empty one phrase for each head, named after its tag.
	Phrases string

	// The columns of a table of documents.
	TextColumn, IDColumn string
	KeepColumns          []string
	WantedColumns        []string // of a sentence table, are kept too if it has them
	Sheet                string   // of a workbook; if empty, the first that has text

	// Fields are given to every sentence, as a partition's values are.
	Fields []tree.Field

	// SurfaceTokens asks of CoNLL-U the words as they are written ("zum" and not
	// "zu dem"), with no annotation. In a Penn historical corpus it joins "i@ @m",
	// and keeps the tree.
	SurfaceTokens bool

	// Arcs asks of CoNLL-U no trees, but as Sentence.Given the heads that it has.
	Arcs bool

	// JoinHyphens joins the words of raw text that a hyphen breaks at a line's end.
	JoinHyphens bool

	// Reading, if not 0, asks for the rules of an earlier release, by the number
	// that its data sets record.
	Reading reading.Version

	// Unneeded names the columns of a sentence table that a reader may leave
	// unread, or their fields, as in "constituents.head". Without "words", every
	// word may be "_".
	Unneeded []string

	// Notify, if not nil, hears of everything that a reader mends or guesses.
	Notify func(message string)

	// Tally, if not nil, hears in place of Notify how often a reader has done
	// something routine, so that many inputs can share one notice.
	Tally func(what string, count int)

	// Progress, if not nil, hears of each count of bytes taken from the file,
	// before decompression.
	Progress func(bytes int64)

	// Stdin, if not nil, is read for the path "-" in place of os.Stdin.
	Stdin io.Reader
}

// The values of ReadOptions.Traces and ReadOptions.Phrases.
const (
	DropTraces   = "drop"
	AttachTraces = "attach" // a displaced phrase goes where its trace is
	TigerPhrases = "tiger"
)

// A Writer stores sentences in order. Its output is whole only after Close,
// which does not close the io.Writer underneath.
type Writer interface {
	Write(*tree.Sentence) error
	Close() error
}

// WriteOptions are a user's choices about output.
type WriteOptions struct {
	Columns  []string          // a table's columns; nil for all
	Metadata map[string]string // how a table was made

	// Fields name the columns that a table keeps from its documents, and give
	// their types. If nil, they are those of the first sentence.
	Fields []tree.Field

	// Reading is that of the data set which a table joins, whose columns it must have.
	Reading reading.Version

	// Workers is how many goroutines make the sentences. A writer that could not keep
	// up with so many works in the background, so with more than one a sentence must
	// not change after Write. The bytes that are written do not depend on it.
	Workers int

	// Stream says that the output is read while it is written, as from a pipe.
	// Arrow then takes its stream format.
	Stream bool

	// Gaps says how plain brackets resolve a discontinuous phrase: "raise", "split",
	// or "penn" for where the Penn Treebank has moved phrases. If empty, such a tree is
	// a bad sentence. The commands take "penn" for every format.
	Gaps string

	// RootLabel, if not empty, is what the bracket formats call the root.
	RootLabel string

	// DetachPunctuation hangs punctuation from the top node of Alpino XML, as
	// that treebank does.
	DetachPunctuation bool
}

// A Flusher is a Writer that can pass on the sentences it has been given so
// far, for a reader at the other end of a pipe.
type Flusher interface {
	Writer
	Flush() error
}
