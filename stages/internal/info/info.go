// Package info is the info command.
package info

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
	"github.com/crossbranch/crossbranch/tree"
)

// Run prints what is at path, or what the model of that name is.
func Run(ctx context.Context, e *env.Env, builtIn models.Set, path string, asJSON bool) error {
	if err := describe(ctx, e, builtIn, path, asJSON); err != nil {
		return plainError{err}
	}
	return nil
}

// advice matches a clause that names a flag of the commands that read sentences.
var advice = regexp.MustCompile(` \([^()]*--[a-z][^()]*\)|; [^;]*\B--[a-z][^;]*`)

// A plainError leaves out such advice, since info has none of those flags.
type plainError struct{ cause error }

func (e plainError) Error() string { return advice.ReplaceAllString(usage.WithFlags(e.cause), "") }
func (e plainError) Unwrap() error { return e.cause }

func describe(ctx context.Context, e *env.Env, builtIn models.Set, path string, asJSON bool) error {
	model, err := loadModel(builtIn, path)
	if err != nil {
		return err
	}
	if model != nil {
		return outline.Write(e.Stdout, modelInfo{"model", model.Info()}, asJSON)
	}
	if dataset.Is(path) {
		set, err := dataset.Open(path)
		if err != nil {
			return err
		}
		info, fault := describeDataSet(set)
		return errors.Join(outline.Write(e.Stdout, info, asJSON), fault)
	}
	format, err := corpus.Detect(path, formats.ReadOptions{})
	if err != nil {
		return err
	}
	if format.Holds.Rows {
		described, err := table.Describe(path)
		if err != nil {
			return err
		}
		info := tableInfo{"table", described.Format, described.Rows, described.Columns, described.Metadata}
		return outline.Write(e.Stdout, info, asJSON)
	}
	info, err := describeCorpus(ctx, e, path, format.Name)
	if err != nil {
		return err
	}
	return outline.Write(e.Stdout, info, asJSON)
}

type modelInfo struct {
	Kind string `json:"kind"`
	parser.Info
}

type tableInfo struct {
	Kind     string            `json:"kind"`
	Format   string            `json:"format"`
	Rows     int64             `json:"rows"`
	Columns  []string          `json:"columns"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

// loadModel returns nil if path is something other than a model.
func loadModel(builtIn models.Set, path string) (*parser.Model, error) {
	if path == "" {
		return builtIn.Decode(builtIn.Fallback())
	}
	_, err := os.Stat(path)
	if isModel(path) || err != nil && builtIn.Means(path) {
		return builtIn.Load(path)
	}
	return nil, nil
}

func isModel(path string) bool {
	if !corpus.IsRegular(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4096)
	n, _ := io.ReadFull(file, head)
	return parser.IsModel(head[:n])
}

type corpusInfo struct {
	Kind          string `json:"kind"`
	Format        string `json:"format,omitempty"`
	Sentences     int64  `json:"sentences"`
	Words         int64  `json:"words"`
	Trees         int64  `json:"trees"`
	Discontinuous int64  `json:"discontinuous_trees"`
}

func describeCorpus(ctx context.Context, e *env.Env, path, format string) (corpusInfo, error) {
	info := corpusInfo{Kind: "corpus", Format: format}
	in := corpus.Input{Paths: []string{path}}
	in.Notify = func(message string) { e.Log.Warn().Msg(advice.ReplaceAllString(message, "")) }
	reader, err := corpus.Read(ctx, e, in, corpus.Use{IgnoreHeads: true})
	if err != nil {
		return info, err
	}
	err = pipeline.Run(ctx, reader.Sentences(), pipeline.ForEach(func(s *tree.Sentence) error {
		info.Sentences++
		info.Words += int64(len(s.Words))
		if s.Root != nil {
			info.Trees++
		}
		if s.GapDegree() > 0 {
			info.Discontinuous++
		}
		return nil
	}))
	return info, err
}

type dataSetInfo struct {
	Kind          string `json:"kind"`
	FormatVersion int    `json:"format_version"`
	Program       string `json:"program_version"`
	Finished      bool   `json:"finished"`
	Intact        bool   `json:"parts_intact"`
	Percent       int    `json:"percent"`
	dataset.Tally
	Parts    int               `json:"parts"`
	Bytes    int64             `json:"bytes"`
	Inputs   int               `json:"inputs"`
	First    string            `json:"first_input,omitempty"`
	Skipped  []string          `json:"skipped_inputs,omitempty"`
	Settings map[string]string `json:"settings"`
	Shards   []shardInfo       `json:"shards"`
}

type shardInfo struct {
	Shard     int   `json:"shard"`
	Finished  bool  `json:"finished"`
	Percent   int   `json:"percent"`
	Sentences int64 `json:"sentences"`
}

func describeDataSet(set *dataset.Set) (dataSetInfo, error) {
	unfinished, damaged := set.CheckFinished(), set.CheckParts()
	info := dataSetInfo{
		Kind: "data set", FormatVersion: set.Run.FormatVersion, Program: set.Run.Program,
		Finished: unfinished == nil, Intact: damaged == nil, Inputs: len(set.Inputs()), Settings: set.Run.Settings,
	}
	if info.Inputs > 0 {
		info.First = set.Run.Inputs[0].Path
	}
	for i, record := range set.Records {
		shard := shardInfo{i, record.Finished, min(int(100*record.Read), 99), record.Tally().Sentences}
		if record.Finished {
			shard.Percent = 100
		}
		info.Shards = append(info.Shards, shard)
		info.Percent += shard.Percent
		info.Add(record.Tally())
		info.Skipped = dataset.Union(info.Skipped, record.Skipped)
		for _, part := range record.Parts {
			info.Parts++
			info.Bytes += part.Bytes
		}
	}
	info.Percent /= len(set.Records)
	if unfinished != nil {
		unfinished = fmt.Errorf("%w; the command that began it resumes it", unfinished)
	}
	return info, errors.Join(unfinished, damaged)
}
