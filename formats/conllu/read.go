package conllu

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

type reader struct {
	in       *formats.Input
	document string
	next     *tree.Sentence // what the comments so far say of the coming sentence
	comments []string

	// What trees have no place for, counted for one notice at the end.
	ranges, emptyNodes, lostEdges int
}

// A row is a word's line.
type row struct {
	line    int
	columns []string
}

func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		r := reader{in: in, next: &tree.Sentence{}}
		for block, err := range conll.Blocks(in) {
			if err != nil {
				yield(nil, err)
				return
			}
			if lines := r.takeComments(block); len(lines) > 0 && !yield(r.sentence(lines)) {
				return
			}
		}
		if r.next.ID != "" {
			yield(nil, in.BadSentence(0, r.next.ID, errors.New("the file ends before the sentence's words")))
			return
		}
		r.noteLosses()
	}
}

// takeComments returns the lines of block that are not comments.
func (r *reader) takeComments(block []conll.Line) []conll.Line {
	return slices.DeleteFunc(block, func(line conll.Line) bool {
		if !line.IsComment() {
			return false
		}
		comment := strings.TrimSpace(line.Text[1:])
		key, value, _ := strings.Cut(comment, "=")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); key {
		case "sent_id":
			r.next.ID = value
		case "newdoc", "newdoc id":
			r.document = value
		case "text":
			r.comments = append(r.comments, textKey+value)
		default:
			r.comments = append(r.comments, comment)
		}
		return true
	})
}

func (r *reader) sentence(lines []conll.Line) (*tree.Sentence, error) {
	s, comments := r.next, r.comments
	r.next, r.comments = &tree.Sentence{}, nil
	rows, fault := r.rows(lines)
	if fault == nil {
		s.Words = words(rows)
		s.Root, fault = r.project(rows, s.Words)
	}
	if fault != nil {
		return nil, r.in.BadSentence(fault.line, s.ID, fault.cause)
	}
	if err := s.Validate(); err != nil {
		return nil, r.in.BadSentence(lines[0].Number, s.ID, err)
	}
	plain := textKey + spacedForms(s.Words) // says nothing that the words do not
	s.Comment = strings.Join(slices.DeleteFunc(comments, func(c string) bool { return c == plain }), "\n")
	s.DocID = r.document
	return s, nil
}

// A lineFault is what is wrong with one line.
type lineFault struct {
	line  int
	cause error
}

func faultf(line int, format string, args ...any) *lineFault {
	return &lineFault{line, fmt.Errorf(format, args...)}
}

func (r *reader) rows(lines []conll.Line) ([]row, *lineFault) {
	rows := make([]row, 0, len(lines))
	for _, line := range lines {
		columns := line.Columns()
		switch id := columns[idColumn]; {
		case len(columns) != columnCount:
			return nil, faultf(line.Number, "%d columns, where CoNLL-U has %d", len(columns), columnCount)
		case conll.IsExtra(id) && strings.Contains(id, "-"):
			r.ranges++
		case conll.IsExtra(id):
			r.emptyNodes++
		case id != strconv.Itoa(len(rows)+1):
			return nil, faultf(line.Number, "the ID is %s, where word %d is due", record.Excerpt(id), len(rows)+1)
		default:
			rows = append(rows, row{line.Number, columns})
		}
	}
	return rows, nil
}

func words(rows []row) []tree.Word {
	words := make([]tree.Word, len(rows))
	for i, row := range rows {
		words[i] = tree.Word{
			Form:  row.columns[formColumn],
			Lemma: row.value(lemmaColumn),
			Tag:   cmp.Or(row.value(uposColumn), row.value(xposColumn)),
			Morph: row.value(featsColumn),
		}
		for item := range strings.SplitSeq(row.columns[miscColumn], "|") {
			if morph, ok := strings.CutPrefix(item, morphKey); ok && words[i].Morph == "" {
				words[i].Morph = miscUnescaper.Replace(morph)
			}
		}
	}
	return words
}

func (r row) value(column int) string { return conll.Value(r.columns[column]) }

func (r *reader) noteLosses() {
	var losses []string
	for _, loss := range []struct {
		count int
		what  string
	}{
		{r.ranges, "multiword tokens (their words are kept)"},
		{r.emptyNodes, "empty nodes"},
		{r.lostEdges, "enhanced dependencies on a word or node that projects no phrase"},
	} {
		if loss.count > 0 {
			losses = append(losses, fmt.Sprintf("%d %s", loss.count, loss.what))
		}
	}
	if len(losses) > 0 {
		r.in.Notice(0, "left out "+strings.Join(losses, ", "))
	}
}
