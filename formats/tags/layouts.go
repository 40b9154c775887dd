package tags

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/tagged"
)

// slashed matches a first line that is word/TAG throughout.
var slashed = regexp.MustCompile(`^\s*(\S+/\S+[ \t]*)+([\r\n]|$)`)

// sentences yields the tokens of each sentence, never none, or an error.
func sentences(in *formats.Input) iter.Seq2[[]token, error] {
	head, _ := in.Reader.Peek(in.Reader.Size()) // a fault is left for the reader to find
	if slashed.Match(head) {
		return taggedSentences(in)
	}
	return columnSentences(in)
}

func taggedSentences(in *formats.Input) iter.Seq2[[]token, error] {
	return func(yield func([]token, error) bool) {
		for s, err := range tagged.Format.Read(in) {
			if fault, ok := errors.AsType[*formats.Error](err); ok {
				fault.BadSentence = false // every later sentence would be out of line
			}
			if err != nil {
				yield(nil, err)
				return
			}
			tokens := make([]token, len(s.Words))
			for i, word := range s.Words {
				tokens[i] = token{form: word.Form, fine: word.Tag, coarse: word.Tag}
			}
			if !yield(tokens, nil) {
				return
			}
		}
	}
}

func columnSentences(in *formats.Input) iter.Seq2[[]token, error] {
	return func(yield func([]token, error) bool) {
		for block, err := range conll.Blocks(in) {
			var tokens []token
			if err == nil {
				tokens, err = blockTokens(in, block)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if len(tokens) > 0 && !yield(tokens, nil) {
				return
			}
		}
	}
}

func blockTokens(in *formats.Input, block []conll.Line) ([]token, error) {
	last := block[len(block)-1]
	numbered := len(last.Columns()) >= leastNumbered
	var tokens []token
	for _, line := range block {
		columns := line.Columns()
		isComment := line.IsComment() && (numbered || !strings.Contains(line.Text, "\t"))
		if isComment || numbered && conll.IsExtra(columns[0]) {
			continue
		}
		t, err := lineToken(columns, numbered)
		if err != nil {
			return nil, in.Fault(line.Number, err)
		}
		t.line = line.Number
		tokens = append(tokens, t)
	}
	return tokens, nil
}

// leastNumbered is the fewest columns of a layout that starts with a word's ID.
const leastNumbered = 5

func lineToken(columns []string, numbered bool) (token, error) {
	var form, fine, coarse string
	switch count := len(columns); {
	case !numbered && (count == 2 || count == 3): // FORM TAG, perhaps LEMMA
		form, fine = columns[0], columns[1]
	case !numbered || count < leastNumbered || !conll.IsNumber(strings.ReplaceAll(columns[0], "_", "")):
		return token{}, errors.New("the line is neither word/TAG text, nor CoNLL-X, -2009 or -U, nor a word and its tag")
	case is2009(columns): // ID FORM LEMMA PLEMMA POS PPOS
		form, fine = columns[1], cmp.Or(conll.Value(columns[5]), conll.Value(columns[4]))
	default: // ID FORM LEMMA CPOSTAG POSTAG
		form, coarse, fine = columns[1], conll.Value(columns[3]), conll.Value(columns[4])
	}
	if fine == "" && coarse == "" {
		return token{}, fmt.Errorf("the word %s has no tag", record.Excerpt(form))
	}
	return token{form: form, fine: cmp.Or(fine, coarse), coarse: cmp.Or(coarse, fine)}, nil
}

// is2009 also knows the first eight columns alone, as MarMoT writes them.
func is2009(columns []string) bool {
	return len(columns) >= 12 || len(columns) == 8 && columns[3] == conll.Missing && columns[4] == conll.Missing
}
