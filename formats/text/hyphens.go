package text

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/internal/reading"
)

const softHyphen = '\u00ad'

// isBreakMark is true of what print and its transcriptions put where a line's end
// breaks a word.
func isBreakMark(r rune) bool { return isHyphen(r) || r == softHyphen || r == '¬' || r == '⸗' }

// join returns the word that head, which ends in a break mark, makes with the first
// word of the next line. It is empty if the two are words of their own.
func (l *language) join(head, tail string) string {
	mark, first := lastRune(head), firstRune(tail)
	stem := strings.TrimSuffix(head, string(mark))
	switch {
	case !isWordRune(lastRune(stem)) || !isAlphanumeric(first) || len(head)+len(tail) > MaxWordBytes:
		return ""
	case mark == softHyphen:
		return stem + tail
	case l.isConjunction(stem, tail[:wordRunLength(tail)]):
		return ""
	case unicode.IsLower(first) && !l.needsHyphen(stem, first),
		isCapitals(stem) && isCapitals(tail) && letters(stem)+letters(tail) > len("EU-VS"):
		return stem + tail
	case isHyphen(mark):
		return head + tail // Nord-Amerika
	}
	return stem + "-" + tail
}

// needsHyphen is true where spelling has one before a small letter: EU-landen,
// 18-jarig, tv-toestel, zee-eend.
func (l *language) needsHyphen(stem string, next rune) bool {
	last := lastRune(stem)
	return isCapitals(stem) || unicode.IsDigit(last) || consistsOf(stem, oneOf("bcdfghjklmnpqrstvwxz")) ||
		l.is(string(last)+string(next), vowelClash)
}

// isConjunction asks every language if l lists none. Then it has to tell Dutch
// "in- en" from German "Frau-en".
func (l *language) isConjunction(before, word string) bool {
	if l.ownAbbreviations || l.is(word, conjunction) {
		return l.is(word, conjunction)
	}
	for _, other := range languages() {
		if other.is(word, conjunction) {
			return word != "en" || !strings.ContainsRune("eiuy", lastRune(before))
		}
	}
	return false
}

// joinBroken adds to the latest word its rest on the next line, and reports whether it has.
func (s *splitter) joinBroken() bool {
	latest, parts := &s.sentence[len(s.sentence)-1], 1
	head := latest.form
	if next := s.peek(0); next.gap == glued && isBreakMark(firstRune(next.form)) && dropRune(next.form) == "" {
		head, parts = head+next.form, 2
	} else if next.gap < lineBreak || !isBreakMark(lastRune(head)) {
		return false
	}
	tail := *s.peek(parts - 1)
	if tail.kind != word || tail.gap < lineBreak || tail.gap == paragraph || !s.language.has(reading.FinerWords) {
		return false
	}
	joined := s.language.join(head, tail.form)
	if joined == "" || s.language.penn && len(joined) >= len(head)+len(tail.form) { // there a hyphen is a word
		return false
	}
	if !s.joinHyphens && lastRune(head) != softHyphen {
		s.broken++
		return false
	}
	source := cmp.Or(latest.source, latest.form)
	for _, part := range s.queue[:parts] {
		source += part.blanks + part.form
		s.bytes += len(part.blanks) + len(part.form)
	}
	latest.form, latest.source, latest.end = joined, source, tail.end
	s.queue = s.queue[:copy(s.queue, s.queue[parts:])]
	return true
}

// Unwrap makes one line of text whose lines end in line feeds, and joins the words
// that are broken there.
func (c *Cutter) Unwrap(text string) string {
	var line []byte
	for next := range strings.SplitSeq(text, "\n") {
		if next = strings.Trim(next, " "); next == "" {
			continue
		}
		end := string(line[max(0, len(line)-MaxWordBytes):])
		head := end[strings.LastIndexByte(end, ' ')+1:]
		head = head[span(head, func(r rune) bool { return !isAlphanumeric(r) }):]
		tail := next[:wordRunLength(next)]
		if isBreakMark(lastRune(head)) {
			if joined := c.language.join(head, tail); joined != "" {
				line = append(append(line[:len(line)-len(head)], joined...), next[len(tail):]...)
				continue
			}
			if stem, isOpen := strings.CutSuffix(head, "¬"); isOpen && stem != "" {
				line = append(line[:len(line)-len("¬")], '-')
			}
		}
		if len(line) > 0 {
			line = append(line, ' ')
		}
		line = append(line, next...)
	}
	return string(line)
}
