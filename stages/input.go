package stages

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
)

// Input says what a job reads.
type Input struct {
	Paths []string // files, folders, data sets, or "-" for standard input
	formats.ReadOptions
	Transforms

	// SkipBad goes on after a bad sentence, or with the next file after a
	// damaged one, and logs each.
	SkipBad bool

	// Unfinished allows a data set whose run has not ended.
	Unfinished bool

	Shard Shard

	// read, if not nil, stands in for all.Read, for a pipe that is open already.
	read func(path string, options formats.ReadOptions) sentences
}

// A Shard is one of Count disjoint shares of an input, numbered from 0. The
// zero value is the whole input.
type Shard struct{ Index, Count int }

// MarshalText writes the shard as "I/N", or nothing for the zero value.
func (s Shard) MarshalText() ([]byte, error) {
	if s == (Shard{}) {
		return nil, nil
	}
	return fmt.Appendf(nil, "%d/%d", s.Index, s.Count), nil
}

// UnmarshalText reads "I/N".
func (s *Shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil {
		return errors.New("want I/N, such as 0/8")
	}
	*s = Shard{i, n}
	return s.check()
}

func (s Shard) check() error {
	if s.Index < 0 || s.Index >= s.Count || s.Count > dataset.MaxShards {
		return usage.Errorf("in I/N, I runs from 0 to N-1, and N is at most %d", dataset.MaxShards)
	}
	return nil
}

// list finds the input's files, with a data set's parts in place of the set,
// and protects them.
func (j *Job) list(in Input) ([]inputs.File, error) {
	if len(in.Paths) == 0 {
		return nil, usage.Errorf("no input")
	}
	listing, err := inputs.List(in.Paths, func(folder string) ([]string, bool, error) {
		if !dataset.Is(folder) {
			return nil, false, nil
		}
		parts, err := j.listParts(folder, in.Unfinished)
		return parts, true, err
	})
	if err != nil {
		return nil, err
	}
	if len(listing.Hidden) > 0 {
		j.Log.Info().Int("count", len(listing.Hidden)).Str("first", listing.Hidden[0]).Msg("hidden files are not read")
	}
	if len(listing.Files) == 0 {
		j.Log.Warn().Msgf("%s: no files, so no sentences", strings.Join(in.Paths, ", "))
	}
	if slices.Contains(in.Paths, formats.Stdin) && isTerminal(os.Stdin) {
		j.Log.Info().Msg("reading from the keyboard until the end of input (Ctrl-D)")
	}
	j.protect(listing.Folders...)
	for _, file := range listing.Files {
		j.protect(file.Path)
	}
	return listing.Files, nil
}

func (j *Job) listParts(folder string, unfinished bool) ([]string, error) {
	set, err := dataset.Open(folder)
	if err != nil {
		return nil, err
	}
	if err := set.CheckFinished(); err != nil {
		if !unfinished {
			return nil, fmt.Errorf("%w; finish its run, or read what there is with --allow-unfinished", err)
		}
		j.Log.Warn().Msg(err.Error())
	}
	return set.Paths(), nil
}

// readOptions are the input's options, with notices going to the log.
func (j *Job) readOptions(in Input) formats.ReadOptions {
	options := in.ReadOptions
	if options.Notify == nil {
		options.Notify = func(message string) { j.Log.Warn().Msg(message) }
	}
	return options
}

func (j *Job) recordInput(in Input) {
	j.record("from", in.From)
	j.record("encoding", in.Encoding)
	j.record("lang", in.Language)
	j.record("text_column", in.TextColumn)
	j.record("id_column", in.IDColumn)
	j.record("keep_columns", strings.Join(in.KeepColumns, ","))
}
