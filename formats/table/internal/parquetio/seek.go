package parquetio

import (
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// OpenAt is like Open for a reader whose rows start at or before the one given.
func OpenAt(in *formats.Input, row int64) (cell.Reader, error) {
	table, err := Open(in)
	if err != nil {
		return nil, err
	}
	r := table.(*reader)
	return r, r.Guard(func() error { return r.seek(row) })
}

func (r *reader) seek(row int64) error {
	if r.twin != nil || row >= r.file.NumRows() {
		return nil
	}
	group := 0
	for ; r.first+r.file.RowGroups()[group].NumRows() <= row; group++ {
		r.first += r.file.RowGroups()[group].NumRows()
	}
	for _, column := range r.columns {
		for _, leaf := range column.leaves {
			if leaf.groups = group; !leaf.nextChunk() {
				continue
			}
			if err := leaf.pages.SeekToRow(row - r.first); err != nil {
				return err
			}
		}
	}
	r.first = row
	return nil
}
