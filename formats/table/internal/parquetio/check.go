package parquetio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

// checkFooter makes sure that every list and string in the footer is as long as
// it says. The library allocates first, and one wrong byte can ask for terabytes.
func checkFooter(file *io.SectionReader) error {
	var tail [8]byte
	end := file.Size() - int64(len(tail))
	if _, err := file.ReadAt(tail[:], max(end, 0)); err != nil || string(tail[4:]) != Magic {
		return errors.New("the file does not end in a footer")
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	if size > end {
		return errFooter
	}
	footer := thriftWalker{rest: make([]byte, size)}
	if _, err := file.ReadAt(footer.rest, end-size); err != nil {
		return err
	}
	if footer.skip(thriftStruct, 0); footer.failed {
		return errFooter
	}
	return nil
}

var (
	errFooter = errors.New("the footer claims more than it holds")
	errPage   = errors.New("a page claims more than it holds")
)

// checkPages does as much for the sizes in the pages of a leaf column.
func checkPages(file *parquet.File, column int) error {
	for _, group := range file.Metadata().RowGroups {
		chunk := &group.Columns[column].MetaData
		at := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
		for end := min(at+chunk.TotalCompressedSize, file.Size()); at < end; {
			header, start, err := readPageHeader(file, at, end)
			if err != nil {
				return err
			}
			at = start + int64(header.CompressedPageSize)
			values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
			size := max(int64(header.UncompressedPageSize), int64(values))
			if chunk.Codec == format.Snappy {
				size = max(size, snappySize(file, header, start))
			}
			if at < start || at > end || !cell.Believable(size, at-start) {
				return errPage
			}
		}
	}
	return nil
}

// readPageHeader also returns where the page's body starts.
func readPageHeader(file io.ReaderAt, at, end int64) (*format.PageHeader, int64, error) {
	for window := int64(256); window < 16*(end-at)+256 && window <= formats.MaxRecord; window *= 16 {
		data := make([]byte, min(window, end-at))
		if _, err := file.ReadAt(data, at); err != nil {
			return nil, 0, err
		}
		walker := thriftWalker{rest: data}
		if walker.skip(thriftStruct, 0); !walker.failed {
			header, size := new(format.PageHeader), len(data)-len(walker.rest)
			return header, at + int64(size), thrift.Unmarshal(new(thrift.CompactProtocol), data[:size], header)
		}
	}
	return nil, 0, errPage
}

// snappySize returns the size that Snappy's own data starts with.
func snappySize(file io.ReaderAt, header *format.PageHeader, start int64) int64 {
	if v2, ok := header.DataPageHeaderV2.Get(); ok {
		levels := int64(v2.DefinitionLevelsByteLength) + int64(v2.RepetitionLevelsByteLength)
		if compressed, stated := v2.IsCompressed.Get(); stated && !compressed || levels == int64(header.CompressedPageSize) {
			return 0
		}
		start += levels
	}
	var prefix [binary.MaxVarintLen32]byte
	_, _ = file.ReadAt(prefix[:], start) // a fault comes back when the page is read
	size, _ := binary.Uvarint(prefix[:])
	return int64(size)
}

// The types of Thrift's compact protocol that Parquet uses.
const (
	thriftTrue, thriftFalse, thriftByte = 1, 2, 3
	thriftI16, thriftI32, thriftI64     = 4, 5, 6
	thriftDouble, thriftBinary          = 7, 8
	thriftList, thriftStruct            = 9, 12
)

// A thriftWalker passes over values. Once it has failed, it reads zeros.
type thriftWalker struct {
	rest   []byte
	failed bool
}

func (w *thriftWalker) skip(kind byte, depth int) {
	switch w.failed = w.failed || depth > formats.MaxDepth; kind {
	case thriftTrue, thriftFalse, thriftByte:
		w.take(1)
	case thriftI16, thriftI32, thriftI64:
		w.varint()
	case thriftDouble:
		w.take(8)
	case thriftBinary:
		w.take(w.varint())
	case thriftList:
		header := w.take(1)
		count := uint64(header >> 4)
		if count == 15 {
			count = w.varint()
		}
		for ; count > 0 && !w.failed; count-- {
			w.skip(header&15, depth+1)
		}
	case thriftStruct:
		for header := w.take(1); header != 0; header = w.take(1) {
			if header>>4 == 0 {
				w.varint() // the field's number, in full
			}
			if kind := header & 15; kind != thriftTrue && kind != thriftFalse {
				w.skip(kind, depth+1)
			}
		}
	default:
		w.failed = true
	}
}

// take passes over n bytes and returns the first.
func (w *thriftWalker) take(n uint64) (first byte) {
	if w.failed = w.failed || n > uint64(len(w.rest)); w.failed || n == 0 {
		return 0
	}
	first, w.rest = w.rest[0], w.rest[n:]
	return first
}

func (w *thriftWalker) varint() uint64 {
	value, size := binary.Uvarint(w.rest)
	w.failed = w.failed || size <= 0
	w.take(uint64(size))
	return value
}
