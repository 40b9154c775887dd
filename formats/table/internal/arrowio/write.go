// Package arrowio stores tables in Arrow's IPC formats, the file and the stream.
package arrowio

import (
	"bufio"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// batchBytes is about the size of a full record batch.
const batchBytes = 2 << 20

type batchWriter interface {
	Write(arrow.Record) error
	Close() error
}

type writer struct {
	out     *bufio.Writer
	batches batchWriter
	builder *array.RecordBuilder
	stream  bool
	size    int // of the batch being built
}

// NewWriter returns a writer of an Arrow file or stream. Neither needs w to seek.
func NewWriter(w io.Writer, columns []cell.Column, metadata map[string]string, stream bool) (cell.Writer, error) {
	keys := slices.Sorted(maps.Keys(metadata))
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = metadata[key]
	}
	pairs := arrow.NewMetadata(keys, values)
	schema := arrow.NewSchema(fieldsOf(columns), &pairs)
	out := &writer{out: bufio.NewWriter(w), builder: array.NewRecordBuilder(memory.DefaultAllocator, schema), stream: stream}
	if stream {
		out.batches = ipc.NewWriter(out.out, ipc.WithSchema(schema))
		return out, nil
	}
	var err error
	out.batches, err = ipc.NewFileWriter(&offsetWriter{out: out.out}, ipc.WithSchema(schema))
	return out, err
}

// An offsetWriter answers the one question that the library's file writer
// seeks for: where it is.
type offsetWriter struct {
	out    io.Writer
	offset int64
}

func (o *offsetWriter) Write(p []byte) (int, error) {
	n, err := o.out.Write(p)
	o.offset += int64(n)
	return n, err
}

func (o *offsetWriter) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return o.offset, nil
}

func fieldsOf(columns []cell.Column) []arrow.Field {
	fields := make([]arrow.Field, len(columns))
	for i, column := range columns {
		fields[i] = arrow.Field{Name: column.Name, Type: typeOf(column), Nullable: true}
	}
	return fields
}

func typeOf(column cell.Column) arrow.DataType {
	switch column.Kind {
	case cell.Bool:
		return arrow.FixedWidthTypes.Boolean
	case cell.Int32:
		return arrow.PrimitiveTypes.Int32
	case cell.Int64:
		return arrow.PrimitiveTypes.Int64
	case cell.Float32:
		return arrow.PrimitiveTypes.Float32
	case cell.Float64:
		return arrow.PrimitiveTypes.Float64
	case cell.List:
		return arrow.ListOf(typeOf(column.Children[0]))
	case cell.Struct:
		return arrow.StructOf(fieldsOf(column.Children)...)
	}
	return arrow.BinaryTypes.String
}

func (w *writer) Write(row []cell.Value) error {
	for i := range row {
		w.add(w.builder.Field(i), &row[i])
	}
	if w.size < batchBytes {
		return nil
	}
	return w.writeBatch()
}

func (w *writer) add(builder array.Builder, v *cell.Value) {
	w.size += 4 + len(v.Text)
	if v.Kind == cell.Null {
		builder.AppendNull()
		return
	}
	switch b := builder.(type) {
	case *array.StringBuilder:
		b.Append(v.Text)
	case *array.Int32Builder:
		b.Append(int32(v.Int))
	case *array.Int64Builder:
		b.Append(v.Int)
	case *array.Float32Builder:
		b.Append(float32(v.Float()))
	case *array.Float64Builder:
		b.Append(v.Float())
	case *array.BooleanBuilder:
		b.Append(v.Int != 0)
	case *array.ListBuilder:
		b.Append(true)
		for i := range v.Items {
			w.add(b.ValueBuilder(), &v.Items[i])
		}
	case *array.StructBuilder:
		b.Append(true)
		for i := range v.Items {
			w.add(b.FieldBuilder(i), &v.Items[i])
		}
	}
}

func (w *writer) writeBatch() error {
	if w.size == 0 {
		return nil
	}
	w.size = 0
	batch := w.builder.NewRecord()
	defer batch.Release()
	if err := w.batches.Write(batch); err != nil {
		return err
	}
	return w.out.Flush()
}

// Flush ends a stream's batch early. A file cannot be read before its end.
func (w *writer) Flush() error {
	if !w.stream {
		return nil
	}
	return w.writeBatch()
}

func (w *writer) Close() error {
	if err := w.writeBatch(); err != nil {
		return err
	}
	if err := w.batches.Close(); err != nil {
		return err
	}
	return w.out.Flush()
}
