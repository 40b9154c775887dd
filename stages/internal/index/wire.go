package index

import (
	"encoding/binary"
	"math"
)

// An encoder appends values. Whole numbers are varints, and a text has its length in front.
type encoder []byte

func (e *encoder) count(n int)      { *e = binary.AppendUvarint(*e, uint64(n)) }
func (e *encoder) signed(n int64)   { *e = binary.AppendVarint(*e, n) }
func (e *encoder) fixed(n uint32)   { *e = binary.LittleEndian.AppendUint32(*e, n) }
func (e *encoder) text(text string) { e.count(len(text)); *e = append(*e, text...) }
func (e *encoder) bytes(b []byte)   { e.count(len(b)); *e = append(*e, b...) }

func (e *encoder) float(f float64) { *e = binary.LittleEndian.AppendUint64(*e, math.Float64bits(f)) }

// flags packs its arguments, the first as the lowest bit.
func (e *encoder) flags(set ...bool) {
	packed := 0
	for i, isSet := range set {
		if isSet {
			packed |= 1 << i
		}
	}
	e.count(packed)
}

// A decoder reads what an encoder wrote. Once it has failed, it reads zeros.
type decoder struct {
	data   []byte
	at     int
	failed bool
}

func (d *decoder) fail()        { d.at, d.failed = len(d.data), true }
func (d *decoder) isDone() bool { return d.at == len(d.data) }

func (d *decoder) count() int {
	// Nearly all are of one byte or two.
	if at := d.at; at+1 < len(d.data) {
		first, second := int(d.data[at]), int(d.data[at+1])
		if more := first >> 7; second&(more<<7) == 0 {
			d.at += 1 + more
			return first&0x7f | second<<7&-more
		}
	}
	n, size := binary.Uvarint(d.data[d.at:])
	if size <= 0 || n > math.MaxInt {
		d.fail()
		return 0
	}
	d.at += size
	return int(n)
}

// length is the count of things that follow, each of at least a byte.
func (d *decoder) length() int {
	n := d.count()
	if n > len(d.data)-d.at {
		d.fail()
		return 0
	}
	return n
}

func (d *decoder) signed() int64 {
	n, size := binary.Varint(d.data[d.at:])
	if size <= 0 {
		d.fail()
		return 0
	}
	d.at += size
	return n
}

func (d *decoder) take(size int) []byte {
	if size > len(d.data)-d.at {
		d.fail()
		return make([]byte, size)
	}
	d.at += size
	return d.data[d.at-size : d.at]
}

func (d *decoder) fixed() uint32  { return binary.LittleEndian.Uint32(d.take(4)) }
func (d *decoder) float() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))) }
func (d *decoder) bytes() []byte  { return d.take(d.length()) }
func (d *decoder) text() string   { return string(d.bytes()) }

func (d *decoder) flags(set ...*bool) {
	packed := d.count()
	for i, isSet := range set {
		*isSet = packed&(1<<i) != 0
	}
}

// list writes byte strings so that any of them is found at once: their count, where
// each starts and the last ends, and their bytes.
func list[T ~string | ~[]byte](items []T) (e encoder) {
	e.fixed(uint32(len(items)))
	at := 4 * (len(items) + 2)
	for _, item := range items {
		e.fixed(uint32(at))
		at += len(item)
	}
	e.fixed(uint32(at))
	for _, item := range items {
		e = append(e, item...)
	}
	return e
}

// A stored list is used where it lies. Its items share its memory.
type storedList[T string | []byte] struct{ data T }

func (l storedList[T]) number(i int) int {
	b := l.data[4*i : 4*i+4]
	return int(uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24)
}

func (l storedList[T]) len() int {
	if len(l.data) < 8 {
		return 0
	}
	return min(l.number(0), len(l.data)/4-2)
}

// item is empty if i is out of range.
func (l storedList[T]) item(i int) (item T) {
	if i < l.len() {
		if start, end := l.number(i+1), l.number(i+2); start <= end && end <= len(l.data) {
			item = l.data[start:end]
		}
	}
	return item
}
