package text

import (
	"strings"
	"time"
	"unicode"
)

// pennFile is the table in a language's file that asks for words as the Penn
// treebanks since OntoNotes cut them.
type pennFile struct {
	Contractions              string // with a bar at the cut
	Prefixes, Suffixes, Whole string
	Units                     string
}

func (l *language) learnPenn(file *pennFile) {
	l.penn, l.cuts = true, map[string]int{}
	for contraction := range strings.FieldsSeq(file.Contractions) {
		l.cuts[strings.Replace(contraction, "|", "", 1)] = strings.IndexByte(contraction, '|')
	}
	l.assign(map[role]string{boundPrefix: file.Prefixes, boundSuffix: file.Suffixes, indivisible: file.Whole, unit: file.Units})
}

// pennLength returns the length of the first of the words that Penn makes of
// what other treebanks take for one.
func (l *language) pennLength(word string) int {
	if isAddress(word) {
		return len(word)
	}
	word = word[:l.compoundPartLength(word)]
	if n := l.contractionLength(word); n > 0 {
		return n
	}
	if n := span(word, oneOf("0123456789.,:")); n > 0 && l.is(word[n:], unit) {
		return n
	}
	if n := span(word, unicode.IsDigit); n > 0 && isApostrophe(firstRune(word[n:])) && dropRune(word[n:]) == "s" {
		return len(word) // the 1990's
	}
	for host := l.hostLength(word); host > 0; host = l.hostLength(word) {
		word = word[:host] // shouldn't've
	}
	return len(word)
}

// isAddress is true of a.b@example.org, #well-known and my-site.org/a.
func isAddress(word string) bool {
	if strings.ContainsAny(word, "@#") {
		return true
	}
	host, _, _ := strings.Cut(word, "/")
	dot := strings.LastIndexByte(host, '.')
	return dot > 1 && len(host)-dot > 2 && consistsOf(host[dot+1:], unicode.IsLower) && !strings.Contains(host, ".-")
}

func isJoint(r rune) bool { return isHyphen(r) || r == '/' || r == '–' }

// compoundPartLength measures word up to the first hyphen or slash that is a
// word of its own.
func (l *language) compoundPartLength(word string) int {
	if l.is(word, indivisible) || isCode(word) {
		return len(word)
	}
	for start := 0; ; {
		joint := strings.IndexFunc(word[start:], isJoint)
		if joint < 0 {
			return len(word)
		}
		joint += start
		rest := dropRune(word[joint:])
		if joint > 0 && !l.binds(word[start:joint], firstRune(word[joint:]), rest) {
			return joint
		}
		start = len(word) - len(rest)
	}
}

// isCode is true of dates, fractions, and telephone and postal numbers, and not
// of a range such as 7-10.
func isCode(word string) bool {
	if date, _, isMoment := strings.Cut(word, "T"); isMoment && len(date) == len(time.DateOnly) {
		word = date
	}
	if !consistsOf(word, oneOf("0123456789-/")) {
		return false
	}
	first, second, _ := strings.Cut(word, "-")
	return strings.ContainsAny(second, "-/") || strings.Contains(first, "/") || len(second) == 4 && (len(first) == 3 || len(first) == 5)
}

// binds reports whether a joint stays inside a word, between part and rest.
func (l *language) binds(part string, joint rune, rest string) bool {
	if !isHyphen(joint) {
		return false
	}
	next := rest[:wordRunLength(rest)]
	if next != rest && l.is(next, frequent) {
		return false // over-the-counter
	}
	isLetter := letters(part) == 1 && unicode.IsLetter(firstRune(part))                              // e-mail, T-shirt
	isModel := unicode.IsUpper(lastRune(part)) && unicode.IsDigit(firstRune(next))                   // COX-2
	return isLetter || isModel || l.is(part, boundPrefix) || l.is(next, boundSuffix) && next == rest // non-stop, ten-fold
}

// contractionLength measures the first half of a word such as "gonna", or returns 0.
func (l *language) contractionLength(word string) int {
	if word == "IM" {
		return 0
	}
	var buffer [maxListedBytes]byte
	rest := word
	for range l.cuts[string(l.fold(buffer[:0], word))] {
		rest = dropRune(rest)
	}
	return len(word) - len(rest)
}

// pennSuffixLength measures punctuation that ends a word, as in "pre- and
// post-war", "goin'" and "Ca2+". A possessive's apostrophe is a word of its own.
func (l *lexer) pennSuffixLength(word, rest string) int {
	r, tail := firstRune(rest), dropRune(rest)
	if n := span(rest, oneOf("+")); n > 0 && unicode.IsUpper(firstRune(word)) && !isAlphanumeric(firstRune(rest[n:])) {
		return n
	}
	isOpenPrefix := isHyphen(r) && isBlank(firstRune(tail)) && l.language.is(word, boundPrefix)
	dropsLetter := isApostrophe(r) && !l.inSingleQuote && !isApostrophe(firstRune(tail)) &&
		(strings.HasSuffix(word, "in") && len(word) > len("in") || word == "o")
	if isOpenPrefix || dropsLetter {
		return len(rest) - len(tail)
	}
	return 0
}
