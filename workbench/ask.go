package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/edit"
)

// A question is a search in one of the library's corpora.
type question struct {
	*stages.Search
	corpus  *corpus
	typed   stages.Query // only its Text and Syntax
	filters string       // empty unless it is for one row of counts
}

// ask keeps the matches that have the values in the columns.
func (c *corpus) ask(typed stages.Query, columns, values []string) (*question, error) {
	if len(columns) != len(values) {
		return nil, errors.New("the address has a filter with no value")
	}
	full := c.server.Query
	full.Text, full.Syntax = typed.Text, typed.Syntax
	search, err := c.Search(full)
	q := &question{corpus: c, typed: typed}
	for i := 0; i < len(columns) && err == nil; i++ {
		search, err = search.Where(columns[i], values[i])
		q.filters += fmt.Sprintf("%q=%q", columns[i], values[i])
	}
	q.Search = search
	return q, err
}

// shownNames leaves out the nodes that the query does not name.
func (q *question) shownNames() []string {
	return slices.DeleteFunc(q.Names(), func(name string) bool { return name == "" })
}

// shownNodes has a node for each of shownNames, or nil for one that is not bound.
func (q *question) shownNodes(match stages.Match) (nodes []*tree.Node) {
	for i, name := range q.Names() {
		if name != "" {
			nodes = append(nodes, match.Nodes[i].Node)
		}
	}
	return nodes
}

const hitsPerPage = 50

// hits reports the query, and then each hit of a page as it is found.
func hits(r *request, q *question) (any, error) {
	from, err := r.number("from")
	if err != nil {
		return nil, err
	}
	r.report(object{"names": q.shownNames(), "columns": append([]string{}, q.Columns()...), "syntax": q.Syntax(), "text": q.String()})
	var seen int64
	for match, err := range q.Matches(r.ctx) {
		if seen++; err != nil {
			return nil, err
		} else if seen <= from {
			continue
		}
		fields, err := q.Values(match, q.Columns()...)
		if err != nil {
			return nil, err
		}
		s, nodes, marks := match.Sentence, q.shownNodes(match), []int{}
		all := slices.Collect(s.Root.Preorder())
		for _, node := range nodes {
			marks = append(marks, slices.Index(all, node))
		}
		r.report(object{"place": placeOf(s), "stretches": draw.Stretches(s, nodes...), "marks": marks, "values": valuesOf(fields)})
		if seen == from+hitsPerPage {
			break // to look for one more might take the rest of the corpus
		}
	}
	return object{"pageSize": hitsPerPage}, nil
}

func valuesOf(fields []tree.Field) []string {
	values := []string{}
	for _, field := range fields {
		values = append(values, field.Value)
	}
	return values
}

// recentCounts spare a page that goes back, and each verdict, a pass through the corpus.
type recentCounts struct {
	mutex  sync.Mutex
	counts map[string]*stages.Counts
}

const keptCounts, keptRows = 16, 10_000

func (q *question) count(ctx context.Context, by []string) (*stages.Counts, error) {
	recent, key := &q.corpus.counted, fmt.Sprintf("%q", append([]string{q.typed.Text, q.String(), string(q.Syntax()), q.filters}, by...))
	recent.mutex.Lock()
	counts := recent.counts[key]
	recent.mutex.Unlock()
	if counts != nil {
		return counts, nil
	}
	counts, err := q.Count(ctx, by...)
	if err != nil || len(counts.Rows) > keptRows {
		return counts, err
	}
	recent.mutex.Lock()
	defer recent.mutex.Unlock()
	if len(recent.counts)%keptCounts == 0 {
		recent.counts = map[string]*stages.Counts{}
	}
	recent.counts[key] = counts
	return counts, nil
}

// bestCounts are corrected if the question's sheet has verdicts, and else say why not.
func (q *question) bestCounts(r *request) (*stages.Counts, error) {
	raw, err := q.count(r.ctx, r.Values["by"])
	if err != nil || q.filters != "" {
		return raw, err
	}
	sheet, err := q.readSheet()
	if err == nil && (sheet == nil || sheet.Judged() == 0) {
		return raw, nil
	}
	var corrected *stages.Counts
	if err == nil {
		corrected, err = sheet.Correct(raw)
	}
	if err != nil {
		corrected = new(*raw)
		corrected.Warnings = append(slices.Clip(raw.Warnings), "your verdicts cannot correct these counts: "+q.corpus.server.Describe(err))
	}
	return corrected, nil
}

const shownRows = 500

func counts(r *request, q *question) (any, error) {
	counts, err := q.bestCounts(r)
	if err != nil {
		return nil, err
	}
	var matches int64
	for _, row := range counts.Rows {
		matches += row.Matches
	}
	shown := *counts
	shown.Rows = counts.Rows[:min(len(counts.Rows), shownRows)]
	columns, table := shown.Table()
	names, rows := []string{}, [][]string{}
	for _, column := range columns {
		names = append(names, column.Name)
	}
	for _, row := range table {
		rows = append(rows, valuesOf(row))
	}
	return object{
		"by": append([]string{}, counts.By...), "columns": names, "rows": rows, "allRows": len(counts.Rows),
		"matches": matches, "sentences": counts.Sentences, "words": counts.Words, "warnings": append([]string{}, counts.Warnings...),
		"names": q.shownNames(), "own": append([]string{}, q.Columns()...),
	}, nil
}

const maxExample = 2000

func (c *corpus) parseExample(ctx context.Context, text string) (*tree.Sentence, error) {
	if utf8.RuneCountInString(text) > maxExample {
		return nil, fmt.Errorf("an example has at most %d characters", maxExample)
	}
	return c.ParseExample(ctx, text, c.reparsing())
}

// example parses a sentence, and makes a query of the words that are picked, as in "3:lemma".
func example(r *request, c *corpus) (any, error) {
	s, err := c.parseExample(r.ctx, r.Get("example"))
	if err != nil {
		return nil, err
	}
	var marks []query.Mark
	for _, pick := range r.Values["pick"] {
		word, by, _ := strings.Cut(pick, ":")
		position, err := strconv.Atoi(word)
		if err != nil {
			return nil, fmt.Errorf("the address picks %.40q, which is no word's number", word)
		}
		marks = append(marks, query.Mark{Position: position, By: query.Likeness(by)})
	}
	svg, err := draw.Inline(s, draw.Options{})
	text, fault := "", error(nil)
	if len(marks) > 0 {
		text, fault = query.FromExample(s, marks, !r.Has("anyorder"))
	}
	return object{"tree": edit.New(s), "svg": svg, "query": text}, cmp.Or(err, fault)
}
