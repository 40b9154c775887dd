package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/tree"
)

// writeDataSet runs the task's shard from where it last stopped.
func (t task[T]) writeDataSet(ctx context.Context, r *reader, out Output) error {
	j := r.job
	// All parts need the same columns.
	if first := r.peek(1); out.Fields == nil && first != nil {
		out.Fields = append([]tree.Field{}, first[0].Fields...)
	}
	if err := t.check(out); err != nil {
		return err
	}
	shard, err := r.claim(ctx, out)
	if err != nil {
		return err
	}
	defer shard.Release()
	before := shard.Record.Tally()
	if shard.Record.Finished {
		j.Log.Info().Int64("sentences", before.Sentences).Msgf("%s: finished already; --overwrite starts again", out.Path)
		return nil
	}
	if r.after = shard.Record.Next; before.Sentences > 0 {
		j.Log.Info().Int64("sentences", before.Sentences).Msgf("%s: resuming", out.Path)
	}

	start := time.Now()
	c := &committer[T]{reader: r, out: out, encoder: t.encoder, shard: shard, next: r.after, shareBefore: shard.Record.Read}
	defer c.discard()
	if err = pipeline.Run(ctx, t.outcomes(j, r.source()), c.take); err == nil {
		err = c.finish()
	} else if commitErr := c.commit(false); commitErr != nil {
		err = errors.Join(err, commitErr)
	}
	total := shard.Record.Tally()
	if err != nil && r.hasStream() {
		return fmt.Errorf("%w; %s holds the first %d sentences, and a pipe cannot resume", err, out.Path, total.Sentences)
	} else if err != nil {
		return fmt.Errorf("%w; %s holds %d sentences, and %s resumes", err, out.Path, total.Sentences, resumingCommand(out))
	}
	if skipped := shard.Record.Skipped; len(skipped) > len(r.skippedFiles()) {
		j.Log.Warn().Strs("files", skipped).Msg("bad input was skipped, here or before the resume")
	}
	j.summarise(total, total.Words-before.Words, time.Since(start))
	return nil
}

func resumingCommand(out Output) string {
	if out.Overwrite {
		return "the same command without --overwrite"
	}
	return "the same command"
}

// claim takes the reader's shard of the data set.
func (r *reader) claim(ctx context.Context, out Output) (*dataset.Shard, error) {
	j := r.job
	if j.readsFrom(out.Path) {
		return nil, usage.Errorf("%s is, or is inside, a folder that is read: put the output elsewhere", out.Path)
	}
	j.record("columns", strings.Join(out.Columns, ","))
	run := dataset.Run{Program: version.String(), Shards: r.in.Shard.Count, Settings: j.recorded()}
	for _, file := range r.files {
		run.Inputs = append(run.Inputs, dataset.Input{Path: file.Path, Size: file.Size, Modified: file.Modified, Stream: file.Stream})
	}
	// The files that steer the transforms must stay the same too.
	for _, path := range []string{r.in.Tags, r.in.Heads} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			run.Inputs = append(run.Inputs, dataset.Input{Path: path, Size: info.Size(), Modified: info.ModTime(), Stream: !info.Mode().IsRegular()})
		}
	}
	shard, err := dataset.Claim(ctx, filepath.Clean(out.Path), run, r.in.Shard.Index, out.Overwrite)
	if err != nil {
		return nil, err
	}
	if r.hasStream() {
		j.Log.Warn().Msg("standard input and pipes cannot resume: if this run stops, it has to start again")
	}
	if !shard.Locked() {
		j.Log.Warn().Msgf("%s is on a file system without locks: make sure that no shard runs twice at once", out.Path)
	}
	return shard, nil
}

// readsFrom reports whether folder is an input, or would become part of one.
func (j *Job) readsFrom(folder string) bool {
	for path := filepath.Clean(folder); ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			return j.reads(info)
		} else if path == filepath.Dir(path) {
			return false
		}
	}
}

// A committer writes outcomes to parts, and records each part once it is safe.
type committer[T any] struct {
	encoder[T]
	reader *reader
	out    Output
	shard  *dataset.Shard
	next   dataset.Position // after the last outcome written

	shareBefore float64 // of the input, done by earlier runs
	words       int64   // written by this one

	// These are nil between parts.
	draft  *dataset.Draft
	writer writer[T]
}

// take is a sink.
func (c *committer[T]) take(ctx context.Context, in <-chan outcome[T]) error {
	due := time.NewTicker(cmp.Or(max(c.out.CommitEvery, 0), time.Minute))
	defer due.Stop()
	for {
		var err error
		select {
		case o, open := <-in:
			if !open {
				return context.Cause(ctx)
			}
			err = c.write(o)
		case <-due.C:
			err = c.commit(false)
		}
		if err != nil {
			return err
		}
	}
}

func (c *committer[T]) begin() (err error) {
	if c.draft, err = c.shard.NewPart(); err != nil {
		return err
	}
	if c.writer, err = c.newWriter(c.draft, c.reader.job.writeOptions(c.out)); err != nil {
		c.discard()
	}
	return err
}

func (c *committer[T]) write(o outcome[T]) error {
	if c.out.Fields == nil { // a pipe, which could not be looked at beforehand
		c.out.Fields = append([]tree.Field{}, o.fields...)
	}
	if c.draft == nil {
		if err := c.begin(); err != nil {
			return err
		}
	}
	if err := writeAll(c.writer, o.results); err != nil {
		c.discard()
		return err
	}
	c.draft.Add(o.tally)
	c.next, c.words = o.next, c.words+o.tally.Words
	return nil
}

// commit ends the current part, if any, and brings the record up to date.
func (c *committer[T]) commit(finished bool) error {
	if c.draft == nil && !finished {
		return nil
	}
	record := c.shard.Record
	if c.draft != nil {
		defer c.discard()
		if err := c.writer.Close(); err != nil {
			return err
		}
		if err := c.draft.Commit(); err != nil {
			return err
		}
		record.Parts = append(slices.Clip(record.Parts), c.draft.Part)
	}
	record.Finished, record.Next, record.Read = finished, c.next, c.share()
	record.Skipped = sortedUnion(record.Skipped, c.reader.skippedFiles())
	return c.shard.Save(record)
}

// share says roughly how much of the input is written, which lags what is read.
func (c *committer[T]) share() float64 {
	read := c.reader.meter.Read()
	return c.shareBefore + (read.Share-c.shareBefore)*float64(c.words)/float64(max(read.Words, 1))
}

func sortedUnion(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (c *committer[T]) finish() error {
	// With no part at all, readers would find no table.
	if c.draft == nil && len(c.shard.Record.Parts) == 0 && c.reader.in.Shard.Count == 1 {
		if err := c.begin(); err != nil {
			return err
		}
	}
	return c.commit(true)
}

func (c *committer[T]) discard() {
	if c.draft != nil {
		c.draft.Discard()
	}
	c.draft, c.writer = nil, nil
}
