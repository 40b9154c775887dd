package text

import (
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/internal/reading"
)

// maxOpeners is how many quotes, brackets and dashes are skipped in search of
// the word that would start the next sentence.
const maxOpeners = 4

const consonants = "bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ"

// atBreak reports whether the layout ends the sentence here.
func (s *splitter) atBreak() bool {
	switch s.peek(0).gap {
	case paragraph:
		return true
	case pageBreak:
		if unicode.IsLower(firstRune(s.last(0).form)) {
			return false
		}
		fallthrough
	case hardBreak:
		return s.last(0).form != "," && !unicode.IsLower(firstRune(s.upcoming(0).form))
	}
	return false
}

// upcoming returns the first token from i on that is not opening punctuation,
// or an empty token if the paragraph ends first.
func (s *splitter) upcoming(i int) token {
	for limit := i + maxOpeners; ; i++ {
		t := s.peek(i)
		if t.gap == paragraph {
			return token{}
		}
		isDash := t.kind == symbol && unicode.Is(unicode.Pd, firstRune(t.form))
		if i == limit || t.kind != quote && t.kind != opening && !isDash {
			return *t
		}
	}
}

// opensSentence reports whether t is a word that has a capital only at the
// start of a sentence.
func (s *splitter) opensSentence(t token) bool {
	capital := unicode.IsUpper(firstRune(t.form)) || s.language.isApostrophe(firstRune(t.form))
	return capital && s.language.is(t.form, opener)
}

// placeFullStop deals with a full stop that touches the latest word, and reports
// whether it is the word's own and also ends the sentence. If it is not the
// word's own, it stays in the queue.
func (s *splitter) placeFullStop() bool {
	form, next := s.last(0).form, s.upcoming(1)
	switch {
	case form[0] == '.': // .05 or .NET
	case isCapitals(form) && !isCapitals(next.form) && !consistsOf(form, oneOf("IVX")):
		// An acronym such as NL is not the abbreviation nl.
	case s.language.is(form, leading):
		s.absorb()
	case s.language.is(form, abbreviation) || s.language.endsInAbbreviation(form) || isDotted(form):
		ends := s.opensSentence(next) && !s.isName(next) && s.brackets == 0
		if s.language.penn && (ends && s.layout == running || next.kind == end) {
			break // the sentence gets the full stop
		}
		s.absorb()
		if ends {
			s.placeClosers()
			return true
		}
	case s.peek(1).kind == quote && s.peek(1).gap == glued:
		// The full stop ends a quotation.
	case unicode.IsDigit(firstRune(form)) || len(form) > 1 && consistsOf(form, oneOf("IVX")):
		if s.isOrdinal(form, next) {
			s.absorb()
		}
	case s.isUnlistedAbbreviation(form, next):
		s.absorb()
	}
	return false
}

// isName reports whether next goes on with a name, as in "dr. J. De Vries".
func (s *splitter) isName(next token) bool {
	before := s.last(1)
	afterTitle := before.kind == word && strings.HasSuffix(before.form, ".") && unicode.IsUpper(firstRune(s.last(0).form))
	return s.language.is(next.form, nameParticle) || afterTitle && s.language.is(strings.TrimSuffix(before.form, "."), leading)
}

func isCapitals(form string) bool { return letters(form) > 1 && consistsOf(form, unicode.IsUpper) }

// isDotted is true of abbreviations such as a.s and P.v.d.A, and not of nu.nl.
func isDotted(form string) bool {
	if !strings.Contains(form, ".") || strings.ContainsAny(form, "0123456789@/") {
		return false
	}
	if strings.Contains(form, ".-") {
		return letters(form[strings.LastIndexByte(form, '-')+1:]) <= 4
	}
	hasInitial := false
	for part := range strings.SplitSeq(form, ".") {
		if letters(part) > 4 {
			return false
		}
		hasInitial = hasInitial || letters(part) == 1 || unicode.IsUpper(firstRune(part))
	}
	return hasInitial
}

// isOrdinal reports whether a number owns the full stop after it.
func (s *splitter) isOrdinal(number string, next token) bool {
	isSmall := len(number) <= 3 && (consistsOf(number, unicode.IsDigit) || consistsOf(number, oneOf("IVX")))
	isDayAndMonth := len(number) <= len("31.12") && strings.Count(number, ".") == 1 && strings.IndexByte(number, '.') >= len(number)-3
	switch {
	case next.kind == end || !isSmall && !isDayAndMonth:
		return false
	case len(s.sentence) == 1: // it numbers an item of a list
		return true
	case !s.language.dottedOrdinals || s.opensSentence(next):
		return false
	}
	return !unicode.IsUpper(firstRune(next.form)) ||
		s.language.is(s.last(1).form, beforeOrdinal) || s.language.is(next.form, afterOrdinal)
}

