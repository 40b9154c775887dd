package network

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// MaxFormBytes is the longest word that a network reads whole. Of a longer one
// it reads both ends.
const MaxFormBytes = 96

func clip(form string) string {
	if len(form) <= MaxFormBytes {
		return form
	}
	return form[:MaxFormBytes/2] + form[len(form)-MaxFormBytes/2:]
}

// Normalise returns a word as a network knows it. Treebanks and texts differ in
// their quotes, dashes and accents' encoding, so both are brought to one form.
func Normalise(form string) string {
	switch form {
	case "``", "''", ",,":
		return `"`
	case "…":
		return "..."
	}
	return norm.NFC.String(strings.Map(plainRune, clip(form)))
}

func plainRune(r rune) rune {
	switch r {
	case '„', '“', '”', '‟', '«', '»':
		return '"'
	case '‚', '‘', '’', '‛', '‹', '›', '`', '´':
		return '\''
	case '‐', '‑', '‒', '–', '—', '―':
		return '-'
	}
	if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) { // soft hyphens and the like
		return -1
	}
	return r
}

// vectorRow finds a word's pretrained vector. As Polyglot does, it retries with
// digits as # and in other letter cases.
func (v *Vocabulary) vectorRow(form string) int {
	number := v.VectorWords.Of(form)
	if number == 0 {
		form = strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return '#'
			}
			return r
		}, form)
		for _, recase := range []func(string) string{strings.Clone, strings.ToLower, capitalise, strings.ToUpper} {
			if number = v.VectorWords.Of(recase(form)); number != 0 {
				break
			}
		}
	}
	return int(v.VectorRows[number])
}

func capitalise(form string) string {
	runes := []rune(strings.ToLower(form))
	if len(runes) > 0 {
		runes[0] = unicode.ToTitle(runes[0])
	}
	return string(runes)
}
