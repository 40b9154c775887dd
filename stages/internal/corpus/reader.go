package corpus

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/stages/internal/progress"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Placed sentence knows where a run would go on after it.
type Placed struct {
	*tree.Sentence
	next dataset.Position
}

// Next returns the place after the sentence, which no step may have changed yet.
func (p Placed) Next() dataset.Position {
	next := p.next
	next.Check = fingerprint(p.Sentence)
	return next
}

// Unplace returns the bare sentences.
func Unplace(batch []Placed) []*tree.Sentence {
	sentences := make([]*tree.Sentence, len(batch))
	for i, p := range batch {
		sentences[i] = p.Sentence
	}
	return sentences
}

// A Use says how a command takes a corpus's sentences. The zero value takes them whole.
type Use struct {
	// These are for commands that have no use for heads, or for trees.
	IgnoreHeads, DropTrees bool

	// Given, if not empty, takes each sentence's tree or arcs for what a parser must keep.
	Given string

	// Unneeded adds to the input's columns that may stay unread.
	Unneeded []string

	// Language cuts raw text, unless the input names one.
	Language string

	// KnowsTag, if not nil, chooses between the tag sets of a Tags file.
	KnowsTag func(string) bool

	// Context gives each sentence so many of its neighbours, as the ContextColumns.
	Context int

	// Limit keeps only the first so many sentences, and Sample so many of those, drawn
	// with Seed. They are off at 0.
	Limit, Sample int
	Seed          uint64

	whole bool // whatever the input's shard
}

// A Reader goes through a corpus once.
type Reader struct {
	corpus    *Corpus
	env       *env.Env
	in        Input
	use       Use
	settings  step.Settings
	share     inputs.Share
	transform *transformer
	heads     *headMarker
	meter     *progress.Meter
	opener    inputs.Opener
	notices   noticeBoard

	// after is where an earlier run stopped.
	after dataset.Position

	// stretch is where a reader that fetches a passage starts.
	stretch stretch

	lastDamage   string // of an index
	badSentences int
	mutex        sync.Mutex
	badFiles     []string
}

// Read opens a corpus for one reader.
func Read(ctx context.Context, e *env.Env, in Input, use Use) (*Reader, error) {
	c, err := Open(ctx, e, in)
	if err != nil {
		return nil, err
	}
	return c.NewReader(e, use)
}

// NewReader reports a wrong option.
func (c *Corpus) NewReader(e *env.Env, use Use) (r *Reader, err error) {
	in := c.in
	in.Shard, in.Language = cmp.Or(in.Shard, Shard{Count: 1}), cmp.Or(in.Language, use.Language)
	if use.whole {
		in.Shard = Shard{Count: 1}
	}
	in.Unneeded = slices.Concat(in.Unneeded, use.Unneeded)
	r = &Reader{corpus: c, env: e, in: in, use: use, share: inputs.Blocks(in.Shard.Index, in.Shard.Count)}
	r.notices.notify = Options(in, e.Log).Notify
	r.heads = newHeadMarker(e.Log, c.rules, use)
	if r.transform, err = newTransformer(e, in, use); err != nil {
		return nil, err
	}
	r.settings = in.settings().With(r.transform.settings).With(step.Settings{"heads": r.heads.scheme()})

	if !r.transform.spansFiles() {
		r.share = inputs.Deal(c.files, in.Shard.Index, in.Shard.Count)
	}
	var own []inputs.File
	for i, file := range c.files {
		if r.share.Reads(i) {
			own = append(own, file)
		}
	}
	r.meter = progress.New(inputs.TotalSize(own))
	return r, nil
}

// Corpus is what the reader reads.
func (r *Reader) Corpus() *Corpus { return r.corpus }

// Settings are the options that shape the sentences.
func (r *Reader) Settings() step.Settings { return r.settings }

// Findings are what the trees inherit, and what the reader has recognised by the
// time of its first tree.
func (r *Reader) Findings() step.Settings {
	if r.use.DropTrees {
		return nil
	}
	inherited := r.corpus.Provenance()
	if scheme := r.heads.scheme(); scheme == "" || scheme == tree.GivenHeads.Name() && inherited["heads"] != "" {
		return inherited
	}
	found := inherited.With(step.Settings{"heads": r.heads.scheme()})
	if delete(found, headsChosenBy); r.corpus.rules == nil && found["heads"] != tree.GivenHeads.Name() {
		found[headsChosenBy] = byTags
	}
	return found
}

// Metadata is the settings and the findings so far.
func (r *Reader) Metadata() step.Settings { return r.Findings().With(r.settings) }

// HeadScheme names the scheme that marks the heads, once it is known.
func (r *Reader) HeadScheme() string { return r.heads.scheme() }

// Shard returns the reader's share, whose Count is at least 1.
func (r *Reader) Shard() Shard { return r.in.Shard }

// Resume makes the reader skip what an earlier run has done.
func (r *Reader) Resume(after dataset.Position) { r.after = after }

// Sentences returns the source of the sentences, in order and transformed.
func (r *Reader) Sentences() pipeline.Source[*tree.Sentence] {
	return WithProgress(r, pipeline.Through(r.Placed(), pipeline.Map(func(p Placed) (*tree.Sentence, error) {
		r.Finish(1, len(p.Words))
		return p.Sentence, nil
	})))
}

// Placed is like Sentences, for a run that may have to resume. It shows no progress.
func (r *Reader) Placed() pipeline.Source[Placed] {
	return func(ctx context.Context, out chan<- Placed) error {
		source := pipeline.Source[Placed](r.run)
		if r.corpus.HasStream() {
			source = Abandonable(source)
		} else if r.heads.wantsScheme() {
			r.heads.recognise(r.corpus.headSample())
		}
		if r.heads.isIdle() {
			return source(ctx, out)
		}
		return pipeline.Through(source, r.heads.mark)(ctx, out)
	}
}

