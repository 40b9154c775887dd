package text

import (
	"io"
	"strings"
	"unicode/utf8"
)

const (
	readSize = 32 << 10

	// horizon is how far ahead the rules may look. They never look past a line
	// end either, so tokens do not depend on how the input arrives.
	horizon = 2 * MaxWordBytes

	// maxWrapBytes is the longest line that is taken for a wrapped one.
	maxWrapBytes = 300

	// maxGapBytes is the longest run of blanks inside a sentence.
	maxGapBytes = 64 << 10

	// maxPageGapBytes is the longest run of blanks between two pages of a sentence.
	maxPageGapBytes = 64
)

// A gap is the kind of blank before a token.
type gap uint8

const (
	glued gap = iota
	space
	lineBreak
	hardBreak // a line break next to a line that is too long to be wrapped
	pageBreak // a form feed among empty lines, in a sentence that has not ended
	paragraph
)

// A scanner is a window on the input that keeps count of its place.
type scanner struct {
	source io.Reader
	err    error // why source gives no more
	buffer []byte

	window   string // read and not yet taken
	openLine int    // how many bytes of the input read so far follow its last newline

	// midSentence is set while a page break would not end the sentence. An empty line
	// may then be the start of one, unless the input has paused.
	midSentence bool
	idle        func() bool // may be nil

	rested bool // skipBlanks stopped at the end of a paragraph, without waiting for more

	offset    int64 // code points taken
	lines     int   // newlines taken
	lineBytes int   // bytes taken since the last line break
}

// ahead returns what is next: all up to the horizon, or at least up to the end
// of the line.
func (s *scanner) ahead() string {
	for s.err == nil && len(s.window) < horizon && len(s.window) <= s.openLine {
		s.fill()
	}
	return s.window[:min(len(s.window), horizon)]
}

func (s *scanner) fill() {
	if s.buffer == nil {
		s.buffer = make([]byte, readSize)
	}
	var n int
	n, s.err = s.source.Read(s.buffer)
	s.window += string(s.buffer[:n])
	s.openLine = len(s.window) - 1 - strings.LastIndexByte(s.window, '\n')
}

// take consumes n bytes.
func (s *scanner) take(n int) string {
	taken := s.window[:n]
	s.window = s.window[n:]
	s.offset += int64(utf8.RuneCountInString(taken))
	s.lineBytes += n
	return taken
}

// skipBlanks consumes the blanks before the next token. It returns their text
// unless they end a paragraph, when no sentence needs it. If they end one and
// no more has arrived, it rests there. A line break ends one if endsParagraph
// says so.
func (s *scanner) skipBlanks(endsParagraph func() bool) (string, gap) {
	kind, hasRested := glued, s.rested
	if hasRested {
		kind, s.rested = paragraph, false
	} else if w := s.window; len(w) > 1 && w[0] == ' ' && '!' <= w[1] && w[1] <= '~' {
		return s.take(1), space
	}
	var text, short string
	lineBefore := s.lineBytes
	for {
		blanks := s.take(blankLength(s.ahead()))
		if blanks == "" {
			if s.midSentence && !hasRested && len(short) <= maxPageGapBytes && strings.Contains(short, "\f") {
				return short, pageGap(short)
			}
			if kind == lineBreak && (lineBefore > maxWrapBytes || s.atLongLine()) {
				kind = hardBreak
			}
			return text, kind
		}
		s.lines += strings.Count(blanks, "\n")
		if strings.ContainsFunc(blanks, isLineBreak) {
			s.lineBytes = 0
		}
		if len(short) <= maxPageGapBytes {
			short += blanks
		}
		if kind != paragraph {
			text += blanks
			kind = classify(text)
		}
		if kind == paragraph {
			text = ""
		}
		if s.window == "" && s.err == nil && !hasRested && (kind == paragraph && (!s.midSentence || s.isIdle()) || kind == lineBreak && endsParagraph()) {
			s.rested = true
			return "", paragraph
		}
	}
}

func (s *scanner) isIdle() bool { return s.idle != nil && s.idle() }

func pageGap(blanks string) gap {
	if classify(strings.ReplaceAll(blanks, "\f", "")) == paragraph {
		return pageBreak
	}
	return lineBreak
}

// blankLength measures the blanks that start s, or the invisible characters
// that do so and touch no word.
func blankLength(s string) int {
	if n := span(s, isBlank); n > 0 {
		return n
	}
	if n := span(s, isInvisible); n > 0 && (n > MaxWordBytes/2 || isBlank(firstRune(s[n:]))) {
		return n
	}
	return 0
}

func classify(blanks string) gap {
	breaks := -strings.Count(blanks, "\r\n")
	for _, r := range blanks {
		if isLineBreak(r) {
			breaks++
		}
	}
	switch {
	case breaks > 1 || len(blanks) > maxGapBytes || strings.ContainsAny(blanks, "\f\u2029"):
		return paragraph
	case breaks == 1:
		return lineBreak
	}
	return space
}

func (s *scanner) atLongLine() bool {
	line := s.ahead()
	return len(line) > maxWrapBytes && !strings.ContainsFunc(line[:maxWrapBytes+1], isLineBreak)
}
