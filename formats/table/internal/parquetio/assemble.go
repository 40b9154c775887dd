package parquetio

import (
	"cmp"
	"errors"

	"github.com/parquet-go/parquet-go"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// An assembler builds the values of one column or part of a column.
type assembler struct {
	column   cell.Column
	children []assembler
	leaves   []*cursor
	decode   func(parquet.Value) cell.Value // of a scalar
	scratch  []cell.Value                   // the elements of a list

	present    int // the least definition level of a value that is not null
	filled     int // and of a list that is not empty
	repetition int // the level of a list's later elements
}

// narrowed returns an assembler whose structs have just the fields of want's. One
// that the file lacks has no leaves, and is always null.
func (a assembler) narrowed(want cell.Column) assembler {
	if a.column.Kind != want.Kind || want.Kind < cell.List {
		return a
	}
	narrow := a
	narrow.children, narrow.leaves, narrow.column.Children = nil, nil, nil
	for _, field := range want.Children {
		child, at := assembler{column: field}, 0
		if want.Kind == cell.Struct {
			at = cell.Index(a.column.Children, field.Name)
		}
		if at >= 0 {
			child = a.children[at].narrowed(field)
		}
		narrow.children, narrow.leaves = append(narrow.children, child), append(narrow.leaves, child.leaves...)
		narrow.column.Children = append(narrow.column.Children, child.column)
	}
	if narrow.leaves == nil { // then nothing would tell where a value ends
		return a
	}
	return narrow
}

// An arena holds the elements and fields of one row's values.
type arena []cell.Value

func (r *arena) take(n int) []cell.Value {
	if len(*r)+n > cap(*r) {
		*r = make(arena, 0, 2*cap(*r)+n)
	}
	*r = (*r)[:len(*r)+n]
	return (*r)[len(*r)-n : len(*r) : len(*r)]
}

var errShort = errors.New("it has too few values")

func (a *assembler) assemble(v *cell.Value, room *arena) error {
	if len(a.leaves) == 0 {
		*v = cell.Value{}
		return nil
	}
	leaf := a.leaves[0]
	first, err := leaf.peek()
	switch {
	case first == nil:
		return cmp.Or(err, errShort)
	case int(first.definition) < a.present:
		*v = cell.Value{}
		return a.skip()
	case a.decode != nil:
		leaf.fill(v, *first)
		leaf.ready = leaf.ready[1:]
		if len(v.Text) >= hugeCell {
			return leaf.letGo()
		}
		return nil
	case a.column.Kind == cell.Struct:
		*v = cell.Value{Kind: cell.Struct, Items: room.take(len(a.children))}
		for i := 0; i < len(a.children) && err == nil; i++ {
			err = a.children[i].assemble(&v.Items[i], room)
		}
		return err
	case int(first.definition) < a.filled:
		*v = cell.Value{Kind: cell.List}
		return a.skip()
	}
	return a.assembleList(v, room)
}

func (a *assembler) assembleList(v *cell.Value, room *arena) error {
	element, leaf := &a.children[0], a.leaves[0]
	// Most lists are of scalars, and end within the values at hand.
	length := 0
	if element.decode != nil {
		length = leaf.listLength(a.repetition)
	}
	if length > 0 {
		*v = cell.Value{Kind: cell.List, Items: room.take(length)}
		for i := range v.Items {
			if e := leaf.ready[i]; int(e.definition) >= element.present {
				leaf.fill(&v.Items[i], e)
			} else {
				v.Items[i] = cell.Value{}
			}
		}
		leaf.ready = leaf.ready[length:]
		return nil
	}
	a.scratch = a.scratch[:0]
	for {
		if len(a.scratch) > cell.MaxItems {
			return formats.ErrTooLarge
		}
		a.scratch = append(a.scratch, cell.Value{})
		if err := element.assemble(&a.scratch[len(a.scratch)-1], room); err != nil {
			return err
		}
		if next, err := leaf.peek(); next == nil || int(next.repetition) < a.repetition {
			*v = cell.Value{Kind: cell.List, Items: room.take(len(a.scratch))}
			copy(v.Items, a.scratch)
			return err
		}
	}
}

// listLength counts the values up to the next list, or is 0 if that is not yet read.
func (c *cursor) listLength(repetition int) int {
	for i := 1; i < len(c.ready); i++ {
		if int(c.ready[i].repetition) < repetition {
			return i
		}
	}
	return 0
}

// skip moves each leaf past one value.
func (a *assembler) skip() error {
	for _, leaf := range a.leaves {
		if value, err := leaf.peek(); value == nil {
			return cmp.Or(err, errShort)
		}
		leaf.ready = leaf.ready[1:]
	}
	return nil
}
