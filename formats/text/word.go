package text

import (
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/internal/reading"
)

const minusSign = '\u2212'

// lexWord returns the length of the word, number or address that starts s, or 0.
func (l *lexer) lexWord(s string, afterBlank bool) int {
	if n := l.urlLength(s); n > 0 {
		return n
	}
	n := 0
	if !isAlphanumeric(firstRune(s)) {
		if n = l.prefixLength(s, afterBlank); n == 0 {
			return 0
		}
	}
	for {
		n += wordRunLength(s[n:])
		if n == len(s) || s[n] == ' ' {
			break
		}
		link := linkLength(s[:n], s[n:])
		if link == 0 {
			break
		}
		n += link
	}
	if l.language.penn {
		n = l.language.pennLength(s[:n])
		return n + l.pennSuffixLength(s[:n], s[n:])
	}
	if host := l.language.hostLength(s[:n]); host > 0 {
		return host
	}
	return n + l.suffixLength(s[:n], s[n:])
}

// wordRunLength is span(s, isWordRune), with a short cut for the bulk of all input.
func wordRunLength(s string) int {
	n := 0
	for n < len(s) && 'a' <= s[n]|0x20 && s[n]|0x20 <= 'z' {
		n++
	}
	return n + span(s[n:], isWordRune)
}

// prefixLength measures punctuation that starts a word, as in 's, '90, -5,
// .05, #tag and (ex-)man.
func (l *lexer) prefixLength(s string, afterBlank bool) int {
	r, rest := firstRune(s), dropRune(s)
	size, next := len(s)-len(rest), firstRune(rest)
	switch {
	case isApostrophe(r):
		n := wordRunLength(rest)
		isQuoted := isApostrophe(firstRune(rest[n:]))
		digits := rest[:n]
		if l.language.penn {
			digits = strings.TrimSuffix(digits, "s") // the '90s
		}
		isYear := afterBlank && len(digits) == 2 && consistsOf(digits, unicode.IsDigit) && r != '‘'
		if n > 0 && !isQuoted && (isYear || l.language.is(s[:size+n], elision) || l.language.isClitic(s[:size+n])) {
			return size
		}
	case isHyphen(r) && afterBlank && (unicode.IsLower(next) && !l.language.penn || unicode.IsDigit(next)),
		(r == '#' || r == '@') && afterBlank && unicode.IsLetter(next),
		r == '@' && l.language.has(reading.WebText) && unicode.IsLetter(next):
		return size
	case r == minusSign && unicode.IsDigit(next) && afterBlank && l.language.has(reading.FinerWords):
		return size
	case (r == '.' || r == '-' || r == minusSign) && l.language.has(reading.FinerWords):
		if afterBlank || l.latest.kind == symbol || l.latest.kind == opening || l.latest.kind == pause && unicode.IsDigit(next) {
			return l.dotPrefixLength(s)
		}
	case r == '(':
		if n := bracketLength(s); n > 0 && unicode.IsLower(firstRune(s[n:])) {
			return n
		}
	}
	return 0
}

// dotPrefixLength measures the start of .05, -.5, .NET or .txt. Before any other
// word, a dot is a full stop with its space on the wrong side.
func (l *lexer) dotPrefixLength(s string) int {
	rest, hasDot := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(s, "-"), string(minusSign)), ".")
	name := rest[:wordRunLength(rest)]
	isName := l.latest.kind != symbol && s[0] == '.' && letters(name) > 1 && !l.language.is(name, opener) &&
		(isCapitals(name) || unicode.IsLower(firstRune(name)) || name == "Net")
	if hasDot && (isName || unicode.IsDigit(firstRune(name))) {
		return len(s) - len(rest)
	}
	return 0
}

