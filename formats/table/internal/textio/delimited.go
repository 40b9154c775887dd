package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// NewDelimitedWriter returns a writer of TSV or CSV: a header, and one line for
// each row, for awk and cut. A cell with a double quote or the separator is
// quoted, for pandas, DuckDB and R.
func NewDelimitedWriter(w io.Writer, columns []cell.Column, separator byte) (cell.Writer, error) {
	out := newLineWriter(w, func(dst []byte, row []cell.Value) []byte {
		for i := range row {
			if i > 0 {
				dst = append(dst, separator)
			}
			start := len(dst)
			dst = disarm(appendCell(dst, &row[i], &columns[i]), start, &row[i])
			dst = quoteFrom(dst, start, separator)
		}
		if isEmptyRow(dst, separator) {
			dst = append(dst, `""`...) // or it would be passed over
		}
		return dst
	})
	return out, out.Write(headerOf(columns))
}

func headerOf(columns []cell.Column) []cell.Value {
	header := make([]cell.Value, len(columns))
	for i := range columns {
		header[i] = cell.OfString(columns[i].Name)
	}
	return header
}

func isEmptyRow(line []byte, separator byte) bool {
	return len(bytes.TrimSpace(bytes.Trim(line, string(separator)+" \t"))) == 0
}

// quoteFrom quotes the cell at dst[start:] if it needs it.
func quoteFrom(dst []byte, start int, separator byte) []byte {
	if bytes.IndexByte(dst[start:], '"') < 0 && bytes.IndexByte(dst[start:], separator) < 0 {
		return dst
	}
	doubled := bytes.ReplaceAll(dst[start:], []byte(`"`), []byte(`""`))
	return append(append(append(dst[:start], '"'), doubled...), '"')
}

// A dialect cuts a line into cells. Unlike encoding/csv, it copes with the many
// tools that write TSV without quoting, in whose files a quote is only text.
type dialect struct {
	separator byte

	// sparing says that the file has no quotes that it does not need, so that
	// those around a plain cell are text.
	sparing bool
}

// split appends the cells of a line, and reports whether one starts with a quote
// that is never closed.
func (d dialect) split(cells []string, line string) (_ []string, unclosed bool) {
	line, separator := strings.TrimRight(line, " "), string(d.separator)
	for more := true; more; {
		if d.separator != '\t' && strings.HasPrefix(line, ` "`) {
			line = line[1:] // as people type it
		}
		var text string
		switch end := closingQuote(line); {
		case end > 0 && (end+1 == len(line) || line[end+1] == d.separator) && d.isQuoted(line[1:end]):
			text = strings.ReplaceAll(line[1:end], `""`, `"`)
			line, more = strings.CutPrefix(line[end+1:], separator)
		default:
			unclosed = unclosed || end < 0
			text, line, more = strings.Cut(line, separator)
		}
		cells = append(cells, text)
	}
	return cells, unclosed
}

func (d dialect) isQuoted(inside string) bool {
	return !d.sparing || inside == "" || strings.ContainsAny(inside, "\"\n"+separators)
}

// closingQuote returns 0 if text does not start with a quote, and -1 if that is
// not closed.
func closingQuote(text string) int {
	if !strings.HasPrefix(text, `"`) {
		return 0
	}
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return i
		}
	}
	return -1
}

type delimitedReader struct {
	lineReader
	dialect
	lone  bool // there is one column, so a separator in a row is text
	named bool // each row starts with a name, which has no column

	mayEscape, escapes bool // quotes by a backslash
}

