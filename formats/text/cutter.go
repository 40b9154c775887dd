package text

import (
	"io"
	"iter"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A Cutter cuts the documents that a format finds in one input, as the input's
// options ask.
type Cutter struct {
	in       *formats.Input
	language *language
	broken   int
}

const brokenWords = "words left in halves by a hyphen at a line's end (--join-hyphens joins them)"

// NewCutter returns a Cutter for the documents of in.
func NewCutter(in *formats.Input) *Cutter {
	return &Cutter{in: in, language: findLanguage(in.Language, in.Reading)}
}

func cutterFor(language string) *Cutter {
	return &Cutter{language: findLanguage(language, reading.Today)}
}

// Sentences is like [SplitSeq].
func (c *Cutter) Sentences(document string) iter.Seq[*tree.Sentence] { return c.cut(document, running) }

// Lines is like [SplitLines].
func (c *Cutter) Lines(document string) iter.Seq[*tree.Sentence] {
	return c.cut(document, sentencePerLine)
}

// Report gives the input's notices, after its last document.
func (c *Cutter) Report() { c.in.Count(brokenWords, c.broken) }

func (c *Cutter) cut(document string, layout layout) iter.Seq[*tree.Sentence] {
	return func(yield func(*tree.Sentence) bool) {
		s := newSplitter(&scanner{window: document, err: io.EOF}, c.language, layout)
		s.joinHyphens = c.in != nil && c.in.JoinHyphens
		for sentence := s.next(); sentence != nil && yield(sentence); {
			sentence = s.next()
		}
		if c.in != nil {
			c.broken += s.broken
		}
	}
}
