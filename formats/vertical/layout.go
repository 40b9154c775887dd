package vertical

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/tree"
)

// A layout says which column holds what, with -1 for none.
type layout struct {
	form, tag, lemma, morph int

	endAtStops bool // nothing else marks the ends of sentences
}

func (l layout) word(line string) (word tree.Word) {
	column := 0
	for value := range strings.SplitSeq(line, "\t") {
		value = unescape(strings.Trim(value, " "))
		switch {
		case column == l.form:
			word.Form = value
		case value == "_" || value == "<unknown>":
		case column == l.tag:
			word.Tag = value
		case column == l.lemma:
			word.Lemma = value
		case column == l.morph:
			word.Morph = value
		}
		column++
	}
	return word
}

// A sample is what the start of a file shows.
type sample struct {
	startsWithMarkup     bool
	sentences, documents bool // whether they are marked up
	blankBetweenWords    bool

	words, prose int // lines with one word, and with several
	columns      int
	likeWord     [3]int   // how often each column starts as the word does
	declared     []string // the columns' names
}

// declaration is the comment in which the Language Bank of Finland's corpora
// name their columns.
var declaration = regexp.MustCompile(`<!-- #vrt positional-attributes: (.*?) *-->`)

func survey(head []byte) (s sample) {
	text := strings.ReplaceAll(strings.ReplaceAll(string(head), "\r\n", "\n"), "\r", "\n")
	s.startsWithMarkup = strings.HasPrefix(strings.TrimSpace(text), "<")
	if match := declaration.FindStringSubmatch(text); match != nil {
		s.declared = strings.Fields(match[1])
	}
	afterBlank := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if tag, ok := parseMarkup(line); ok {
			s.sentences, s.documents = s.sentences || tag.isSentence(), s.documents || tag.isDocument()
		} else if line != "" {
			s.blankBetweenWords = s.blankBetweenWords || afterBlank && s.words > 0
			s.addWord(strings.Split(strings.ToLower(line), "\t"))
		}
		afterBlank = line == ""
	}
	return s
}

func (s *sample) addWord(columns []string) {
	if len(columns) == 1 && strings.ContainsAny(columns[0], " <>") {
		s.prose++
		return
	}
	s.words++
	s.columns = max(s.columns, len(columns))
	for i, value := range columns[:min(len(columns), len(s.likeWord))] {
		if strings.HasPrefix(value, columns[0][:min(len(columns[0]), 3)]) {
			s.likeWord[i]++
		}
	}
}

func (s sample) isVertical() bool {
	return s.startsWithMarkup && (s.sentences || s.documents) && s.words > 10*s.prose
}

// layout also tells the user what it guesses.
func (s sample) layout(in *formats.Input) layout {
	l := layout{form: 0, tag: 1, lemma: 2, morph: -1, endAtStops: !s.sentences && !s.blankBetweenWords}
	switch {
	case s.declared != nil:
		l.form, l.lemma = max(s.named("word"), 0), s.named("lemma")
		l.tag, l.morph = s.named("pos", "tag", "xpos", "upos"), s.named("msd", "morph", "feats")
	case s.likeWord[1] > s.likeWord[2] && 2*s.likeWord[1] > s.words:
		l.tag, l.lemma = 2, 1
		in.Notice(0, "the second column looks like lemmas, and is read so")
	}
	if unread := s.columns - 3; unread > 0 && s.declared == nil {
		in.Notice(0, fmt.Sprintf("columns after the third are not read: %d", unread))
	}
	if l.endAtStops && s.words > 0 {
		in.Notice(0, "has no <s> tags; sentences end at . ! and ?")
	}
	return l
}

func (s sample) named(names ...string) int {
	return slices.IndexFunc(s.declared, func(name string) bool { return slices.Contains(names, name) })
}
