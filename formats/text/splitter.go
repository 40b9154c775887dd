package text

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A layout says what a line break means.
type layout uint8

const (
	running layout = iota
	sentencePerLine
)

// A splitter gathers tokens into sentences.
type splitter struct {
	scanner *scanner
	lexer
	layout    layout
	keepLines bool // gives each sentence the number of its line

	joinHyphens bool
	broken      int // words that joinHyphens would have joined

	queue    []token // lexed and not yet placed
	sentence []token
	bytes    int  // in sentence
	brackets int  // open in sentence
	inQuote  bool // as far as the latest quotation mark shows
	number   int64

	final bool // the tokens lexed so far could end a sentence

	notify func(message string) // may be nil
	noted  []string
}

func newSplitter(scanner *scanner, language *language, layout layout) *splitter {
	return &splitter{scanner: scanner, lexer: lexer{language: language}, layout: layout}
}

// each yields all sentences, and returns the error that cut the input short.
func (s *splitter) each(yield func(*tree.Sentence, error) bool) error {
	for {
		sentence := s.next()
		// The sentence that runs into a fault may be only half there.
		if s.peek(0).kind == end && !s.peek(0).resting && s.scanner.err != io.EOF { //nolint:errorlint // a wrapped EOF is a fault
			return s.scanner.err
		}
		if sentence == nil || !yield(sentence, nil) {
			return nil
		}
	}
}

// next returns the next sentence, or nil after the last.
func (s *splitter) next() *tree.Sentence {
	if s.peek(0).resting {
		s.queue = slices.Delete(s.queue, 0, 1)
	}
	if s.peek(0).kind == end {
		return nil
	}
	s.sentence, s.bytes, s.brackets = s.sentence[:0], 0, 0
	for {
		if s.advance() || s.atBreak() || s.isFull() {
			return s.build()
		}
	}
}

// advance places at least one token, and reports whether that ends the sentence.
func (s *splitter) advance() bool {
	s.place()
	var ends bool
	switch s.last(0).kind {
	case word:
		for s.joinBroken() {
		}
		if next := s.peek(0); next.form == "." && next.gap == glued {
			ends = s.placeFullStop()
		}
	case fullStop, exclamation, ellipsis:
		ends = s.placeEnding()
	}
	return ends && s.layout == running
}

func (s *splitter) isFull() bool {
	if len(s.sentence) < MaxSentenceWords && s.bytes < MaxSentenceBytes {
		return false
	}
	s.noteOnce(fmt.Sprintf("a sentence of over %d words or %d MiB is cut into several", MaxSentenceWords, MaxSentenceBytes>>20))
	return true
}

// peek returns the token i places after the sentence so far. It is valid until
// the next call of peek or place.
func (s *splitter) peek(i int) *token {
	for len(s.queue) <= i {
		s.queue = append(s.queue, s.scan())
	}
	return &s.queue[i]
}

// last returns the token i places before the latest one of the sentence, or an
// empty token.
func (s *splitter) last(i int) token {
	if i >= len(s.sentence) {
		return token{}
	}
	return s.sentence[len(s.sentence)-1-i]
}

// place moves the next token into the sentence.
func (s *splitter) place() {
	t := *s.peek(0)
	if t.gap == paragraph {
		s.inQuote = false
	}
	switch t.kind {
	case opening:
		s.brackets++
	case closing:
		s.brackets = max(0, s.brackets-1)
	case quote:
		s.inQuote = !s.quoteCloses()
	}
	s.bytes += len(t.blanks) + len(t.form)
	s.sentence = append(s.sentence, t)
	s.queue = s.queue[:copy(s.queue, s.queue[1:])]
}

// absorb makes the next token, a full stop, part of the latest word.
func (s *splitter) absorb() {
	s.place()
	stop := s.last(0)
	s.sentence = s.sentence[:len(s.sentence)-1]
	word := &s.sentence[len(s.sentence)-1]
	word.form, word.end = word.form+stop.form, stop.end
	if word.source != "" {
		word.source += stop.form
	}
}

func (s *splitter) scan() token {
	var t token
	s.scanner.midSentence = s.latest.kind != end && !s.final && s.layout == running && s.language.has(reading.FinerWords)
	if t.blanks, t.gap = s.scanner.skipBlanks(s.lineEndsSentence); s.scanner.rested {
		return token{kind: end, gap: paragraph, resting: true}
	}
	ahead := s.scanner.ahead()
	if ahead == "" {
		return token{kind: end, gap: paragraph}
	}
	if s.layout == sentencePerLine && t.gap >= lineBreak {
		t.gap = paragraph
	}
	if t.gap == paragraph {
		s.inSingleQuote = false
	}
	t.start, t.line = s.scanner.offset, s.scanner.lines+1
	var n int
	n, t.kind = s.lex(ahead, t.gap != glued || t.start == 0)
	if n > MaxWordBytes {
		n = len(truncate(ahead, MaxWordBytes))
		s.noteOnce(fmt.Sprintf("a word of over %d bytes is cut into several", MaxWordBytes))
	}
	t.form = s.scanner.take(n)
	t.end = s.scanner.offset
	s.noteFinal(t)
	return t
}

// lineEndsSentence reports whether the sentence can be called whole at the end
// of a line, with no look at the next.
func (s *splitter) lineEndsSentence() bool {
	return s.layout == sentencePerLine || s.final && s.scanner.isIdle()
}

func (s *splitter) noteFinal(t token) {
	switch t.kind {
	case fullStop:
		s.final = !s.language.is(s.latest.form, leading)
	case exclamation, ellipsis:
		s.final = true
	case quote, closing, emoticon:
	default:
		s.final = false
	}
	s.latest = t
}

// build copies the sentence out of the scanner's window. Its words share the
// memory of its text.
func (s *splitter) build() *tree.Sentence {
	s.sentence[0].blanks = ""
	var text strings.Builder
	text.Grow(s.bytes)
	words := make([]tree.Word, len(s.sentence))
	for i := range s.sentence {
		t := &s.sentence[i]
		text.WriteString(t.blanks)
		text.WriteString(cmp.Or(t.source, t.form))
		if words[i].Form = t.form; t.source == "" {
			words[i].Form = text.String()[text.Len()-len(t.form):]
		}
		words[i].Start, words[i].End = t.start, t.end
	}
	s.number++
	sentence := &tree.Sentence{Number: s.number - 1, ID: strconv.FormatInt(s.number, 10), Text: text.String(), Words: words}
	if s.keepLines {
		sentence.Fields = record.LineFields(s.sentence[0].line)
	}
	clear(s.sentence) // lets go of old windows
	return sentence
}

func (s *splitter) noteOnce(message string) {
	if s.notify != nil && !slices.Contains(s.noted, message) {
		s.noted = append(s.noted, message)
		s.notify(message)
	}
}
