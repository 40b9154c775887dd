package run

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/index"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/tree"
)

// Open opens the corpus of a run. For a data set that has been begun, it is read as
// it was then.
func Open(ctx context.Context, e *env.Env, in corpus.Input, out Output) (*corpus.Corpus, error) {
	if !out.IsDataSet() {
		if out.Overwrite || out.Add || out.CommitEvery != 0 {
			return nil, usage.Errorf("--overwrite, --add and --commit-every are for a data set, which is Parquet in an output that ends in /")
		}
		return corpus.Open(ctx, e, in)
	}
	if in.Reading = reading.Today; !out.Overwrite {
		in.Reading = dataset.ReadingOf(out.Path)
	}
	c, err := corpus.Open(ctx, e, in)
	if err == nil && out.Add {
		c, err = newInputs(ctx, c, out)
	}
	if err == nil && (out.Add || !dataset.Is(out.Path)) {
		c.WillBeRecorded()
	}
	return c, err
}

// newInputs returns the part of a corpus that the data set does not have.
func newInputs(ctx context.Context, c *corpus.Corpus, out Output) (*corpus.Corpus, error) {
	switch {
	case out.Overwrite:
		return nil, usage.Errorf("--add and --overwrite do not go together")
	case c.HasStream():
		return nil, usage.Errorf("--add needs files, by whose names it knows what a data set has")
	case !dataset.Is(out.Path):
		return c, nil
	}
	set, err := dataset.Open(out.Path)
	if err != nil {
		return nil, err
	}
	holdings, has := set.Holdings(), map[string]bool{}
	var files []inputs.File
	for _, file := range c.Files() {
		onDisk := cmp.Or(file.Archive, &file)
		if _, known := has[onDisk.Path]; !known {
			if has[onDisk.Path], err = holdings.Has(corpus.Recorded(*onDisk)); err != nil {
				return nil, err
			}
		}
		if !has[onDisk.Path] {
			files = append(files, file)
		}
	}
	return c.Part(ctx, files, nil), nil
}

// hasNothingToAdd reports, and logs, that a data set has all of a corpus from Open.
func hasNothingToAdd(e *env.Env, c *corpus.Corpus, out Output) (bool, error) {
	if !out.Add || len(c.Files()) > 0 || !dataset.Is(out.Path) {
		return false, nil
	}
	set, err := dataset.Open(out.Path)
	if err == nil {
		err = set.CheckFinished()
	}
	if err == nil {
		e.Log.Info().Msgf("%s has all these inputs already", out.Path)
	}
	return true, err
}

// growIndex adds to a data set's index, if it has one, what --add has added to the set.
// Of several shards, the last to finish does so.
func growIndex(ctx context.Context, e *env.Env, out Output) error {
	if !out.Add || !index.Exists(out.Path) {
		return nil
	}
	if set, err := dataset.Open(out.Path); err != nil || set.CheckFinished() != nil {
		return err
	}
	c, err := corpus.Open(ctx, e, corpus.Input{Paths: []string{out.Path}})
	if err == nil {
		err = c.Index(ctx, e)
	}
	if err != nil && ctx.Err() == nil {
		e.Log.Warn().Msgf("%s is whole, but its index was not brought up to date: %v", out.Path, err)
		return nil
	}
	return err
}

// keptBy returns the kept columns that the parts of a data set have, by the names
// that fresh has for them. If it cannot tell, they are fresh.
func keptBy(ctx context.Context, dir string, fresh []tree.Field) []tree.Field {
	quiet := &env.Env{Log: zerolog.Nop(), Protected: new(env.Protected)}
	stored, err := corpus.Open(ctx, quiet, corpus.Input{Paths: []string{dir}, Unfinished: true})
	if err != nil || stored.Columns() == nil {
		return fresh
	}
	columns := stored.Columns()
	for i, column := range columns {
		has := func(name string) bool {
			return slices.ContainsFunc(fresh, func(f tree.Field) bool { return f.Name == name })
		}
		if plain := strings.TrimPrefix(column.Name, "doc_"); !has(column.Name) && has(plain) {
			columns[i].Name = plain
		}
	}
	return columns
}

func (o Output) mode() dataset.Mode {
	switch {
	case o.Overwrite:
		return dataset.Overwrite
	case o.Add:
		return dataset.Add
	}
	return dataset.Resume
}
