package textio

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// maxWorkbook bounds the bytes that a workbook unpacks to, which are all held
// in memory.
const maxWorkbook = 512 << 20

var errWorkbookSize = errors.New("the workbook unpacks to more than the limit of 512 MiB; save it as CSV")

// workbookPart matches a zip header that names a part of a workbook.
var workbookPart = regexp.MustCompile(`\x00(xl/(workbook|styles|sharedStrings)\.xml|xl/(worksheets|theme|_rels)/)`)

// IsWorkbook reports whether head starts an xlsx file.
func IsWorkbook(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) && workbookPart.Match(head)
}

// A workbookReader reads one sheet, with each cell as the spreadsheet shows it.
type workbookReader struct {
	cell.Binary
	sheet *excelize.Rows
	line  int // the number of the latest row, from 1

	stored *excelize.Rows // the same sheet, for the digits that it does not show; may be nil
}

// OpenWorkbook finds the sheet to read and its header.
func OpenWorkbook(in *formats.Input) (cell.Reader, error) {
	data, err := io.ReadAll(io.LimitReader(in.Reader, maxWorkbook+1))
	if err != nil {
		return nil, in.Fault(0, err)
	}
	if len(data) > maxWorkbook || unpackedSize(data) > maxWorkbook {
		return nil, in.Fault(0, errWorkbookSize)
	}
	r := &workbookReader{Binary: cell.Binary{In: in, Format: "xlsx"}}
	var book *excelize.File
	err = r.Guard(func() (err error) {
		// With the two limits alike there are no temporary files, and so nothing to close.
		book, err = excelize.OpenReader(bytes.NewReader(data), excelize.Options{
			UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook,
			ShortDatePattern: "yyyy-mm-dd", LongTimePattern: "hh:mm:ss",
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	sheets := book.GetSheetList()
	if in.Sheet != "" {
		if !slices.Contains(sheets, in.Sheet) {
			return nil, in.Fault(0, fmt.Errorf("there is no sheet %q; the sheets are %s", in.Sheet, strings.Join(sheets, ", ")))
		}
		sheets = []string{in.Sheet}
	}
	return r, r.Guard(func() error { return r.chooseSheet(book, sheets) })
}

// unpackedSize is what a zip file says of itself, and 0 if it is damaged.
func unpackedSize(data []byte) (size uint64) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0
	}
	for _, file := range archive.File {
		size += min(file.UncompressedSize64, maxWorkbook+1)
	}
	return size
}

// A heading is a sheet's best claim to a header.
type heading struct {
	layout
	sheet  string
	titles int // the rows above it that are not empty
}

func findHeading(book *excelize.File, sheet, textColumn string) (best heading, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return best, err
	}
	for line, seen := 1, 0; seen <= maxTitleRows && best.rank() < 4 && rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil {
			return best, err
		}
		if filled(cells) == 0 {
			continue
		}
		l := layout{line: line, cells: cells, named: namesColumn(cells, textColumn), fitsNext: !best.named || seen < 3}
		if seen == 0 || l.rank() > best.rank() {
			best = heading{l, sheet, seen}
		}
		seen++
	}
	return best, rows.Error()
}

// chooseSheet takes the first that has the wanted column, else the first that is
// not empty, and moves past its header.
func (r *workbookReader) chooseSheet(book *excelize.File, sheets []string) error {
	var best heading
	var used []string
	for _, sheet := range sheets {
		h, err := findHeading(book, sheet, r.In.TextColumn)
		if err != nil {
			return err
		}
		if h.line > 0 {
			used = append(used, sheet)
		}
		if best.line == 0 || h.named && !best.named {
			best = h
		}
	}
	if best.line == 0 {
		return nil
	}
	if len(used) > 1 {
		r.In.Notice(0, fmt.Sprintf("only the sheet %q is read, of %s; --sheet chooses another", best.sheet, strings.Join(used, ", ")))
	}
	r.In.Count("lines above a table's header passed over", best.titles)
	r.Schema = columnsNamed(r.In, best.cells)
	var err error
	if r.In.Reading.Has(reading.TableLayouts) {
		if r.stored, err = book.Rows(best.sheet); err != nil {
			return err
		}
	}
	for r.sheet, err = book.Rows(best.sheet); err == nil && r.line < best.line; {
		_, err = r.next()
	}
	return err
}

// next returns the next row that is not empty, or io.EOF.
func (r *workbookReader) next() ([]string, error) {
	for r.sheet != nil && r.sheet.Next() {
		r.line++
		cells, err := r.sheet.Columns()
		if err == nil && r.stored != nil && r.stored.Next() {
			err = r.restoreDigits(cells)
		}
		if err != nil || filled(cells) > 0 {
			return cells, err
		}
	}
	if r.sheet != nil && r.sheet.Error() != nil {
		return nil, r.sheet.Error()
	}
	return nil, io.EOF
}

var (
	rounded     = regexp.MustCompile(`^-?(\d(\.\d+)?E\+\d+|\d{16,})$`)
	wholeNumber = regexp.MustCompile(`^-?\d+$`)
)

// restoreDigits puts the stored number in the place of one that is shown as 1.2E+15.
func (r *workbookReader) restoreDigits(cells []string) error {
	if !slices.ContainsFunc(cells, rounded.MatchString) {
		return nil
	}
	stored, err := r.stored.Columns(excelize.Options{RawCellValue: true})
	for i, value := range stored[:min(len(stored), len(cells))] {
		if value == cells[i] || !rounded.MatchString(cells[i]) {
			continue
		}
		if number, err := strconv.ParseFloat(value, 64); err == nil && !wholeNumber.MatchString(value) {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		cells[i] = value
	}
	return err
}

func (r *workbookReader) Count() (int64, error) { return cell.CountRows(r) }

func (r *workbookReader) Fault(id string, cause error) error {
	return r.In.BadSentence(r.line, id, cause)
}

func (r *workbookReader) Rows(want []cell.Column) iter.Seq2[[]cell.Value, error] {
	return func(yield func([]cell.Value, error) bool) {
		row, places := make([]cell.Value, len(want)), cell.Places(r.Schema, want)
		for {
			var cells []string
			err := r.Guard(func() (err error) {
				cells, err = r.next()
				return err
			})
			if errors.As(err, new(*formats.Error)) {
				yield(nil, err)
			}
			if err != nil {
				return
			}
			clear(row)
			if err = parseCells(row, cells, places, want); err != nil {
				err = r.Fault("", err)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}
