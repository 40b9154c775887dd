package table

import (
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/table/internal/parquetio"
)

// ParquetFrom is Parquet, read from a row on, counted from 0. Of a file that cannot be
// entered there, it also gives the rows before.
func ParquetFrom(row int64) formats.Format {
	s := parquetStore
	s.open = func(in *formats.Input) (cell.Reader, error) { return parquetio.OpenAt(in, row) }
	return s.format()
}
