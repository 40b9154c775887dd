package stages

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/report"
	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
)

// StatsOptions say what [Job.Stats] measures and writes.
type StatsOptions struct {
	Oracles []oracle.Oracle // all three if empty

	// Compare makes each input a corpus of its own, where they are else one.
	// Names, if given, has a name for each, and inputs of one name are one corpus.
	Compare bool
	Names   []string

	// Parsed names the corpora whose trees a parser made, or is "all". Only the
	// table formats tell this of themselves.
	Parsed []string

	Folder string // for rows, tables and figures; may be empty
	Swaps  bool   // write a row for each swap there
	JSON   bool   // print JSON in place of tables
}

const everyCorpus = "all"

// shownLabels is how many labels of each corpus are printed. The folder has all.
const shownLabels = 10

// A statsInput is some files and the corpus that they count towards.
type statsInput struct {
	files  []inputs.File
	name   string
	corpus *stats.Corpus
}

// Stats prints the swap statistics of treebanks, parses, oracle rows or the
// folders of earlier runs, which it reads once.
func (j *Job) Stats(ctx context.Context, in Input, options StatsOptions) error {
	if options.Swaps && options.Folder == "" {
		return usage.Errorf("--swaps needs a folder to write to: -o DIR")
	}
	j.record("command", "stats")
	options.Oracles = j.chooseOracles(options.Oracles)
	sources, corpora, err := j.listCorpora(in, options)
	if err != nil {
		return err
	}
	for _, name := range options.Parsed {
		if name != everyCorpus && !slices.ContainsFunc(sources, func(s statsInput) bool { return s.name == name }) {
			return usage.Errorf("--parsed=%s: no corpus has that name", name)
		}
	}
	folder, err := j.newStatsFolder(options)
	if err != nil {
		return err
	}
	defer folder.discard()

	whole := corpora[0]
	if len(corpora) > 1 {
		whole = stats.NewCorpus(everyCorpus)
	}
	for _, source := range sources {
		err := pipeline.Run(ctx, j.analyses(in, source, options), pipeline.ForEach(func(a stats.Analysis) error {
			if whole != source.corpus {
				if err := whole.Add(a); err != nil {
					return err
				}
			}
			if err := source.corpus.Add(a); err != nil {
				return err
			}
			return folder.add(a)
		}))
		if err != nil {
			return err
		}
	}
	for _, corpus := range corpora {
		if summary := corpus.Summary(); summary.Sentences == 0 {
			j.Log.Warn().Msgf("%s has no sentences to measure", summary.Corpus)
		}
	}
	if err := folder.finish(corpora); err != nil {
		return err
	}
	if options.JSON {
		return j.printStatsJSON(whole, corpora)
	}
	return j.printTables(report.Table2(corpora), report.Shapes(corpora), report.Labels(corpora, shownLabels))
}

func (j *Job) listCorpora(in Input, options StatsOptions) (sources []statsInput, corpora []*stats.Corpus, err error) {
	names := options.Names
	if names == nil && options.Compare {
		names = shortNames(in.Paths)
	}
	if names == nil || len(names) == 1 {
		files, err := j.list(in)
		if err != nil {
			return nil, nil, err
		}
		name := pooledName(in.Paths, names)
		corpus := stats.NewCorpus(name)
		return []statsInput{{files: files, name: name, corpus: corpus}}, []*stats.Corpus{corpus}, nil
	}
	if len(names) != len(in.Paths) {
		return nil, nil, usage.Errorf("--names has %d names for %d inputs", len(names), len(in.Paths))
	}
	for i, path := range in.Paths {
		one := in
		one.Paths = []string{path}
		source := statsInput{name: names[i]}
		if source.files, err = j.list(one); err != nil {
			return nil, nil, err
		}
		if earlier := slices.Index(names, names[i]); earlier < i {
			source.corpus = sources[earlier].corpus
		} else {
			source.corpus = stats.NewCorpus(names[i])
			corpora = append(corpora, source.corpus)
		}
		sources = append(sources, source)
	}
	return sources, corpora, nil
}

func pooledName(paths, names []string) string {
	switch {
	case names != nil:
		return names[0]
	case len(paths) > 1:
		return fmt.Sprintf("%s and %d more", shortNames(paths)[0], len(paths)-1)
	}
	return shortNames(paths)[0]
}

// shortNames calls inputs by their last element, if that tells them apart.
func shortNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		name := filepath.Base(path)
		if path == formats.Stdin {
			name = "standard input"
		}
		if slices.Contains(names, name) {
			return paths
		}
		names = append(names, name)
	}
	return names
}

func (j *Job) printStatsJSON(whole *stats.Corpus, corpora []*stats.Corpus) error {
	result := struct {
		stats.Summary
		Corpora []stats.Summary `json:"corpora,omitempty"`
	}{Summary: whole.Summary()}
	if len(corpora) > 1 {
		for _, corpus := range corpora {
			result.Corpora = append(result.Corpora, corpus.Summary())
		}
	}
	return outline.Write(j.stdout(), result, true)
}

// printTables prints those of the tables that have rows.
func (j *Job) printTables(tables ...*texttable.Table) error {
	_, err := io.WriteString(j.stdout(), joinTables((*texttable.Table).Text, tables...))
	return err
}

func joinTables(layout func(*texttable.Table) string, tables ...*texttable.Table) string {
	var texts []string
	for _, table := range tables {
		if len(table.Rows) > 0 {
			texts = append(texts, layout(table))
		}
	}
	return strings.Join(texts, "\n")
}
