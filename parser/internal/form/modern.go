package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// oldPrint has the long s, the round r, the small e over a vowel, the double
// hyphen, the ligatures, and the apostrophe that is coded as a letter.
var oldPrint = strings.NewReplacer(
	"ſ", "s", "ꝛ", "r", "⸗", "-", "ʼ", "'",
	"a\u0364", "ä", "o\u0364", "ö", "u\u0364", "ü", "A\u0364", "Ä", "O\u0364", "Ö", "U\u0364", "Ü",
	"ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st", "ĳ", "ij", "Ĳ", "IJ",
)

func modern(word *tree.Word) string {
	form := cmp.Or(word.Normal, word.Form)
	for i := range len(form) {
		if form[i] >= 0xC4 { // the first byte of a letter past Latin-1
			return oldPrint.Replace(form)
		}
	}
	return form
}

// Modern returns words in their normal forms and in today's letters. They are a
// copy only if that changes any.
func Modern(words []tree.Word) []tree.Word {
	for i := range words {
		if modern(&words[i]) != words[i].Form {
			words = slices.Clone(words)
			for j := range words {
				words[j].Form = modern(&words[j])
			}
			break
		}
	}
	return words
}
