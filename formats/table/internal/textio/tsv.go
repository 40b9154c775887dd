package textio

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// A row of TSV is always one line, for awk and cut, so tabs and line ends in a
// string are escaped. A cell with a double quote is quoted as in CSV, for
// pandas, DuckDB and R. A list of scalars has spaces between its elements, a
// list of structs is JSON, and null is an empty cell.
var (
	elementEscapes = escape.New("")
	lineEscapes    = strings.NewReplacer("\t", "#U+0009#", "\n", "#U+000A#", "\r", "#U+000D#", "#U+", "#U+0023#U+")
)

// NewTSVWriter returns a writer of a header and a line for each row.
func NewTSVWriter(w io.Writer, columns []cell.Column) (cell.Writer, error) {
	out := newLineWriter(w, func(dst []byte, row []cell.Value) []byte {
		for i := range row {
			if i > 0 {
				dst = append(dst, '\t')
			}
			dst = quoteFrom(appendCell(dst, &row[i], &columns[i]), len(dst))
		}
		if len(bytes.TrimSpace(dst)) == 0 {
			dst = append(dst, `""`...) // a blank line is no row
		}
		return dst
	})
	header := make([]cell.Value, len(columns))
	for i := range columns {
		header[i] = cell.OfString(columns[i].Name)
	}
	return out, out.Write(header)
}

func appendCell(dst []byte, v *cell.Value, column *cell.Column) []byte {
	switch {
	case v.Kind == cell.Null:
		return dst
	case v.Kind == cell.String:
		return append(dst, lineEscapes.Replace(v.Text)...)
	case v.Kind.IsFloat() && column.Decimals > 0:
		return strconv.AppendFloat(dst, v.Float(), 'f', column.Decimals, 64)
	case v.Kind.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return append(dst, v.Format()...)
	case v.Kind != cell.List || column.Children[0].Kind >= cell.List:
		return cell.AppendJSON(dst, v, column)
	}
	for i := range v.Items {
		if i > 0 {
			dst = append(dst, ' ')
		}
		switch item := &v.Items[i]; {
		case item.Text == escape.Missing:
			dst = append(escape.AppendRune(dst, '-'), '-')
		case item.Kind == cell.Null, item.Kind == cell.String:
			dst = elementEscapes.AppendValue(dst, item.Text)
		default:
			dst = appendCell(dst, item, &column.Children[0])
		}
	}
	return dst
}

// quoteFrom quotes the cell at dst[start:] if it needs it.
func quoteFrom(dst []byte, start int) []byte {
	if bytes.IndexByte(dst[start:], '"') < 0 {
		return dst
	}
	doubled := bytes.ReplaceAll(dst[start:], []byte(`"`), []byte(`""`))
	return append(append(append(dst[:start], '"'), doubled...), '"')
}

// splitTSV appends the cells of a line. It leaves alone the quotes of tools that
// do not quote, and reports whether a cell starts with one that is never closed.
func splitTSV(cells []string, line string) (_ []string, unclosed bool) {
	for more := true; more; {
		var text string
		switch end := closingQuote(line); {
		case end > 0 && (end+1 == len(line) || line[end+1] == '\t'):
			text = strings.ReplaceAll(line[1:end], `""`, `"`)
			line, more = strings.CutPrefix(line[end+1:], "\t")
		default:
			unclosed = unclosed || end < 0
			text, line, more = strings.Cut(line, "\t")
		}
		cells = append(cells, text)
	}
	return cells, unclosed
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

type tsvReader struct{ lineReader }

// OpenTSV reads the header of a TSV file. Its columns have no known types.
func OpenTSV(in *formats.Input) (cell.Reader, error) {
	r := &tsvReader{lineReader{in: in, lines: formats.NewLines(in)}}
	if r.next() {
		names, _ := splitTSV(nil, strings.TrimRight(r.lines.Text(), " \t"))
		for _, name := range names {
			r.columns = append(r.columns, cell.Column{Name: elementEscapes.Undo(strings.TrimSpace(name))})
		}
	}
	if len(r.columns) > 1 {
		r.header = r.lines.Text()
	}
	return r, r.lines.Err()
}

func (r *tsvReader) Count() (int64, error) { return cell.CountRows(r) }

func (r *tsvReader) Rows(want []cell.Column) iter.Seq2[[]cell.Value, error] {
	places := make([]int, len(want))
	for i := range want {
		places[i] = cell.Index(r.columns, want[i].Name)
	}
	var cells []string
	return r.rows(len(want), func(line string, row []cell.Value) (err error) {
		if cells, err = r.split(cells[:0], line); err != nil {
			return err
		}
		for i, place := range places {
			if place < 0 {
				continue
			}
			if row[i], err = parseCell(cells[place], &want[i]); err != nil {
				return fmt.Errorf("column %s: %w", want[i].Name, err)
			}
		}
		return nil
	})
}

// split returns a cell for each column.
func (r *tsvReader) split(cells []string, line string) ([]string, error) {
	cells, unclosed := splitTSV(cells, strings.TrimRight(line, " "))
	for tries := len(r.columns); unclosed && tries > 0 && len(line) <= formats.MaxRecord; tries-- {
		rest := r.restOfCell()
		if rest == "" {
			break
		}
		line += rest
		cells, unclosed = splitTSV(cells[:0], strings.TrimRight(line, " "))
	}
	if len(line) > formats.MaxRecord {
		return nil, formats.ErrTooLarge
	}
	for len(cells) > len(r.columns) && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) != len(r.columns) {
		return nil, fmt.Errorf("the line has %d columns, and the header %d", len(cells), len(r.columns))
	}
	return cells, nil
}

// restOfCell returns the further lines of a quoted cell, as spreadsheets write
// it, up to the one that closes it. It stops before what looks like a row, since
// then the quote was only text.
func (r *tsvReader) restOfCell() string {
	var rest strings.Builder
	for rest.Len() <= formats.MaxRecord && !r.again && r.lines.Next() {
		line := r.lines.Text()
		end := closingQuote(`"` + line)
		inside := line
		if end > 0 {
			inside = line[:end-1]
		}
		if strings.Contains(inside, "\t") && strings.Count(line, "\t") == len(r.columns)-1 || len(r.columns) == 1 && line != "" {
			r.again = true
			break
		}
		if rest.WriteString("\n" + line); end > 0 {
			break
		}
	}
	return rest.String()
}

func parseCell(text string, want *cell.Column) (cell.Value, error) {
	switch {
	case text == "":
		return cell.Value{}, nil
	case want.Kind != cell.List:
		return parseScalar(text, want.Kind)
	case want.Children[0].Kind >= cell.List:
		if err := checkJSON(text); err != nil {
			return cell.Value{}, err
		}
		return decodeJSON(strings.TrimSpace(text), want)
	}
	list := cell.Value{Kind: cell.List}
	for element := range strings.FieldsSeq(text) {
		var item cell.Value
		if element != escape.Missing {
			var err error
			if item, err = parseScalar(element, want.Children[0].Kind); err != nil {
				return item, err
			}
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func parseScalar(text string, kind cell.Kind) (cell.Value, error) {
	v, err := cell.ParseScalar(elementEscapes.Undo(text), kind)
	if err != nil {
		return v, fmt.Errorf("has %s where %s should be", record.Excerpt(text), kind)
	}
	return v, nil
}
