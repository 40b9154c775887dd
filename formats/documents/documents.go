package documents

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// An extractor passes what it finds in an input to a sink, until that has stopped.
type extractor func(*formats.Input, *sink) error

// format completes a format whose reader is extract.
func format(f formats.Format, extract extractor) formats.Format {
	f.Columns = formats.Attributes
	f.Read = func(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
		return func(yield func(*tree.Sentence, error) bool) {
			s := &sink{in: in, cutter: text.NewCutter(in), yield: yield, leftOut: map[string]int{}}
			if err := extract(in, s); err != nil {
				s.emit(nil, err)
				return
			}
			s.endParagraph()
			s.cutter.Report()
			for _, what := range slices.Sorted(maps.Keys(s.leftOut)) {
				in.Count(what+" left out of the running text", s.leftOut[what])
			}
		}
	}
	return f
}

// A sink makes sentences of documents, paragraphs and words.
type sink struct {
	in      *formats.Input
	cutter  *text.Cutter
	yield   func(*tree.Sentence, error) bool
	stopped bool
	leftOut map[string]int // counts by kind

	docID  string
	fields []tree.Field
	offset int64 // of the paragraph, in the running text

	paragraph strings.Builder
	blank     string // what is to come before any more of the paragraph
}

// An attribute is something that is known of a document, unless it is empty.
type attribute struct{ name, value string }

// open starts a document.
func (s *sink) open(id string, attributes ...attribute) {
	s.endParagraph()
	s.offset = 0
	s.describe(id, attributes...)
}

// openWith starts a document whose id is among its attributes, or else is its file's.
func (s *sink) openWith(attributes []attribute) {
	id := s.fileID()
	if i := slices.IndexFunc(attributes, func(a attribute) bool { return a.name == "id" }); i >= 0 {
		id = attributes[i].value
		attributes = slices.Delete(attributes, i, i+1)
	}
	s.open(id, attributes...)
}

// describe says what holds from the current paragraph on.
func (s *sink) describe(id string, attributes ...attribute) {
	s.docID, s.fields = id, nil
	if s.in.IDColumn != "" && s.in.IDColumn != "id" {
		i := slices.IndexFunc(attributes, func(a attribute) bool { return a.name == s.in.IDColumn && a.value != "" })
		if i >= 0 {
			s.docID = attributes[i].value
		} else {
			s.in.Count(fmt.Sprintf("documents with no %q for --id-column", s.in.IDColumn), 1)
		}
	}
	for _, a := range attributes {
		if len(s.in.KeepColumns) == 0 || slices.Contains(s.in.KeepColumns, a.name) {
			s.fields = append(s.fields, tree.Field{Name: a.name, Value: a.value, Null: a.value == ""})
		}
	}
}

// fileID is the id of a document that has a file to itself and names no id.
func (s *sink) fileID() string {
	if s.in.Name == formats.Stdin {
		return ""
	}
	name := filepath.Base(s.in.Name)
	for _, compression := range []string{".gz", ".zst", ".bz2", ".xz", ".lzma"} {
		name = strings.TrimSuffix(name, compression)
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

func isSpace(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// tidy makes one space of each run of spaces and line ends.
func tidy(text string) string { return strings.Join(strings.FieldsFunc(text, isSpace), " ") }

var errParagraph = errors.New("a paragraph is larger than the limit of 16 MiB")

// write adds text to the paragraph, with one space for each run of blanks.
func (s *sink) write(text string) {
	for text != "" && !s.stopped {
		end := strings.IndexFunc(text, isSpace)
		if end == 0 {
			s.blank, text = cmp.Or(s.blank, " "), text[1:]
			continue
		}
		if end < 0 {
			end = len(text)
		}
		if s.paragraph.Len() > 0 {
			s.paragraph.WriteString(s.blank)
		}
		s.paragraph.WriteString(text[:end])
		s.blank, text = "", text[end:]
		if s.paragraph.Len() > formats.MaxRecord {
			s.emit(nil, s.in.Fault(0, errParagraph))
		}
	}
}

// breakLine notes the end of a printed line, which may have broken a word.
func (s *sink) breakLine() { s.blank = "\n" }

func (s *sink) takeParagraph() string {
	defer s.paragraph.Reset()
	if paragraph := s.paragraph.String(); !strings.Contains(paragraph, "\n") {
		return paragraph
	}
	return s.cutter.Unwrap(s.paragraph.String())
}

func (s *sink) has(change reading.Change) bool { return s.in.Reading.Has(change) }

// endParagraph cuts the paragraph so far into sentences.
func (s *sink) endParagraph() { s.cut(s.cutter.Sentences, "") }

// endSentence takes the paragraph so far for one sentence. Its id may be empty.
func (s *sink) endSentence(id string) { s.cut(s.cutter.Lines, id) }

func (s *sink) cut(split func(document string) iter.Seq[*tree.Sentence], id string) {
	paragraph := s.takeParagraph()
	if paragraph == "" {
		return
	}
	for sentence := range split(paragraph) {
		for i := range sentence.Words {
			sentence.Words[i].Start += s.offset
			sentence.Words[i].End += s.offset
		}
		if sentence.ID, id = id, ""; !s.emit(sentence, nil) {
			return
		}
	}
	s.offset += int64(utf8.RuneCountInString(paragraph) + len("\n\n"))
}

// tokenise returns the words of text that stands among words that are marked up.
func (s *sink) tokenise(loose string) (words []tree.Word) {
	for sentence := range s.cutter.Lines(tidy(loose)) {
		for _, word := range sentence.Words {
			words = append(words, tree.Word{Form: word.Form})
		}
	}
	return words
}

// sentence passes on words that the input itself has cut. They have no offsets.
func (s *sink) sentence(id string, words []tree.Word) {
	if len(words) > 0 {
		s.emit(&tree.Sentence{ID: id, Words: words}, nil)
	}
}

// emit reports whether to go on.
func (s *sink) emit(sentence *tree.Sentence, err error) bool {
	if s.stopped {
		return false
	}
	if sentence != nil {
		sentence.DocID, sentence.Fields = s.docID, s.fields
	}
	s.stopped = !s.yield(sentence, err) || err != nil && !formats.Skippable(err)
	return !s.stopped
}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}
