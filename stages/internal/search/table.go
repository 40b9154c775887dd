package search

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// A matchColumn is one of the table that has a row for each match.
type matchColumn struct {
	table.Column
	uses []string // features, besides those of the standard columns
	of   func(queries.Match) table.Cell
}

// everyColumn stands for the standard columns, among those that are asked for.
const everyColumn = "all"

// matchTable has a row for each match.
func (s *Search) matchTable(format formats.Format, out run.Output) (view, error) {
	columns, err := s.matchColumns(out.Columns, out.Fields)
	newWriter := func(w io.Writer, options formats.WriteOptions) (run.Writer[found], error) {
		// A pipe that is slow to start shows its kept columns only now.
		columns, err := s.matchColumns(out.Columns, options.Fields)
		if err != nil {
			return nil, err
		}
		if slices.Contains(spreadsheets, format.Name) {
			unwrapText(columns)
		}
		options.Columns = nil
		cells, err := table.NewCellWriter(w, format.Name, "matches", headers(columns), options)
		return matchWriter{cells, columns}, err
	}
	uses := func(feature string) bool {
		return feature != "morph" && feature != "secondary" && feature != "comment" ||
			slices.ContainsFunc(columns, func(c matchColumn) bool { return slices.Contains(c.uses, feature) })
	}
	return view{Layout: run.Layout[found]{Binary: format.Binary, NewWriter: newWriter}, uses: uses}, err
}

// spreadsheets are the formats that would show a line's end as an escape.
var spreadsheets = []string{table.TSV.Name, table.CSV.Name, table.XLSX.Name}

// unwrapText puts the column text on one line, as a person wants to read it.
func unwrapText(columns []matchColumn) {
	if i := slices.Index(namesOf(columns), "text"); i >= 0 {
		columns[i].of = func(m queries.Match) table.Cell { return table.StringCell(corpus.Unwrapped(m.Sentence)) }
	}
}

// matchColumns returns the named columns, or the standard ones, for one goroutine.
func (s *Search) matchColumns(names []string, kept []tree.Field, more ...matchColumn) (chosen []matchColumn, err error) {
	if s.ranker != nil {
		more = candidateColumns
	}
	standard, err := s.standardColumns(kept, more)
	if err != nil || len(names) == 0 {
		return standard, err
	}
	for _, name := range queries.Rejoin(names) {
		if i := slices.IndexFunc(standard, func(c matchColumn) bool { return c.Name == name }); i >= 0 {
			chosen = append(chosen, standard[i])
			continue
		}
		if name == everyColumn {
			chosen = append(chosen, standard...)
			continue
		}
		column, err := s.query.Column(name, kept)
		if err != nil && !strings.ContainsAny(name, ".(=:") {
			err = usage.Errorf("there is no column %q; the columns are %s, and what --by takes", name, strings.Join(namesOf(standard), ", "))
		}
		if err != nil {
			return nil, err
		}
		if !slices.Contains(namesOf(chosen), column.Name) {
			chosen = append(chosen, featureColumn(column))
		}
	}
	return chosen, nil
}

func (s *Search) standardColumns(kept []tree.Field, more []matchColumn) ([]matchColumn, error) {
	ofSentence := func(name string, kind tree.FieldType, of func(*tree.Sentence) table.Cell) matchColumn {
		return matchColumn{Column: table.Column{Name: name, Type: kind}, of: func(m queries.Match) table.Cell { return of(m.Sentence) }}
	}
	key := []matchColumn{
		ofSentence("source", tree.StringField, func(s *tree.Sentence) table.Cell { return table.StringCell(s.Source) }),
		ofSentence("sentence", tree.IntField, func(s *tree.Sentence) table.Cell { return table.IntCell(s.Number) }),
		ofSentence("id", tree.StringField, func(s *tree.Sentence) table.Cell { return known(s.ID) }),
		ofSentence("doc_id", tree.StringField, func(s *tree.Sentence) table.Cell { return known(s.DocID) }),
	}
	rest := []matchColumn{ofSentence("text", tree.StringField, func(s *tree.Sentence) table.Cell { return table.StringCell(corpus.Text(s)) })}
	rest = append(rest, nodeColumnsOf(s.query.Shown())...)
	own, err := s.query.Columns(s.query.OwnColumns(), kept)
	for _, column := range own {
		rest = append(rest, featureColumn(column))
	}
	rest = append(rest, more...)
	for _, field := range kept {
		name := freeName(field.Name, namesOf(slices.Concat(key, rest)))
		key = append(key, ofSentence(name, field.Type, func(s *tree.Sentence) table.Cell { return table.FieldCell(queries.FieldOf(s, field)) }))
	}
	return append(key, rest...), err
}