// Abandonable lets a pipeline end while source waits on a pipe or a keyboard,
// which no portable call can interrupt. Its goroutine ends with that read.
func Abandonable[T any](source pipeline.Source[T]) pipeline.Source[T] {
	return func(ctx context.Context, out chan<- T) error {
		items, result := make(chan T, cap(out)), make(chan error, 1)
		go func() {
			defer close(items)
			result <- source(ctx, items)
		}()
		if err := pipeline.Each(ctx, items, func(item T) error { return pipeline.Send(ctx, out, item) }); err != nil {
			return err
		}
		return <-result
	}
}

func (r *Reader) run(ctx context.Context, out chan<- Placed) error {
	if r.corpus.HasStream() {
		if !r.use.DropTrees {
			r.corpus.Start() // a pipe's provenance cannot be looked for later
		}
		if err := r.corpus.takePipes(); err != nil {
			return err
		}
	}
	defer r.opener.Close()
	defer r.notices.close()
	if r.transform.spansFiles() {
		// Positions then count as if there were one long file.
		if err := r.send(ctx, out, 0, r.corpus.files); err != nil {
			return err
		}
	} else {
		for i, file := range r.corpus.files {
			if !r.share.Reads(i) {
				continue
			}
			if i < max(r.after.File, r.stretch.file) {
				r.meter.AddBytes(file.Size)
			} else if err := r.send(ctx, out, i, r.corpus.files[i:i+1]); err != nil {
				return err
			}
		}
	}
	r.report()
	return nil
}

// report says what has been left out.
func (r *Reader) report() {
	r.transform.report()
	if skipped := r.SkippedFiles(); r.badSentences > 0 || len(skipped) > 0 {
		r.env.Log.Warn().Int("sentences", r.badSentences).Strs("files", skipped).Msg("bad input was skipped")
	}
}

// send passes on those sentences of files that are this shard's and not done.
func (r *Reader) send(ctx context.Context, out chan<- Placed, index int, files []inputs.File) error {
	next := dataset.Position{File: index}
	var done int64
	if index == r.after.File {
		done = r.after.Sentences
	}
	for sentence, err := range r.transform.apply(r.decode(ctx, files)) {
		if err != nil {
			return err
		}
		next.Sentences++
		if next.Sentences == done && fingerprint(sentence) != r.after.Check {
			return recutError(sentence.Source)
		}
		if next.Sentences <= done || !r.share.Keeps(index, next.Sentences-1) {
			continue
		}
		r.meter.AddSentences(1, len(sentence.Words))
		if err := pipeline.Send(ctx, out, Placed{sentence, next}); err != nil {
			return err
		}
	}
	if next.Sentences < done {
		return recutError(r.corpus.files[index].Path)
	}
	return nil
}

// fingerprint is a checksum of a sentence's words.
func fingerprint(s *tree.Sentence) uint32 {
	var sum uint32
	for _, word := range s.Words {
		sum = crc32.Update(sum, crc32.IEEETable, append([]byte(word.Form), 0))
	}
	return sum
}

func recutError(path string) error {
	return usage.Advisef("%s no longer gives the sentences that it gave when the run began: "+
		"resume with the version of crossbranch that began it, or start again with --overwrite", path)
}

// decode yields the sentences of files, less those that SkipBad drops.
func (r *Reader) decode(ctx context.Context, files []inputs.File) Sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		for _, file := range files {
			var special formats.Registry
			if r.stretch.row > 0 {
				special, r.stretch.row = formats.Registry{table.ParquetFrom(r.stretch.row)}, 0 // it holds for the first file alone
			}
			for sentence, err := range r.corpus.sentencesOf(file, &r.opener, r.optionsFor(file), special...) {
				if err == nil && r.use.Given != "" {
					err = r.takeGiven(sentence)
				}
				if ctx.Err() != nil {
					err = context.Cause(ctx)
				} else if err != nil {
					if err = r.skip(file, err); err == nil {
						continue
					}
				}
				if err != nil {
					yield(nil, err)
					return
				}
				if !yield(sentence, nil) {
					return
				}
			}
		}
	}
}

func (r *Reader) optionsFor(file inputs.File) formats.ReadOptions {
	options := r.in.ReadOptions
	options.Progress = r.meter.AddBytes
	options.Notify = func(message string) { r.notices.notice(file.Path, message) }
	if options.Tally == nil {
		options.Tally = func(what string, count int) { r.notices.tally(file.Path, what, count) }
	}
	return options
}

// skip logs a fault if the user wants to go on, and else returns it.
func (r *Reader) skip(file inputs.File, fault error) error {
	switch {
	case errors.Is(fault, formats.ErrChanged):
		return fault
	case !r.in.SkipBad && (formats.Skippable(fault) || len(r.corpus.files) > 1):
		return usage.Advisef("%w (--skip-bad goes on without it)", fault)
	case !r.in.SkipBad:
		return fault
	case formats.Skippable(fault):
		r.badSentences++
		r.env.Log.Warn().Msgf("skipped %v", fault)
		return r.transform.skipSentence()
	default:
		r.env.Log.Warn().Msgf("skipped the rest of %v", fault)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.badFiles = append(r.badFiles, file.Path)
	}
	return nil
}

// SkippedFiles lists the files that could not be read to their end.
func (r *Reader) SkippedFiles() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.badFiles)
}
