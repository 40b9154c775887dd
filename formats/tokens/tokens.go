package tokens

import (
	"io"
	"iter"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// Format is tokenised text. Only its extension tells it from raw text.
var Format = formats.Format{
	Name:       "tokens",
	Extensions: []string{".tok", ".tokens"},
	Columns:    formats.LineColumn,
	Read: func(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
		return record.ReadLines(in, parse)
	},
	NewWriter: func(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
		return record.NewWriter(w, "", encode), nil
	},
}

var escapes = escape.New("")

func parse(line string) (*tree.Sentence, error) {
	words := make([]tree.Word, 0, strings.Count(line, " ")+1)
	for token := range escape.Tokens(line) {
		words = append(words, tree.Word{Form: escapes.Undo(token)})
	}
	return &tree.Sentence{Words: words}, nil
}

func encode(dst []byte, sentence *tree.Sentence) ([]byte, error) {
	for i, word := range sentence.Words {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = escapes.Append(dst, word.Form)
	}
	return append(dst, '\n'), nil
}
