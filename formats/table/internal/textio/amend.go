package textio

import (
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// A Change gives new Texts, by column, to the row that has Key in KeyColumn.
type Change struct {
	KeyColumn, Key string
	Texts          map[string]string
}

// ErrNoRow is the error for a Change that finds nothing to change.
var ErrNoRow = errors.New("has no such row")

// apply calls set with each cell to change, and reports whether the grid has the row.
// A column that the header lacks is added at its end.
func (c Change) apply(grid [][]string, set func(row, column int, text cell.Value)) bool {
	placeOf := func(cells []string, text string) int { return slices.Index(cells, AsSpelled(cells, text)) }
	header := slices.IndexFunc(grid, func(cells []string) bool { return placeOf(cells, c.KeyColumn) >= 0 })
	row := slices.IndexFunc(grid, func(cells []string) bool { return placeOf(cells, c.Key) >= 0 })
	if header < 0 || row <= header {
		return false
	}
	names := slices.Clone(grid[header])
	rowNames := placeOf(grid[row], c.Key) - placeOf(names, c.KeyColumn) // 1 as R writes them
	for _, name := range slices.Sorted(maps.Keys(c.Texts)) {
		if placeOf(names, name) < 0 {
			set(header, len(names), cell.OfString(name))
			names = append(names, name)
		}
		set(row, rowNames+placeOf(names, name), cell.NonEmpty(c.Texts[name]))
	}
	return true
}

// InDelimited copies TSV or CSV to w, with the change.
func (c Change) InDelimited(w io.Writer, in *formats.Input) error {
	separator := rune(findLayout(in.Head(), c.KeyColumn, '\t').separator)
	r := csv.NewReader(in.Reader)
	r.Comma, r.FieldsPerRecord, r.LazyQuotes = separator, -1, true
	grid, err := r.ReadAll()
	if err != nil {
		return in.Fault(0, err)
	}
	found := c.apply(grid, func(row, column int, text cell.Value) {
		if width := len(grid[row]); column >= width { // a new column, in the header
			for i := row; i < len(grid); i++ {
				grid[i] = append(grid[i], make([]string, column+1-width)...)
			}
		}
		grid[row][column] = string(disarm(appendCell(nil, &text, nil), 0, &text))
	})
	if !found {
		return in.Fault(0, ErrNoRow)
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	return out.WriteAll(grid)
}

// InWorkbook copies a workbook to w, with the change in the first sheet that has the row.
func (c Change) InWorkbook(w io.Writer, in *formats.Input) error {
	book, err := excelize.OpenReader(in.Reader, excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err != nil {
		return in.Fault(0, err)
	}
	for _, sheet := range book.GetSheetList() {
		grid, err := book.GetRows(sheet)
		found := c.apply(grid, func(row, column int, text cell.Value) {
			name, nameErr := excelize.CoordinatesToCellName(column+1, row+1)
			err = errors.Join(err, nameErr, book.SetCellValue(sheet, name, spreadsheetValue(&text, nil)))
		})
		if err != nil {
			return in.Fault(0, err)
		}
		if found {
			return book.Write(w)
		}
	}
	return in.Fault(0, ErrNoRow)
}

// InJSONL copies JSON Lines to w, with the change.
func (c Change) InJSONL(w io.Writer, in *formats.Input) error {
	data, err := io.ReadAll(in.Reader)
	if err != nil {
		return in.Fault(0, err)
	}
	lines := strings.Split(string(data), "\n")
	i := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "{") && strings.Contains(line, `"`+c.Key+`"`) && checkJSON(line) == nil
	})
	if i < 0 {
		return in.Fault(0, ErrNoRow)
	}
	var names []string
	values := map[string]string{}
	for name, value := range members(lines[i]) {
		names, values[name] = append(names, name), value
	}
	toJSON := func(v cell.Value) string { return string(cell.AppendJSON(nil, &v, &cell.Column{Kind: cell.String})) }
	for _, name := range slices.Sorted(maps.Keys(c.Texts)) {
		spelled := AsSpelled(names, name)
		if values[spelled] == "" {
			names = append(names, spelled)
		}
		values[spelled] = toJSON(cell.NonEmpty(c.Texts[name]))
	}
	var pairs []string
	for _, name := range names {
		pairs = append(pairs, toJSON(cell.OfString(name))+":"+values[name])
	}
	lines[i] = "{" + strings.Join(pairs, ",") + "}"
	_, err = io.WriteString(w, strings.Join(lines, "\n"))
	return err
}
