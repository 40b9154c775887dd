package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
)

// A Table gives each of its words a vector. No word is in it twice.
type Table struct {
	Words  []string
	Width  int
	Values []float32 // Width for each word, in the order of Words
}

// Vector returns the vector of Words[i], which shares memory with Values.
func (t *Table) Vector(i int) []float32 { return t.Values[i*t.Width : (i+1)*t.Width] }

// maxWidth is far more than any vectors have, and bounds what a header can ask for.
const maxWidth = 1 << 16

// Read reads a file of vectors, plain or compressed. Of the options, it heeds
// Encoding, Notify and Progress.
func Read(path string, options formats.ReadOptions) (*Table, error) {
	in, err := formats.Open(path, options)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return read(in)
}

func read(in *formats.Input) (*Table, error) {
	head, err := in.Reader.Peek(in.Reader.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, in.Fault(0, err)
	}
	var table *Table
	switch {
	case bytes.HasPrefix(head, []byte(fastTextMagic)):
		err = in.Fault(0, errors.New("is a fastText model; use the .vec file that comes with it"))
	case isPickle(head):
		table, err = readPolyglot(in)
	case isBinary(head):
		table, err = readBinary(in)
	default:
		table, err = readText(in)
	}
	if err != nil {
		return nil, err
	}
	if err := table.check(); err != nil {
		return nil, in.Fault(0, err)
	}
	if dropped := table.dropRepeats(); dropped > 0 {
		in.Notice(0, fmt.Sprintf("vectors left out because their word already has one: %d", dropped))
	}
	return table, nil
}

const fastTextMagic = "\xba\x16\x4f\x2f"

func (t *Table) check() error {
	if len(t.Words) == 0 {
		return errors.New("has no vectors")
	}
	bad := slices.IndexFunc(t.Values, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
	if bad >= 0 {
		return fmt.Errorf("the vector of %q has the value %v", t.Words[bad/t.Width], t.Values[bad])
	}
	return nil
}

// dropRepeats keeps each word's first vector, and returns how many it drops.
func (t *Table) dropRepeats() int {
	seen := make(map[string]bool, len(t.Words))
	for i, word := range t.Words {
		if kept := len(seen); !seen[word] {
			seen[word] = true
			t.Words[kept] = word
			copy(t.Vector(kept), t.Vector(i))
		}
	}
	dropped := len(t.Words) - len(seen)
	t.Words, t.Values = t.Words[:len(seen)], t.Values[:len(seen)*t.Width]
	return dropped
}
