package stats

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/figure"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	oraclecmd "github.com/crossbranch/crossbranch/stages/internal/oracle"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
)

// Options say what Job.Measure measures and writes.
type Options struct {
	Oracles []oracle.Oracle // the paper's three if empty

	// Compare makes each input a corpus of its own, where they are else one.
	// Names, if given, has a name for each, and inputs of one name are one corpus.
	Compare bool
	Names   []string

	// Parsed names the corpora whose trees a parser made, or is "all". Only the
	// table formats tell this of themselves.
	Parsed []string

	// By names a kept column, or source or doc_id. Each of its values makes a corpus.
	By string

	Figure figure.Options // for the folder's figures

	Folder string // for rows, tables and figures; may be empty
	Swaps  bool   // write a row for each swap there
	JSON   bool   // Job.Stats prints JSON in place of tables
}

// A Result is what Job.Measure finds.
type Result struct {
	Whole   *stats.Corpus   // all inputs together
	Corpora []*stats.Corpus // each corpus, in the order of the inputs, and then of By's values
}

const everyCorpus = "all"

// A statsInput is an input and the name of its corpus.
type statsInput struct {
	*corpus.Corpus
	name string
}

// Run measures the inputs, which it reads once, and fills the folder if there is one.
func Run(ctx context.Context, e *env.Env, in corpus.Input, options Options) (Result, error) {
	if options.Swaps && options.Folder == "" {
		return Result{}, usage.Errorf("--swaps needs a folder to write to, as -o")
	}
	if options.Figure != (figure.Options{}) && options.Folder == "" {
		return Result{}, usage.Errorf("figures need a folder to be written to, as -o")
	}
	if err := options.Figure.Validate(); err != nil {
		return Result{}, usage.Errorf("%w", err)
	}
	if options.By != "" && options.By != "source" && options.By != "doc_id" {
		in.WantedColumns = []string{options.By}
	}
	options.Oracles = oraclecmd.Choose(options.Oracles)
	sources, err := listCorpora(ctx, e, in, options)
	if err != nil {
		return Result{}, err
	}
	for _, name := range options.Parsed {
		if name != everyCorpus && !slices.ContainsFunc(sources, func(s statsInput) bool { return s.name == name }) {
			return Result{}, usage.Errorf("--parsed=%s: no corpus has that name", name)
		}
	}
	m := &measurement{env: e, in: in, options: options}
	folder, err := newStatsFolder(run.Folder{Env: e, Path: options.Folder, Settings: m.settings}, options.Swaps)
	if err != nil {
		return Result{}, err
	}
	defer folder.discard()

	groups := newGroups(sources, options.By)
	for _, source := range sources {
		err := pipeline.Run(ctx, m.analyses(source), pipeline.ForEach(func(a stats.Analysis) error {
			if err := groups.add(source.name, a); err != nil {
				return err
			}
			return folder.add(a)
		}))
		if err != nil {
			return Result{}, err
		}
	}
	result := groups.result()
	for _, measured := range result.Corpora {
		if summary := measured.Summary(); summary.Sentences == 0 {
			e.Log.Warn().Msgf("%s has no sentences to measure", summary.Corpus)
		}
	}
	return result, folder.finish(result.Corpora, options.Figure)
}

// A measurement is the command under way.
type measurement struct {
	env     *env.Env
	in      corpus.Input
	options Options

	reader atomic.Pointer[corpus.Reader] // of the latest trees; nil if there were only rows
}

func (m *measurement) settings() step.Settings {
	settings := oraclecmd.Settings(m.options.Oracles).With(step.Settings{"command": "stats", "by": m.options.By})
	if reader := m.reader.Load(); reader != nil {
		return reader.Metadata().With(settings)
	}
	return settings
}

func listCorpora(ctx context.Context, e *env.Env, in corpus.Input, options Options) (sources []statsInput, err error) {
	names := options.Names
	if names == nil && options.Compare {
		names = shortNames(in.Paths)
	}
	if names == nil || len(names) == 1 {
		c, err := corpus.Open(ctx, e, in)
		return []statsInput{{Corpus: c, name: pooledName(in.Paths, names)}}, err
	}
	if len(names) != len(in.Paths) {
		return nil, usage.Errorf("--names has %d names for %d inputs", len(names), len(in.Paths))
	}
	for i, path := range in.Paths {
		one := in
		one.Paths = []string{path}
		source := statsInput{name: names[i]}
		if source.Corpus, err = corpus.Open(ctx, e, one); err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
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
		name := spell.Bytes(filepath.Base(path))
		if path == formats.Stdin {
			name = "standard input"
		}
		if slices.Contains(names, name) {
			names = nil
			for _, path := range paths {
				names = append(names, spell.Bytes(path))
			}
			return names
		}
		names = append(names, name)
	}
	return names
}
