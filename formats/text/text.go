package text

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// These limits bound the memory that any input takes. A word or sentence that
// passes one goes on in the next, so nothing is lost.
const (
	MaxWordBytes     = 1024
	MaxSentenceWords = 50_000
	MaxSentenceBytes = 4 << 20
)

// Format is running text. An empty line ends a sentence, and a single line
// break counts as a space unless the text is plainly not wrapped.
var Format = formats.Format{
	Name:       "text",
	Extensions: []string{".txt"},
	Read:       func(in *formats.Input) iter.Seq2[*tree.Sentence, error] { return read(in, running) },
	NewWriter:  newWriter,
}

// Lines is raw text with one sentence on each line.
var Lines = formats.Format{
	Name:       "lines",
	Extensions: []string{".lines"},
	Columns:    formats.LineColumn,
	Read:       func(in *formats.Input) iter.Seq2[*tree.Sentence, error] { return read(in, sentencePerLine) },
	NewWriter:  newWriter,
}

// Split returns the sentences of one document, numbered from 0. Offsets count
// from the start of the document.
func Split(document, language string) []*tree.Sentence {
	return slices.Collect(SplitSeq(document, language))
}

// SplitSeq is [Split], one sentence at a time.
func SplitSeq(document, language string) iter.Seq[*tree.Sentence] {
	return cutterFor(language).Sentences(document)
}

// SplitLines is [SplitSeq] for a document with one sentence on each line.
func SplitLines(document, language string) iter.Seq[*tree.Sentence] {
	return cutterFor(language).Lines(document)
}

// Sentences is [Split] for a stream of UTF-8 of any length. It stops after
// yielding an error from r.
func Sentences(r io.Reader, language string) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		if err := newSplitter(&scanner{source: r}, findLanguage(language, reading.Today), running).each(yield); err != nil {
			yield(nil, err)
		}
	}
}

func read(in *formats.Input, layout layout) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		s := newSplitter(&scanner{source: in.Reader, idle: in.Idle}, findLanguage(in.Language, in.Reading), layout)
		s.joinHyphens = in.JoinHyphens
		s.keepLines = layout == sentencePerLine && slices.Contains(in.KeepColumns, formats.LineField)
		if in.Notify != nil {
			s.notify = func(message string) { in.Notify(fmt.Sprintf("%s: %s", in.Name, message)) }
		}
		if in.Language != "" && !s.language.ownAbbreviations {
			s.noteOnce(fmt.Sprintf("no abbreviations are known for language %q, so neutral rules cut the text", in.Language))
		}
		if err := s.each(yield); err != nil {
			yield(nil, &formats.Error{Source: in.Name, Line: s.scanner.lines + 1, Err: err})
		}
		in.Count(brokenWords, s.broken)
	}
}
