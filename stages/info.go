package stages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
	"github.com/crossbranch/crossbranch/tree"
)

// Info prints what a model, a table, a data set or a corpus holds, and how it
// was made. An empty path is the built-in model. A data set that is unfinished
// or damaged is described, and then reported as an error.
func (j *Job) Info(ctx context.Context, path string, asJSON bool) error {
	if path == "" || isModel(path) {
		model, err := j.loadModel(path)
		if err != nil {
			return err
		}
		return outline.Write(j.stdout(), modelInfo{"model", model.Info()}, asJSON)
	}
	if dataset.Is(path) {
		set, err := dataset.Open(path)
		if err != nil {
			return err
		}
		info, fault := describeDataSet(set)
		return errors.Join(outline.Write(j.stdout(), info, asJSON), fault)
	}
	format, err := detectFormat(path)
	if err != nil {
		return err
	}
	if tableFormats[format] {
		described, err := table.Describe(path)
		if err != nil {
			return err
		}
		info := tableInfo{"table", described.Format, described.Rows, described.Columns, described.Metadata}
		return outline.Write(j.stdout(), info, asJSON)
	}
	info, err := j.describeCorpus(ctx, path, format)
	if err != nil {
		return err
	}
	return outline.Write(j.stdout(), info, asJSON)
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

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isModel(path string) bool {
	if !isRegular(path) {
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

// detectFormat names the format of a file, and nothing for a folder or a pipe.
func detectFormat(path string) (string, error) {
	if !isRegular(path) {
		return "", nil
	}
	in, err := formats.Open(path, formats.ReadOptions{})
	if err != nil {
		return "", err
	}
	defer in.Close()
	format, err := all.Formats.Detect(in)
	return format.Name, err
}

type corpusInfo struct {
	Kind          string `json:"kind"`
	Format        string `json:"format,omitempty"`
	Sentences     int64  `json:"sentences"`
	Words         int64  `json:"words"`
	Trees         int64  `json:"trees"`
	Discontinuous int64  `json:"discontinuous_trees"`
}

func (j *Job) describeCorpus(ctx context.Context, path, format string) (corpusInfo, error) {
	info := corpusInfo{Kind: "corpus", Format: format}
	source, err := j.Read(Input{Paths: []string{path}, Transforms: Transforms{ignoreHeads: true}})
	if err != nil {
		return info, err
	}
	err = pipeline.Run(ctx, source, pipeline.ForEach(func(s *tree.Sentence) error {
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
		Finished: unfinished == nil, Intact: damaged == nil, Inputs: len(set.Run.Inputs), Settings: set.Run.Settings,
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
		info.Skipped = sortedUnion(info.Skipped, record.Skipped)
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
