package corpus

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Input says what a job reads.
type Input struct {
	Paths []string // files, folders, archives, data sets, or "-" for standard input
	formats.ReadOptions
	Transforms

	// Include and ExcludeFiles are patterns, as a shell has them, that choose among
	// the files in folders and archives. With no Include, all are read that look
	// like corpus.
	Include, ExcludeFiles []string

	// SkipBad goes on after a bad sentence, or with the next file after a
	// damaged one, and logs each.
	SkipBad bool

	// Unfinished allows a data set whose run has not ended.
	Unfinished bool

	Shard Shard
}

// Options are the input's, with notices going to log.
func Options(in Input, log zerolog.Logger) formats.ReadOptions {
	options := in.ReadOptions
	if options.Notify == nil {
		options.Notify = func(message string) { log.Warn().Msg(message) }
	}
	return options
}

func (in Input) settings() step.Settings {
	traces := in.Traces
	if traces == formats.DropTraces {
		traces = "" // the default, however it is spelt
	}
	return step.Settings{
		"surface_tokens": step.Flag(in.SurfaceTokens),
		"join_hyphens":   step.Flag(in.JoinHyphens),
		"arcs":           step.Flag(in.Arcs),
		"sheet":          in.Sheet,
		"traces":         traces,
		"phrases":        in.Phrases,
		"from":           in.From,
		"encoding":       in.Encoding,
		"lang":           in.Language,
		"text_column":    in.TextColumn,
		"id_column":      in.IDColumn,
		"keep_columns":   strings.Join(in.KeepColumns, ","),
	}
}

// A Shard is one of Count disjoint shares of an input, numbered from 0. The
// zero value is the whole input.
type Shard struct{ Index, Count int }

// MarshalText writes the shard as "I/N", or nothing for the zero value.
func (s Shard) MarshalText() ([]byte, error) { return []byte(ShardName(s)), nil }

// UnmarshalText reads "I/N".
func (s *Shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil {
		return errors.New("want I/N, such as 0/8")
	}
	*s = Shard{i, n}
	return CheckShard(*s)
}

// ShardName returns "I/N", or nothing for the zero value.
func ShardName(s Shard) string {
	if s == (Shard{}) {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// CheckShard refuses a share that there cannot be, and the zero value.
func CheckShard(s Shard) error {
	if s.Index < 0 || s.Index >= s.Count || s.Count > dataset.MaxShards {
		return usage.Errorf("in I/N, I runs from 0 to N-1, and N is at most %d", dataset.MaxShards)
	}
	return nil
}

// Fault gives an error the place of the sentence that caused it.
func Fault(s *tree.Sentence, cause error) error {
	return &formats.Error{Source: s.Source, ID: s.ID, Err: cause}
}
