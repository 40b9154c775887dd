package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// Stored is a tensor in a file that any program may have written, and that may
// be too large to read whole.
type Stored struct {
	Shape []int

	name  string
	kind  Type
	bytes *io.SectionReader
}

// Index reads the header of a file, and returns its tensors of floating-point
// numbers by name.
func Index(file *os.File) (map[string]*Stored, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	head := make([]byte, lengthSize+1)
	if _, err := file.ReadAt(head, 0); err != nil || !Recognise(head) || binary.LittleEndian.Uint64(head) > maxHeader {
		return nil, errors.New("it has no safetensors header")
	}
	length := int64(binary.LittleEndian.Uint64(head))
	var entries map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(file, lengthSize, length)).Decode(&entries); err != nil {
		return nil, fmt.Errorf("damaged header: %w", err)
	}
	delete(entries, metadataKey)
	tensors, body := map[string]*Stored{}, lengthSize+length
	for name, entry := range entries {
		var t tensor
		if err := json.Unmarshal(entry, &t); err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		if !t.Type.isFloat() {
			continue
		}
		from, to, size := int64(t.Offsets[0]), int64(t.Offsets[1]), float64(t.Type.size())
		for _, n := range t.Shape {
			size *= float64(max(n, 0))
		}
		if from < 0 || from > to || to > info.Size()-body || size != float64(to-from) {
			return nil, fmt.Errorf("damaged or cut off: tensor %q does not fit its bytes", name)
		}
		tensors[name] = &Stored{t.Shape, name, t.Type, io.NewSectionReader(file, body+from, to-from)}
	}
	return tensors, nil
}

// Size returns how many numbers s has.
func (s *Stored) Size() int { return int(s.bytes.Size()) / s.kind.size() }

// ReadAt fills dst with the numbers from one on.
func (s *Stored) ReadAt(dst []float32, first int) error {
	size := s.kind.size()
	buffer := make([]byte, min(len(dst)*size, 64<<10))
	for len(dst) > 0 {
		count := min(len(dst), len(buffer)/size)
		if _, err := s.bytes.ReadAt(buffer[:count*size], int64(first)*int64(size)); err != nil {
			return fmt.Errorf("reading tensor %q: %w", s.name, err)
		}
		s.kind.decode(dst[:count], buffer)
		dst, first = dst[count:], first+count
	}
	return nil
}

func (t Type) decode(dst []float32, data []byte) {
	switch t {
	case Float16:
		for i := range dst {
			dst[i] = fromHalf(binary.LittleEndian.Uint16(data[2*i:]))
		}
	case brainFloat:
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	default:
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
}
