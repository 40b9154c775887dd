package stages

import (
	"context"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/stages/internal/progress"
	"github.com/crossbranch/crossbranch/tree"
)

// Read returns a source of the input's sentences, in order and transformed,
// which is to be run once. A missing file or a wrong option is reported now.
func (j *Job) Read(in Input) (pipeline.Source[*tree.Sentence], error) {
	r, err := j.newReader(in)
	if err != nil {
		return nil, err
	}
	unplace := pipeline.Map(func(p placed) (*tree.Sentence, error) { return p.Sentence, nil })
	return pipeline.Through(r.source(), unplace), nil
}

type sentences = iter.Seq2[*tree.Sentence, error]

// A placed sentence knows where a run would go on after it.
type placed struct {
	*tree.Sentence
	next dataset.Position
}

// A reader goes through an Input once.
type reader struct {
	job       *Job
	in        Input
	files     []inputs.File
	share     inputs.Share
	transform *transformer
	meter     *progress.Meter

	// after is where an earlier run stopped.
	after dataset.Position

	badSentences int
	mutex        sync.Mutex
	badFiles     []string
}

func (j *Job) newReader(in Input) (*reader, error) {
	if in.Shard == (Shard{}) {
		in.Shard.Count = 1
	}
	if err := in.Shard.check(); err != nil {
		return nil, err
	}
	transform, err := j.newTransformer(in)
	if err != nil {
		return nil, err
	}
	files, err := j.list(in)
	if err != nil {
		return nil, err
	}
	j.recordInput(in)

	r := &reader{job: j, in: in, files: files, transform: transform, share: inputs.Blocks(in.Shard.Index, in.Shard.Count)}
	if !in.spanFiles() {
		r.share = inputs.Deal(files, in.Shard.Index, in.Shard.Count)
	}
	var own []inputs.File
	for i, file := range files {
		if r.share.Reads(i) {
			own = append(own, file)
		}
	}
	r.meter = progress.New(inputs.TotalSize(own))
	return r, nil
}

func (r *reader) hasStream() bool {
	return slices.ContainsFunc(r.files, func(file inputs.File) bool { return file.Stream })
}

// peek returns up to n sentences from the very start of the input, so that every
// shard and resume draws the same conclusions. It returns none for a pipe.
func (r *reader) peek(n int) (first []*tree.Sentence) {
	if r.hasStream() {
		return nil
	}
	options := r.in.ReadOptions
	options.Notify = nil // notices and faults come when the input is read in earnest
	for _, file := range r.files {
		for sentence, err := range all.Read(file.Path, options) {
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

func (r *reader) source() pipeline.Source[placed] {
	source := pipeline.Source[placed](r.run)
	if r.hasStream() {
		source = abandonable(source)
	}
	source = pipeline.Through(source, r.transform.markHeads)
	return func(ctx context.Context, out chan<- placed) error {
		if r.transform.wantsHeadScheme() {
			r.transform.recogniseHeads(r.peek(headSample))
		}
		if r.job.showing.CompareAndSwap(false, true) {
			defer r.job.showing.Store(false)
			defer r.meter.Show(r.job.Terminal, r.job.Log)()
		}
		return source(ctx, out)
	}
}

// abandonable lets a pipeline end while source waits on a pipe or a keyboard,
// which no portable call can interrupt. Its goroutine ends with that read.
func abandonable[T any](source pipeline.Source[T]) pipeline.Source[T] {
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

func (r *reader) run(ctx context.Context, out chan<- placed) error {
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
	if skipped := r.skippedFiles(); r.badSentences > 0 || len(skipped) > 0 {
		r.job.Log.Warn().Int("sentences", r.badSentences).Strs("files", skipped).Msg("bad input was skipped")
	}
	return nil
}

// send passes on those sentences of files that are this shard's and not done.
func (r *reader) send(ctx context.Context, out chan<- placed, index int, files []inputs.File) error {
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
		if err := pipeline.Send(ctx, out, placed{sentence, next}); err != nil {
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
	return fmt.Errorf("%s no longer gives the sentences that it gave when the run began: "+
		"resume with the version of crossbranch that began it, or start again with --overwrite", path)
}

// decode yields the sentences of files, less those that SkipBad drops.
func (r *reader) decode(ctx context.Context, files []inputs.File) sentences {
	options := r.job.readOptions(r.in)
	options.Progress = r.meter.AddBytes
	read := r.in.read
	if read == nil {
		read = all.Read
	}
	return func(yield func(*tree.Sentence, error) bool) {
		for _, file := range files {
			for sentence, err := range read(file.Path, options) {
				if ctx.Err() != nil {
					err = context.Cause(ctx)
				} else if err != nil {
					if err = r.skip(file, err); err == nil {
						continue
					}
				}
				if !yield(sentence, err) || err != nil {
					return
				}
			}
		}
	}
}

// skip logs a fault if the user wants to go on, and else returns it.
func (r *reader) skip(file inputs.File, fault error) error {
	switch {
	case !r.in.SkipBad && (formats.Skippable(fault) || len(r.files) > 1):
		return fmt.Errorf("%w (--skip-bad goes on without it)", fault)
	case !r.in.SkipBad:
		return fault
	case formats.Skippable(fault):
		r.badSentences++
		r.job.Log.Warn().Msgf("skipped %v", fault)
		return r.transform.skipSentence()
	default:
		r.job.Log.Warn().Msgf("skipped the rest of %v", fault)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.badFiles = append(r.badFiles, file.Path)
	}
	return nil
}

func (r *reader) skippedFiles() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.badFiles)
}