// OpenDelimited finds the header of a TSV or CSV file, and its separator if that
// is not the usual one. Its columns have no known types.
func OpenDelimited(in *formats.Input, usual byte) (cell.Reader, error) {
	// A pipe's first line is enough if it is the header.
	_, _ = in.Reader.Peek(1)
	head, _ := in.Reader.Peek(in.Reader.Buffered())
	l := findLayout(head[:bytes.LastIndexAny(head, "\r\n")+1], in.TextColumn, usual)
	if l.rank() < 4 {
		l = findLayout(in.Head(), in.TextColumn, usual)
	}
	r := &delimitedReader{lineReader: newLineReader(in), dialect: dialect{separator: l.separator}}
	if r.mayEscape = in.Reading.Has(reading.TableLayouts); r.mayEscape {
		head, _ = in.Reader.Peek(in.Reader.Buffered())
		if separator, found := l.rowNames(head, in.TextColumn); found {
			r.separator, r.named = separator, true
			in.Notice(0, "its rows start with a name that the header lacks, as R writes them; those are not read")
		}
	}
	r.blank = r.separator
	titles := 0
	for r.next() && r.lines.Number() < l.line {
		if !separatorLine.Match(r.lines.Bytes()) {
			titles++
		}
	}
	in.Count("lines above a table's header passed over", titles)
	if r.lines.TooLong() {
		return nil, in.Fault(r.lines.Number(), formats.ErrTooLarge)
	}
	if r.lines.Number() < l.line || l.line == 0 {
		return r, r.lines.Err()
	}
	names, _ := r.split(nil, r.lines.Text())
	r.columns, r.lone = columnsNamed(in, names), len(names) == 1 && !r.named
	r.sparing = r.separator == '\t' && !bytes.Contains(r.lines.Bytes(), []byte(`"`))
	if len(r.columns) > 1 {
		r.header = r.lines.Text()
	}
	return r, r.lines.Err()
}

func (r *delimitedReader) Count() (int64, error) { return cell.CountRows(r) }

func (r *delimitedReader) Rows(want []cell.Column) iter.Seq2[[]cell.Value, error] {
	places := cell.Places(r.columns, want)
	var cells []string
	return r.rows(len(want), func(line string, row []cell.Value) (err error) {
		if cells, err = r.record(cells[:0], line); err != nil {
			return err
		}
		return parseCells(row, cells, places, want)
	})
}

var errUnclosed = errors.New("a quote opens a cell, and nothing closes it")

// record returns a cell for each column of the row that starts with line.
func (r *delimitedReader) record(cells []string, line string) ([]string, error) {
	first := r.lines.Number()
	line = r.doubled(line)
	cells, unclosed := r.split(cells, line)
	for tries := len(r.columns); unclosed && tries > 0; tries-- {
		rest, closed, err := r.restOfCell(formats.MaxRecord - len(line))
		if err != nil {
			return nil, err
		}
		if !closed && r.separator != '\t' {
			return nil, fmt.Errorf("on line %d, %w", first, errUnclosed)
		}
		if rest == "" {
			break
		}
		if line += rest; !r.escapes {
			line = r.doubled(line)
		}
		cells, unclosed = r.split(cells[:0], line)
	}
	if r.named {
		cells = append(cells[:0], cells[1:]...)
	}
	if r.lone && len(cells) > 1 && r.separator != '\t' {
		return append(cells[:0], line), nil
	}
	if cells = trimmed(cells, len(r.columns)); len(cells) != len(r.columns) {
		return nil, fmt.Errorf("the line has %d columns, and the header %d", len(cells), len(r.columns))
	}
	return cells, nil
}

// restOfCell returns the further lines of a quoted cell, up to the one that
// closes it. In TSV it stops before what looks like a row, since then the quote
// was only text. It reads to the end of a cell that has no room, too.
func (r *delimitedReader) restOfCell(room int) (_ string, closed bool, err error) {
	var rest strings.Builder
	for !closed && !r.again && r.lines.Next() {
		line := r.lines.Text()
		if r.escapes {
			line = backslashes.Replace(line)
		}
		end := closingQuote(`"` + line)
		inside := line
		if end > 0 {
			inside = line[:end-1]
		}
		if r.separator == '\t' && r.looksLikeRow(line, inside) {
			r.again = true
			break
		}
		if r.lines.TooLong() || rest.Len()+len(line) >= room {
			err = formats.ErrTooLarge
		} else {
			rest.WriteString("\n" + line)
		}
		closed = end > 0
	}
	return rest.String(), closed, err
}

func (r *delimitedReader) looksLikeRow(line, insideQuotes string) bool {
	if len(r.columns) == 1 {
		return line != ""
	}
	return strings.Contains(insideQuotes, "\t") && strings.Count(line, "\t") == len(r.columns)-1
}
