package queries

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

// A Column is something to count by or to put in a table: a column of the sentence,
// a feature of a node, or a relation between nodes. It serves one goroutine.
type Column struct {
	Name string // as a table has it
	Type tree.FieldType

	// OfSentence is whether all of a sentence's matches have one value, and Kept
	// whether that is in one of the corpus's own columns.
	OfSentence, Kept bool

	Uses []string // features, by the names that query.Query.Uses takes

	// Value is empty where it is not known.
	Value func(*tree.Sentence, query.Match) string
}

// Variant names the column whose values are the variants of a construction.
const Variant = "variant"

// Field returns the column's value for a match.
func (c Column) Field(s *tree.Sentence, match query.Match) tree.Field {
	value := c.Value(s, match)
	return tree.Field{Name: c.Name, Type: c.Type, Value: value, Null: value == ""}
}

// OwnColumns names those that a named query brings.
func (q *Compiled) OwnColumns() (names []string) {
	for _, column := range q.own {
		name, _, _ := strings.Cut(column, "=")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// Rejoin mends a list that was cut at the commas of such as distance(a,b).
func Rejoin(names []string) (whole []string) {
	open := false
	for _, name := range names {
		if open {
			whole[len(whole)-1] += "," + name
		} else {
			whole = append(whole, name)
		}
		last := whole[len(whole)-1]
		open = strings.Count(last, "(") > strings.Count(last, ")")
	}
	return whole
}

// Columns returns each of the named columns once. kept are the corpus's.
func (q *Compiled) Columns(names []string, kept []tree.Field) ([]Column, error) {
	var columns []Column
	names = Rejoin(names)
	for i, name := range names {
		column, err := q.Column(name, kept)
		if err != nil {
			return nil, err
		}
		if slices.Index(names, name) == i {
			columns = append(columns, column)
		}
	}
	return columns, nil
}

// Column returns the column of a name, which NAME= in front of it renames.
func (q *Compiled) Column(name string, kept []tree.Field) (Column, error) {
	if i := slices.Index(q.OwnColumns(), name); i >= 0 {
		name = q.own[i]
	} else if column, ok := sentenceColumn(name, kept); ok {
		return column, nil
	}
	header, expression, renamed := strings.Cut(name, "=")
	if !renamed {
		header, expression = headerOf(name), name
	}
	column, err := q.binned(strings.TrimSpace(expression), kept)
	if err != nil {
		return column, usage.Errorf("the column %s: %w", name, err)
	}
	column.Name = strings.TrimSpace(header)
	return column, nil
}

// headerOf makes v_lemma of #v.lemma, and distance_a_b of distance(a, b).
func headerOf(name string) string {
	name, _, _ = strings.Cut(name, ":")
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("#.(), ", r) }), "_")
}

// binned takes bounds after a column of whole numbers: length:5:10 has the values
// <5, 5-9 and >=10.
func (q *Compiled) binned(expression string, kept []tree.Field) (Column, error) {
	parts := strings.Split(expression, ":")
	if i := slices.Index(q.OwnColumns(), parts[0]); i >= 0 && len(parts) > 1 {
		_, own, _ := strings.Cut(q.own[i], "=")
		parts[0] = strings.TrimSpace(own)
	}
	column, err := q.plain(parts[0], kept)
	if err != nil || len(parts) == 1 {
		return column, err
	}
	bounds := make([]int, len(parts)-1)
	for i, part := range parts[1:] {
		if bounds[i], err = strconv.Atoi(part); err != nil || i > 0 && bounds[i] <= bounds[i-1] {
			return column, errors.New("the bounds after the colons must be whole numbers that rise")
		}
	}
	exact := column.Value
	column.Type, column.Value = tree.StringField, func(s *tree.Sentence, m query.Match) string { return binOf(exact(s, m), bounds) }
	return column, nil
}

