package tagged

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// Format is tagged text. Only its extension tells it from raw text.
var Format = formats.Format{
	Name:       "tagged",
	Extensions: []string{".tagged"},
	Columns:    formats.LineColumn,
	Resembles:  resembles,
	Read: func(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
		return record.ReadLines(in, parse)
	},
	NewWriter: func(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
		return record.NewWriter(w, "", encode), nil
	},
}

// The last slash ends the word, so only a tag's slashes need an escape.
var (
	formEscapes = escape.New("")
	tagEscapes  = escape.New("/")
)

// resembles reports whether the first line is several words, all with tags.
func resembles(head []byte) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(string(head)), "\n")
	sentence, err := parse(line)
	return err == nil && len(sentence.Words) > 1
}

func parse(line string) (*tree.Sentence, error) {
	words := make([]tree.Word, 0, strings.Count(line, " ")+1)
	for token := range escape.Tokens(line) {
		slash := strings.LastIndexByte(token, '/')
		if slash <= 0 || slash == len(token)-1 {
			return nil, fmt.Errorf("%s is not word/TAG", record.Excerpt(token))
		}
		words = append(words, tree.Word{
			Form: formEscapes.Undo(token[:slash]),
			Tag:  tagEscapes.UndoValue(token[slash+1:]),
		})
	}
	return &tree.Sentence{Words: words}, nil
}

func encode(dst []byte, sentence *tree.Sentence) ([]byte, error) {
	for i, word := range sentence.Words {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = append(formEscapes.Append(dst, word.Form), '/')
		dst = tagEscapes.AppendValue(dst, word.Tag)
	}
	return append(dst, '\n'), nil
}
