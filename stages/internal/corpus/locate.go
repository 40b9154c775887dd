package corpus

import (
	"context"
	"math"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
)

// A stretch is the rows of one file that have the same source, in rising order.
type stretch struct {
	file        int
	row         int64 // of the first, in a Parquet file
	first, last int64 // the sentences' numbers
	rows        int64
}

// A directory knows where the sentences of each source are. It is made when it
// is first needed, from no more than the keys of a corpus's tables.
type directory struct {
	mutex     sync.Mutex
	stretches map[string][]stretch // nil until it is made
}

// locate returns a place from which reading soon reaches a sentence, or the start.
func (c *Corpus) locate(ctx context.Context, source string, number int64) (stretch, error) {
	d := &c.directory
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.stretches == nil {
		stretches, err := c.survey(ctx)
		if err != nil {
			return stretch{}, err
		}
		d.stretches = stretches
	}
	for _, s := range d.stretches[source] {
		if number > s.last {
			continue
		}
		// Where rows were filtered out, the sentence is at least so far from the end.
		if s.rows > 0 {
			s.row += max(s.rows-1-(s.last-number), 0)
		}
		return s, nil
	}
	return stretch{}, nil
}

// survey takes a file that is no Parquet table for the source of its own sentences.
func (c *Corpus) survey(ctx context.Context) (map[string][]stretch, error) {
	stretches := map[string][]stretch{}
	var opener inputs.Opener
	defer opener.Close()
	for i, file := range c.files {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if !file.Stream && table.MayHaveMetadata(file.Path) {
			if opened, err := opener.Open(file, formats.ReadOptions{}); err == nil {
				addStretches(stretches, i, opened)
			}
		}
		source := spell.Bytes(file.Path)
		stretches[source] = append(stretches[source], stretch{file: i, last: math.MaxInt64})
	}
	return stretches, nil
}

// addStretches closes the table, and leaves its faults to the reader.
func addStretches(stretches map[string][]stretch, file int, opened *formats.Input) {
	type key struct {
		Source string `table:"source"`
		Number int64  `table:"sentence"`
	}
	defer opened.Close()
	var row int64
	for k, err := range table.ReadRows[key](opened) {
		if err != nil {
			return
		}
		known := stretches[k.Source]
		if n := len(known) - 1; n >= 0 && known[n].file == file && known[n].row+known[n].rows == row && known[n].last < k.Number {
			known[n].last, known[n].rows = k.Number, known[n].rows+1
		} else {
			stretches[k.Source] = append(known, stretch{file: file, row: row, first: k.Number, last: k.Number, rows: 1})
		}
		row++
	}
}
