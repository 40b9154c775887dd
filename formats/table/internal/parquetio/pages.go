package parquetio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
)

var errPage = errors.New("a page claims more than it holds")

// A pageWalk steps through the pages of a column chunk.
type pageWalk struct {
	file    *parquet.File
	codec   format.CompressionCodec
	at, end int64
}

func walkPages(file *parquet.File, group, column int) *pageWalk {
	chunk := &file.Metadata().RowGroups[group].Columns[column].MetaData
	at := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	return &pageWalk{file, chunk.Codec, at, min(at+chunk.TotalCompressedSize, file.Size())}
}

// A storedPage is a page as the file has it.
type storedPage struct {
	*format.PageHeader
	body     *io.SectionReader
	levels   int64 // the bytes at the start of body that are never packed
	isPacked bool  // whether the rest is
}

func (p storedPage) values() *io.SectionReader {
	return io.NewSectionReader(p.body, p.levels, p.body.Size()-p.levels)
}

// next returns io.EOF after the last page.
func (w *pageWalk) next() (storedPage, error) {
	if w.at >= w.end {
		return storedPage{}, io.EOF
	}
	header, start, err := readPageHeader(w.file, w.at, w.end)
	if err != nil {
		return storedPage{}, err
	}
	size := int64(header.CompressedPageSize)
	page := storedPage{PageHeader: header, body: io.NewSectionReader(w.file, start, size), isPacked: w.codec != format.Uncompressed}
	if v2, ok := header.DataPageHeaderV2.Get(); ok {
		page.levels = int64(v2.DefinitionLevelsByteLength) + int64(v2.RepetitionLevelsByteLength)
		if compressed, stated := v2.IsCompressed.Get(); stated && !compressed || page.levels == size {
			page.isPacked = false
		}
	}
	if w.at = start + size; size < 0 || w.at > w.end || page.levels < 0 || page.levels > size {
		return page, errPage
	}
	return page, nil
}

// readPageHeader also returns where the page's body starts.
func readPageHeader(file io.ReaderAt, at, end int64) (*format.PageHeader, int64, error) {
	for window := int64(256); window < 16*(end-at)+256 && window <= formats.MaxRecord; window *= 16 {
		data := make([]byte, min(window, end-at))
		if _, err := file.ReadAt(data, at); err != nil {
			return nil, 0, errPage
		}
		walker := thriftWalker{rest: data}
		if walker.skip(thriftStruct, 0); !walker.failed {
			header, size := new(format.PageHeader), len(data)-len(walker.rest)
			return header, at + int64(size), thrift.Unmarshal(new(thrift.CompactProtocol), data[:size], header)
		}
	}
	return nil, 0, errPage
}

// checkPages makes sure that the sizes in the pages of a column chunk are true,
// as checkFooter does for the footer.
func checkPages(file *parquet.File, group, column int) error {
	for walk := walkPages(file, group, column); walk.at < walk.end; {
		page, err := walk.next()
		if err != nil {
			return err
		}
		values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)
		if !cell.Believable(int64(values), page.body.Size()) || !page.holdsItsSize(walk.codec) {
			return errPage
		}
	}
	return nil
}

func (p storedPage) holdsItsSize(codec format.CompressionCodec) bool {
	size := int64(p.UncompressedPageSize) - p.levels
	if codec == format.Snappy && p.isPacked {
		var prefix [binary.MaxVarintLen32]byte
		_, _ = p.values().Read(prefix[:]) // a fault comes back when the page is read
		own, _ := binary.Uvarint(prefix[:])
		size = max(size, int64(own))
	}
	if cell.Believable(size, p.body.Size()) {
		return true
	}
	// Two codecs can pack very repetitive text that tightly. Unpack it and see.
	var plain io.Reader
	switch codec {
	case format.Zstd:
		decoder, err := zstd.NewReader(p.values(), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return false
		}
		defer decoder.Close()
		plain = decoder
	case format.Brotli:
		plain = brotli.NewReader(p.values())
	default:
		return false
	}
	_, err := io.CopyN(io.Discard, plain, size)
	return err == nil
}
