package vertical

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A layout says which column holds what, with -1 for none.
type layout struct {
	form, tag, lemma, morph, normal int

	numbered bool // a column that counts the words comes before those

	endAtStops bool // nothing else marks the ends of sentences
}

func (l layout) word(line string) (word tree.Word) {
	column := 0
	if l.numbered {
		column--
	}
	for value := range strings.SplitSeq(line, "\t") {
		value = unescape(strings.Trim(value, " "))
		switch {
		case column < 0:
		case column == l.form:
			word.Form = value
		case value == "_" || value == "<unknown>":
		case column == l.tag:
			word.Tag = value
		case column == l.lemma:
			word.Lemma = value
		case column == l.morph:
			word.Morph = value
		case column == l.normal:
			word.Normal = value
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

	words, prose    int // lines with one word, and with several
	letterWords     int
	counting, count int // lines whose first column is 1 or goes on counting; its latest value
	columns         int
	ragged          int      // lines whose count of columns is not that of the first
	stops           int      // words that are punctuation
	likeWord        [6]int   // how often each column starts as a word of letters does
	likeTag         [6]int   // and how often it has the shape of a tag or of features
	declared        []string // the columns' names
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
		tags := parseMarkup(line)
		for _, tag := range tags {
			s.sentences, s.documents = s.sentences || tag.isSentence(), s.documents || tag.isDocument()
		}
		if tags == nil && line != "" {
			s.blankBetweenWords = s.blankBetweenWords || afterBlank && s.words > 0
			s.addWord(strings.Split(line, "\t"))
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
	if s.words++; s.words > 1 && len(columns) != s.columns || strings.Contains(strings.TrimSpace(columns[0]), " ") {
		s.ragged++
	}
	if count, err := strconv.Atoi(columns[0]); err == nil && len(columns) > 1 {
		if count == 1 || count == s.count+1 {
			s.counting++
		}
		s.count = count
	}
	s.columns = max(s.columns, len(columns))
	word := strings.ToLower(columns[0])
	if !strings.ContainsFunc(word, unicode.IsLetter) {
		if strings.Trim(word, ".,!?") == "" {
			s.stops++
		}
		return
	}
	s.letterWords++
	for i, value := range columns[:min(len(columns), len(s.likeWord))] {
		if strings.HasPrefix(strings.ToLower(value), word[:min(len(word), 3)]) && (value == columns[0] || !isTag(value)) {
			s.likeWord[i]++
		} else if isTag(value) {
			s.likeTag[i]++
		}
	}
}

func isTag(value string) bool {
	return strings.ContainsAny(value, "=|(") || len(value) > 1 && !strings.ContainsFunc(value, unicode.IsLower)
}

func (s sample) isVertical() bool {
	return s.startsWithMarkup && (s.sentences || s.documents) && s.words > 10*s.prose
}

// isBare is true of a tagger's output, which has no markup. A list of words and
// their counts has neither lemmas nor punctuation.
func (s sample) isBare() bool {
	isRegular := s.columns > 1 && s.letterWords > 1 && 20*(s.ragged+s.prose) <= s.words
	return isRegular && s.letterWords > s.words/2 && (s.stops > 0 || s.columns > 2 && 2*s.likeWord[s.lemmaColumn()] > s.letterWords)
}

// lemmaColumn returns the column that is most like the words, the third if in doubt.
func (s sample) lemmaColumn() int {
	best := 2
	for i := 1; i < len(s.likeWord); i++ {
		if s.likeWord[i] > s.likeWord[best] && 2*s.likeWord[i] > s.letterWords {
			best = i
		}
	}
	return best
}

var rowNumber = regexp.MustCompile(`(?m)(^|\r) *\d+\t`)

func layoutOf(in *formats.Input) layout {
	s := survey(in.Head())
	if s.declared != nil || s.counting < 2 || 10*s.counting < 8*s.words || !in.Reading.Has(reading.MoreFormats) {
		return s.layout(in)
	}
	in.Notice(0, "the first column numbers the words, and is not read; the others are counted without it")
	l := survey(rowNumber.ReplaceAll(in.Head(), []byte("$1"))).layout(in)
	l.numbered = true
	return l
}

// layout also tells the user what it guesses.
func (s sample) layout(in *formats.Input) layout {
	l := layout{form: 0, tag: 1, lemma: 2, morph: -1, normal: -1, endAtStops: !s.sentences && !s.blankBetweenWords}
	switch {
	case s.declared != nil:
		l.form, l.lemma = max(s.named("word"), 0), s.named("lemma")
		l.tag, l.morph = s.named("pos", "tag", "xpos", "upos"), s.named("msd", "morph", "feats")
		if in.Reading.Has(reading.NormalForms) {
			l.normal = s.named("norm", "normal", "normalized", "reg")
		}
	case s.lemmaColumn() == 1:
		l.tag, l.lemma = 2, 1
		in.Notice(0, "the second column looks like lemmas, and is read so")
	case s.lemmaColumn() > 2:
		l.lemma = s.lemmaColumn()
		in.Notice(0, fmt.Sprintf("column %d looks like lemmas, and is read so", l.lemma+1))
	case 2*s.likeTag[2] > s.letterWords:
		l.lemma = -1
		in.Notice(0, "the third column does not look like lemmas, and is not read")
	}
	if unread := s.columns - 3; unread > 0 && s.declared == nil {
		in.Notice(0, fmt.Sprintf("further columns that are not read: %d", unread))
	}
	if l.endAtStops && s.words > 0 {
		in.Notice(0, "has no <s> tags; sentences end at . ! and ?")
	}
	return l
}

func (s sample) named(names ...string) int {
	return slices.IndexFunc(s.declared, func(name string) bool { return slices.Contains(names, name) })
}
