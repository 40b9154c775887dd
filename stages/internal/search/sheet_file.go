package search

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// WriteSheet stores a sheet as a table, which is TSV unless out names a format. The
// output's Columns choose among those of a match.
func WriteSheet(e *env.Env, out run.Output, sheet *Sheet) error {
	format, err := rowFormat(out, "the rows of a sheet")
	if err := cmp.Or(err, checkUnjudged(out)); err != nil {
		return err
	}
	kept := sheet.search.corpus.Columns()
	if slices.ContainsFunc(sheet.Rows, hasContext) {
		kept = slices.Concat(kept, corpus.ContextColumns())
	}
	ofMatch, err := sheet.search.matchColumns(out.Columns, kept, candidateColumns...)
	if err != nil {
		return err
	}
	if unwrapText(ofMatch); len(out.Columns) == 0 {
		ofMatch = forTheJudge(ofMatch)
	}
	columns := []table.Column{{Name: "row", Type: tree.IntField}, {Name: "verdict"}, {Name: "note"}, {Name: "candidate"}}
	own := []string{"row", "verdict", "note", "candidate", "weight", "key"}
	for _, column := range headers(ofMatch) {
		column.Name = freeName(column.Name, own)
		columns = append(columns, column)
	}
	columns = append(columns, table.Column{Name: "weight", Type: tree.FloatField}, table.Column{Name: "key"})

	var rows [][]table.Cell
	for _, row := range sheet.Rows {
		key, err := encodeKey(sheet.origin, row)
		if err != nil {
			return err
		}
		rows = append(rows, slices.Concat(
			[]table.Cell{table.IntCell(int64(row.Number)), known(string(row.Verdict)), known(row.Note), known(marked(row.Match, sheet.search.query.Shown()))},
			rowOf(ofMatch, row.Match),
			[]table.Cell{table.FloatCell(math.Round(row.drawn.Weight*100) / 100), known(key)}))
	}
	out.Columns = nil
	return run.WriteCells(e, out, format, "sheet", sheet.settings, columns, rows)
}

// marked has a match's nodes in brackets, and their phrases' head words between stars:
// two candidates may differ in nothing else.
func marked(match queries.Match, nodes []queries.Shown) string {
	starred := &tree.Sentence{Words: slices.Clone(match.Sentence.Words)}
	for _, shown := range queries.Bound(nodes, match.Nodes) {
		if node := match.Nodes[shown.Place]; !node.IsWord() {
			starred.Words[node.HeadWord()].Form = "*" + match.Sentence.Words[node.HeadWord()].Form + "*"
		}
	}
	marker := concordanceWriter{nodes: nodes}
	return strings.Join(marker.stretches(starred, marker.owners(starred, match.Nodes)), " ")
}

// forTheJudge puts first the columns that a verdict depends on.
func forTheJudge(columns []matchColumn) []matchColumn {
	var first, rest []matchColumn
	for _, column := range columns {
		isContext := slices.ContainsFunc(corpus.ContextColumns(), func(f tree.Field) bool { return f.Name == column.Name })
		switch {
		case column.Name == queries.Variant:
			first = slices.Insert(first, 0, column)
		case isContext:
			first = append(first, column)
		default:
			rest = append(rest, column)
		}
	}
	return append(first, rest...)
}

func hasContext(row Row) bool {
	return slices.ContainsFunc(row.Sentence.Fields, func(f tree.Field) bool { return f.Name == corpus.ContextColumns()[0].Name })
}

// A storedRow is all that is read of a sheet. A spreadsheet may have changed any number.
type storedRow struct {
	Number  string `table:"row,optional"`
	Verdict string `table:"verdict"`
	Note    string `table:"note,optional"`
	Key     string `table:"key"`
}

func readStored(path string, options formats.ReadOptions) (rows []storedRow, err error) {
	in, err := formats.Open(path, options)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	in.TextColumn = "key" // by which the header is found below a title
	for row, err := range table.ReadRows[storedRow](in) {
		if err != nil {
			return nil, err
		}
		if rows = append(rows, row); len(rows) > 2*maxSheetRows {
			return nil, in.Fault(0, fmt.Errorf("has more rows than a sheet's limit of %d", maxSheetRows))
		}
	}
	return rows, nil
}

// checkUnjudged keeps a new sheet from taking the place of someone's work.
func checkUnjudged(out run.Output) error {
	if out.IsStream() {
		return nil
	}
	rows, _ := readStored(out.Path, formats.ReadOptions{}) // whatever else is there may go
	if slices.ContainsFunc(rows, func(row storedRow) bool { return strings.TrimSpace(row.Verdict) != "" }) {
		return usage.Errorf("%s is a sheet with verdicts, which a new one would lose: name another file, or remove it", out.Path)
	}
	return nil
}

