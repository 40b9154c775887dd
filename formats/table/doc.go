// Package table stores sentences, and rows of any other kind, as Parquet, Arrow, JSON Lines, TSV,
// CSV and xlsx. It also reads tables of documents, whose text it cuts into sentences.
//
// # The formats
//
//   - Parquet is written with zstd, in row groups of about 24 MiB of values. Every codec but LZO is
//     read. A pipe or a compressed file is copied to a temporary file to be read.
//   - Arrow is the IPC file format in a file, and the stream format on standard output or with
//     arrow-stream. A stream is read and written batch by batch, as Spark needs, and must have its
//     end mark.
//   - JSON Lines has an object on each line, with every column. A number that is not finite is
//     null, and Python's NaN is read so. On input, the columns and their types are those found in
//     the first 64 KiB.
//   - TSV has a header, and then a line for each row. Null is an empty cell. A list has spaces
//     between its elements and -- for null, and a list of structs is JSON. Control characters,
//     spaces inside a list's elements, and the start of text that looks like a formula are escaped.
//     A cell with a double quote is quoted as in CSV. On input, a quoted cell may also have tabs
//     and line ends.
//   - CSV is TSV with commas. It has no byte order mark, without which Excel garbles accents. For
//     Excel, write xlsx.
//   - xlsx has one sheet, with cells as in TSV. But numbers are numbers, and text needs no guard
//     against formulas. Writing fails past 1,048,576 rows, or past 32,767 characters in a cell.
//
// No column's type is unsigned or a dictionary, which Spark refuses.
//
// # Kept columns
//
// Whole numbers become int64 and other numbers float64. Booleans and strings stay so. Dates and
// times become strings in ISO 8601, decimals strings of digits, UUIDs their usual text, and lists
// and structs strings of JSON. A name that is taken gets doc_ in front until it is free, so a kept
// "source" is doc_source.
//
// The first sentence settles these columns. An attribute that turns up later, or a value that does
// not fit its column's type, goes to the column "attributes".
//
// # Tables from other tools
//
// A column's name may be in any letter case. If a table has both "words" and "text", a notice says
// that the words were taken. Rows with no text give no sentences, and a notice counts them.
//
// A table of sentences that has "source" and "sentence" keeps them as its key, and keeps its extra
// columns, so that results join back to it. Its tree comes from "constituents", or else from
// "tree". The columns length, swaps, gap_degree and fan_out are computed anew. It may have been
// filtered and written again by pyarrow, pandas, Polars or DuckDB.
//
// # Spreadsheets
//
// TSV, CSV and xlsx are read as spreadsheets save them, and all their columns are strings.
//
//   - The separator is the tab, comma, semicolon or bar that fits the header, or the one that
//     Excel's sep= line names.
//   - The header is the first row that names the text column. Up to 20 rows of titles above it are
//     passed over, with a notice.
//   - Empty rows, and empty columns at either side, are passed over.
//   - R's write.table starts each row with a name that the header lacks, and puts a backslash
//     before a quote. Both are read, with a notice.
//   - Of two columns with one name, the second is text.1, with a notice.
//   - A number that a spreadsheet shows as 1.2E+15 is read with its stored digits.
//   - Quotes around a cell of TSV that needs none are part of the text, if the header has none.
//   - A row is bad if it has a quote in CSV that is never closed, more or fewer cells than the
//     header, or over 16 MiB.
//   - Of a workbook, the sheet that --sheet names is read, or else the first with the text column.
//     A notice names the others. A cell is read as it is shown, with dates in the default format as
//     2020-02-29. A workbook is held in memory, and may unpack to 512 MiB.
package table
