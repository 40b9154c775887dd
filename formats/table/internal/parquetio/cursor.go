package parquetio

import (
	"errors"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/parquet-go/parquet-go"

	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// A cursor steps through the values of a leaf column.
type cursor struct {
	file, twin *parquet.File
	column     int
	decode     func(parquet.Value) cell.Value
	isPlain    bool // whether its values mean what they are stored as
	present    int  // the definition level of one that is not null

	groups  int // begun so far
	checked int // that count when pages were last checked
	end     int // the group at which it stops
	pages   parquet.Pages
	page    parquet.Page

	// A sentence table is full of small numbers, and of strings from a dictionary. Those
	// are taken from the page as they lie there, and only others from the library's reader.
	values                   parquet.ValueReader
	buffer                   []parquet.Value
	repetitions, definitions []byte
	numbers                  []int32
	dictionary               parquet.Dictionary
	strings                  []string // of that, once they have been asked for

	room, ready []entry
}

// An entry stands for a value. Its number is that, or a place in the dictionary or the buffer.
type entry struct {
	repetition, definition uint8
	number                 int32
}

// batchEntries are made at a time.
const batchEntries = 256

// peek returns the next entry, which lasts until the one after it is asked
// for, or nil at the end.
func (c *cursor) peek() (*entry, error) {
	if len(c.ready) > 0 {
		return &c.ready[0], nil
	}
	return c.refill()
}

func (c *cursor) refill() (*entry, error) {
	for len(c.ready) == 0 {
		if len(c.definitions) > 0 {
			c.takeEntries()
			continue
		}
		if c.values != nil {
			if err := c.readEntries(); err != nil {
				return nil, err
			}
		}
		if len(c.ready) > 0 {
			break
		}
		if more, err := c.nextPage(); !more {
			return nil, err
		}
	}
	return &c.ready[0], nil
}

func (c *cursor) takeEntries() {
	count, taken := min(len(c.definitions), batchEntries), 0
	c.ready = c.room[:count]
	for i, level := range c.definitions[:count] {
		if c.ready[i] = (entry{definition: level}); int(level) == c.present {
			c.ready[i].number, taken = c.numbers[taken], taken+1
		}
	}
	c.definitions, c.numbers = c.definitions[count:], c.numbers[taken:]
	if len(c.repetitions) > 0 {
		for i, level := range c.repetitions[:count] {
			c.ready[i].repetition = level
		}
		c.repetitions = c.repetitions[count:]
	}
}

func (c *cursor) readEntries() error {
	count, err := c.values.ReadValues(c.buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	c.ready = c.room[:count]
	for i, value := range c.buffer[:count] {
		c.ready[i] = entry{uint8(value.RepetitionLevel()), uint8(value.DefinitionLevel()), int32(i)}
	}
	return nil
}

// fill gives v the value of an entry that is ready, and not null.
func (c *cursor) fill(v *cell.Value, e entry) {
	switch {
	case c.values != nil:
		*v = c.decode(c.buffer[e.number])
	case c.dictionary == nil:
		v.Kind, v.Int, v.Text, v.Items = cell.Int64, int64(e.number), "", nil
	case c.strings[e.number] != "":
		v.Kind, v.Int, v.Text, v.Items = cell.String, 0, c.strings[e.number], nil
	default:
		const longest = 256
		if *v = c.decode(c.dictionary.Index(e.number)); len(v.Text) <= longest {
			c.strings[e.number] = v.Text
		}
	}
}

// beginPage chooses how its values are taken.
func (c *cursor) beginPage() {
	dictionary, kind := c.page.Dictionary(), c.page.Type().Kind()
	isCommon := dictionary == nil && kind == parquet.Int32 || dictionary != nil && kind == parquet.ByteArray
	if !c.isPlain || c.present == 0 || !isCommon {
		if c.values = c.page.Values(); c.buffer == nil {
			c.buffer = make([]parquet.Value, batchEntries)
		}
		return
	}
	data := c.page.Data()
	c.values, c.repetitions, c.definitions, c.numbers = nil, c.page.RepetitionLevels(), c.page.DefinitionLevels(), data.Int32()
	if dictionary != c.dictionary && dictionary != nil {
		c.strings = make([]string, dictionary.Len())
	}
	c.dictionary = dictionary
}

// hugeCell is the size from which the copies of a string are worth a collection.
const hugeCell = 16 << 20

// letGo moves on, which frees a page that is used up, and then has the library's
// buffers collected. Otherwise they would count as live and double the heap.
func (c *cursor) letGo() error {
	clear(c.buffer[:min(cap(c.room)-cap(c.ready), len(c.buffer))])
	_, err := c.peek()
	runtime.GC() // a pool is emptied by the second collection
	debug.FreeOSMemory()
	return err
}

func (c *cursor) nextPage() (more bool, err error) {
	if c.room == nil {
		c.room = make([]entry, batchEntries)
	}
	parquet.Release(c.page)
	c.page, c.values = nil, nil
	for c.pages != nil || c.nextChunk() {
		if c.checked != c.groups {
			if err := checkPages(c.file, c.groups-1, c.column); err != nil {
				return false, err
			}
			c.checked = c.groups
		}
		if c.page, err = c.pages.ReadPage(); err == nil {
			c.beginPage()
			return true, nil
		} else if !errors.Is(err, io.EOF) {
			return false, err
		}
		_ = c.pages.Close() // only frees buffers
		c.pages, c.dictionary = nil, nil
	}
	return false, nil
}

func (c *cursor) nextChunk() bool {
	switch {
	case c.groups == c.end:
		return false
	case c.twin != nil:
		c.pages = mendedPages(c.file, c.twin, c.groups, c.column)
	default:
		c.pages = c.file.RowGroups()[c.groups].ColumnChunks()[c.column].Pages()
	}
	c.groups++
	return true
}
