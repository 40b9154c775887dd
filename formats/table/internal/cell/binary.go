package cell

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/formats"
)

// MaxItems bounds a list, since a few bytes can spell out billions of nulls.
const MaxItems = formats.MaxRecord / 4

// Believable reports whether so many bytes can be what compressed bytes unpack
// to. A size past that is damage, and is not allocated.
func Believable(unpacked, compressed int64) bool { return unpacked <= 64<<20+1024*compressed }

// Binary is the part of a Reader that the typed, binary formats share.
type Binary struct {
	In     *formats.Input
	Format string
	Schema []Column
	Keys   map[string]string

	// IsRegular says that every value is null or of the kind that the schema has.
	IsRegular bool

	Row int64 // that is being read

	replaced int
}

// Columns returns the schema.
func (b *Binary) Columns() []Column { return b.Schema }

// Metadata returns the file's keys and values.
func (b *Binary) Metadata() map[string]string { return b.Keys }

// Fault places an error by its row, counted from 0.
func (b *Binary) Fault(id string, cause error) error {
	return b.In.BadSentence(0, id, fmt.Errorf("row %d: %w", b.Row, cause))
}

// Guard runs a step of decoding. The libraries trust a file's offsets and
// panic if one is wrong, so it reports a panic as damage, like any error but
// io.EOF itself.
func (b *Binary) Guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is no clean end
			err = b.In.Fault(0, fmt.Errorf("the %s data is cut off or damaged, %d rows in: %w", b.Format, b.Row, err))
		}
	}()
	return step()
}

// Scan implements Reader.Rows. For each row it calls next, which fills in the
// schema's columns at the given places, skipping -1, or returns io.EOF.
func (b *Binary) Scan(want []Column, next func(row []Value, places []int) error) iter.Seq2[[]Value, error] {
	return func(yield func([]Value, error) bool) {
		row, places := make([]Value, len(want)), Places(b.Schema, want)
		toConvert := slices.Clone(places)
		for i, place := range places {
			if place >= 0 && b.IsRegular && b.Schema[place].fits(&want[i]) {
				toConvert[i] = -1
			}
		}
		for ; ; b.Row++ {
			if err := b.Guard(func() error { return next(row, places) }); err != nil {
				if errors.As(err, new(*formats.Error)) {
					yield(nil, err)
				}
				break
			}
			if !yield(row, b.convert(row, toConvert, want)) {
				return
			}
		}
		if b.replaced > 0 {
			b.In.Notice(0, fmt.Sprintf("strings with bytes that are not UTF-8, replaced by U+FFFD: %d", b.replaced))
		}
	}
}

func (b *Binary) convert(row []Value, places []int, want []Column) error {
	for i, place := range places {
		if place < 0 {
			continue
		}
		if err := Convert(&row[i], &b.Schema[place], &want[i]); err != nil {
			return b.Fault("", fmt.Errorf("column %s: %w", want[i].Name, err))
		}
	}
	return nil
}

// Text returns a copy of bytes from the file as a valid string.
func (b *Binary) Text(data []byte) Value {
	if utf8.Valid(data) {
		return OfString(string(data))
	}
	b.replaced++
	return OfString(string([]rune(string(data))))
}

// ReportProgress shares out the file's bytes over its parts, as part number
// done, from 1, is read.
func (b *Binary) ReportProgress(done, parts int64) {
	if b.In.Progress == nil || done > parts {
		return
	}
	// The start of the file was reported when its format was recognised.
	size := float64(b.In.Random.Size() - int64(b.In.Reader.Buffered()))
	share := func(done int64) int64 { return int64(size * (float64(done) / float64(parts))) }
	b.In.Progress(share(done) - share(done-1))
}
