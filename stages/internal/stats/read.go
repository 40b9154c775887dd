package stats

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	oraclecmd "github.com/crossbranch/crossbranch/stages/internal/oracle"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A statsReader turns files of trees, and tables of earlier runs, into analyses.
type statsReader struct {
	*measurement
	corpus *corpus.Corpus
	parsed bool // whatever the files say

	// Files of trees wait here and are read together, so that a split or a head
	// scheme holds for all of them. A stream among them is already open.
	trees   []inputs.File
	streams map[string]*formats.Input
}

func (m *measurement) analyses(input statsInput) pipeline.Source[stats.Analysis] {
	parsed := slices.Contains(m.options.Parsed, everyCorpus) || slices.Contains(m.options.Parsed, input.name)
	source := func(ctx context.Context, out chan<- stats.Analysis) error {
		r := &statsReader{measurement: m, corpus: input.Corpus, parsed: parsed, streams: map[string]*formats.Input{}}
		for _, file := range input.Files() {
			if isDerivedStats(file.Path) {
				continue
			}
			if err := r.read(ctx, file, out); err != nil {
				return err
			}
		}
		return r.readTrees(ctx, out)
	}
	if input.HasStream() {
		return corpus.Abandonable(source)
	}
	return source
}

func (r *statsReader) read(ctx context.Context, file inputs.File, out chan<- stats.Analysis) error {
	options := corpus.Options(r.in, r.env.Log)
	if !file.Stream {
		options.Notify = func(string) {} // a file of trees is opened again, and says it then
	}
	opened, err := formats.Open(file.Path, options)
	var columns []string
	if err == nil {
		columns, err = table.Columns(opened)
	}
	if rows := r.rowSource(opened, columns); rows != nil {
		defer opened.Close()
		if err := r.readTrees(ctx, out); err != nil {
			return err
		}
		opened.Notify = corpus.Options(r.in, r.env.Log).Notify
		return rows(ctx, out)
	}
	switch {
	case file.Stream && err != nil:
		return err
	case file.Stream:
		r.streams[file.Path] = opened
	case opened != nil:
		_ = opened.Close()
	}
	// The reader of trees reports a damaged file, or skips it.
	r.trees = append(r.trees, file)
	return ctx.Err()
}

func (r *statsReader) readTrees(ctx context.Context, out chan<- stats.Analysis) error {
	if len(r.trees) == 0 {
		return nil
	}
	reader, err := r.corpus.Part(ctx, r.trees, r.streams).NewReader(r.env, corpus.Use{})
	r.trees = nil
	if err != nil {
		return err
	}
	r.reader.Store(reader)
	batches := pipeline.Through(reader.Sentences(), step.Batches())
	newWorker := func() (func([]*tree.Sentence) (stats.Analysis, error), error) { return r.analyse, nil }
	return pipeline.Through(batches, pipeline.Parallel(r.env.Workers, newWorker))(ctx, out)
}

func (r *statsReader) analyse(batch []*tree.Sentence) (stats.Analysis, error) {
	analyser := stats.Analyser{Oracles: r.options.Oracles, Transitions: r.options.Folder != "", Swaps: r.options.Swaps}
	var whole stats.Analysis
	for _, s := range batch {
		if r.parsed && s.Parse == nil {
			s.Parse = &tree.Parse{Status: tree.StatusOK}
		}
		a, err := oraclecmd.Analyse(r.env.Log, analyser, s, r.in.SkipBad)
		if err != nil {
			return whole, err
		}
		if err := r.markGroup(&a, s); err != nil {
			return whole, err
		}
		whole.Rows = append(whole.Rows, a.Rows...)
		whole.Swaps = append(whole.Swaps, a.Swaps...)
		whole.Labels = append(whole.Labels, a.Labels...)
	}
	return whole, nil
}

