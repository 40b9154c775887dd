package formats

import (
	"bytes"
	"errors"
	"fmt"
)

// foreignFiles are what users may mistake for a corpus. The first that matches
// counts.
var foreignFiles = []struct {
	offset          int
	magic, contains string
	kind            string
}{
	{0, "%PDF-", "", "a PDF; extract its text first, as with pdftotext"},
	{0, zipMagic, "xl/", spreadsheet},
	{0, zipMagic, "opendocument.spreadsheet", spreadsheet},
	{0, zipMagic, "word/", document},
	{0, zipMagic, "opendocument.text", document},
	{0, zipMagic, "application/epub", "an EPUB book; extract its text first"},
	{0, zipMagic, "", "a zip archive; unpack it first"},
	{0, "\xd0\xcf\x11\xe0", "", "an Excel spreadsheet or a Word document; save it as plain text"},
	{0, `{\rtf`, "", document},
	{257, "ustar\x00", "", tarArchive},
	{257, "ustar  \x00", "", tarArchive},
	{0, "7z\xbc\xaf", "", "a 7z archive; unpack it first"},
	{4, "\x00\x00\x00\x00{", "", "a model; name it with -m"},
	{0, "\x89PNG", "", "an image"},
	{0, "\xff\xd8\xff", "", "an image"},
	{0, "\x7fELF", "", "a program"},
	{0, "SQLite format 3\x00", "", "an SQLite database"},
}

const (
	zipMagic    = "PK\x03\x04"
	spreadsheet = "a spreadsheet; save its text as a plain file, or the table as TSV, JSON Lines or Parquet"
	document    = "a word processor's document; save it as plain text"
	tarArchive  = "a tar archive; unpack it first"
)

// refuseForeign says what a file is, if its first bytes show that it is no
// corpus.
func refuseForeign(head []byte) error {
	for _, file := range foreignFiles {
		if len(head) > file.offset && bytes.HasPrefix(head[file.offset:], []byte(file.magic)) &&
			bytes.Contains(head, []byte(file.contains)) {
			return fmt.Errorf("looks like %s", file.kind)
		}
	}
	return nil
}

// refuseNonText refuses CSV, and decoded text with more control characters than
// a few stray ones. Random bytes have one in ten.
func refuseNonText(path string, head []byte) error {
	if extension, _ := splitExtension(path); extension == ".csv" {
		return errors.New("looks like " + spreadsheet)
	}
	controls := 0
	for _, b := range head {
		if b < '\t' || '\r' < b && b < ' ' {
			controls++
		}
	}
	if controls > 16 && controls > len(head)/20 {
		return errors.New("looks like binary data; if it is text, say so with --from")
	}
	return nil
}
