package parquetio

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// Magic starts and ends a Parquet file.
const Magic = "PAR1"

// A reader puts rows together from the leaf columns that are asked for, and
// never touches the others.
type reader struct {
	cell.Binary
	file    *parquet.File
	twin    *parquet.File // nil unless the file needs one
	leaves  []format.SchemaElement
	columns []assembler

	first, end int64 // the rows at which Rows starts and stops
}

// Open reads the footer of a Parquet file.
func Open(in *formats.Input) (cell.Reader, error) {
	if err := in.Spool(); err != nil {
		return nil, err
	}
	r := &reader{Binary: cell.Binary{In: in, Format: "Parquet", Keys: map[string]string{}}}
	return r, r.Guard(r.open)
}

func (r *reader) open() (err error) {
	if err := checkFooter(r.In.Random); err != nil {
		return err
	}
	r.file, err = openFile(r.In.Random, r.In.Random.Size())
	if err == nil && needsTwin(r.file) {
		r.twin, err = twinOf(r.file)
	}
	if err != nil {
		return fmt.Errorf("footer: %w", err)
	}
	for _, pair := range r.file.Metadata().KeyValueMetadata {
		r.Keys[pair.Key] = pair.Value
	}
	for _, element := range r.file.Metadata().Schema[1:] {
		if element.NumChildren.V == 0 && element.Type.Valid {
			r.leaves = append(r.leaves, element)
		}
	}
	r.end = r.file.NumRows()
	r.planColumns()
	return nil
}

func (r *reader) planColumns() {
	for _, column := range r.file.Root().Columns() {
		a := r.plan(column)
		r.columns, r.Schema = append(r.columns, a), append(r.Schema, a.column)
	}
	// An unsigned number that is too large comes as a string.
	r.IsRegular = !slices.ContainsFunc(r.leaves, func(leaf format.SchemaElement) bool {
		integer, isInteger := leaf.LogicalType.Value.(*format.IntType)
		return isInteger && !integer.IsSigned || leaf.ConvertedType.Valid && leaf.ConvertedType.V == deprecated.Uint64
	})
}

func openFile(r io.ReaderAt, size int64) (*parquet.File, error) {
	return parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
}

// plan knows a list by its shape, which covers maps and the older layouts too.
func (r *reader) plan(column *parquet.Column) assembler {
	level, fields := column.MaxDefinitionLevel(), column.Columns()
	switch {
	case column.Repeated():
		return listOf(column.Name(), level-1, column, r.planOne(column))
	case len(fields) != 1 || !fields[0].Repeated():
		return r.planOne(column)
	case len(fields[0].Columns()) == 1 && fields[0].Name() != "array":
		return listOf(column.Name(), level, fields[0], r.plan(fields[0].Columns()[0]))
	}
	return listOf(column.Name(), level, fields[0], r.planOne(fields[0]))
}

func listOf(name string, present int, repeated *parquet.Column, element assembler) assembler {
	return assembler{
		column:   cell.Column{Name: name, Kind: cell.List, Children: []cell.Column{element.column}},
		children: []assembler{element},
		leaves:   element.leaves,
		present:  present, filled: repeated.MaxDefinitionLevel(), repetition: repeated.MaxRepetitionLevel(),
	}
}

// planOne plans a scalar or a struct.
func (r *reader) planOne(column *parquet.Column) assembler {
	a := assembler{column: cell.Of(column.Name(), cell.Struct), present: column.MaxDefinitionLevel()}
	if column.Leaf() {
		a.column.Kind, a.decode = r.decoder(column.Type())
		if _, ok := r.leaves[column.Index()].LogicalType.Value.(*format.Float16Type); ok {
			a.column.Kind, a.decode = cell.Float64, half // the library's type does not tell
		}
		a.leaves = []*cursor{{file: r.file, twin: r.twin, column: column.Index(), end: len(r.file.RowGroups()),
			decode: a.decode, isPlain: isPlain(column.Type()), present: a.present}}
	}
	for _, field := range column.Columns() {
		child := r.plan(field)
		a.children, a.leaves = append(a.children, child), append(a.leaves, child.leaves...)
		a.column.Children = append(a.column.Children, child.column)
	}
	return a
}

func (r *reader) Count() (int64, error) { return r.file.NumRows(), nil }

func (r *reader) Rows(want []cell.Column) iter.Seq2[[]cell.Value, error] {
	done := r.first
	firsts := cell.Places(want, want) // a column can be wanted twice, but read only once
	r.narrow(want)
	var room arena
	return r.Scan(want, func(row []cell.Value, places []int) error {
		room = room[:0]
		if done >= r.end {
			return io.EOF
		}
		for i, place := range places {
			if earlier := firsts[i]; earlier < i {
				row[i] = row[earlier].Clone()
			} else if place >= 0 {
				if err := r.columns[place].assemble(&row[i], &room); err != nil {
					return fmt.Errorf("column %s: %w", want[i].Name, err)
				}
			}
		}
		done++
		r.ReportProgress(done, r.file.NumRows())
		return nil
	})
}

// narrow spares the fields of structs that are not wanted.
func (r *reader) narrow(want []cell.Column) {
	r.Schema = slices.Clone(r.Schema) // which Columns has handed out
	places := cell.Places(r.Schema, want)
	uses := make([]int, len(r.Schema))
	for _, place := range places {
		if place >= 0 {
			uses[place]++
		}
	}
	for i, place := range places {
		if place >= 0 && uses[place] == 1 {
			r.columns[place] = r.columns[place].narrowed(want[i])
			r.Schema[place] = r.columns[place].column
		}
	}
}