// markGroup gives the rows of a sentence its value in the column to group by.
func (r *statsReader) markGroup(a *stats.Analysis, s *tree.Sentence) error {
	if r.options.By == "" {
		return nil
	}
	value, err := valueOf(s, r.options.By)
	for i := range a.Rows {
		a.Rows[i].Corpus = value
	}
	for i := range a.Swaps {
		a.Swaps[i].Corpus = value
	}
	for i := range a.Labels {
		a.Labels[i].Corpus = value
	}
	return err
}

// rowSource returns the reader of a table that oracle or stats wrote, or nil
// for any other input.
func (r *statsReader) rowSource(opened *formats.Input, columns []string) pipeline.Source[stats.Analysis] {
	has := func(column string) bool { return slices.Contains(columns, column) }
	ofRows := has("oracle") || has("fan_out") && has("phrases")
	switch by := r.options.By; {
	case ofRows && by != "" && (by != corpusColumn || !has(by)):
		return func(context.Context, chan<- stats.Analysis) error {
			return fmt.Errorf("%s has no column %q to group by: give the trees or parses that these rows were made from", opened.Name, by)
		}
	case has("oracle") && has("jump_label"):
		return readAnalyses(opened, func(a *stats.Analysis, row stats.SwapRow) error {
			if r.chosen(row.Oracle) {
				a.Swaps = append(a.Swaps, row)
			}
			return nil
		})
	case has("oracle"):
		return r.oracleRows(opened)
	case has("fan_out") && has("phrases"):
		return readAnalyses(opened, func(a *stats.Analysis, row stats.LabelRow) error {
			a.Labels = append(a.Labels, row)
			return r.checkWholeSentences()
		})
	}
	return nil
}

func (r *statsReader) oracleRows(opened *formats.Input) pipeline.Source[stats.Analysis] {
	if r.options.Swaps {
		r.env.Log.Warn().Msgf("%s holds no trees, so it adds no rows to %s", opened.Name, swapsFile)
	}
	t := r.in.Transforms
	return readAnalyses(opened, func(a *stats.Analysis, row stats.Row) error {
		if t.Split != "" || t.Tags != "" || t.Heads != "" || t.RemovePunctuation {
			return usage.Advisef("--split, --tags, --heads and --remove-punctuation need trees, and these are oracle rows")
		}
		if err := row.Validate(); err != nil && r.in.SkipBad {
			r.env.Log.Warn().Msgf("skipped %v", &formats.Error{Source: opened.Name, ID: row.ID, Err: err})
			return nil
		} else if err != nil {
			return err
		}
		if r.parsed && row.Status == nil {
			row.Status = new(tree.StatusOK)
		}
		if row.Source == "" {
			row.Source = opened.Name
		}
		if words := int(row.Words); r.chosen(row.Oracle) && words >= t.MinLength && (t.MaxLength == 0 || words <= t.MaxLength) {
			a.Rows = append(a.Rows, row)
		}
		return nil
	})
}

func (r *statsReader) checkWholeSentences() error {
	if r.in.MinLength > 0 || r.in.MaxLength > 0 {
		return fmt.Errorf("counts of labels cannot be limited by length: name only %s", sentencesFile)
	}
	return nil
}

func (r *statsReader) chosen(name string) bool {
	return slices.ContainsFunc(r.options.Oracles, func(o oracle.Oracle) bool { return o.String() == name })
}

// readAnalyses reads a table, whose rows add puts into analyses.
func readAnalyses[Row any](opened *formats.Input, add func(*stats.Analysis, Row) error) pipeline.Source[stats.Analysis] {
	const batchRows = 1000
	return func(ctx context.Context, out chan<- stats.Analysis) error {
		var batch stats.Analysis
		number := 0
		for row, err := range table.ReadRows[Row](opened) {
			if err != nil {
				return err
			}
			number++
			if err := add(&batch, row); err != nil {
				return opened.Fault(0, fmt.Errorf("row %d: %w", number, err))
			}
			if number%batchRows == 0 {
				if err := pipeline.Send(ctx, out, batch); err != nil {
					return err
				}
				batch = stats.Analysis{}
			}
		}
		return pipeline.Send(ctx, out, batch)
	}
}
