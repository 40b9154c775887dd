package export

import (
	"io"
	"regexp"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
)

// Format reads either version and writes version 4.
var Format = formats.Format{
	Name:       "export",
	Extensions: []string{".export", ".negra"},
	Holds:      formats.Capacity{IDs: true},
	Recognise:  start.Match,
	Read:       read,
	NewWriter: func(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
		return newWriter(w, 4), nil
	},
}

// Format3 reads either version and writes version 3.
var Format3 = formats.Format{
	Name:  "export3",
	Holds: formats.Capacity{IDs: true},
	Read:  read,
	NewWriter: func(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
		return newWriter(w, 3), nil
	},
}

// start matches the first line that is not a comment.
var start = regexp.MustCompile(`^(\s*%%[^\r\n]*[\r\n])*\s*#(BOS|BOT|FORMAT)[ \t]`)

const (
	firstPhrase = 500 // the lowest number of a phrase; the root has 0
	commentMark = "%%"

	// idMark starts the comment of a sentence whose id is not a number.
	idMark = "id="
)

// Some tools take %% for a comment even inside a word, so no field keeps it.
var (
	escapes        = escape.New("")
	percentEscapes = escape.New("%")
)
