package textio

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// maxTitleRows is how far down a header is looked for, not counting empty rows.
const maxTitleRows = 20

// usualColumns are those that make a table of use with no column named.
var usualColumns = []string{"text", "words", "tree", "oracle"}

// namesColumn reports whether a row has the text column's name in it, or if that
// is empty a usual one.
func namesColumn(cells []string, textColumn string) bool {
	wanted := usualColumns
	if textColumn != "" {
		wanted = []string{textColumn}
	}
	return slices.ContainsFunc(cells, func(text string) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return strings.EqualFold(strings.TrimSpace(text), name) })
	})
}

// AsSpelled returns name in the letter case in which a header has it, if that has it only so.
func AsSpelled(header []string, name string) string {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(header, func(other string) bool { return same(strings.TrimSpace(other), name) }); i >= 0 {
			return header[i]
		}
	}
	return name
}

func filled(cells []string) (count int) {
	for _, text := range cells {
		if strings.TrimSpace(text) != "" {
			count++
		}
	}
	return count
}

// columnsNamed returns a header's columns, without the nameless ones at its end. A
// name that is taken gets a number, as in pandas.
func columnsNamed(in *formats.Input, header []string) []cell.Column {
	header = trimmed(header, 0)
	columns := make([]cell.Column, len(header))
	taken, told := map[string]int{}, false
	for i, name := range header {
		name = elementEscapes.Undo(strings.TrimSpace(name))
		if columns[i].Name = name; taken[name] > 0 && name != "" {
			columns[i].Name = fmt.Sprintf("%s.%d", name, taken[name])
			if !told || taken[name] == 1 && namesColumn([]string{name}, in.TextColumn) {
				in.Notice(0, fmt.Sprintf("has several columns named %q; that name reads the first, and %q the next", name, columns[i].Name))
			}
			told = true
		}
		taken[name]++
	}
	return columns
}

// A layout is where a header stands, and what separates its cells.
type layout struct {
	line      int // from 1
	separator byte
	cells     []string
	named     bool // it has the column that is wanted
	fitsNext  bool // the next row has as many cells, or runs over several lines
}

// rank is higher for a better claim to be the header.
func (l layout) rank() int {
	switch wide := filled(l.cells) > 1; {
	case l.named && wide && l.fitsNext:
		return 4
	case l.named:
		return 3
	case wide && l.fitsNext:
		return 2
	case wide:
		return 1
	}
	return 0
}

const separators = "\t,;|"

var (
	lineEnd       = regexp.MustCompile(`\r\n?|\n`)
	separatorLine = regexp.MustCompile(`^"?sep=.["\t,;]*$`) // Excel's
)

// findLayout takes the first of the lines in head with the best claim, and of
// two separators the one that gives it more cells, else the usual one.
func findLayout(head []byte, textColumn string, usual byte) layout {
	type row struct {
		line int
		text string
	}
	var rows []row
	for i, text := range lineEnd.Split(string(head), 50*maxTitleRows) {
		if strings.Trim(text, separators+` "`) != "" && !separatorLine.MatchString(text) && len(rows) <= maxTitleRows {
			rows = append(rows, row{i + 1, text})
		}
	}
	var best layout
	for i, row := range rows {
		for _, separator := range []byte(string(usual) + separators) {
			d := dialect{separator: separator}
			l := layout{line: row.line, separator: separator, fitsNext: true}
			l.cells, _ = d.split(nil, row.text)
			l.named = namesColumn(l.cells, textColumn)
			if i+1 < len(rows) {
				next, unclosed := d.split(nil, rows[i+1].text)
				l.fitsNext = unclosed || len(next) == len(l.cells)
			}
			isWider := l.line == best.line && l.rank() == best.rank() && len(l.cells) > len(best.cells)
			if best.line == 0 || l.rank() > best.rank() || isWider {
				best = l
			}
		}
		if best.rank() == 4 {
			break
		}
	}
	best.separator = cmp.Or(best.separator, usual)
	return best
}

// LooksDelimited reports whether head starts a table with a usual column. Prose
// has a space after its commas.
func LooksDelimited(head []byte) bool {
	if !slices.ContainsFunc(usualColumns, func(name string) bool { return strings.Contains(strings.ToLower(string(head)), name) }) {
		return false
	}
	l := findLayout(head, "", ',')
	return l.rank() == 4 && !slices.ContainsFunc(l.cells, func(name string) bool { return strings.HasPrefix(name, " ") })
}
