package formats

import (
	"bytes"
	"errors"
	"regexp"
)

// ErrForeign is found by errors.Is in the error for a file that is no corpus at
// all, such as a picture.
var ErrForeign = errors.New("is no corpus")

// A foreignError is what such a file looks like.
type foreignError string

func (e foreignError) Error() string      { return "looks like " + string(e) }
func (foreignError) Is(target error) bool { return target == ErrForeign }

// foreignFiles are what users may mistake for a corpus. The first that matches
// counts.
var foreignFiles = []struct {
	offset          int
	magic, contains string
	kind            string
}{
	{0, "%PDF-", "", "a PDF; extract its text first, as with pdftotext"},
	{0, zipMagic, "opendocument.spreadsheet", "an OpenDocument spreadsheet; save it as xlsx or CSV"},
	{0, zipMagic, "word/", document},
	{0, zipMagic, "opendocument.text", document},
	{0, zipMagic, "application/epub", "an EPUB book; extract its text first"},
	{0, zipMagic, "", "a zip archive" + nameArchive},
	{0, "\xd0\xcf\x11\xe0", "", "an old or encrypted Excel or Word file; save it as xlsx or as plain text"},
	{0, `{\rtf`, "", document},
	{257, "ustar\x00", "", tarArchive},
	{257, "ustar  \x00", "", tarArchive},
	{0, "7z\xbc\xaf", "", "a 7z archive; unpack it first"},
	{0, "Rar!\x1a\x07", "", "a RAR archive; unpack it first"},
	{0, "\x04\x22\x4d\x18", "", "LZ4 data; unpack it first"},
	{0, "\x1f\x9d", "", "the output of compress; unpack it first"},
	{0, "LZIP\x01", "", "lzip data; unpack it first"},
	{0, "\xff\x06\x00\x00sNaPpY", "", "Snappy data; unpack it first"},
	{0, "Obj\x01", "", "an Avro file; save it as Parquet"},
	{0, "GIF87a", "", "an image"},
	{0, "GIF89a", "", "an image"},
	{4, "\x00\x00\x00\x00{", "", "a model; name it with -m"},
	{0, "\x89PNG", "", "an image"},
	{0, "\xff\xd8\xff", "", "an image"},
	{0, "\x7fELF", "", "a program"},
	{0, "SQLite format 3\x00", "", "an SQLite database"},
}

const (
	zipMagic    = "PK\x03\x04"
	document    = "a word processor's document; save it as plain text"
	tarArchive  = "a tar archive" + nameArchive
	nameArchive = ", which is read only as a file with its usual extension, and not from a pipe or another archive"
)

// refuseForeign says what a file is, if its first bytes show that it is no
// corpus.
func refuseForeign(head []byte) error {
	for _, file := range foreignFiles {
		if len(head) > file.offset && bytes.HasPrefix(head[file.offset:], []byte(file.magic)) &&
			bytes.Contains(head, []byte(file.contains)) {
			return foreignError(file.kind)
		}
	}
	return nil
}

// refuseNonText refuses decoded text with more control characters than a few
// stray ones. Random bytes have one in ten.
func refuseNonText(head []byte) error {
	controls := 0
	for _, b := range head {
		if b < '\t' || '\r' < b && b < ' ' {
			controls++
		}
	}
	// A short file has few of either, but text has no byte from 1 to 6.
	hasCodes := bytes.ContainsAny(head, "\x01\x02\x03\x04\x05\x06")
	if controls > len(head)/20 && (controls > 16 || controls > 3 && hasCodes) {
		return foreignError("binary data; if it is text, say so with --from")
	}
	return nil
}

// tcfStart matches WebLicht's XML, which has its text once whole and once in tokens.
var tcfStart = regexp.MustCompile(`^\s*(<[?!][^>]*>\s*)*<(\w+:)?D-Spin[\s>]`)

var errTCF = errors.New("is WebLicht's TCF, which is not read; have WebLicht save it as CoNLL-U")
