package table

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/tree"
)

type sentenceYield = func(*tree.Sentence, error) bool

// A source is an open table of sentences or of documents.
type source struct {
	cell.Reader
	in    *formats.Input
	names []string

	exact, folded map[string]int // the places of the names, and of those in lower case

	decode rowDecoder
}

// A rowDecoder makes a sentence of the standard columns of a row, and the kept ones.
type rowDecoder func(row []cell.Value, fields []tree.Field) (*tree.Sentence, error)

func newSource(table cell.Reader, in *formats.Input) source {
	names := cell.Names(table.Columns())
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	return source{table, in, names, cell.IndexNames(names), cell.IndexNames(lower), decode}
}

func readSentences(s store, in *formats.Input, decoder rowDecoder) iter.Seq2[*tree.Sentence, error] {
	return func(yield sentenceYield) {
		table, err := s.open(in)
		if err == nil {
			err = checkVersion(in, table)
		}
		if err == nil {
			from := newSource(table, in)
			from.decode = decoder
			err = from.read(yield)
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// read returns only the errors that keep it from starting.
func (s source) read(yield sentenceYield) error {
	if len(s.names) == 0 {
		return nil
	}
	for _, name := range slices.Concat([]string{s.in.TextColumn, s.in.IDColumn}, s.in.KeepColumns) {
		if name != "" && s.usual(name) == unwanted {
			return s.in.Fault(0, noColumn(name, s.names))
		}
	}
	switch {
	case s.in.TextColumn != "":
		s.readDocuments(s.usual(s.in.TextColumn), yield)
	case s.has("oracle") && s.has("swaps"):
		return s.in.Fault(0, errors.New("is a table of oracle rows, which has no sentences; the stats command reads it"))
	case s.holdsSentences():
		if text := s.usual("text"); text != unwanted && !s.isOurs() && s.Metadata()[nameKey] == "" {
			s.in.Notice(0, fmt.Sprintf("each row is read as one sentence, from its column of words or trees; "+
				"to read its text in their place, pass --text-column %s", text))
		}
		s.readRows(yield)
	case s.usual("text") != unwanted:
		s.readDocuments(s.usual("text"), yield)
	case s.usual("words", "tree") != unwanted:
		s.readRows(yield)
	default:
		return s.in.Fault(0, fmt.Errorf("has no column of words, trees or text; choose with --text-column from %s", strings.Join(s.names, ", ")))
	}
	return nil
}

func (s source) has(name string) bool {
	_, ok := s.exact[name]
	return ok
}

// usual returns the first of names that the table has, in its own letter case,
// or else unwanted.
func (s source) usual(names ...string) string {
	for _, name := range names {
		if name == "" {
			continue
		}
		if s.has(name) {
			return name
		}
		if i, ok := s.folded[strings.ToLower(name)]; ok {
			return s.names[i]
		}
	}
	return unwanted
}

func (s source) kind(name string) cell.Kind {
	if i, ok := s.exact[name]; ok {
		return s.Columns()[i].Kind
	}
	return cell.Null
}

// holdsSentences is not misled by documents with a count of their words.
func (s source) holdsSentences() bool {
	return s.has("tree") || s.kind("words") == cell.List || s.has("words") && (!s.has("text") || s.isOurs())
}

// isOurs reports whether the table has the key of the tables that we write.
func (s source) isOurs() bool {
	kind := s.kind("sentence")
	return s.has("source") && s.has("sentence") && (kind.IsInt() || kind == cell.Null)
}

// keep returns what to ask of the table for the named columns, and the fields
// that they become.
func (s source) keep(names []string) (want []cell.Column, fields []tree.Field) {
	for _, name := range names {
		want = append(want, cell.Of(s.usual(name), cell.Null))
		fields = append(fields, tree.Field{Name: name, Type: fieldType(s.kind(s.usual(name)))})
	}
	return want, fields
}

func fieldType(kind cell.Kind) tree.FieldType {
	return tree.FieldType(max(slices.Index(fieldKinds[:], kind), 0))
}

// fillFields gives each field its cell's value. One that does not fit the
// column's type, as JSON allows, keeps its own.
func fillFields(template []tree.Field, cells []cell.Value) []tree.Field {
	fields := slices.Clone(template)
	for i := range fields {
		if cell.ConvertScalar(&cells[i], fieldKinds[fields[i].Type]) != nil {
			fields[i].Type = fieldType(cells[i].Kind)
		}
		fields[i].Value, fields[i].Null = cells[i].Format(), cells[i].Kind == cell.Null
	}
	return fields
}

// needed returns the standard columns, with the name unwanted for all that can
// stay unread.
func (s source) needed() []cell.Column {
	want := slices.Clone(sentenceSchema[:])
	unneeded := func(name string) bool { return slices.Contains(s.in.Unneeded, name) }
	fields := slices.Clone(want[colConstituents].Children[0].Children)
	for i, field := range fields {
		if i == phraseFanOut || unneeded("constituents."+field.Name) {
			fields[i].Name = unwanted
		}
	}
	want[colConstituents] = cell.StructsOf("constituents", fields...)
	want[colLength].Name = unwanted
	// In any other table, the column tree may be all that has the words or the tree.
	if !s.isOurs() || !s.has("constituents") || !s.has("words") || !s.has("tags") {
		return want
	}
	for i, column := range want {
		if unneeded(column.Name) {
			want[i].Name = unwanted
		}
	}
	if unneeded("words") && s.kind("length").IsInt() {
		want[colLength] = sentenceSchema[colLength]
	} else {
		want[colWords] = sentenceSchema[colWords]
	}
	return want
}

// readRows reads a sentence from each row.
func (s source) readRows(yield sentenceYield) {
	want := s.needed()
	unread := []int{colSwaps, colGapDegree}
	kept := s.in.KeepColumns
	if s.isOurs() && kept == nil {
		kept = slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return cell.Index(sentenceSchema[:], name) >= 0 })
	} else if !s.isOurs() {
		unread = append(unread, colSource, colSentence, colAttributes)
	}
	for _, name := range s.in.WantedColumns {
		if s.usual(name) != unwanted && !slices.Contains(kept, name) {
			kept = append(slices.Clip(kept), name)
		}
	}
	for _, place := range unread {
		want[place].Name = unwanted
	}
	if !s.has("words") && !s.has("tree") { // the header is in another letter case
		for i := range want {
			want[i].Name = s.usual(want[i].Name)
		}
	}
	if s.in.IDColumn != "" {
		want[colDocID].Name = s.usual(s.in.IDColumn)
	}
	keptCells, fields := s.keep(kept)

	for row, err := range s.Rows(append(want, keptCells...)) {
		var sentence *tree.Sentence
		if err == nil {
			if sentence, err = s.decode(row, fillFields(fields, row[standardColumns:])); err != nil {
				err = s.Fault(row[colID].Text, err)
			}
		}
		if !yield(sentence, err) {
			return
		}
	}
}

// unwanted is a name that no column has, since it is not UTF-8.
const unwanted = "\xff"

// readDocuments cuts the text of each row into sentences.
func (s source) readDocuments(textColumn string, yield sentenceYield) {
	idColumn := s.usual(s.in.IDColumn, "doc_id", "id")
	keptCells, fields := s.keep(s.in.KeepColumns)
	want := append([]cell.Column{cell.Of(textColumn, cell.String), cell.Of(idColumn, cell.Null)}, keptCells...)

	number, empty, cutter := -1, 0, text.NewCutter(s.in)
	cut := cutter.Sentences
	if s.in.From == formats.LinesFormat {
		cut = cutter.Lines
	}
	for row, err := range s.Rows(want) {
		if number++; err != nil {
			if !yield(nil, err) {
				return
			}
			continue
		}
		id, kept := row[1].Format(), fillFields(fields, row[2:])
		if idColumn == unwanted {
			id = strconv.Itoa(number)
		}
		isEmpty := true
		for sentence := range cut(row[0].Text) {
			sentence.ID, sentence.DocID, sentence.Fields, isEmpty = "", id, kept, false
			if !yield(sentence, nil) {
				return
			}
		}
		if isEmpty {
			empty++
		}
	}
	cutter.Report()
	s.in.Count("rows with no text in the column "+textColumn, empty)
}
