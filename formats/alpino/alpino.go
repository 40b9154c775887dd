package alpino

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/tree"
)

// Format is Alpino XML.
var Format = formats.Format{
	Name:       "alpino",
	Extensions: []string{".alpino"},
	FileEach:   true,
	Columns:    formats.Attributes,
	Recognise:  recognise,
	Read:       read,
	NewWriter:  newWriter,
}

// collection is the root element of a written file with other than one sentence.
const collection = "treebank"

var dialect = xmlbank.Dialect{Record: "alpino_ds", Roots: []string{collection}}

func recognise(head []byte) bool {
	names := xmlbank.Opening(head, 5)
	return slices.Contains(names, dialect.Record) || slices.Equal(names, []string{collection})
}

// read holds back the first record, because a sentence that has a file to itself is
// known by the file's name.
func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		var held *xmlbank.Element
		name := fileStem(in.Name)
		for record, err := range dialect.Records(in) {
			if held != nil {
				if name = ""; !yield(readSentence(in, held, name)) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if held = record; name == "" {
				if held = nil; !yield(readSentence(in, record, "")) {
					return
				}
			}
		}
		if held != nil {
			yield(readSentence(in, held, name))
		}
	}
}

// fileStem returns "12" for "cdb/12.xml" or "cdb/12.xml.gz", and nothing for a
// name without ".xml", such as a pipe's.
func fileStem(path string) string {
	name := filepath.Base(path)
	return name[:max(0, strings.LastIndex(name, ".xml"))]
}
