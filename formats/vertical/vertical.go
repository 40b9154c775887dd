package vertical

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/tree"
)

// Format is vertical text, which is only read.
var Format = formats.Format{
	Name:       "vertical",
	Extensions: []string{".vrt", ".vert", ".vertical"},
	Recognise:  func(head []byte) bool { return survey(head).isVertical() },
	Likely:     func(head []byte) bool { return survey(head).isBare() },
	Columns:    formats.Attributes,
	Read:       read,
}

type reader struct {
	in     *formats.Input
	layout layout

	documents []markup // the open ones, outermost first
	docID     string
	fields    []tree.Field

	sentence   tree.Sentence
	first      int  // the line of the sentence's start
	size       int  // its bytes so far
	inSentence bool // between <s> and </s>
}

func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		r := &reader{in: in, layout: layoutOf(in)}
		r.describeDocument()
		lines := formats.NewLines(in)
		for lines.Next() {
			sentence, err := r.addLine(lines.Text(), lines.Number())
			if (sentence != nil || err != nil) && !yield(sentence, err) || err != nil && !formats.Skippable(err) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(nil, err)
		} else if sentence, err := r.end(); sentence != nil || err != nil {
			yield(sentence, err)
		}
	}
}

// addLine returns the sentence that a line ends, if any.
func (r *reader) addLine(line string, number int) (*tree.Sentence, error) {
	if strings.TrimFunc(line, escape.IsBlank) == "" {
		if r.inSentence {
			return nil, nil
		}
		return r.finish(), nil
	}
	if tags := parseMarkup(line); tags != nil {
		var ended *tree.Sentence // no word stands between the tags, so they end one at most
		for _, tag := range tags {
			ended = cmp.Or(ended, r.addMarkup(tag, number))
		}
		return ended, nil
	}
	if r.size == 0 && !r.inSentence {
		r.first = number
	}
	if r.size += len(line); r.size > formats.MaxRecord {
		return nil, r.in.Fault(r.first, formats.ErrTooLarge)
	}
	word := r.layout.word(line)
	if strings.TrimFunc(word.Form, escape.IsBlank) == "" {
		r.in.Notice(number, "the line has a blank word, and is left out")
		return nil, nil
	}
	r.sentence.Words = append(r.sentence.Words, word)
	if r.layout.endAtStops && !r.inSentence && strings.Trim(word.Form, ".!?") == "" {
		return r.finish(), nil
	}
	return nil, nil
}

func (r *reader) addMarkup(tag markup, number int) (ended *tree.Sentence) {
	switch {
	case tag.empty:
	case tag.isSentence():
		ended = r.finish()
		if r.inSentence, r.first = !tag.closing, number; r.inSentence {
			r.sentence.ID = tag.attribute("id")
		}
	case tag.isDocument():
		ended, r.inSentence = r.finish(), false
		// An element that opens again was never closed.
		if i := slices.IndexFunc(r.documents, func(open markup) bool { return open.name == tag.name }); i >= 0 {
			r.documents = r.documents[:i]
		}
		if !tag.closing {
			r.documents = append(r.documents, tag)
		}
		r.describeDocument()
	case tag.isParagraph() && !r.inSentence:
		ended = r.finish()
	}
	return ended
}

// describeDocument takes id and fields from the open documents. An inner one's
// attribute wins over an outer one's.
func (r *reader) describeDocument() {
	idName := cmp.Or(r.in.IDColumn, "id")
	r.docID, r.fields = "", nil
	places := map[string]int{}
	for i, name := range r.in.KeepColumns {
		places[name], r.fields = i, append(r.fields, tree.Field{Name: name, Null: true})
	}
	for _, document := range r.documents {
		for name, value := range document.attributes() {
			if name == idName {
				r.docID = value
			}
			if i, known := places[name]; known {
				r.fields[i] = tree.Field{Name: name, Value: value}
			} else if name != idName && len(r.in.KeepColumns) == 0 {
				places[name], r.fields = len(r.fields), append(r.fields, tree.Field{Name: name, Value: value})
			}
		}
	}
}

// finish returns the sentence so far, or nil if it has no words.
func (r *reader) finish() *tree.Sentence {
	words, id := r.sentence.Words, r.sentence.ID
	r.sentence, r.size = tree.Sentence{}, 0
	if len(words) == 0 {
		return nil
	}
	return &tree.Sentence{ID: id, DocID: r.docID, Fields: r.fields, Words: words}
}

func (r *reader) end() (*tree.Sentence, error) {
	if r.inSentence {
		return nil, r.in.BadSentence(r.first, r.sentence.ID, errors.New("the file ends before the sentence is closed"))
	}
	if len(r.documents) > 0 {
		r.in.Notice(0, fmt.Sprintf("ends before </%s>; it may be cut off", r.documents[0].name))
	}
	return r.finish(), nil
}
