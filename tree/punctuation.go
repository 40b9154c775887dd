package tree

import (
	"strings"
	"unicode"
)

// IsPunctuation reports whether w has a punctuation tag of the NEGRA, Alpino,
// Penn, French or Universal Dependencies tag sets, or consists of punctuation
// marks. Signs that are read out as words, such as % and &, and the apostrophe,
// which may be a possessive, count only by their tag.
func (w Word) IsPunctuation() bool {
	switch w.Tag {
	case "$,", "$.", "$(", "$[", "$*LRB*",
		"let", "LET", "let()", "LET()", "let[]", "LET[]", "punct", "PUNCT", "PONCT",
		",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP":
		return true
	}
	return w.Form != "" && !strings.ContainsFunc(w.Form, isNoMark)
}

func isNoMark(r rune) bool {
	return r != '`' && (!unicode.IsPunct(r) || strings.ContainsRune("%‰&§#@*_'’", r))
}