func binOf(value string, bounds []int) string {
	number, err := strconv.Atoi(value)
	if err != nil {
		return value
	}
	switch i, _ := slices.BinarySearch(bounds, number+1); {
	case i == 0:
		return fmt.Sprintf("<%d", bounds[0])
	case i == len(bounds):
		return fmt.Sprintf(">=%d", bounds[i-1])
	case bounds[i-1] == bounds[i]-1:
		return value
	default:
		return fmt.Sprintf("%d-%d", bounds[i-1], bounds[i]-1)
	}
}

// CompareValues puts numbers and bins in their order, and then words in theirs.
func CompareValues(a, b string) int {
	number := func(value string) float64 {
		if strings.HasPrefix(value, "<") {
			return math.Inf(-1)
		}
		value = strings.TrimPrefix(value, ">=")
		if start, _, isBin := strings.Cut(value, "-"); isBin && start != "" && strings.Count(value, "-") == 1 {
			value = start
		}
		n, _ := strconv.ParseFloat(value, 64) // 0 for a word
		return n
	}
	return cmp.Or(cmp.Compare(number(a), number(b)), cmp.Compare(a, b))
}

func (q *Compiled) plain(name string, kept []tree.Field) (Column, error) {
	if column, ok := sentenceColumn(name, kept); ok {
		return column, nil
	}
	nodes := q.Shown()
	if name == "order" {
		return Column{Uses: []string{"head"}, Value: func(_ *tree.Sentence, m query.Match) string { return Order(nodes, m) }}, nil
	}
	function, arguments, isCall := strings.Cut(name, "(")
	if isCall && function != "distance" {
		return relationColumn(function, arguments, nodes)
	}
	value, err := q.NewValue(name)
	if err == nil {
		return Column{Type: value.Type(), Uses: value.Uses(), Value: value.Of}, nil
	}
	if isCall || !errors.Is(err, query.ErrNoNode) {
		return Column{}, err
	}
	choices := slices.Sorted(maps.Keys(standardColumns))
	for _, field := range kept {
		choices = append(choices, field.Name)
	}
	choices = append(append(choices, "order"), q.OwnColumns()...)
	for _, node := range nodes {
		choices = append(choices, node.Name+".FEATURE")
	}
	return Column{}, fmt.Errorf("choose from %s, or a relation such as distance(A,B)", strings.Join(choices, ", "))
}

var standardColumns = map[string]func(*tree.Sentence) string{
	"source": func(s *tree.Sentence) string { return s.Source },
	"doc_id": func(s *tree.Sentence) string { return s.DocID },
	"id":     func(s *tree.Sentence) string { return s.ID },
	"status": statusOf,
}

func statusOf(s *tree.Sentence) string {
	if s.Parse == nil {
		return string(tree.StatusOK)
	}
	return string(s.Parse.Status)
}

func sentenceColumn(name string, kept []tree.Field) (Column, bool) {
	column := Column{Name: strings.ReplaceAll(strings.TrimPrefix(name, "#"), ".", "_"), OfSentence: true}
	if value := standardColumns[name]; value != nil {
		column.Uses, column.Value = []string{name}, func(s *tree.Sentence, _ query.Match) string { return value(s) }
		return column, true
	}
	i := slices.IndexFunc(kept, func(f tree.Field) bool { return f.Name == name })
	if i < 0 {
		return column, false
	}
	column.Kept, column.Type = true, kept[i].Type
	column.Value = func(s *tree.Sentence, _ query.Match) string { return FieldOf(s, kept[i]).Value }
	return column, true
}

// FieldOf returns a sentence's value in a kept column.
func FieldOf(s *tree.Sentence, kept tree.Field) tree.Field {
	kept.Value, kept.Null = "", true
	if i := slices.IndexFunc(s.Fields, func(f tree.Field) bool { return f.Name == kept.Name && !f.Null }); i >= 0 {
		kept.Value, kept.Null = s.Fields[i].Value, false
	}
	return kept
}
