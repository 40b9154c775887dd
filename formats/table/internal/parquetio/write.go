// Package parquetio stores tables as Parquet.
package parquetio

import (
	"io"
	"maps"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

const (
	// batchValues are gathered before they go to the library, few enough to
	// stay in the processor's cache.
	batchValues = 4096

	// rowGroupBytes bounds a row group's values before compression, and so the
	// memory of the writer and of whoever reads the file.
	rowGroupBytes = 24 << 20
	valueBytes    = 4 // counted for each value besides its text
)

var codec = &zstd.Codec{Level: zstd.SpeedFastest}

// A writer takes rows apart into Parquet's leaf columns itself, which spares
// the library's reflection.
type writer struct {
	file    *parquet.GenericWriter[any] // of no row type: values go in by column
	columns []shredder
	leaves  [][]parquet.Value

	gathered, groupBytes int
}

// A shredder knows the leaves under one column or part of a column.
type shredder struct {
	kind       cell.Kind
	children   []shredder
	first, end int // its leaves
	definition int // the level of a null here
	repetition int // the level of a list's later elements
}

// NewWriter returns a writer of a Parquet file.
func NewWriter(w io.Writer, columns []cell.Column, metadata map[string]string) cell.Writer {
	options := []parquet.WriterOption{
		parquet.NewSchema("table", groupOf(columns)),
		parquet.Compression(codec),
		parquet.DataPageVersion(1), // which every reader knows
		parquet.DataPageStatistics(false),
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		options = append(options, parquet.KeyValueMetadata(key, metadata[key]))
	}
	out := &writer{file: parquet.NewGenericWriter[any](w, options...)}
	for _, column := range columns {
		out.columns = append(out.columns, out.plan(column, 0, 0))
	}
	return out
}

func nodeOf(column cell.Column) parquet.Node {
	var node parquet.Node
	switch column.Kind {
	case cell.Bool:
		node = parquet.Leaf(parquet.BooleanType)
	case cell.Int32:
		node = parquet.Int(32)
	case cell.Int64:
		node = parquet.Int(64)
	case cell.Float32:
		node = parquet.Leaf(parquet.FloatType)
	case cell.Float64:
		node = parquet.Leaf(parquet.DoubleType)
	case cell.List:
		node = parquet.List(nodeOf(column.Children[0]))
	case cell.Struct:
		node = groupOf(column.Children)
	default:
		if node = parquet.Encoded(parquet.String(), &parquet.RLEDictionary); column.Unique {
			node = parquet.Encoded(parquet.String(), &parquet.Plain)
		}
	}
	return parquet.Optional(node)
}

// An orderedGroup keeps its fields in the order given, where a Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func groupOf(columns []cell.Column) parquet.Node {
	group := orderedGroup{Group: parquet.Group{}}
	for _, column := range columns {
		node := nodeOf(column)
		group.Group[column.Name] = node
		group.fields = append(group.fields, parquet.Group{column.Name: node}.Fields()...)
	}
	return group
}

func (w *writer) plan(column cell.Column, definition, repetition int) shredder {
	s := shredder{kind: column.Kind, first: len(w.leaves), definition: definition, repetition: repetition}
	switch column.Kind {
	case cell.List:
		s.repetition++
		s.children = []shredder{w.plan(column.Children[0], definition+2, s.repetition)}
	case cell.Struct:
		for _, field := range column.Children {
			s.children = append(s.children, w.plan(field, definition+1, repetition))
		}
	default:
		w.leaves = append(w.leaves, nil)
	}
	s.end = len(w.leaves)
	return s
}

func (w *writer) Write(row []cell.Value) error {
	for i := range w.columns {
		w.shred(&w.columns[i], &row[i], 0)
	}
	if w.gathered < batchValues && w.groupBytes < rowGroupBytes {
		return nil
	}
	if err := w.handOver(); err != nil || w.groupBytes < rowGroupBytes {
		return err
	}
	w.groupBytes = 0
	return w.file.Flush()
}

func (w *writer) shred(s *shredder, v *cell.Value, repetition int) {
	switch {
	case v.Kind == cell.Null:
		w.addNulls(s, repetition, s.definition)
	case s.kind == cell.Struct:
		for i := range s.children {
			w.shred(&s.children[i], &v.Items[i], repetition)
		}
	case s.kind != cell.List:
		w.groupBytes += len(v.Text)
		w.add(s.first, scalar(v, s.kind).Level(repetition, s.definition+1, s.first))
	case len(v.Items) == 0:
		w.addNulls(s, repetition, s.definition+1)
	default:
		for i := range v.Items {
			w.shred(&s.children[0], &v.Items[i], repetition)
			repetition = s.repetition
		}
	}
}

func (w *writer) addNulls(s *shredder, repetition, definition int) {
	for leaf := s.first; leaf < s.end; leaf++ {
		w.add(leaf, parquet.NullValue().Level(repetition, definition, leaf))
	}
}

func (w *writer) add(leaf int, value parquet.Value) {
	w.leaves[leaf] = append(w.leaves[leaf], value)
	w.gathered++
}

func scalar(v *cell.Value, kind cell.Kind) parquet.Value {
	switch kind {
	case cell.Bool:
		return parquet.BooleanValue(v.Int != 0)
	case cell.Int32:
		return parquet.Int32Value(int32(v.Int))
	case cell.Int64:
		return parquet.Int64Value(v.Int)
	case cell.Float32:
		return parquet.FloatValue(float32(v.Float()))
	case cell.Float64:
		return parquet.DoubleValue(v.Float())
	}
	// The library only reads the bytes, and a copy would double the cost.
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(v.Text), len(v.Text)))
}

func (w *writer) handOver() error {
	if w.gathered == 0 {
		return nil
	}
	for leaf, column := range w.file.ColumnWriters() {
		if _, err := column.WriteRowValues(w.leaves[leaf]); err != nil {
			return err
		}
		w.leaves[leaf] = w.leaves[leaf][:0]
	}
	w.groupBytes += valueBytes * w.gathered
	w.gathered = 0
	return nil
}

// Flush does nothing, since no part of a Parquet file can be read before its end.
func (w *writer) Flush() error { return nil }

func (w *writer) Close() error {
	if err := w.handOver(); err != nil {
		return err
	}
	return w.file.Close()
}
