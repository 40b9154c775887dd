package tigerxml

import (
	"iter"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/tree"
)

// Format is TIGER-XML.
var Format = formats.Format{
	Name:       "tigerxml",
	Extensions: []string{".xml", ".tiger", ".tigerxml"},
	Holds:      formats.Capacity{IDs: true},
	Recognise:  recognise,
	Read:       read,
	NewWriter:  newWriter,
}

// recognise has to look past <corpus> and <s>, which vertical corpora have too,
// and may not get past a long header.
func recognise(head []byte) bool {
	names := xmlbank.Opening(head, 20)
	startsWith := func(prefix ...string) bool {
		return len(names) >= len(prefix) && slices.Equal(names[:len(prefix)], prefix)
	}
	return slices.Contains(names, "terminals") ||
		startsWith("corpus", "head", "meta") || startsWith("corpus", "head", "annotation") ||
		startsWith("corpus", "head", "body") || startsWith("corpus", "body", "subcorpus") ||
		slices.Equal(names, []string{"corpus", "body"})
}

func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	dialect := xmlbank.Dialect{Record: "s", Roots: []string{"corpus", "subcorpus"}}
	dialect.Outside = func(e *xmlbank.Element) {
		if file := e.Get("external"); e.Name == "subcorpus" && file != "" {
			in.Notice(e.Line, "the subcorpus in "+file+" is read only if that file is an input too")
		}
	}
	return func(yield func(*tree.Sentence, error) bool) {
		for record, err := range dialect.Records(in) {
			var s *tree.Sentence
			if err == nil {
				s, err = readSentence(in, record)
			}
			if !yield(s, err) {
				return
			}
		}
	}
}
