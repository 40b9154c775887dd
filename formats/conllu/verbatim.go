package conllu

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/tree"
)

// A tree has no place for ranges, empty nodes, MISC, most of DEPS or a second
// tag. So a sentence carries its lines along, and the writer takes from them
// whatever still holds.

// verbatim returns a block's lines, or nothing if they are not CoNLL-U proper.
func verbatim(b *block) string {
	var text strings.Builder
	for _, comment := range b.comments {
		text.WriteString(comment + "\n")
	}
	for _, row := range b.all {
		upos, deps := row.value(uposColumn), row.value(depsColumn)
		if row.converted || upos != "" && !isUniversal(upos) || deps != "" && !strings.Contains(deps, ":") {
			return ""
		}
		text.WriteString(strings.Join(row.columns, "\t") + "\n")
	}
	return text.String()
}

// An original is a sentence as it was read.
type original struct {
	*block
	sentence *tree.Sentence
}

// recall returns nil unless s came from CoNLL-U and still has the same words.
func recall(s *tree.Sentence) *original {
	if s.Verbatim == "" {
		return nil
	}
	var lines []conll.Line
	for text := range strings.FieldsFuncSeq(s.Verbatim, func(r rune) bool { return r == '\n' }) {
		lines = append(lines, conll.Line{Text: text})
	}
	r, o := reader{in: new(formats.Input)}, &original{block: new(block)}
	var err error
	if o.sentence, err = r.sentence(o.block, o.takeComments(lines)); err != nil {
		return nil
	}
	if !slices.EqualFunc(o.sentence.Words, s.Words, func(a, b tree.Word) bool { return a.Form == b.Form }) {
		return nil
	}
	return o
}

func (o *original) isUnchangedIn(s *tree.Sentence) bool {
	return s.Comment == o.sentence.Comment && slices.Equal(s.Words, o.sentence.Words) && sameTree(s.Root, o.sentence.Root)
}

func sameTree(a, b *tree.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Label == b.Label && a.Function == b.Function && a.Position == b.Position &&
		len(a.Secondary) == len(b.Secondary) && slices.EqualFunc(a.Children, b.Children, sameTree)
}

// appendAgain appends the original's lines, with the given id if it had one.
func (o *original) appendAgain(dst []byte, id string) []byte {
	for _, line := range o.comments {
		if key, value := splitComment(line); key == idKey && value != id {
			line = "# " + idKey + " = " + id
		}
		dst = append(append(dst, plain(line)...), '\n')
	}
	for _, row := range o.all {
		dst = appendRow(dst, row.columns)
	}
	return append(dst, '\n')
}

// ranges returns the lines of the multiword tokens, by the ID of their first word.
func (b *block) ranges() map[string]row {
	ranges := map[string]row{}
	for _, row := range b.all {
		if first, _, ok := strings.Cut(row.columns[idColumn], "-"); ok {
			ranges[first] = row
		}
	}
	return ranges
}

// restore gives the columns of word i what the original has and word has not.
func (o *original) restore(columns *[columnCount]string, i int, word tree.Word, mapped bool) {
	was, row := o.sentence.Words[i], o.rows[i]
	if word.Tag == was.Tag && !mapped {
		columns[uposColumn], columns[xposColumn] = row.value(uposColumn), row.value(xposColumn)
	}
	if row.value(depsColumn) == "" && !strings.Contains(columns[depsColumn], "|") {
		columns[depsColumn] = "" // as in the sentences that are written unchanged
	}
	var misc []string
	if morph, _, _ := strings.Cut(columns[miscColumn], "|"); strings.HasPrefix(morph, morphKey) {
		misc = append(misc, morph)
	}
	for item := range strings.SplitSeq(row.value(miscColumn), "|") {
		if item != "" && !strings.HasPrefix(item, morphKey) {
			misc = append(misc, item)
		}
	}
	columns[miscColumn] = strings.Join(misc, "|")
}
