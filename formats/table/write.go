package table

import (
	"io"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/table/internal/parquetio"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A sentenceWriter starts its table at the first sentence, which may bring
// columns of its own.
type sentenceWriter struct {
	store   store
	w       io.Writer
	options formats.WriteOptions

	out formats.Flusher
}

func newSentenceWriter(s store, w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
	writer := &sentenceWriter{store: s, w: w, options: options}
	if options.Fields == nil {
		return writer, nil
	}
	return writer, writer.start(options.Fields)
}

func (w *sentenceWriter) start(fields []tree.Field) error {
	available := keptColumns(fields)
	places, err := choose(cell.Names(available), w.options.Columns)
	if err != nil {
		return err
	}
	if len(w.options.Columns) == 0 {
		// A new column comes last, so that no other moves.
		if places = slices.Delete(places, colNormalForms, colNormalForms+1); w.options.Reading.Has(reading.NormalForms) {
			places = append(places, colNormalForms)
		}
	}
	columns := make([]cell.Column, len(places))
	for i, place := range places {
		columns[i] = available[place]
	}
	fields = slices.Clone(fields)
	newRower := func() *rower {
		return &rower{encoder: newEncoder(fields), chosen: places, cells: make([]cell.Value, len(places))}
	}
	if w.store.Name == parquetStore.Name {
		file := parquetio.Create(w.w, columns, metadataOf(sentenceTable, w.options))
		w.out = newParquetWriter(file, newRower, w.options.Workers)
		return nil
	}
	rows, err := w.store.start(w.w, sentenceTable, columns, w.options)
	if err == nil {
		w.out = plainWriter{rows, newRower()}
	}
	return err
}

const sentenceTable = "sentences"

// A rower makes the row of one sentence after another.
type rower struct {
	encoder
	chosen []int // of the chosen columns, among the standard and kept ones
	cells  []cell.Value
}

// row is valid until the next call.
func (r *rower) row(sentence *tree.Sentence) []cell.Value {
	r.load(sentence)
	for i, place := range r.chosen {
		r.cells[i] = r.column(place)
	}
	return r.cells
}

type plainWriter struct {
	cell.Writer
	rower *rower
}

func (w plainWriter) Write(sentence *tree.Sentence) error {
	return w.Writer.Write(w.rower.row(sentence))
}

func (w *sentenceWriter) Write(sentence *tree.Sentence) error {
	if w.out == nil {
		if err := w.start(sentence.Fields); err != nil {
			return err
		}
	}
	return w.out.Write(sentence)
}

func (w *sentenceWriter) Flush() error {
	if w.out == nil {
		return nil
	}
	return w.out.Flush()
}

func (w *sentenceWriter) Close() error {
	if w.out == nil {
		// With no sentence to tell, any other column asked for is a kept string.
		var fields []tree.Field
		for _, name := range w.options.Columns {
			if cell.Index(sentenceSchema[:], name) < 0 {
				fields = append(fields, tree.Field{Name: name})
			}
		}
		if err := w.start(fields); err != nil {
			return err
		}
	}
	return w.out.Close()
}
