package parquetio

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/parquet-go/parquet-go"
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
	first   int64 // the row at which Rows starts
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
	for _, column := range r.file.Root().Columns() {
		a := r.plan(column)
		r.columns, r.Schema = append(r.columns, a), append(r.Schema, a.column)
	}
	return nil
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
		a.plain = isPlain(column.Type())
		a.leaves = []*cursor{{file: r.file, twin: r.twin, column: column.Index()}}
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
		if done >= r.file.NumRows() {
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

// A cursor steps through the values of a leaf column.
type cursor struct {
	file, twin *parquet.File
	column     int
	groups     int // begun so far
	pages      parquet.Pages
	page       parquet.Page
	values     parquet.ValueReader
	buffer     []parquet.Value
	ready      []parquet.Value
}

// peek returns the next value, which lasts until the one after it is asked
// for, or nil at the end.
func (c *cursor) peek() (*parquet.Value, error) {
	for len(c.ready) == 0 {
		if c.values == nil {
			if more, err := c.nextPage(); !more {
				return nil, err
			}
		}
		n, err := c.values.ReadValues(c.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if c.ready = c.buffer[:n]; err != nil || n == 0 {
			c.values = nil
		}
	}
	return &c.ready[0], nil
}

// hugeCell is the size from which the copies of a string are worth a collection.
const hugeCell = 16 << 20

// letGo moves on, which frees a page that is used up, and then has the library's
// buffers collected. Otherwise they would count as live and double the heap.
func (c *cursor) letGo() error {
	clear(c.buffer[:cap(c.buffer)-cap(c.ready)])
	_, err := c.peek()
	runtime.GC() // a pool is emptied by the second collection
	debug.FreeOSMemory()
	return err
}

func (c *cursor) nextPage() (more bool, err error) {
	if c.buffer == nil {
		if err := checkPages(c.file, c.column); err != nil {
			return false, err
		}
		c.buffer = make([]parquet.Value, 256)
	}
	parquet.Release(c.page)
	c.page = nil
	for c.pages != nil || c.nextChunk() {
		if c.page, err = c.pages.ReadPage(); err == nil {
			c.values = c.page.Values()
			return true, nil
		} else if !errors.Is(err, io.EOF) {
			return false, err
		}
		_ = c.pages.Close() // only frees buffers
		c.pages = nil
	}
	return false, nil
}

func (c *cursor) nextChunk() bool {
	switch {
	case c.groups == len(c.file.RowGroups()):
		return false
	case c.twin != nil:
		c.pages = mendedPages(c.file, c.twin, c.groups, c.column)
	default:
		c.pages = c.file.RowGroups()[c.groups].ColumnChunks()[c.column].Pages()
	}
	c.groups++
	return true
}
