package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/tree"
)

// writeDataSet runs the shard from where it last stopped.
func (a *active[T]) writeDataSet(ctx context.Context) error {
	log, path := a.env.Log, a.Output.Path
	if nothing, err := hasNothingToAdd(a.env, a.Corpus, a.Output); nothing {
		return err
	}
	// All parts need the same columns.
	if a.Output.Fields == nil && !a.Corpus.HasStream() {
		if a.Output.Fields = a.Corpus.Columns(); a.Output.Add && dataset.Is(path) {
			a.Output.Fields = keptBy(ctx, path, a.Output.Fields)
		}
	}
	if err := a.Layout.check(a.Output); err != nil {
		return err
	}
	shard, err := a.claim(ctx)
	if err != nil {
		return err
	}
	defer shard.Release()
	before := shard.Record.Tally()
	if shard.Record.Finished {
		log.Info().Int64("sentences", before.Sentences).Msgf("%s: finished already; --overwrite starts again", path)
		return nil
	}
	if len(shard.Record.Parts) > 0 {
		log.Info().Int64("sentences", before.Sentences).Msgf("%s: resuming", path)
	}
	a.reader.Resume(shard.Record.Next)

	start := time.Now()
	c := &committer[T]{active: a, shard: shard, next: shard.Record.Next, shareBefore: shard.Record.Read}
	defer c.discard()
	if err = pipeline.Run(ctx, a.allOutcomes(), c.take); err == nil {
		err = c.finish()
	} else if commitErr := c.commit(false); commitErr != nil {
		err = errors.Join(err, commitErr)
	}
	total := shard.Record.Tally()
	switch {
	case errors.Is(err, dataset.ErrLost):
		return err
	case errors.Is(err, formats.ErrChanged):
		return usage.Advisef("%w; %s holds %d sentences: put the input back to resume, or start again with --overwrite", err, path, total.Sentences)
	case err != nil && a.Corpus.HasStream():
		return fmt.Errorf("%w; %s holds the first %d sentences, and a pipe cannot resume", err, path, total.Sentences)
	case err != nil:
		return fmt.Errorf("%w; %s holds %d sentences, and %w", err, path, total.Sentences, HowToResume(a.Output.Overwrite))
	}
	if skipped := shard.Record.Skipped; len(skipped) > len(a.reader.SkippedFiles()) {
		log.Warn().Strs("files", skipped).Msg("bad input was skipped, here or before the resume")
	}
	a.summarise(total, c.words, time.Since(start))
	return nil
}

// HowToResume is the end of the error of a run that has stopped.
func HowToResume(overwrite bool) error {
	if overwrite {
		return usage.Advisef("the same command without --overwrite resumes")
	}
	return errors.New("the same command resumes")
}

// claim takes the reader's shard of the data set.
func (a *active[T]) claim(ctx context.Context) (*dataset.Shard, error) {
	path, share := a.Output.Path, a.reader.Shard()
	if err := a.env.Protected.CheckFolder(path); err != nil {
		return nil, err
	}
	run := dataset.Run{Program: version.String(), Shards: share.Count, Settings: a.settings, Inputs: a.Corpus.Record(), Reading: a.Corpus.Input().Reading}
	shard, err := dataset.Claim(ctx, filepath.Clean(path), run, share.Index, a.Output.mode())
	if err != nil {
		return nil, err
	}
	if a.Corpus.HasStream() {
		a.env.Log.Warn().Msg("standard input and pipes cannot resume: if this run stops, it has to start again")
	}
	if !shard.Locked() {
		a.env.Log.Warn().Msgf("%s is on a file system without locks: make sure that no shard runs twice at once", path)
	}
	return shard, nil
}

// A committer writes outcomes to parts, and records each part once it is safe.
type committer[T any] struct {
	*active[T]
	shard *dataset.Shard
	next  dataset.Position // after the last outcome written

	shareBefore float64 // of the input, done by earlier runs
	words       int64   // of the input, done by this one

	// These are nil between parts.
	draft  *dataset.Draft
	writer Writer[T]
}

// take is a sink.
func (c *committer[T]) take(ctx context.Context, in <-chan outcome[T]) error {
	due := time.NewTicker(cmp.Or(max(c.Output.CommitEvery, 0), time.Minute))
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
	options := c.Output.options(c.env, c.metadata())
	options.Reading = c.Corpus.Input().Reading
	if c.writer, err = c.Layout.NewWriter(c.draft, options); err != nil {
		c.discard()
	}
	return err
}

func (c *committer[T]) write(o outcome[T]) error {
	if c.Output.Fields == nil { // a pipe, which could not be looked at beforehand
		c.Output.Fields = append([]tree.Field{}, o.fields...)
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
	c.next, c.words = o.next, c.words+o.words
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
	record.Skipped = dataset.Union(record.Skipped, c.reader.SkippedFiles())
	return c.shard.Save(record)
}

// share says roughly how much of the input is written, which lags what is read.
func (c *committer[T]) share() float64 {
	read := c.reader.Progress()
	return c.shareBefore + (read.Share-c.shareBefore)*float64(c.words)/float64(max(read.Words, 1))
}

func (c *committer[T]) finish() error {
	// With no part at all, readers would find no table.
	if c.draft == nil && len(c.shard.Record.Parts) == 0 && c.reader.Shard().Count == 1 {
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
