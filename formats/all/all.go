// Package all lists every format, and reads a file in whichever it is in.
package all

import (
	"io"
	"iter"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/alpino"
	"github.com/crossbranch/crossbranch/formats/bracket"
	"github.com/crossbranch/crossbranch/formats/conllu"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/documents"
	"github.com/crossbranch/crossbranch/formats/export"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/formats/tagged"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/formats/tigerxml"
	"github.com/crossbranch/crossbranch/formats/tokens"
	"github.com/crossbranch/crossbranch/formats/vertical"
	"github.com/crossbranch/crossbranch/tree"
)

// Formats is the registry. A format that is easy to mistake comes after those
// that it could be mistaken for.
var Formats = formats.Registry{
	documents.HTML,
	documents.TEI,
	documents.FoLiA,
	tigerxml.Format,
	alpino.Format,
	export.Format,
	export.Format3,
	conllu.Format,
	discbracket.Format,
	bracket.Format,
	table.Parquet,
	table.Arrow,
	table.ArrowStream,
	table.JSONL,
	table.TSV,
	table.CSV,
	table.XLSX,
	vertical.Format,
	documents.MarkedSentences,
	documents.Subtitles,
	documents.CHAT,
	documents.WET,
	documents.Wiki,
	documents.Numbered,
	documents.Utterances,
	documents.Markdown,
	tagged.Format,
	tokens.Format,
	text.Format,
	text.Lines,
}

// Read yields the sentences of one file, or of standard input if path is "-",
// as [formats.Registry.Read] does.
func Read(path string, options formats.ReadOptions) iter.Seq2[*tree.Sentence, error] {
	return read(func() (*formats.Input, error) { return formats.Open(path, options) })
}

// Decode is like Read for bytes that come from r. The name stands for a path.
func Decode(r io.Reader, name string, options formats.ReadOptions) iter.Seq2[*tree.Sentence, error] {
	return read(func() (*formats.Input, error) { return formats.NewInput(r, name, options) })
}

func read(open func() (*formats.Input, error)) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		in, err := open()
		if err != nil {
			yield(nil, err)
			return
		}
		defer in.Close()
		Formats.Read(in)(yield)
	}
}
