package parquetio

import (
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// A StoredGroup is a row group of an open file.
type StoredGroup struct {
	First, Rows int64

	of    *reader
	index int
}

// Groups returns those of a table from Open that have rows. It has none if they do
// not add up.
func Groups(table cell.Reader) (groups []StoredGroup) {
	r := table.(*reader)
	var first int64
	for i, group := range r.file.RowGroups() {
		if rows := group.NumRows(); rows > 0 {
			groups, first = append(groups, StoredGroup{first, rows, r, i}), first+rows
		}
	}
	if first != r.file.NumRows() {
		return nil
	}
	return groups
}

// Open returns a reader of the group alone, which shares the file with the others. It
// takes only its name and options from in.
func (g StoredGroup) Open(in *formats.Input) (cell.Reader, error) {
	whole := g.of
	r := &reader{
		Binary: cell.Binary{In: in, Format: whole.Format, Keys: whole.Keys, Row: g.First},
		file:   whole.file, twin: whole.twin, leaves: whole.leaves, first: g.First, end: g.First + g.Rows,
	}
	r.planColumns()
	for _, column := range r.columns {
		for _, leaf := range column.leaves {
			leaf.groups, leaf.end = g.index, g.index+1
		}
	}
	return r, nil
}