// ReadSheet reads a sheet that was drawn for the search, in any order of its rows.
func (s *Search) ReadSheet(e *env.Env, path string) (*Sheet, error) {
	in := s.corpus.Input()
	if path == formats.Stdin && slices.Contains(in.Paths, formats.Stdin) {
		return nil, usage.Errorf("standard input (-) cannot be both the corpus and the sheet")
	}
	stored, err := readStored(path, formats.ReadOptions{Stdin: in.Stdin, Notify: corpus.Options(in, e.Log).Notify})
	if err != nil {
		return nil, err
	}
	sheet, numbers := &Sheet{search: s, settings: queries.Settings(s.query.Query)}, map[int]bool{}
	for i, cells := range stored {
		if strings.TrimSpace(cells.Key) == "" && strings.TrimSpace(cells.Number) == "" {
			continue // a total or a remark below the rows
		}
		row, err := sheet.decode(cells)
		if err == nil && numbers[row.Number] {
			err = fmt.Errorf("the sheet has row %d twice", row.Number)
		}
		if err != nil {
			return nil, &formats.Error{Source: path, Err: fmt.Errorf("row %s: %w", cmp.Or(cells.Number, strconv.Itoa(i+1)), err)}
		}
		sheet.Rows, numbers[row.Number] = append(sheet.Rows, row), true
	}
	if len(sheet.Rows) == 0 {
		return nil, &formats.Error{Source: path, Err: errors.New("the sheet has no rows")}
	}
	slices.SortFunc(sheet.Rows, func(a, b Row) int { return a.Number - b.Number })
	return sheet, nil
}

// judging keeps one verdict from undoing another, since each writes the whole file.
var judging sync.Mutex

// Judge stores a row's verdict and note in a sheet's file, of which all else stays, and
// returns the sheet as it then is.
func (s *Search) Judge(e *env.Env, path string, number int, verdict estimate.Verdict, note string) (*Sheet, error) {
	if verdictWords[verdict] == nil {
		return nil, usage.Errorf("%.40q is no verdict: it is yes, no, unsure or empty", verdict)
	}
	out := run.Output{Path: path}
	if out.IsStream() || utf8.RuneCountInString(note) > maxNote {
		return nil, usage.Errorf("a verdict needs a sheet in a file, and its note at most %d characters", maxNote)
	}
	judging.Lock()
	defer judging.Unlock()
	sheet, err := s.ReadSheet(e, path)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(sheet.Rows, func(row Row) bool { return row.Number == number })
	if i < 0 {
		return nil, usage.Errorf("%s has no row %d", path, number)
	}
	sheet.Rows[i].Verdict, sheet.Rows[i].Note = verdict, note
	return sheet, out.Create(e, func(w io.Writer) error {
		in, err := formats.Open(path, formats.ReadOptions{TextColumn: "key"})
		if err != nil {
			return err
		}
		defer in.Close()
		return table.Amend(w, in, sheet.Rows[i].key, map[string]string{"verdict": string(verdict), "note": note})
	})
}

// maxNote fits in a spreadsheet's cell even if every character is escaped.
const maxNote = 4000

func (sheet *Sheet) decode(cells storedRow) (Row, error) {
	from, row, err := decodeKey(strings.TrimSpace(cells.Key))
	if err != nil {
		return row, err
	}
	if len(sheet.Rows) == 0 {
		sheet.origin = from
	}
	number, numberErr := strconv.ParseFloat(strings.TrimSpace(cells.Number), 64)
	switch {
	case from.Query != sheet.search.identity() || len(row.Nodes) != len(sheet.search.query.Names()):
		return row, from.otherQuery()
	case !reflect.DeepEqual(from, sheet.origin):
		return row, errors.New("it is from another sheet than the rows before; two sheets cannot be joined")
	case numberErr == nil && number != float64(row.Number):
		return row, fmt.Errorf("its key is that of row %d: some columns were sorted without the others", row.Number)
	}
	row.Note, row.key = cells.Note, strings.TrimSpace(cells.Key)
	row.Verdict, err = parseVerdict(cells.Verdict)
	return row, err
}

// verdictWords are as people and their spreadsheets write verdicts.
var verdictWords = map[estimate.Verdict][]string{
	estimate.Unjudged: {"", "na", "nan"}, // the last two from R and pandas
	estimate.Yes:      strings.Fields("yes y ja j oui si sí 1 1.0 1,0 1.00 1,00 true wahr waar vrai +"),
	estimate.No:       strings.Fields("no n nee neen nein non 0 0.0 0,0 0.00 0,00 false falsch onwaar faux -"),
	estimate.Unsure:   strings.Fields("unsure u ? maybe unsicher vielleicht onzeker misschien twijfel"),
}

func parseVerdict(text string) (estimate.Verdict, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	for verdict, words := range verdictWords {
		if slices.Contains(words, word) {
			return verdict, nil
		}
	}
	return estimate.Unjudged, fmt.Errorf("%.40q is no verdict: write yes, no or unsure, or leave it empty", text)
}