// isUnlistedAbbreviation judges a word with a full stop by its shape and by
// what follows.
func (s *splitter) isUnlistedAbbreviation(form string, next token) bool {
	first := firstRune(next.form)
	isPlainWord := unicode.IsLower(firstRune(form)) && s.language.is(form, opener)
	switch {
	case next.kind == end:
		return false
	case next.kind == pause:
		return true
	case letters(form) == 1 && !isPlainWord: // an initial, or half of "z. B."
		if strings.HasSuffix(s.last(1).form, ".") && letters(s.last(1).form) == 2 {
			return true
		}
		return !s.opensSentence(next) || s.isName(next) || letters(next.form) == 1
	case s.isCitation(form, next):
		return true
	case s.language.is(form, ambiguous):
		return unicode.IsDigit(first) || unicode.IsLower(first) || next.kind == closing || consistsOf(next.form, oneOf("IVX"))
	case unicode.IsLower(first):
		// Lower case says little in a sentence that itself starts with it.
		isShort := letters(form) <= 4 && !unicode.IsLower(firstRune(s.sentence[0].form))
		return !s.language.is(form, opener) && (isShort || consistsOf(form, oneOf(consonants)))
	}
	return false
}

// isCitation reports whether a short name and a number cite a work, as in
// "Hab. 2:4" and "(Aen. 6)".
func (s *splitter) isCitation(form string, next token) bool {
	return unicode.IsDigit(firstRune(next.form)) && unicode.IsUpper(firstRune(form)) && letters(form) <= 5 &&
		(s.brackets > 0 || strings.Contains(next.form, ":") && !s.language.is(s.last(1).form, frequent)) &&
		s.language.has(reading.FinerWords)
}

// atSpeechTag reports whether what comes next says who spoke, as in "I shouted" and
// "Mr. Hale quietly asked". Any other pronoun would be in lower case.
func (s *splitter) atSpeechTag() bool {
	const longest = 6
	if first := s.peek(0); first.form != "I" && s.opensSentence(*first) {
		return false
	}
	for i := 0; i < longest && s.peek(i).gap < hardBreak; i++ {
		switch t := *s.peek(i); {
		case i > 0 && s.language.is(t.form, speechVerb):
			return true
		case t.kind == word && (unicode.IsUpper(firstRune(t.form)) || strings.HasSuffix(t.form, "ly")):
		case i == 0 || t.form != "." || !s.language.is(s.peek(i-1).form, leading):
			return false
		}
	}
	return false
}

// placeEnding places what belongs with the latest token, which is a mark that
// can end a sentence, and reports whether it does.
func (s *splitter) placeEnding() bool {
	mark, bracketsBefore := s.last(0), s.brackets
	s.placeClosers()
	next := s.upcoming(0)
	switch {
	case next.kind == end: // a last dash is no sentence
		return false
	case s.peek(0).kind == pause || len(s.sentence) == 1 && mark.kind == ellipsis:
		return false
	case s.brackets < bracketsBefore && s.sentence[0].kind != opening && mark.kind != fullStop:
		return s.opensSentence(next) // an aside (really!) in a sentence
	case unicode.IsLower(firstRune(next.form)):
		// Careless writers start in lower case, but so does the clause after a quotation.
		return mark.kind == fullStop && s.last(0) == mark && s.peek(0).kind == word && s.brackets == 0
	}
	return mark.kind == fullStop || s.last(0).kind != quote || !s.atSpeechTag()
}

// placeClosers places the further marks, closing quotes, closing brackets and
// footnote markers after the end of a sentence.
func (s *splitter) placeClosers() {
	for !s.isFull() {
		n := s.footnoteLength()
		if n == 0 && !s.closes() {
			return
		}
		for range max(n, 1) {
			s.place()
		}
	}
}

// footnoteLength counts the tokens of a marker such as [1], [note 2] or ³ that
// touches the sentence.
func (s *splitter) footnoteLength() int {
	const longest = len("[1,2]")
	switch first := s.peek(0); {
	case first.gap != glued || !s.language.has(reading.WebText):
		return 0
	case consistsOf(first.form, oneOf("⁰¹²³⁴⁵⁶⁷⁸⁹")):
		return 1
	case first.form != "[":
		return 0
	}
	for n := 1; n < longest && s.peek(n).gap < hardBreak; n++ {
		if s.peek(n).form == "]" {
			return n + 1
		}
	}
	return 0
}

func (s *splitter) closes() bool {
	t := *s.peek(0)
	if t.gap >= hardBreak {
		return false
	}
	switch t.kind {
	case fullStop, exclamation, closing, emoticon:
		return true
	case ellipsis:
		return t.gap == glued || s.peek(1).gap != glued
	case quote:
		return s.quoteCloses()
	}
	return false
}

// quoteCloses tells which way the next token, a quotation mark, faces. Few marks
// say so themselves: » opens in German and closes in French.
func (s *splitter) quoteCloses() bool {
	mark := *s.peek(0)
	touchesBefore := mark.gap == glued && mark.start > 0
	touchesAfter := s.peek(1).gap == glued && s.peek(1).kind == word
	switch {
	case mark.form == ",," || mark.form == "„" || mark.form == "``":
		return false
	case touchesBefore != touchesAfter:
		return touchesBefore
	}
	return s.inQuote || mark.form == "''" || mark.form == "”"
}
