package stages

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/report"
	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/figure"
	"github.com/crossbranch/crossbranch/metrics/stats"
)

// The tables of a statistics folder. The summary is written last.
const (
	sentencesFile = "sentences.parquet"
	swapsFile     = "swaps.parquet"
	labelsFile    = "labels.parquet"
	lengthsFile   = "lengths.parquet"
	summaryFile   = "summary.parquet"
)

// isDerivedStats reports whether path is in a statistics folder and says nothing
// that the rows there do not.
func isDerivedStats(path string) bool {
	if slices.Contains([]string{sentencesFile, swapsFile, labelsFile}, filepath.Base(path)) {
		return false
	}
	derived := slices.ContainsFunc([]string{lengthsFile, summaryFile, "table2.*", "discontinuity.*", "figure3[ab].*"}, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, filepath.Base(path))
		return matches
	})
	if !derived {
		return false
	}
	_, err := os.Stat(filepath.Join(filepath.Dir(path), sentencesFile))
	return err == nil
}

// A statsFolder takes rows as they come. A nil one writes nothing.
type statsFolder struct {
	job       *Job
	path      string
	sentences *rowFile[stats.Row]
	swaps     *rowFile[stats.SwapRow] // nil unless asked for
}

func (j *Job) newStatsFolder(options StatsOptions) (f *statsFolder, err error) {
	if options.Folder == "" {
		return nil, nil
	}
	if err := j.makeFolder(options.Folder); err != nil {
		return nil, err
	}
	f = &statsFolder{job: j, path: options.Folder}
	for _, name := range []string{swapsFile, labelsFile, lengthsFile, summaryFile} {
		if err := j.checkOutput(Output{Path: filepath.Join(f.path, name)}); err != nil {
			return nil, err
		}
	}
	if f.sentences, err = createRowFile[stats.Row](j, filepath.Join(f.path, sentencesFile), oracleTable); err != nil {
		return nil, err
	}
	if options.Swaps {
		if f.swaps, err = createRowFile[stats.SwapRow](j, filepath.Join(f.path, swapsFile), "swaps"); err != nil {
			f.discard()
			return nil, err
		}
	}
	return f, nil
}

// makeFolder makes sure of a folder for results, outside those that are read.
func (j *Job) makeFolder(path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() || path == "-" {
		return usage.Errorf("-o %s: a folder is needed", path)
	}
	if j.readsFrom(path) {
		return usage.Errorf("%s is, or is inside, a folder that is read: put the output elsewhere", path)
	}
	return os.MkdirAll(path, 0o777)
}

func (f *statsFolder) add(a stats.Analysis) error {
	if f == nil {
		return nil
	}
	if f.swaps != nil {
		if err := f.swaps.write(a.Swaps); err != nil {
			return err
		}
	}
	return f.sentences.write(a.Rows)
}

func (f *statsFolder) discard() {
	if f == nil {
		return
	}
	f.sentences.file.Discard()
	if f.swaps != nil {
		f.swaps.file.Discard()
	}
}

func (f *statsFolder) finish(corpora []*stats.Corpus) error {
	if f == nil {
		return nil
	}
	// What an earlier run left must not pass for part of this one.
	for _, name := range []string{summaryFile, swapsFile} {
		if err := os.Remove(filepath.Join(f.path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if f.swaps != nil {
		if err := f.swaps.commit(); err != nil {
			return err
		}
	}
	err := errors.Join(
		f.sentences.commit(),
		writeRows(f.job, filepath.Join(f.path, labelsFile), "labels", ofEach(corpora, (*stats.Corpus).Labels)),
		writeRows(f.job, filepath.Join(f.path, lengthsFile), "lengths", ofEach(corpora, (*stats.Corpus).Lengths)),
		writeTextTables(filepath.Join(f.path, "table2"), report.Table2(corpora)),
		writeTextTables(filepath.Join(f.path, "discontinuity"), report.Shapes(corpora), report.Labels(corpora, 0)),
		writeFigure(filepath.Join(f.path, "figure3a"), figure.Swaps, corpora),
		writeFigure(filepath.Join(f.path, "figure3b"), figure.Jump, corpora),
	)
	if err != nil {
		return err
	}
	return writeRows(f.job, filepath.Join(f.path, summaryFile), "summary", ofEach(corpora, (*stats.Corpus).Rows))
}

func ofEach[Row any](corpora []*stats.Corpus, rowsOf func(*stats.Corpus) []Row) []Row {
	var rows []Row
	for _, corpus := range corpora {
		rows = append(rows, rowsOf(corpus)...)
	}
	return rows
}

// writeTextTables writes stem.md and stem.tex.
func writeTextTables(stem string, tables ...*texttable.Table) error {
	return errors.Join(
		atomicfile.WriteFile(stem+".md", []byte(joinTables((*texttable.Table).Markdown, tables...))),
		atomicfile.WriteFile(stem+".tex", []byte(joinTables((*texttable.Table).LaTeX, tables...))),
	)
}

func writeFigure(stem string, measure figure.Measure, corpora []*stats.Corpus) error {
	for _, format := range []string{"svg", "png", "pdf"} {
		err := atomicfile.Write(stem+"."+format, func(w io.Writer) error { return figure.Write(w, format, measure, corpora...) })
		if err != nil {
			return err
		}
	}
	return nil
}

// A rowFile is a Parquet file that appears when it is committed.
type rowFile[Row any] struct {
	job  *Job
	name string
	file *atomicfile.File
	rows writer[Row] // made at the first rows, which settle some settings
}

func createRowFile[Row any](j *Job, path, name string) (*rowFile[Row], error) {
	if err := j.checkOutput(Output{Path: path}); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	return &rowFile[Row]{job: j, name: name, file: file}, err
}

func (f *rowFile[Row]) write(rows []Row) (err error) {
	if f.rows == nil {
		if f.rows, err = table.NewRowWriter[Row](f.file, table.Parquet.Name, f.name, f.job.writeOptions(Output{})); err != nil {
			return err
		}
	}
	return writeAll(f.rows, rows)
}

func (f *rowFile[Row]) commit() error {
	if err := f.write(nil); err != nil {
		return err
	}
	if err := f.rows.Close(); err != nil {
		return err
	}
	return f.file.Commit()
}

// writeRows writes a whole table as Parquet.
func writeRows[Row any](j *Job, path, name string, rows []Row) error {
	f, err := createRowFile[Row](j, path, name)
	if err != nil {
		return err
	}
	defer f.file.Discard()
	if err := f.write(rows); err != nil {
		return err
	}
	return f.commit()
}
