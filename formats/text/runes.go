package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isBlank is true of spaces of any width, including none, and of control
// characters.
func isBlank(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7f
	}
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

// isInvisible is true of soft hyphens, joiners and direction marks. They belong
// to the word that they touch, and are blank if they touch none.
func isInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) && !isBlank(r) }

// clings reports whether r belongs with the character before it.
func clings(r rune) bool { return r >= utf8.RuneSelf && (unicode.IsMark(r) || isInvisible(r)) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isWordRune(r rune) bool { return isAlphanumeric(r) || clings(r) }

func isApostrophe(r rune) bool { return r == '\'' || r == '’' || r == '´' || r == '‘' || r == '`' }

func isHyphen(r rune) bool { return r == '-' || r == '\u2010' || r == '\u2011' }

func isLineBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\v' || r == '\u0085' || r == '\u2028'
}

// firstRune returns 0, which is blank, for an empty string. So does lastRune.
func firstRune(s string) rune {
	for _, r := range s {
		return r
	}
	return 0
}

func lastRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func dropRune(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[size:]
}

// span returns the length in bytes of the run of matching runes that starts s.
func span(s string, matches func(rune) bool) int {
	for i, r := range s {
		if !matches(r) {
			return i
		}
	}
	return len(s)
}

func consistsOf(s string, matches func(rune) bool) bool { return s != "" && span(s, matches) == len(s) }

func oneOf(set string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(set, r) }
}

// letters counts the characters of s, however its accents are encoded.
func letters(s string) int {
	n := 0
	for _, r := range s {
		if !clings(r) {
			n++
		}
	}
	return n
}

// truncate cuts s to at most limit bytes, between characters.
func truncate(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for end := limit; end > limit-utf8.UTFMax; end-- {
		if utf8.RuneStart(s[end]) {
			return s[:end]
		}
	}
	return s[:limit]
}
