// Package conll reads the layout that the CoNLL formats share: a word on each
// line, and a blank line after each sentence.
package conll

import (
	"html"
	"iter"
	"regexp"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// Missing stands for a value that is not known.
const Missing = "_"

// A Line is a line that is not blank, without the spaces at its ends.
type Line struct {
	Number int
	Text   string
}

// Blocks yields each run of lines between blank ones or tags such as <s>, and stops at
// the first error. A slice is valid until the next is asked for.
func Blocks(in *formats.Input) iter.Seq2[[]Line, error] {
	return func(yield func([]Line, error) bool) {
		var block []Line
		lines, size := formats.NewLines(in), 0
		for lines.Next() {
			text := strings.TrimSpace(lines.Text())
			if size += len(text); size > formats.MaxRecord {
				yield(nil, in.Fault(lines.Number(), formats.ErrTooLarge))
				return
			}
			if strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") && in.Reading.Has(reading.MoreFormats) {
				if sentenceTag.MatchString(text) && len(block) > 0 && !block[len(block)-1].IsComment() {
					if !yield(block, nil) {
						return
					}
					block, size = block[:0], 0
				}
				block = appendIDs(block, Line{lines.Number(), text})
				continue
			}
			if text != "" {
				block = append(block, Line{lines.Number(), text})
				continue
			}
			if len(block) > 0 && !yield(block, nil) {
				return
			}
			block, size = block[:0], 0
		}
		if err := lines.Err(); err != nil {
			yield(nil, err)
		} else if len(block) > 0 {
			yield(block, nil)
		}
	}
}

var (
	sentenceTag = regexp.MustCompile(`</?(s|sentence|p|doc|text|document)[\s>]`)
	tagWithID   = regexp.MustCompile(`<(s|sentence|doc|text|document)\s(?:[^<>]*\s)?(?:xml:)?id=["']([^"']+)`)
)

// appendIDs appends the ids in a line of markup as the comments that have them in CoNLL-U.
func appendIDs(block []Line, markup Line) []Line {
	for _, tag := range tagWithID.FindAllStringSubmatch(markup.Text, -1) {
		key := "newdoc id"
		if tag[1][0] == 's' {
			key = "sent_id"
		}
		block = append(block, Line{markup.Number, "# " + key + " = " + html.UnescapeString(tag[2])})
	}
	return block
}

// Columns splits the line at tabs or, if it has none, at spaces.
func (l Line) Columns() []string {
	if !strings.Contains(l.Text, "\t") {
		return strings.Fields(l.Text)
	}
	columns := strings.Split(l.Text, "\t")
	for i, column := range columns {
		if trimmed := strings.Trim(column, " "); trimmed != "" {
			columns[i] = trimmed
		}
	}
	return columns
}

// IsComment reports whether the line starts with #.
func (l Line) IsComment() bool { return l.Text[0] == '#' }

// IsExtra reports whether an ID is that of a multiword token ("1-2") or of an
// empty node ("8.1"), and so not a word's.
func IsExtra(id string) bool {
	i := strings.IndexAny(id, "-.")
	return i > 0 && IsNumber(id[:i]) && IsNumber(id[i+1:])
}

// IsNumber reports whether text is one or more digits.
func IsNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Value returns a column's text, or nothing if it is Missing.
func Value(column string) string {
	if column == Missing {
		return ""
	}
	return column
}
