package table

import (
	"io"
	"maps"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/table/internal/textio"
)

// Amend copies a newly opened table to w, with new texts, by column, in the row that has key
// in the input's TextColumn. What people have added stays: rows, columns, the separator
// of their CSV, and a workbook's styles and other sheets.
func Amend(w io.Writer, in *formats.Input, key string, texts map[string]string) error {
	s, err := recognise(in)
	if err != nil {
		return err
	}
	change := textio.Change{KeyColumn: in.TextColumn, Key: key, Texts: texts}
	switch s.Name {
	case XLSX.Name:
		return change.InWorkbook(w, in)
	case TSV.Name, CSV.Name:
		return change.InDelimited(w, in)
	case JSONL.Name:
		return change.InJSONL(w, in)
	}
	table, err := s.open(in)
	if err != nil {
		return err
	}
	columns := slices.Clone(table.Columns())
	placeOf := func(name string) int { return cell.Index(columns, textio.AsSpelled(cell.Names(columns), name)) }
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if placeOf(name) < 0 {
			columns = append(columns, cell.Column{Name: name})
		}
		columns[placeOf(name)] = cell.Of(columns[placeOf(name)].Name, cell.String)
	}
	out, err := s.create(w, columns, formats.WriteOptions{Metadata: table.Metadata()})
	if err != nil {
		return err
	}
	keyPlace, found := placeOf(in.TextColumn), false
	for row, err := range table.Rows(columns) {
		if err != nil {
			return err
		}
		if keyPlace >= 0 && row[keyPlace].Text == key {
			for name, text := range texts {
				row[placeOf(name)] = cell.NonEmpty(text)
			}
			found = true
		}
		if err := out.Write(row); err != nil {
			return err
		}
	}
	if !found {
		return in.Fault(0, textio.ErrNoRow)
	}
	return out.Close()
}
