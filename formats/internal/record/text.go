package record

import (
	"strings"

	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/tree"
)

// Line returns a sentence's text on one line, with the words whole that a line's
// end has broken. It is empty if the sentence has no text.
func Line(s *tree.Sentence) string {
	text := s.Text
	if strings.ContainsAny(text, "\n\r\f") && len(s.Words) > 0 {
		text = withWholeWords([]rune(text), s.Words)
	}
	return strings.Join(strings.FieldsFunc(text, escape.IsBlank), " ")
}

func withWholeWords(text []rune, words []tree.Word) string {
	var whole strings.Builder
	first, done := words[0].Start, int64(0)
	if words[len(words)-1].End-first != int64(len(text)) {
		return string(text) // the offsets are not those of this text
	}
	for _, word := range words {
		if word.Start-first < done || word.End < word.Start || word.End-first > int64(len(text)) {
			return string(text)
		}
		whole.WriteString(string(text[done:word.Start-first]) + word.Form)
		done = word.End - first
	}
	return whole.String()
}
