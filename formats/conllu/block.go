package conllu

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// A block is the lines of one sentence.
type block struct {
	comments []string // as written
	id       string
	document *string // nil unless the sentence starts one
	mapped   bool    // it has mappedComment

	all  []row // with ranges and empty nodes
	rows []row // of the words
}

// A row is a line with CoNLL-U's columns.
type row struct {
	line      int
	columns   []string
	converted bool // from CoNLL-2009's
}

func (r row) value(column int) string { return conll.Value(r.columns[column]) }

func splitComment(line string) (key, value string) {
	key, value, _ = strings.Cut(line[1:], "=")
	return strings.TrimSpace(key), strings.TrimSpace(value)
}

// takeComments returns the lines that are not comments.
func (b *block) takeComments(lines []conll.Line) []conll.Line {
	return slices.DeleteFunc(lines, func(line conll.Line) bool {
		if !line.IsComment() {
			return false
		}
		b.comments = append(b.comments, line.Text)
		switch key, value := splitComment(line.Text); {
		case key == idKey:
			b.id = value
		case key == "newdoc", key == "newdoc id":
			b.document = &value
		case line.Text == "# "+mappedComment:
			b.mapped = true
		}
		return true
	})
}

// comment joins the comments that have no place of their own, less a text that
// says nothing that the words do not.
func (b *block) comment(words []tree.Word) string {
	var kept []string
	for _, line := range b.comments {
		switch key, value := splitComment(line); {
		case key == idKey, key == "newdoc", key == "newdoc id", line == "# "+mappedComment:
		case key != "text":
			kept = append(kept, strings.TrimSpace(line[1:]))
		case value != spacedForms(words):
			kept = append(kept, textKey+value)
		}
	}
	return strings.Join(kept, "\n")
}

// A lineFault is what is wrong with one line.
type lineFault struct {
	line  int
	cause error
}

func faultf(line int, format string, args ...any) *lineFault {
	return &lineFault{line, fmt.Errorf(format, args...)}
}

func (b *block) takeRows(lines []conll.Line) *lineFault {
	for _, line := range lines {
		next := row{line: line.Number, columns: line.Columns()}
		if is2009(next.columns) {
			next.columns, next.converted = from2009(next.columns), true
		}
		switch id := next.columns[idColumn]; {
		case len(next.columns) != columnCount:
			return faultf(line.Number, "%d columns, where CoNLL-U has %d", len(next.columns), columnCount)
		case conll.IsExtra(id):
		case id != strconv.Itoa(len(b.rows)+1):
			return faultf(line.Number, "the ID is %s, where word %d is due", record.Excerpt(id), len(b.rows)+1)
		default:
			b.rows = append(b.rows, next)
		}
		b.all = append(b.all, next)
	}
	return nil
}

// is2009 knows CoNLL-2009 by its two heads. Many tools leave out its last two columns.
func is2009(columns []string) bool {
	isHead := func(column string) bool {
		return column == conll.Missing || conll.IsNumber(strings.TrimPrefix(column, "-"))
	}
	return len(columns) >= 12 && isHead(columns[8]) && isHead(columns[9])
}

// from2009 takes the gold one of each pair of columns, else the predicted one.
func from2009(columns []string) []string {
	either := func(gold int) string {
		if value := columns[gold]; value != conll.Missing && value != "-1" {
			return value
		}
		return columns[gold+1]
	}
	id := columns[0][strings.LastIndexByte(columns[0], '_')+1:] // TIGER has the sentence's number in front
	return []string{id, columns[1], either(2), conll.Missing, either(4), either(6), either(8), either(10), conll.Missing, conll.Missing}
}

func (b *block) words(withNormalForms bool) []tree.Word {
	words := make([]tree.Word, len(b.rows))
	for i, row := range b.rows {
		words[i] = tree.Word{
			Form:  row.columns[formColumn],
			Lemma: row.value(lemmaColumn),
			Tag:   cmp.Or(row.value(uposColumn), row.value(xposColumn)),
			Morph: row.value(featsColumn),
		}
		if b.mapped {
			words[i].Tag = row.value(xposColumn)
		}
		for item := range strings.SplitSeq(row.columns[miscColumn], "|") {
			if morph, ok := strings.CutPrefix(item, morphKey); ok && words[i].Morph == "" {
				words[i].Morph = miscUnescaper.Replace(morph)
			} else if withNormalForms && item != conll.Missing && normalItem.MatchString(item) {
				words[i].Normal = miscUnescaper.Replace(item[strings.IndexByte(item, '=')+1:])
			}
		}
	}
	return words
}

// surfaceTokens returns the bare words, with each multiword token as one.
func (b *block) surfaceTokens() (tokens []tree.Word) {
	ranges, covered := b.ranges(), 0
	for i, word := range b.rows {
		if token, ok := ranges[word.columns[idColumn]]; ok {
			_, last, _ := strings.Cut(token.columns[idColumn], "-")
			covered, _ = strconv.Atoi(last)
			tokens = append(tokens, tree.Word{Form: token.columns[formColumn]})
		} else if i >= covered {
			tokens = append(tokens, tree.Word{Form: word.columns[formColumn]})
		}
	}
	return tokens
}
