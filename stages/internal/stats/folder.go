package stats

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/metrics/figure"
	"github.com/crossbranch/crossbranch/metrics/stats"
	oraclecmd "github.com/crossbranch/crossbranch/stages/internal/oracle"
	"github.com/crossbranch/crossbranch/stages/internal/report"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// The tables of a statistics folder. The summary is written last.
const (
	sentencesFile = "sentences.parquet"
	swapsFile     = "swaps.parquet"
	labelsFile    = "labels.parquet"
	lengthsFile   = "lengths.parquet"
	intervalsFile = "intervals.parquet"
	summaryFile   = "summary.parquet"
)

// isDerivedStats reports whether path is in a statistics folder and says nothing
// that the rows there do not.
func isDerivedStats(path string) bool {
	if slices.Contains([]string{sentencesFile, swapsFile, labelsFile}, filepath.Base(path)) {
		return false
	}
	patterns := []string{lengthsFile, summaryFile, "table2.*", "excess.*", "intervals.*", "discontinuity.*", "figure3[ab].*"}
	derived := slices.ContainsFunc(patterns, func(pattern string) bool {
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
	run.Folder
	sentences *run.Table[stats.Row]
	swaps     *run.Table[stats.SwapRow] // nil unless asked for
}

func newStatsFolder(folder run.Folder, withSwaps bool) (f *statsFolder, err error) {
	if folder.Path == "" {
		return nil, nil
	}
	if err := folder.Make(); err != nil {
		return nil, err
	}
	for _, name := range []string{swapsFile, labelsFile, lengthsFile, intervalsFile, summaryFile} {
		if err := folder.Check(name); err != nil {
			return nil, err
		}
	}
	f = &statsFolder{Folder: folder}
	if f.sentences, err = run.CreateTable[stats.Row](folder, sentencesFile, oraclecmd.Table, append(oraclecmd.Columns(), corpusColumn)...); err != nil {
		return nil, err
	}
	if withSwaps {
		if f.swaps, err = run.CreateTable[stats.SwapRow](folder, swapsFile, "swaps"); err != nil {
			f.discard()
			return nil, err
		}
	}
	return f, nil
}

func (f *statsFolder) add(a stats.Analysis) error {
	if f == nil {
		return nil
	}
	if f.swaps != nil {
		if err := f.swaps.Write(a.Swaps); err != nil {
			return err
		}
	}
	return f.sentences.Write(a.Rows)
}

func (f *statsFolder) discard() {
	if f == nil {
		return
	}
	f.sentences.Discard()
	if f.swaps != nil {
		f.swaps.Discard()
	}
}

func (f *statsFolder) finish(corpora []*stats.Corpus, look figure.Options) error {
	if f == nil {
		return nil
	}
	// What an earlier run left must not pass for part of this one.
	stale := []string{summaryFile, swapsFile, intervalsFile, "intervals.md", "intervals.tex", "excess.md", "excess.tex"}
	for _, name := range append(stale, figureFiles...) {
		if err := os.Remove(f.Join(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if f.swaps != nil {
		if err := f.swaps.Commit(); err != nil {
			return err
		}
	}
	err := errors.Join(
		f.sentences.Commit(),
		run.WriteTable(f.Folder, labelsFile, "labels", ofEach(corpora, (*stats.Corpus).Labels)),
		run.WriteTable(f.Folder, lengthsFile, "lengths", ofEach(corpora, (*stats.Corpus).Lengths)),
		report.Save(f.Join("table2"), report.Table2(corpora)),
		report.Save(f.Join("discontinuity"), report.Shapes(corpora), report.Labels(corpora, 0)),
		f.writeFigures(corpora, look),
	)
	if len(corpora) > 1 {
		err = errors.Join(err,
			run.WriteTable(f.Folder, intervalsFile, "intervals", stats.Intervals(corpora)),
			report.Save(f.Join("intervals"), report.Comparison(corpora)),
		)
	}
	if excess := report.Excess(corpora); len(excess.Rows) > 0 {
		err = errors.Join(err, report.Save(f.Join("excess"), excess))
	}
	if err != nil {
		return err
	}
	return run.WriteTable(f.Folder, summaryFile, "summary", ofEach(corpora, (*stats.Corpus).Rows))
}

func ofEach[Row any](corpora []*stats.Corpus, rowsOf func(*stats.Corpus) []Row) []Row {
	var rows []Row
	for _, corpus := range corpora {
		rows = append(rows, rowsOf(corpus)...)
	}
	return rows
}

var figureFiles = []string{"figure3a.svg", "figure3a.png", "figure3a.pdf", "figure3b.svg", "figure3b.png", "figure3b.pdf"}

// maxFigureCorpora bounds the size of a figure, which has a panel or a line for each.
const maxFigureCorpora = 60

func (f *statsFolder) writeFigures(corpora []*stats.Corpus, look figure.Options) error {
	if len(corpora) > maxFigureCorpora {
		f.Env.Log.Warn().Msgf("no figures are drawn for over %d corpora; %s has their data", maxFigureCorpora, lengthsFile)
		return nil
	}
	for _, name := range figureFiles {
		stem, format, _ := strings.Cut(name, ".")
		measure := figure.Swaps
		if stem == "figure3b" {
			measure = figure.Jump
		}
		if err := atomicfile.Write(f.Join(name), func(w io.Writer) error { return look.Write(w, format, measure, corpora...) }); err != nil {
			return err
		}
	}
	return nil
}
