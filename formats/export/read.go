package export

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// A reader cuts a file into sentences, from #BOS to #EOS.
type reader struct {
	in    *formats.Input
	lines *formats.Lines
	again bool // the current line is yet to be handled

	body []byte // the lines between #BOS and #EOS
	builder
}

func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		r := &reader{in: in, lines: formats.NewLines(in), builder: builder{in: in}}
		for r.next() {
			sentence, err := r.topLevel()
			if sentence == nil && err == nil {
				continue
			}
			if fault := r.lines.Err(); fault != nil {
				break // it explains any missing #EOS
			}
			if !yield(sentence, err) || err != nil && !formats.Skippable(err) {
				return
			}
		}
		if err := r.lines.Err(); err != nil {
			yield(nil, err)
		}
	}
}

func (r *reader) next() bool {
	if r.again {
		r.again = false
		return true
	}
	return r.lines.Next()
}

func (r *reader) line() []byte { return bytes.Trim(r.lines.Bytes(), " \t\f\x1a") }

// at reports whether the current line starts with a keyword such as #BOS.
func (r *reader) at(keyword string) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(r.lines.Bytes(), " \t"), []byte(keyword))
	return ok && (len(rest) == 0 || isSpace(rest[0]))
}

// topLevel handles what starts at a line outside any sentence. It returns
// neither a sentence nor an error for comments and the file's header.
func (r *reader) topLevel() (*tree.Sentence, error) {
	switch line := r.line(); {
	case len(line) == 0, bytes.HasPrefix(line, []byte(commentMark)):
		return nil, nil
	case r.at("#BOS"):
		return r.sentence()
	case r.at("#BOT"):
		return nil, r.skipTable()
	case r.at("#FORMAT"):
		return nil, r.format()
	default:
		err := fmt.Errorf("%s stands outside any sentence, where #BOS should be", record.Excerpt(string(line)))
		err = r.in.BadSentence(r.lines.Number(), "", err)
		for !r.at("#EOS") && !r.again && r.next() {
			r.again = r.at("#BOS")
		}
		return nil, err
	}
}

func (r *reader) format() error {
	switch version, _ := splitHeader(string(r.line())); version {
	case "3", "4":
		r.lemmas, r.versionKnown = version == "4", true
		return nil
	default:
		return r.in.Fault(r.lines.Number(), fmt.Errorf("export version %s is not known; 3 and 4 are", record.Excerpt(version)))
	}
}

func (r *reader) skipTable() error {
	first := r.lines.Number()
	for r.next() && !r.at("#BOS") {
		if r.at("#EOT") {
			return nil
		}
	}
	return r.in.Fault(first, errors.New("#BOT has no #EOT"))
}

func (r *reader) sentence() (*tree.Sentence, error) {
	first := r.lines.Number()
	number, comment := splitHeader(string(r.line()))
	sentence := &tree.Sentence{ID: number}
	if rest, ok := strings.CutPrefix(comment, idMark); ok {
		sentence.ID, comment, _ = strings.Cut(rest, " ")
		sentence.ID = escapes.Undo(sentence.ID)
	}
	sentence.Comment = escapes.Undo(comment)

	r.body = r.body[:0]
	for r.next() {
		if r.again = r.at("#BOS"); r.again {
			break
		}
		if r.at("#EOS") {
			if closing, _ := splitHeader(string(r.line())); closing != number && closing != "" {
				err := fmt.Errorf("#BOS %s is closed by #EOS %s", number, closing)
				return nil, r.in.BadSentence(r.lines.Number(), sentence.ID, err)
			}
			return r.build(sentence, string(r.body), first)
		}
		if r.body = append(append(r.body, r.lines.Bytes()...), '\n'); len(r.body) > formats.MaxRecord {
			return nil, &formats.Error{Source: r.in.Name, Line: first, ID: sentence.ID, Err: formats.ErrTooLarge}
		}
	}
	return nil, r.in.BadSentence(first, sentence.ID, errors.New("#BOS has no #EOS"))
}

// splitHeader returns the field after a line's keyword, and the line's comment.
func splitHeader(line string) (value, comment string) {
	line, comment, _ = strings.Cut(line, commentMark)
	if fields := strings.Fields(line); len(fields) > 1 {
		value = fields[1]
	}
	return value, strings.TrimSpace(comment)
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' }

// appendFields appends the columns of a line to fields, and returns its comment.
func appendFields(fields []string, line string) (_ []string, comment string) {
	first := len(fields)
	for i := 0; i < len(line); i++ {
		if isSpace(line[i]) {
			continue
		}
		if strings.HasPrefix(line[i:], commentMark) {
			line, comment = line[:i], strings.TrimSpace(line[i+len(commentMark):])
			break
		}
		start := i
		for i < len(line) && !isSpace(line[i]) {
			i++
		}
		fields = append(fields, line[start:i])
	}
	if strings.IndexByte(line, ' ') >= 0 && strings.IndexByte(line, '\t') >= 0 {
		if columns := spacedWord(line); columns != nil {
			fields = append(fields[:first], columns...)
		}
	}
	return fields, comment
}

// spacedWord returns the columns of a line that has tabs between them and
// spaces only inside its word and lemma, or nil for any other line.
func spacedWord(line string) []string {
	var columns []string
	for column := range strings.SplitSeq(line, "\t") {
		if column = strings.Trim(column, " "); column == "" {
			continue
		}
		if len(columns) >= 2 && strings.Contains(column, " ") {
			return nil
		}
		columns = append(columns, column)
	}
	if len(columns) < minColumns {
		return nil
	}
	return columns
}
