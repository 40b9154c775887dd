package read

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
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

// A Reader goes through an Input once.
type Reader struct {
	env       *env.Env
	in        Input
	settings  step.Settings
	files     []inputs.File
	share     inputs.Share
	transform *transformer
	heads     *headMarker
	meter     *progress.Meter
	opener    inputs.Opener
	notices   noticeBoard

	// after is where an earlier run stopped.
	after dataset.Position

	badSentences int
	mutex        sync.Mutex
	badFiles     []string
}

// Open lists the input's files. It reports a missing one, or a wrong option.
func Open(e *env.Env, in Input) (r *Reader, err error) {
	in.Shard = cmp.Or(in.Shard, Shard{Count: 1})
	if err := in.Shard.Check(); err != nil {
		return nil, err
	}
	r = &Reader{env: e, in: in, share: inputs.Blocks(in.Shard.Index, in.Shard.Count)}
	r.notices.notify = in.Options(e.Log).Notify
	if r.heads, err = newHeadMarker(e, in); err != nil {
		return nil, err
	}
	if r.transform, err = newTransformer(e, in); err != nil {
		return nil, err
	}
	if r.files, err = List(e, in); err != nil {
		return nil, err
	}
	e.Inputs.Protect(in.Tags, in.Heads)
	r.settings = in.settings().With(r.transform.settings).With(r.Findings())

	if !in.spanFiles() {
		r.share = inputs.Deal(r.files, in.Shard.Index, in.Shard.Count)
	}
	var own []inputs.File
	for i, file := range r.files {
		if r.share.Reads(i) {
			own = append(own, file)
		}
	}
	r.meter = progress.New(inputs.TotalSize(own))
	return r, nil
}

// Settings are the options that shape the sentences.
func (r *Reader) Settings() step.Settings { return r.settings }

// Findings are what the reader has recognised by the time of its first tree.
func (r *Reader) Findings() step.Settings { return step.Settings{"heads": r.HeadScheme()} }

// Metadata is the settings and the findings so far.
func (r *Reader) Metadata() step.Settings { return r.settings.With(r.Findings()) }

// HeadScheme names the scheme that marks the heads, once it is known.
func (r *Reader) HeadScheme() string { return r.heads.scheme() }

// Shard returns the reader's share, whose Count is at least 1.
func (r *Reader) Shard() Shard { return r.in.Shard }

// Resume makes the reader skip what an earlier run has done.
func (r *Reader) Resume(after dataset.Position) { r.after = after }

// HasStream reports whether one of the inputs is a pipe or a keyboard.
func (r *Reader) HasStream() bool {
	return slices.ContainsFunc(r.files, func(file inputs.File) bool { return file.Stream })
}

// Files returns all that must stay the same for a run to resume: the inputs,
// their archives, and the files that steer the transforms.
func (r *Reader) Files() []dataset.Input {
	var files []dataset.Input
	for _, file := range slices.Concat(r.files, archivesOf(r.files)) {
		files = append(files, dataset.Input{Path: file.Path, Size: file.Size, Modified: file.Modified, Stream: file.Stream})
	}
	for _, path := range []string{r.in.Tags, r.in.Heads} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			files = append(files, dataset.Input{Path: path, Size: info.Size(), Modified: info.ModTime(), Stream: !info.Mode().IsRegular()})
		}
	}
	return files
}

// Peek returns up to n sentences from the very start of the input, so that every
// shard and resume draws the same conclusions. It returns none for a pipe.
func (r *Reader) Peek(n int) (first []*tree.Sentence) {
	if r.HasStream() {
		return nil
	}
	options := r.in.ReadOptions
	options.Notify, options.Tally = nil, nil // notices and faults come when the input is read in earnest
	var opener inputs.Opener
	defer opener.Close()
	for _, file := range r.files {
		for sentence, err := range r.in.sentencesOf(file, &opener, options) {
			if err != nil {
				continue
			}
			if first = append(first, sentence); len(first) == n {
				return first
			}
		}
	}
	return first
}

// Sentences returns the source of the sentences, in order and transformed.
func (r *Reader) Sentences() pipeline.Source[*tree.Sentence] {
	return WithProgress(r, pipeline.Through(r.Placed(), pipeline.Map(func(p Placed) (*tree.Sentence, error) {
		r.Finish(1, len(p.Words))
		return p.Sentence, nil
	})))
}

// Placed is like Sentences, for a run that may have to resume. It shows no progress.
func (r *Reader) Placed() pipeline.Source[Placed] {
	source := pipeline.Source[Placed](r.run)
	if r.HasStream() {
		source = Abandonable(source)
	}
	source = pipeline.Through(source, r.heads.mark)
	return func(ctx context.Context, out chan<- Placed) error {
		if r.heads.wantsScheme() {
			r.heads.recognise(r.Peek(headSample))
		}
		return source(ctx, out)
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
	defer r.opener.Close()
	defer r.notices.close()
	if r.in.spanFiles() {
		// Positions then count as if there were one long file.
		if err := r.send(ctx, out, 0, r.files); err != nil {
			return err
		}
	} else {
		for i, file := range r.files {
			if !r.share.Reads(i) {
				continue
			}
			if i < r.after.File {
				r.meter.AddBytes(file.Size)
			} else if err := r.send(ctx, out, i, r.files[i:i+1]); err != nil {
				return err
			}
		}
	}
	r.transform.report()
	if skipped := r.SkippedFiles(); r.badSentences > 0 || len(skipped) > 0 {
		r.env.Log.Warn().Int("sentences", r.badSentences).Strs("files", skipped).Msg("bad input was skipped")
	}
	return nil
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
		r.meter.AddSentence(len(sentence.Words))
		if err := pipeline.Send(ctx, out, Placed{sentence, next}); err != nil {
			return err
		}
	}
	if next.Sentences < done {
		return recutError(r.files[index].Path)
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
			for sentence, err := range r.in.sentencesOf(file, &r.opener, r.optionsFor(file)) {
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
	case !r.in.SkipBad && (formats.Skippable(fault) || len(r.files) > 1):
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
