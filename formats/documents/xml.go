package documents

import (
	"cmp"
	"encoding/xml"
	"iter"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/tree"
)

// An xmlHandler hears the parts of an XML document.
type xmlHandler interface {
	// start reports whether to go into the element. If not, it has no end either.
	start(e xml.StartElement) bool
	text(characters string)
	end(name string)
}

type tokens = iter.Seq2[xml.Token, error]

func walkXML(document tokens, s *sink, handler xmlHandler) error {
	skipping := 0 // the depth in an element that is passed over
	for token, err := range document {
		if err != nil || s.stopped {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if skipping > 0 || !handler.start(token) {
				skipping++
			}
		case xml.CharData:
			if skipping == 0 {
				handler.text(string(token))
			}
		case xml.EndElement:
			if skipping > 0 {
				skipping--
			} else {
				handler.end(token.Name.Local)
			}
		}
	}
	return nil
}

// hasRoot returns a test of whether a document's first element has one of the names.
func hasRoot(names ...string) func(head []byte) bool {
	return func(head []byte) bool {
		opening := xmlbank.Opening(head, 1)
		return len(opening) == 1 && slices.Contains(names, opening[0])
	}
}

// valueOf returns the first of the attributes that e has.
func valueOf(e xml.StartElement, names ...string) string {
	for _, name := range names {
		if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return e.Attr[i].Value
		}
	}
	return ""
}

// A wordRun gathers the words that a document has marked up.
type wordRun struct {
	*sink
	inSentence bool // one that is marked up too
	id         string
	words      []tree.Word
	size       int
}

// add takes a word. Outside a marked sentence, a full stop ends one.
func (r *wordRun) add(word tree.Word) {
	if word.Form = tidy(word.Form); word.Form == "" {
		return
	}
	r.words = append(r.words, word)
	if r.size += len(word.Form) + 1; r.size > formats.MaxRecord {
		r.emit(nil, r.in.Fault(0, formats.ErrTooLarge))
	}
	if !r.inSentence && strings.Trim(word.Form, ".!?") == "" {
		r.finish()
	}
}

func (r *wordRun) finish() {
	r.sentence(r.id, r.words)
	r.id, r.words, r.size = "", nil, 0
}

// A boundedText is the text of an element, up to the limit on a record.
type boundedText struct{ strings.Builder }

func (t *boundedText) add(s *sink, characters string) {
	if t.Len()+len(characters) > formats.MaxRecord {
		s.emit(nil, s.in.Fault(0, formats.ErrTooLarge))
		return
	}
	t.WriteString(characters)
}

// take empties t.
func (t *boundedText) take() string {
	defer t.Reset()
	return tidy(t.String())
}

// idOr returns an element's id, or else that of its file.
func (s *sink) idOr(e xml.StartElement) string { return cmp.Or(valueOf(e, "id"), s.fileID()) }
