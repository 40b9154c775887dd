package vectors

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/vectors/internal/pickle"
)

// oldPickle matches a tuple that starts with a tuple or list, in protocols 0 and 1.
var oldPickle = regexp.MustCompile(`^\((\(l?p\d+\n|\([VS][^\n]*\np\d+\n|\([XU].\x00|\(U[\x01-\x1f]|\]q)`)

func isPickle(head []byte) bool {
	return len(head) > 1 && head[0] == 0x80 && head[1] <= 5 || oldPickle.Match(head)
}

// readPolyglot reads the pickle of a pair: the words, and a numpy matrix with a
// row for each.
func readPolyglot(in *formats.Input) (*Table, error) {
	data, err := io.ReadAll(in.Reader)
	if err != nil {
		return nil, in.Fault(0, err)
	}
	pair, err := pickle.Parse(data)
	if err != nil {
		return nil, in.Fault(0, fmt.Errorf("is no pickle of Polyglot's: %w", err))
	}
	if pair.Kind != pickle.Sequence || len(pair.Items) != 2 || pair.Items[0].Kind != pickle.Sequence {
		return nil, in.Fault(0, errors.New("is a pickle, but not of words and a matrix, as Polyglot's are"))
	}
	table := &Table{}
	for i, word := range pair.Items[0].Items {
		if word.Kind != pickle.Text && word.Kind != pickle.Bytes {
			return nil, in.Fault(0, fmt.Errorf("word %d of the pickle is not a string", i))
		}
		table.Words = append(table.Words, strings.ToValidUTF8(string(word.Data), "\uFFFD"))
	}
	if err := table.setMatrix(pair.Items[1]); err != nil {
		return nil, in.Fault(0, err)
	}
	return table, nil
}

func (t *Table) setMatrix(array *pickle.Object) error {
	var shape, dtype, data *pickle.Object
	var byColumn bool
	switch name := array.Callee(); {
	case strings.HasSuffix(name, "multiarray._reconstruct"):
		state := array.State
		shape, dtype, byColumn, data = state.Item(1), state.Item(2), state.Item(3).Int != 0, state.Item(4)
	case strings.HasSuffix(name, "numeric._frombuffer"):
		data, dtype, shape, byColumn = array.Item(0), array.Item(1), array.Item(2), string(array.Item(3).Data) == "F"
	default:
		return errors.New("the second part of the pickle is not a numpy array")
	}
	size := map[string]int{"f4": 4, "f8": 8}[string(dtype.Item(0).Data)]
	rows, width, values := shape.Item(0).Int, shape.Item(1).Int, rawBytes(data)
	switch {
	case size == 0:
		return errors.New("the pickle's matrix is not of float32 or float64")
	case len(shape.Items) != 2 || rows != len(t.Words) || width <= 0 || width > maxWidth:
		return fmt.Errorf("the pickle has %d words, and its matrix has not a row for each", len(t.Words))
	case len(values) != rows*width*size:
		return fmt.Errorf("the pickle's matrix of %d by %d has %d bytes", rows, width, len(values))
	}
	var order binary.ByteOrder = binary.LittleEndian
	if string(dtype.State.Item(1).Data) == ">" {
		order = binary.BigEndian
	}
	t.Width, t.Values = width, appendFloats(nil, values, size, order)
	if byColumn {
		columns := t.Values
		t.Values = make([]float32, len(columns))
		for i, value := range columns {
			t.Values[i%rows*width+i/rows] = value
		}
	}
	return nil
}

// rawBytes also knows how Python 3 spells bytes in the older protocols: as
// text, with a call to encode it as Latin-1.
func rawBytes(object *pickle.Object) []byte {
	if object.Callee() != "_codecs.encode" {
		return object.Data
	}
	var data []byte
	for _, r := range string(object.Item(0).Data) {
		data = append(data, byte(r))
	}
	return data
}
