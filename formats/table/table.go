package table

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/arrowio"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/table/internal/parquetio"
	"github.com/crossbranch/crossbranch/formats/table/internal/textio"
	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/tree"
)

// SchemaVersion rises when a column changes its meaning or type. A table of a
// later version is refused.
const SchemaVersion = 1

// The keys that every Parquet and Arrow table has in its metadata.
const (
	versionKey = "schema_version"
	nameKey    = "table"
)

// The formats of the sentence table. Both Arrow formats read files and streams.
var (
	Parquet     = parquetStore.format()
	Arrow       = arrowStore.format() // a file, unless WriteOptions.Stream is set
	ArrowStream = arrowStreamStore.format()
	JSONL       = jsonlStore.format()
	TSV         = tsvStore.format()
	CSV         = csvStore.format()
	XLSX        = xlsxStore.format()
)

// A store is a way of keeping a table in a file.
type store struct {
	formats.Format // without Read and NewWriter

	open   func(*formats.Input) (cell.Reader, error)
	create func(io.Writer, []cell.Column, formats.WriteOptions) (cell.Writer, error)
}

var (
	parquetStore = store{
		Format: formats.Format{Name: "parquet", Extensions: []string{".parquet", ".pq"}, Binary: true, Recognise: isParquet},
		open:   parquetio.Open,
		create: func(w io.Writer, columns []cell.Column, options formats.WriteOptions) (cell.Writer, error) {
			return parquetio.NewWriter(w, columns, options.Metadata), nil
		},
	}
	arrowStore = store{
		Format: formats.Format{Name: "arrow", Extensions: []string{".arrow", ".feather", ".ipc"}, Binary: true, Recognise: startsWith(arrowio.FileMagic)},
		open:   arrowio.Open,
		create: func(w io.Writer, columns []cell.Column, options formats.WriteOptions) (cell.Writer, error) {
			return arrowio.NewWriter(w, columns, options.Metadata, options.Stream)
		},
	}
	arrowStreamStore = store{
		Format: formats.Format{Name: "arrow-stream", Extensions: []string{".arrows"}, Binary: true, Recognise: startsWith(arrowio.StreamMagic)},
		open:   arrowio.Open,
		create: func(w io.Writer, columns []cell.Column, options formats.WriteOptions) (cell.Writer, error) {
			return arrowio.NewWriter(w, columns, options.Metadata, true)
		},
	}
	jsonlStore = store{
		Format: formats.Format{Name: "jsonl", Extensions: []string{".jsonl", ".ndjson", ".json"}, Recognise: jsonStart.Match},
		open:   textio.OpenJSONL,
		create: func(w io.Writer, columns []cell.Column, _ formats.WriteOptions) (cell.Writer, error) {
			return textio.NewJSONLWriter(w, columns), nil
		},
	}
	tsvStore = store{
		Format: formats.Format{Name: "tsv", Extensions: []string{".tsv"}, Recognise: tsvHeader.Match},
		open:   func(in *formats.Input) (cell.Reader, error) { return textio.OpenDelimited(in, '\t') },
		create: func(w io.Writer, columns []cell.Column, _ formats.WriteOptions) (cell.Writer, error) {
			return textio.NewDelimitedWriter(w, columns, '\t')
		},
	}
	csvStore = store{
		Format: formats.Format{Name: "csv", Extensions: []string{".csv"}, Likely: textio.LooksDelimited},
		open:   func(in *formats.Input) (cell.Reader, error) { return textio.OpenDelimited(in, ',') },
		create: func(w io.Writer, columns []cell.Column, _ formats.WriteOptions) (cell.Writer, error) {
			return textio.NewDelimitedWriter(w, columns, ',')
		},
	}
	xlsxStore = store{
		Format: formats.Format{Name: "xlsx", Extensions: []string{".xlsx", ".xlsm"}, Binary: true, Recognise: textio.IsWorkbook},
		open:   textio.OpenWorkbook,
		create: func(w io.Writer, columns []cell.Column, options formats.WriteOptions) (cell.Writer, error) {
			return textio.NewWorkbookWriter(w, columns, options.Metadata[nameKey])
		},
	}

	stores = []store{parquetStore, arrowStore, arrowStreamStore, jsonlStore, tsvStore, csvStore, xlsxStore}
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`)

	// tsvHeader matches a line of names, one of them a column that we read.
	tsvHeader = regexp.MustCompile(`(?i)^\s*(([\w.-]+\t)+(words|tree|text|oracle)(\t[\w.-]+)*|(words|tree|text|oracle)(\t[\w.-]+)+)[ \t]*[\r\n]`)
)

func startsWith(magic string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }
}

// isParquet is not fooled by a text about the protein PAR1: a page header or a
// footer follows, and neither starts with a printable byte.
func isParquet(head []byte) bool {
	rest, ok := bytes.CutPrefix(head, []byte(parquetio.Magic))
	return ok && len(rest) > 0 && (rest[0] < '\t' || rest[0] > '\r' && rest[0] < ' ')
}

func (s store) format() formats.Format {
	format := s.Format
	format.Columns = formats.TableColumns
	format.Holds = formats.Capacity{Heads: true, Alternatives: true, Rows: true}
	format.Read = func(in *formats.Input) iter.Seq2[*tree.Sentence, error] { return readSentences(s, in, decode) }
	format.NewWriter = func(w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
		return newSentenceWriter(s, w, options)
	}
	return format
}

func storeNamed(name string) (store, bool) {
	if i := slices.IndexFunc(stores, func(s store) bool { return s.Name == name }); i >= 0 {
		return stores[i], true
	}
	return store{}, false
}

// storeFor returns the store in which to write the table called name.
func storeFor(format, name string) (store, error) {
	s, ok := storeNamed(format)
	if !ok {
		return s, fmt.Errorf("the %s table cannot be written as %s; use parquet, arrow, jsonl, tsv, csv or xlsx", name, format)
	}
	return s, nil
}

// start begins a table, and adds its name and version to the metadata.
func (s store) start(w io.Writer, name string, columns []cell.Column, options formats.WriteOptions) (cell.Writer, error) {
	options.Metadata = metadataOf(name, options)
	return s.create(w, columns, options)
}

func metadataOf(name string, options formats.WriteOptions) map[string]string {
	metadata := map[string]string{}
	for key, value := range options.Metadata {
		metadata[key] = spell.Bytes(value) // it may be a path
	}
	metadata[nameKey], metadata[versionKey] = name, strconv.Itoa(SchemaVersion)
	return metadata
}

// choose returns the places of the named columns, or of all if there are no names.
func choose(available, names []string) ([]int, error) {
	if len(names) == 0 {
		names = available
	}
	places, index, first := make([]int, len(names)), cell.IndexNames(available), cell.IndexNames(names)
	for i, name := range names {
		var ok bool
		if places[i], ok = index[name]; !ok {
			return nil, noColumn(name, available)
		}
		if first[name] < i {
			return nil, fmt.Errorf("the column %q is named twice", name)
		}
	}
	return places, nil
}

func noColumn(name string, available []string) error {
	return fmt.Errorf("there is no column %q; the columns are %s", name, strings.Join(available, ", "))
}