// linkLength measures the punctuation at the start of rest if it lies inside
// the word that starts with head.
func linkLength(head, rest string) int {
	r, tail := firstRune(rest), dropRune(rest)
	size, before, after := len(rest)-len(tail), lastRune(head), firstRune(tail)
	betweenDigits := unicode.IsDigit(before) && unicode.IsDigit(after)
	var links bool
	switch {
	case isHyphen(r):
		if isApostrophe(after) && unicode.IsDigit(before) && unicode.IsDigit(firstRune(dropRune(tail))) {
			return len(rest) - len(dropRune(tail)) // '40-'45
		}
		links = isAlphanumeric(after)
	case r == '.':
		if after == '-' && unicode.IsLetter(firstRune(tail[1:])) {
			return len(".-") // Dipl.-Ing.
		}
		links = betweenDigits || dotLinks(head, tail)
	case r == ',' || r == '–':
		links = betweenDigits
	case r == ':' || r == '*':
		links = betweenDigits || strings.HasPrefix(tail, "in") && unicode.IsLower(before) // Leser:innen
	case r == '&':
		links = unicode.IsUpper(before) && unicode.IsUpper(after)
	case r == '(':
		if n := bracketLength(rest); n <= len("(innen)") && unicode.IsLetter(before) && unicode.IsLower(after) {
			return n // student(en)
		}
	case isApostrophe(r), r == '/', r == '_', r == '@', r == '°', r == '·':
		links = isAlphanumeric(after)
	}
	if links {
		return size
	}
	return 0
}

// dotLinks tells the dots in d.w.z, v.Chr and nu.nl from those that only lack
// a space, as in Dr.Jansen, 20.März and Nr.5.
func dotLinks(head, tail string) bool {
	first := firstRune(tail)
	switch {
	case !unicode.IsLetter(first):
		return false
	case unicode.IsLower(first):
		return !consistsOf(head, unicode.IsDigit)
	}
	n := wordRunLength(tail)
	isShort := letters(tail[:n]) <= 3 && firstRune(tail[n:]) == '.'
	inCapitals := unicode.IsUpper(lastRune(head)) && !strings.ContainsFunc(tail[:n], unicode.IsLower)
	isAddress := firstRune(tail[n:]) == '@'
	return !unicode.IsDigit(lastRune(head)) && (isShort || inCapitals || isAddress)
}

// bracketLength measures a part of a word in brackets, such as (ex-), or returns 0.
func bracketLength(s string) int {
	n := 1 + wordRunLength(s[1:])
	if n == 1 {
		return 0
	}
	for _, closer := range []string{")", "-)"} {
		if strings.HasPrefix(s[n:], closer) {
			return n + len(closer)
		}
	}
	return 0
}

// suffixLength measures punctuation that ends a word, as in "in- en uitvoer",
// "Hans' boek" and "25,-".
func (l *lexer) suffixLength(word, rest string) int {
	r, tail := firstRune(rest), dropRune(rest)
	size, after := len(rest)-len(tail), firstRune(tail)
	switch {
	case isHyphen(r) && (isBlank(after) || after == ',' || after == '/' || after == ')'):
		return size
	case isApostrophe(r) && !l.inSingleQuote && isBlank(after) && strings.ContainsRune("sxzß", lastRune(word)):
		return size
	case r == ',' && unicode.IsDigit(lastRune(word)):
		if n := span(tail, oneOf("-–=")); n > 0 && !isAlphanumeric(firstRune(tail[n:])) {
			return size + n
		}
	}
	return 0
}

// hostLength returns the length of word without its clitic, or 0 if it has none.
func (l *language) hostLength(word string) int {
	if len(l.clitics) == 0 {
		return 0
	}
	at := strings.LastIndexFunc(word, l.isApostrophe)
	if l.penn && at > 0 && word[at-1:] == "sʼ" {
		return at // a possessive's
	}
	for _, start := range []int{at, at - len("n")} { // geht's, don't
		if start > 0 && l.isClitic(word[start:]) {
			return start
		}
	}
	return 0
}

// urlLength measures a web address without the punctuation that follows it.
func (l *lexer) urlLength(s string) int {
	if len(s) < len("www.x") || s[0] != 'h' && s[0] != 'w' && s[0] != 'f' {
		return 0
	}
	for _, scheme := range []string{"http://", "https://", "ftp://", "www."} {
		if !strings.HasPrefix(s, scheme) {
			continue
		}
		url := s[:span(s, func(r rune) bool { return !isBlank(r) && !strings.ContainsRune(`<>"“”„«»`, r) })]
		if !l.language.has(reading.WebText) {
			return reading.URLLength(url)
		}
		return len(strings.TrimRight(url[:balancedLength(url)], ".,;:!?…'’*([{"))
	}
	return 0
}

// balancedLength measures s up to the first bracket that closes one from before it.
func balancedLength(s string) int {
	depth := 0
	for i, r := range s {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(s)
}
