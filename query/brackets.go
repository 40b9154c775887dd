package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/tree"
)

// An Example is a sentence that was typed with brackets around some of its words.
type Example struct {
	// Text is without the brackets, and ready to be parsed.
	Text string

	// likenesses has one for each character of Text that is no space, or nothing
	// for one outside the brackets.
	likenesses []Likeness
}

var likenessSuffix = scan.Token(`:(word|lemma|tag|any)\b`)

// ParseExample reads a sentence such as
//
//	Ik heb [een boek:lemma] gekocht [dat mooi is].
//
// The words in brackets are marked, or all if there are none. They match by the
// given likeness, unless a colon and another stand after them. A backslash takes
// away the meaning of the character after it.
func ParseExample(typed string, by Likeness) (Example, error) {
	if !slices.Contains(likenesses, by) {
		return Example{}, fmt.Errorf("a word is matched by word, lemma, tag or any, and not by %q", by)
	}
	var e Example
	var text strings.Builder
	var outside []int // the characters that are in no brackets
	opened, word, escaped, skipTo := -1, 0, false, 0
	for at, r := range typed {
		switch suffix := likenessSuffix().FindString(typed[at:]); {
		case at < skipTo:
		case r == '\\' && !escaped:
			escaped = true
		case !escaped && (r == '[' && opened >= 0 || r == ']' && opened < 0):
			return Example{}, locate(typed, &scan.Error{Offset: at, Message: fmt.Sprintf("this %c has no partner", r)})
		case !escaped && r == '[':
			opened, word = at, len(e.likenesses)
		case !escaped && r == ']':
			opened = -1
		case !escaped && suffix != "":
			for i := word; i < len(e.likenesses); i++ {
				e.likenesses[i] = Likeness(suffix[1:])
			}
			outside, skipTo = slices.DeleteFunc(outside, func(i int) bool { return i >= word }), at+len(suffix)
		case unicode.IsSpace(r):
			text.WriteRune(r)
			word, escaped = len(e.likenesses), false
		default:
			if text.WriteRune(r); opened < 0 && isVisible(r) {
				outside = append(outside, len(e.likenesses))
			}
			if escaped = false; isVisible(r) {
				e.likenesses = append(e.likenesses, by)
			}
		}
	}
	if opened >= 0 {
		return Example{}, locate(typed, &scan.Error{Offset: opened, Message: "this [ has no partner"})
	}
	if strings.Count(typed, "[") > strings.Count(typed, `\[`) {
		for _, i := range outside {
			e.likenesses[i] = ""
		}
	}
	e.Text = text.String()
	return e, nil
}

// isVisible tells the characters that cutting a text into words always keeps.
func isVisible(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }

// Marks finds the marked words in the parse of e.Text. Where the whole sentence is
// marked, its punctuation is not.
func (e Example) Marks(s *tree.Sentence) ([]Mark, error) {
	var marks []Mark
	rest, isWhole := e.likenesses, !slices.Contains(e.likenesses, "")
	for position, word := range s.Words {
		length := 0
		for _, r := range word.Form {
			if isVisible(r) {
				length++
			}
		}
		if length > len(rest) {
			return nil, errors.New("the parse has other words than the example")
		}
		if i := slices.IndexFunc(rest[:length], func(by Likeness) bool { return by != "" }); i >= 0 && (!isWhole || !word.IsPunctuation()) {
			marks = append(marks, Mark{position, rest[i]})
		}
		rest = rest[length:]
	}
	if len(rest) > 0 {
		return nil, errors.New("the example is more than one sentence")
	}
	return marks, nil
}
