package text

import (
	"bufio"
	"io"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// A writer puts each sentence on a line, as its source has it if that is known.
type writer struct{ out *bufio.Writer }

func newWriter(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
	return writer{bufio.NewWriter(w)}, nil
}

func (w writer) Write(s *tree.Sentence) error {
	pieces := strings.FieldsFunc(record.Line(s), isBlank)
	if s.Text == "" {
		for _, word := range s.Words {
			pieces = append(pieces, strings.FieldsFunc(word.Form, isBlank)...)
		}
	}
	_, err := w.out.WriteString(strings.Join(pieces, " ") + "\n")
	return err
}

func (w writer) Close() error { return w.out.Flush() }