func featureColumn(c queries.Column) matchColumn {
	of := func(m queries.Match) table.Cell { return table.FieldCell(c.Field(m.Sentence, m.Nodes)) }
	return matchColumn{table.Column{Name: c.Name, Type: c.Type}, c.Uses, of}
}

func nodeColumnsOf(nodes []queries.Shown) (columns []matchColumn) {
	for _, node := range nodes {
		for _, column := range nodeColumns {
			column.Name = node.Name + "_" + column.Name
			columns = append(columns, matchColumn{Column: column.Column, of: func(m queries.Match) table.Cell {
				if m.Nodes[node.Place].Node == nil {
					return table.Cell{}
				}
				return column.of(m.Sentence, m.Nodes[node.Place])
			}})
		}
	}
	if len(nodes) > 1 {
		order := func(m queries.Match) table.Cell { return table.StringCell(queries.Order(nodes, m.Nodes)) }
		columns = append(columns, matchColumn{Column: table.Column{Name: "order"}, of: order})
	}
	return columns
}

// nodeColumns are what the table says of each node.
var nodeColumns = []struct {
	table.Column
	of func(*tree.Sentence, query.Node) table.Cell
}{
	{table.Column{Name: "label"}, func(s *tree.Sentence, n query.Node) table.Cell { return known(labelOf(s, n.Node)) }},
	{table.Column{Name: "function"}, func(_ *tree.Sentence, n query.Node) table.Cell { return known(n.Function) }},
	{table.Column{Name: "positions", Type: tree.IntField, List: true}, positions},
	{table.Column{Name: "words"}, func(s *tree.Sentence, n query.Node) table.Cell { return known(queries.WordsOf(s, n.Node)) }},
	{table.Column{Name: "head"}, func(s *tree.Sentence, n query.Node) table.Cell { return known(s.Words[n.HeadWord()].Form) }},
	{table.Column{Name: "lemma"}, func(s *tree.Sentence, n query.Node) table.Cell { return known(s.Words[n.HeadWord()].Lemma) }},
	{table.Column{Name: "confidence", Type: tree.FloatField}, confidence},
}

func known(text string) table.Cell {
	if text == "" {
		return table.Cell{}
	}
	return table.StringCell(text)
}

func positions(_ *tree.Sentence, n query.Node) table.Cell {
	var cells []table.Cell
	for _, position := range n.Positions() {
		cells = append(cells, table.IntCell(int64(position)))
	}
	return table.ListCell(cells...)
}

// confidence goes by way of its digits, so that 0.9 does not become 0.89999998.
func confidence(_ *tree.Sentence, n query.Node) table.Cell {
	digits := strconv.FormatFloat(float64(n.Confidence), 'g', -1, 32)
	return table.FieldCell(tree.Field{Type: tree.FloatField, Value: digits, Null: n.Confidence == 0})
}

// labelOf is a phrase's category, or a word's tag.
func labelOf(s *tree.Sentence, n *tree.Node) string {
	if n.IsWord() {
		return s.Words[n.Position].Tag
	}
	return n.Label
}

func headers(columns []matchColumn) (plain []table.Column) {
	for _, column := range columns {
		plain = append(plain, column.Column)
	}
	return plain
}

func namesOf(columns []matchColumn) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}

// freeName renames a kept column as the sentence table does.
func freeName(name string, taken []string) string {
	for slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }) {
		name = "doc_" + name
	}
	return name
}

func rowOf(columns []matchColumn, match queries.Match) []table.Cell {
	row := make([]table.Cell, len(columns))
	for i, column := range columns {
		row[i] = column.of(match)
	}
	return row
}

type matchWriter struct {
	*table.CellWriter
	columns []matchColumn
}

func (w matchWriter) Write(f found) error {
	for _, match := range f.matches {
		if err := w.CellWriter.Write(rowOf(w.columns, match)); err != nil {
			return corpus.Fault(f.Sentence, err)
		}
	}
	return nil
}
