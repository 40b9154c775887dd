package vectors

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
)

// parseHeader reads word2vec's first line: the count of words, and their width.
func parseHeader(line string) (count, width int, ok bool) {
	fields := strings.Fields(line)
	if len(fields) != 2 {
		return 0, 0, false
	}
	count, countErr := strconv.Atoi(fields[0])
	width, widthErr := strconv.Atoi(fields[1])
	return count, width, countErr == nil && widthErr == nil && count >= 0 && 0 < width && width <= maxWidth
}

// reserve makes room for a header's count of words, as far as it is safe to
// believe it.
func (t *Table) reserve(count int) {
	const maxValues = 16 << 20
	t.Values = make([]float32, 0, min(count, maxValues/t.Width)*t.Width)
}

func readText(in *formats.Input) (*Table, error) {
	if err := in.DecodeText(); err != nil {
		return nil, err
	}
	table, promised := &Table{}, -1
	lines := formats.NewLines(in)
	lines.KeepBOM = true // words taken from the web do start with one
	for lines.Next() {
		line := strings.TrimRight(lines.Text(), separators)
		if line == "" {
			continue
		}
		if table.Width == 0 {
			if count, width, ok := parseHeader(line); ok {
				promised, table.Width = count, width
				table.reserve(count)
				continue
			}
			table.Width = countNumbers(line)
		}
		if err := table.addLine(line); err != nil {
			return nil, in.Fault(lines.Number(), err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if promised >= 0 && promised != len(table.Words) {
		return nil, in.Fault(lines.Number(), fmt.Errorf("the first line promises %d vectors, and the file has %d", promised, len(table.Words)))
	}
	return table, nil
}

const separators = " \t"

// cutNumber takes a number off the end of line, if something stands before it.
func cutNumber(line string) (rest string, value float32, ok bool) {
	start := len(line)
	for start > 0 && line[start-1] != ' ' && line[start-1] != '\t' {
		start--
	}
	number, err := strconv.ParseFloat(line[start:], 32)
	if start == 0 || err != nil {
		return line, 0, false
	}
	return strings.TrimRight(line[:start], separators), float32(number), true
}

func countNumbers(line string) (count int) {
	for ok := true; ok; count++ {
		line, _, ok = cutNumber(line)
	}
	return count - 1
}

// addLine reads from the right, since some of GloVe's words have spaces.
func (t *Table) addLine(line string) error {
	if t.Width == 0 {
		return fmt.Errorf("%s is not a word and its vector", record.Excerpt(line))
	}
	t.Values = slices.Grow(t.Values, t.Width)[:len(t.Values)+t.Width]
	vector, word, ok := t.Vector(len(t.Words)), line, true
	for i := t.Width - 1; i >= 0 && ok; i-- {
		word, vector[i], ok = cutNumber(word)
	}
	// A word may end in a whole number, as in "Windows 95", but in no fraction.
	if rest, _, more := cutNumber(word); !ok || more && strings.Contains(word[len(rest):], ".") {
		return fmt.Errorf("%s ends in %d numbers, where a vector has %d", record.Excerpt(line), countNumbers(line), t.Width)
	}
	t.Words = append(t.Words, strings.Clone(strings.TrimLeft(word, separators)))
	return nil
}

// isBinary reports whether a header and a word are followed by bytes that no
// number has in text.
func isBinary(head []byte) bool {
	header, rest, _ := bytes.Cut(head, []byte{'\n'})
	_, width, ok := parseHeader(string(header))
	if !ok {
		return false
	}
	line, _, _ := bytes.Cut(bytes.TrimSpace(rest), []byte{'\n'})
	if countNumbers(strings.TrimSpace(string(line))) >= min(width, 4) {
		return false
	}
	_, vector, _ := bytes.Cut(rest, []byte{' '})
	return slices.ContainsFunc(vector[:min(len(vector), 4*width)], func(b byte) bool {
		return b > '~' || b < ' ' && b != '\n' && b != '\r' && b != '\t'
	})
}

func readBinary(in *formats.Input) (*Table, error) {
	header, _ := in.Reader.ReadString('\n') // isBinary has seen it
	count, width, _ := parseHeader(header)
	table := &Table{Width: width}
	table.reserve(count)
	vector := make([]byte, 4*width)
	for i := range count {
		word, err := in.Reader.ReadSlice(' ')
		if err == nil {
			// word2vec cuts long words in the middle of a character.
			table.Words = append(table.Words, strings.ToValidUTF8(strings.Trim(string(word), "\n "), "\uFFFD"))
			_, err = io.ReadFull(in.Reader, vector)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file is cut off")
		}
		if err != nil {
			return nil, in.Fault(0, fmt.Errorf("vector %d of %d: %w", i+1, count, err))
		}
		table.Values = appendFloats(table.Values, vector, 4, binary.LittleEndian)
	}
	// Reading to the end also checks a compressed file's sum.
	if rest, err := in.Reader.Peek(3); len(bytes.TrimSpace(rest)) > 0 {
		return nil, in.Fault(0, fmt.Errorf("more follows the %d vectors that the first line promises", count))
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, in.Fault(0, err)
	}
	return table, nil
}

// appendFloats decodes numbers of 4 or 8 bytes each.
func appendFloats(dst []float32, data []byte, size int, order binary.ByteOrder) []float32 {
	dst = slices.Grow(dst, len(data)/size)
	for number := range slices.Chunk(data, size) {
		if size == 4 {
			dst = append(dst, math.Float32frombits(order.Uint32(number)))
		} else {
			dst = append(dst, float32(math.Float64frombits(order.Uint64(number))))
		}
	}
	return dst
}
