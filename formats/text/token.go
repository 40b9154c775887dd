package text

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/crossbranch/crossbranch/internal/reading"
)

// A kind is what the splitter needs to know of a token.
type kind uint8

const (
	end kind = iota // there is no more input
	word
	fullStop
	exclamation // or a question mark
	ellipsis
	quote
	opening
	closing
	pause // a comma, colon or semicolon
	emoticon
	symbol
)

type token struct {
	form   string
	source string // the form as it is written, if a line's end breaks it
	blanks string // the source between the token before and this one
	start  int64
	end    int64
	line   int
	kind   kind
	gap    gap

	resting bool // an end for now: more input may come
}

// A lexer finds the token at the start of a string. It leaves every final full
// stop apart, since only the words around it tell an abbreviation.
type lexer struct {
	language      *language
	inSingleQuote bool
	latest        token // lexed
}

// lex returns the length and kind of the token that starts s, which does not
// start with a blank.
func (l *lexer) lex(s string, afterBlank bool) (int, kind) {
	start := span(s, isInvisible)
	n, kind := l.lexWord(s[start:], afterBlank), word
	if n == 0 {
		n, kind = l.lexPunctuation(s[start:], afterBlank)
	}
	n += start
	return n + span(s[n:], clings), kind
}

func (l *lexer) lexPunctuation(s string, afterBlank bool) (int, kind) {
	if n := l.emoticonLength(s); n > 0 && afterBlank {
		return n, emoticon
	}
	r, size := firstRune(s), len(s)-len(dropRune(s))
	run := span(s, func(next rune) bool { return next == r })
	switch r {
	case '.', '…':
		if n := span(s, oneOf(".…")); n > 1 {
			return n, ellipsis
		}
		if afterBlank && firstRune(s[size:]) == '@' && l.language.has(reading.WebText) {
			return size, symbol // makes a reply public
		}
		return size, fullStop
	case '。', '।':
		return size, fullStop
	case '!', '?', '！', '？', '؟':
		if l.language.penn {
			size = max(size, span(s, oneOf("!?")))
		}
		return size, exclamation
	case ',':
		if run == 2 {
			return run, quote
		}
		return size, pause
	case ':', ';':
		return size, pause
	case '\'', '`', '´', '‘', '’', '‚':
		if run == 2*size {
			return 2 * size, quote
		}
		l.inSingleQuote = afterBlank && !isBlank(firstRune(s[size:]))
		return size, quote
	case '"', '“', '”', '„', '«', '»', '‹', '›':
		return size, quote
	case '(', '[', '{':
		return size, opening
	case ')', ']', '}':
		return size, closing
	case '-', '*', '=', '_', '+', '#', '~', '§':
		return run, symbol
	}
	return symbolLength(s)
}

// symbolLength keeps an emoji whole, with its modifiers and joined parts.
func symbolLength(s string) (int, kind) {
	clusters := graphemes.FromString(s[:span(truncate(s, 64), func(r rune) bool { return !isBlank(r) })])
	clusters.Next()
	n := max(len(clusters.Value()), len(s)-len(dropRune(s)))
	if r := firstRune(s); r >= '☀' && r != unicode.ReplacementChar && unicode.Is(unicode.So, r) {
		return n, emoticon
	}
	return n, symbol
}

var face = regexp.MustCompile(`^[:;=]([-o'^]?([()DP]+|[dpOo/|])|[Ss])`)

// emoticonLength measures a face such as :-), ;D, =p or ;o).
func (l *lexer) emoticonLength(s string) int {
	if s == "" || !strings.ContainsRune(":;=", rune(s[0])) {
		return 0
	}
	found := cmp.Or(l.language.version.Face(), face).FindString(s)
	next := firstRune(s[len(found):])
	if isAlphanumeric(next) || next == '/' && !oneOf("()DP")(lastRune(found)) {
		return 0
	}
	return len(found)
}
