package textio

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// rowNames returns the separator by which R's write.table has written head, if it
// has: each row starts with its name, and the header has no cell for that.
func (l layout) rowNames(head []byte, textColumn string) (separator byte, found bool) {
	lines := lineEnd.Split(string(head), l.line+maxTitleRows+1)
	if len(lines) > l.line+maxTitleRows {
		lines = lines[:len(lines)-1] // all the rest
	}
	if l.line == 0 || len(lines) <= l.line {
		return 0, false
	}
	for _, separator := range []byte(string(l.separator) + separators + " ") {
		d := dialect{separator: separator}
		header, _ := d.split(nil, lines[l.line-1])
		header = trimmed(header, 0)
		if (separator == l.separator || namesColumn(header, textColumn)) && d.startWithNames(lines[l.line:], len(header)) {
			return separator, true
		}
	}
	return 0, false
}

// startWithNames is true if each row has one cell too many, and that is in quotes or
// counts the rows. It looks no further than a cell of several lines.
func (d dialect) startWithNames(rows []string, columns int) bool {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return isEmptyRow([]byte(row), d.separator) })
	for i, row := range rows {
		cells, unclosed := d.split(nil, backslashes.Replace(row))
		isQuoted := row[0] == '"' && (columns > 1 || strings.HasPrefix(row[min(len(cells[0])+len(`"",`), len(row)):], `"`))
		isName := isQuoted || cells[0] == strconv.Itoa(i+1) && (d.separator == '\t' || columns == 1 && len(rows) > 1 && !decimal.MatchString(row))
		if unclosed {
			return i > 0 || isName && columns == 1 && len(cells) > 1
		}
		if !isName || len(trimmed(cells, columns+1)) != columns+1 || cells[columns] == "" && i == 0 && (columns > 1 || !isQuoted) {
			return false
		}
	}
	return len(rows) > 0
}

// trimmed returns cells without the empty ones at their end, past the first few.
func trimmed(cells []string, few int) []string {
	for len(cells) > few && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

var (
	decimal = regexp.MustCompile(`^\d+,\d`)

	// escapedQuote matches a quoted cell that only makes sense if \" is a quote in it,
	// as R, Spark and MySQL write one.
	escapedQuote = regexp.MustCompile(`(^|[\t,;|]|["\dA-Z] )"[^"]*\\"([^"\t,;|\n]|"([\t,;|]|$))`)

	backslashes = strings.NewReplacer(`\"`, `""`, `\\`, `\`)
)

// doubled spells the quotes in the start of a row by doubling, from the first row on
// that shows the file to have backslashes for that.
func (r *delimitedReader) doubled(row string) string {
	if r.mayEscape && !r.escapes && strings.Contains(row, `\"`) && escapedQuote.MatchString(strings.TrimRight(row, " ")) {
		r.escapes = true
		r.in.Notice(r.lines.Number(), `has \" for a quote in a cell, and is read so from here on`)
	}
	if r.escapes {
		return backslashes.Replace(row)
	}
	return row
}
