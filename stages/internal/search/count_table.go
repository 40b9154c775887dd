package search

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/report"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// A figure is a column of a table of counts.
type figure struct {
	name     string
	decimals int // 0 for a whole number
	of       func(Count) (value float64, known bool)
}

var countFigures = []figure{
	{"matches", 0, func(c Count) (float64, bool) { return float64(c.Matches), true }},
	{"sentences", 0, func(c Count) (float64, bool) { return float64(c.Sentences), true }},
	{"words", 0, func(c Count) (float64, bool) { return float64(c.Words), true }},
	{"per_million", 2, func(c Count) (float64, bool) { return c.PerMillion(), c.Words > 0 }},
}

// intervalFigures are an estimate and its bounds.
func intervalFigures(name, low, high string, decimals int, of func(Count) *estimate.Interval) []figure {
	part := func(name string, pick func(*estimate.Interval) float64) figure {
		return figure{name, decimals, func(c Count) (float64, bool) { return pick(cmp.Or(of(c), new(estimate.Interval))), of(c) != nil }}
	}
	return []figure{
		part(name, func(i *estimate.Interval) float64 { return i.Value }),
		part(low, func(i *estimate.Interval) float64 { return i.Low }),
		part(high, func(i *estimate.Interval) float64 { return i.High }),
	}
}

func (c *Counts) figures() []figure {
	figures := slices.Clone(countFigures)
	if c.ofCandidates {
		figures = append(figures, figure{"expected", 1, func(c Count) (float64, bool) { return c.Expected, true }})
	}
	share := intervalFigures("share", "share_low", "share_high", 4, func(c Count) *estimate.Interval { return c.Share })
	if len(c.Rows) > 0 && c.Rows[0].Corrected != nil {
		figures = slices.Concat(figures,
			intervalFigures("corrected", "low", "high", 1, func(c Count) *estimate.Interval { return &c.Corrected.Matches }),
			intervalFigures("corrected_per_million", "per_million_low", "per_million_high", 1, func(c Count) *estimate.Interval { return &c.Corrected.PerMillion }))
		share[0].name = "raw_share"
		share = append(share[:1], intervalFigures("share", "share_low", "share_high", 4, func(c Count) *estimate.Interval { return c.Corrected.Share })...)
	}
	if c.variant >= 0 {
		figures = append(figures, share...)
	}
	return figures
}

// Table returns the counts as the search command writes them: the columns' names
// and types, and a value for each in every row.
func (c *Counts) Table() (columns []table.Column, rows [][]tree.Field) {
	figures := c.figures()
	var taken []string
	for _, f := range figures {
		taken = append(taken, f.name)
	}
	for _, column := range c.columns {
		column.Name = freeName(column.Name, taken)
		columns, taken = append(columns, column), append(taken, column.Name)
	}
	for _, f := range figures {
		columns = append(columns, table.Column{Name: f.name, Type: f.kind()})
	}
	for _, count := range c.Rows {
		row := slices.Clone(count.Values)
		for _, f := range figures {
			field := tree.Field{Name: f.name, Type: f.kind(), Null: true}
			if value, known := f.of(count); known {
				field.Value, field.Null = strconv.FormatFloat(value, 'f', f.decimals, 64), false
			}
			row = append(row, field)
		}
		rows = append(rows, row)
	}
	return columns, rows
}

func (f figure) kind() tree.FieldType {
	if f.decimals == 0 {
		return tree.IntField
	}
	return tree.FloatField
}

// Print writes the counts in aligned columns.
func (c *Counts) Print(w io.Writer) error {
	columns, rows := c.Table()
	text := &texttable.Table{Names: len(c.columns)}
	for _, column := range columns {
		text.Header = append(text.Header, column.Name)
	}
	for _, row := range rows {
		var cells []string
		for _, field := range row {
			cells = append(cells, cmp.Or(printable(field.Value), "-"))
		}
		text.Add(cells...)
	}
	return report.Print(w, text)
}

// rowFormat returns the format of an output that must be a table, which is TSV unless it names one.
func rowFormat(out run.Output, what string) (formats.Format, error) {
	format, err := out.Format(table.TSV)
	if err == nil && (!format.Holds.Rows || out.IsFolder()) {
		err = usage.Errorf("%s need a table in a file: %s", what, strings.Join(run.TableFormats(), ", "))
	}
	return format, err
}

// WriteCounts stores counts as a table, or prints them if out names no format.
func WriteCounts(e *env.Env, out run.Output, counts *Counts) error {
	if out.IsUnnamed() {
		return out.Create(e, counts.Print)
	}
	format, err := rowFormat(out, "counts")
	if err != nil {
		return err
	}
	columns, rows := counts.Table()
	cells := make([][]table.Cell, len(rows))
	for i, row := range rows {
		for _, field := range row {
			cells[i] = append(cells[i], table.FieldCell(field))
		}
	}
	return run.WriteCells(e, out, format, "counts", counts.settings, columns, cells)
}

func (s *Search) writeCounts(ctx context.Context, e *env.Env, out run.Output, options Options) error {
	if _, err := rowFormat(out, "counts"); err != nil {
		return err
	}
	e.Protected.Add(options.Checked)
	if err := out.Check(e); err != nil {
		return err
	}
	count := s.Count
	if options.Checked != "" {
		count = func(ctx context.Context, e *env.Env, by []string) (*Counts, error) {
			return s.countChecked(ctx, e, by, options.Checked)
		}
	}
	counts, err := count(ctx, e, options.By)
	if err != nil {
		return err
	}
	return WriteCounts(e, out, counts)
}

// countChecked finds what is wrong with the sheet before it goes through the corpus.
func (s *Search) countChecked(ctx context.Context, e *env.Env, by []string, path string) (*Counts, error) {
	sheet, err := s.ReadSheet(e, path)
	if err != nil {
		return nil, err
	}
	if sheet.Judged() == 0 {
		return nil, &formats.Error{Source: path, Err: fmt.Errorf("%w: write yes, no or unsure in the column verdict", estimate.ErrNoVerdicts)}
	}
	raw, err := s.Count(ctx, e, by)
	if err != nil {
		return nil, err
	}
	counts, err := sheet.Correct(raw)
	if err != nil {
		return nil, &formats.Error{Source: path, Err: err}
	}
	for _, warning := range counts.Warnings[len(raw.Warnings):] {
		e.Log.Warn().Msg(warning)
	}
	return counts, nil
}
