package stages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/tree"
)

// oracleTable is the name that a table of oracle rows has in its metadata.
const oracleTable = "oracle"

// Oracle writes a row for each sentence and oracle, or for all three oracles if
// none is given. The format is TSV unless out names another table format.
func (j *Job) Oracle(ctx context.Context, in Input, out Output, oracles []oracle.Oracle) error {
	rows, err := rowEncoder[stats.Row](out, oracleTable)
	if err != nil {
		return err
	}
	analyser := stats.Analyser{Oracles: j.chooseOracles(oracles), Transitions: true}
	derive := func(batch []*tree.Sentence) ([][]stats.Row, error) {
		results := make([][]stats.Row, len(batch))
		for i, s := range batch {
			analysis, err := j.analyse(analyser, s, in.SkipBad)
			if err != nil {
				return nil, err
			}
			results[i] = analysis.Rows
		}
		return results, nil
	}
	return task[[]stats.Row]{
		name:      "oracle",
		newWorker: func() (func([]*tree.Sentence) ([][]stats.Row, error), error) { return derive, nil },
		encoder:   severalAtOnce(rows),
	}.run(ctx, j, in, out)
}

// chooseOracles returns each of the oracles once, or else all, and records them.
func (j *Job) chooseOracles(oracles []oracle.Oracle) []oracle.Oracle {
	if len(oracles) == 0 {
		oracles = oracle.All()
	}
	var chosen []oracle.Oracle
	var names []string
	for _, o := range oracles {
		if !slices.Contains(chosen, o) {
			chosen, names = append(chosen, o), append(names, o.String())
		}
	}
	j.record("oracles", strings.Join(names, ","))
	return chosen
}

// analyse measures a sentence. With skipBad, a tree that no transitions can
// build is logged and gives nothing.
func (j *Job) analyse(analyser stats.Analyser, s *tree.Sentence, skipBad bool) (stats.Analysis, error) {
	if s.Root == nil {
		return stats.Analysis{}, sentenceFault(s, errors.New("has no tree: give a treebank, or the output of parse"))
	}
	analysis, err := analyser.Analyse(s)
	if err != nil && skipBad {
		j.Log.Warn().Msgf("skipped %v", sentenceFault(s, err))
	} else if err != nil {
		return analysis, fmt.Errorf("%w (--skip-bad goes on without it)", sentenceFault(s, err))
	}
	return analysis, nil
}

func sentenceFault(s *tree.Sentence, err error) error {
	return &formats.Error{Source: s.Source, ID: s.ID, Err: err}
}

// TableFormats names the formats that hold rows other than sentences.
func TableFormats() []string {
	return []string{table.TSV.Name, table.Parquet.Name, table.Arrow.Name, table.ArrowStream.Name, table.JSONL.Name}
}

// rowEncoder returns the encoder of a named table, which is TSV by default.
func rowEncoder[Row any](out Output, name string) (encoder[Row], error) {
	format, err := out.format(table.TSV.Name)
	if err == nil && !slices.Contains(TableFormats(), format.Name) {
		err = usage.Errorf("%s holds trees or text, and these rows need a table: %s", format.Name, strings.Join(TableFormats(), ", "))
	}
	return encoder[Row]{
		binary: format.Binary,
		newWriter: func(w io.Writer, options formats.WriteOptions) (writer[Row], error) {
			return table.NewRowWriter[Row](w, format.Name, name, options)
		},
	}, err
}

// severalAtOnce returns an encoder for results that are several rows each.
func severalAtOnce[Row any](e encoder[Row]) encoder[[]Row] {
	return encoder[[]Row]{
		binary: e.binary,
		newWriter: func(out io.Writer, options formats.WriteOptions) (writer[[]Row], error) {
			w, err := e.newWriter(out, options)
			return sliceWriter[Row]{w}, err
		},
	}
}

type sliceWriter[Row any] struct{ rows writer[Row] }

func (w sliceWriter[Row]) Write(rows []Row) error { return writeAll(w.rows, rows) }
func (w sliceWriter[Row]) Flush() error           { return flush(w.rows) }
func (w sliceWriter[Row]) Close() error           { return w.rows.Close() }
