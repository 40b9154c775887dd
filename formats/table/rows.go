package table

import (
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/table/internal/textio"
)

// A RowWriter stores structs as the rows of a table. Each field with a tag
//
//	`table:"name"`
//
// is a column. A field is a string, bool, signed integer or float, a slice of
// those, or a pointer to one, which is null if nil. After the name may come
// ",optional" for a column that ReadRows can do without, ",onrequest" for one
// that is written only if the options name it, and ",decimals=N" for the digits
// of a float in TSV.
type RowWriter[Row any] struct {
	out    cell.Writer
	fields []rowField
	row    []cell.Value
}

type rowField struct {
	cell.Column
	index     []int
	optional  bool
	onRequest bool
}

// NewRowWriter returns a writer of the table called name, in the format of that
// name. Of the options, it heeds Columns, Metadata and Stream.
func NewRowWriter[Row any](w io.Writer, format, name string, options formats.WriteOptions) (*RowWriter[Row], error) {
	s, err := storeFor(format, name)
	if err != nil {
		return nil, err
	}
	fields, err := fieldsOf(reflect.TypeFor[Row]())
	if err != nil {
		return nil, err
	}
	places, err := choose(cell.Names(columnsOf(fields)), options.Columns)
	if err != nil {
		return nil, err
	}
	writer := &RowWriter[Row]{}
	for _, place := range places {
		if len(options.Columns) > 0 || !fields[place].onRequest {
			writer.fields = append(writer.fields, fields[place])
		}
	}
	writer.row = make([]cell.Value, len(writer.fields))
	writer.out, err = s.start(w, name, columnsOf(writer.fields), options)
	return writer, err
}

// Write adds a row.
func (w *RowWriter[Row]) Write(row Row) error {
	value := reflect.ValueOf(&row).Elem()
	for i := range w.fields {
		fill(&w.row[i], value.FieldByIndex(w.fields[i].index))
	}
	return w.out.Write(w.row)
}

// Flush passes on the rows so far, in the formats that can be read in part.
func (w *RowWriter[Row]) Flush() error { return w.out.Flush() }

// Close ends the table, and leaves the io.Writer open.
func (w *RowWriter[Row]) Close() error { return w.out.Close() }

// ReadRows yields the rows of a newly opened table as structs, tagged as for a
// RowWriter. It ignores other columns, and the case of names. After an error that
// formats.Skippable accepts it goes on with the next row.
func ReadRows[Row any](in *formats.Input) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var zero Row
		table, fields, err := openRows(in, reflect.TypeFor[Row]())
		if err != nil {
			yield(zero, err)
			return
		}
		for cells, err := range table.Rows(columnsOf(fields)) {
			var row Row
			for i := 0; i < len(fields) && err == nil; i++ {
				if !set(reflect.ValueOf(&row).Elem().FieldByIndex(fields[i].index), &cells[i]) {
					err = table.Fault("", fmt.Errorf("column %s: a number is out of range", fields[i].Name))
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func openRows(in *formats.Input, row reflect.Type) (cell.Reader, []rowField, error) {
	fields, err := fieldsOf(row)
	if err != nil {
		return nil, nil, err
	}
	_, table, err := detect(in)
	if err != nil {
		return nil, nil, err
	}
	names := cell.Names(table.Columns())
	for i, field := range fields {
		if fields[i].Name = textio.AsSpelled(names, field.Name); !field.optional && !slices.Contains(names, fields[i].Name) {
			return nil, nil, in.Fault(0, noColumn(field.Name, names))
		}
	}
	return table, fields, checkVersion(in, table)
}

func columnsOf(fields []rowField) []cell.Column {
	columns := make([]cell.Column, len(fields))
	for i := range fields {
		columns[i] = fields[i].Column
	}
	return columns
}

func fieldsOf(row reflect.Type) ([]rowField, error) {
	if row.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a row must be a struct, not %s", row)
	}
	var fields []rowField
	for _, field := range reflect.VisibleFields(row) {
		tag := strings.Split(field.Tag.Get("table"), ",")
		if tag[0] == "" {
			continue
		}
		column, ok := columnOf(field.Type)
		if !ok || !field.IsExported() {
			return nil, fmt.Errorf("the field %s of %s cannot be a column", field.Name, row)
		}
		column.Name = tag[0]
		for _, option := range tag[1:] {
			if digits, ok := strings.CutPrefix(option, "decimals="); ok {
				column.Decimals, _ = strconv.Atoi(digits)
			}
		}
		fields = append(fields, rowField{Column: column, index: field.Index, optional: slices.Contains(tag[1:], "optional"), onRequest: slices.Contains(tag[1:], "onrequest")})
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("%s has no field with a table tag", row)
	}
	return fields, nil
}

var scalarKinds = map[reflect.Kind]cell.Kind{
	reflect.Bool: cell.Bool, reflect.String: cell.String,
	reflect.Int32: cell.Int32, reflect.Int: cell.Int64, reflect.Int64: cell.Int64,
	reflect.Float32: cell.Float32, reflect.Float64: cell.Float64,
}

func columnOf(t reflect.Type) (cell.Column, bool) {
	switch t.Kind() {
	case reflect.Slice:
		kind, ok := scalarKinds[t.Elem().Kind()]
		return cell.ListOf("", kind), ok
	case reflect.Pointer:
		t = t.Elem()
	}
	kind, ok := scalarKinds[t.Kind()]
	return cell.Of("", kind), ok
}

// fill reuses the Items of v.
func fill(v *cell.Value, field reflect.Value) {
	switch field = reflect.Indirect(field); {
	case !field.IsValid():
		*v = cell.Value{}
	case field.Kind() == reflect.Slice:
		*v = cell.Value{Kind: cell.List, Items: slices.Grow(v.Items[:0], field.Len())[:field.Len()]}
		for i := range v.Items {
			fill(&v.Items[i], field.Index(i))
		}
	case field.CanInt():
		*v = cell.OfInt(field.Int())
	case field.CanFloat():
		*v = cell.OfFloat(field.Float())
	case field.Kind() == reflect.Bool:
		*v = cell.OfBool(field.Bool())
	default:
		*v = cell.OfString(field.String())
	}
}

// set reports whether v fits in field.
func set(field reflect.Value, v *cell.Value) bool {
	switch {
	case v.Kind == cell.Null:
	case field.Kind() == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return set(field.Elem(), v)
	case field.Kind() == reflect.Slice:
		field.Grow(len(v.Items))
		field.SetLen(len(v.Items))
		for i := range v.Items {
			if !set(field.Index(i), &v.Items[i]) {
				return false
			}
		}
	case field.CanInt():
		field.SetInt(v.Int)
		return !field.OverflowInt(v.Int)
	case field.CanFloat():
		field.SetFloat(v.Float())
	case field.Kind() == reflect.Bool:
		field.SetBool(v.Int != 0)
	default:
		field.SetString(v.Text)
	}
	return true
}
