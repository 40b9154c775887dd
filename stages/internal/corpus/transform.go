package corpus

import (
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/crossbranch/crossbranch/formats/tags"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/tree/split"
)

// Transforms choose and change sentences as they are read, in the order of the
// fields. The zero value only marks heads.
type Transforms struct {
	Tags string // a file whose tags replace the input's

	Split   string // "NAME:PART", as package split knows them
	Exclude []int  // ids that belong to no part of the split

	MinLength, MaxLength int // in words; 0 for no limit

	RemovePunctuation bool
	RootAttach        bool

	// PennGaps puts moved phrases where the Penn Treebank has them, which leaves no gap.
	PennGaps bool

	// Heads is a scheme's name or a rule file. If it is empty, the scheme is
	// recognised from the first trees.
	Heads string
}

// A transformer makes every change but the marking of heads. It runs its steps
// in the reader and not on the workers, since shards and resumes count the
// sentences that are left after them.
type transformer struct {
	env      *env.Env
	in       Input
	use      Use
	settings step.Settings

	tags     *tags.Reader
	selector *split.Selector
	reshape  step.Worker[*tree.Sentence]

	wrongLength, onlyPunctuation atomic.Int64
}

func newTransformer(e *env.Env, in Input, use Use) (t *transformer, err error) {
	t = &transformer{env: e, in: in, use: use}
	steps := step.Chain(t.steps()...)
	if t.reshape, err = step.Start(steps); err != nil {
		return nil, err
	}
	if in.Split != "" {
		if t.selector, err = split.NewSelector(in.Split, in.Exclude...); err != nil {
			return nil, usage.Errorf("%w", err)
		}
	}
	t.settings = step.Settings{"tags": in.Tags, "split": in.Split, "exclude": joinInts(in.Exclude)}.With(steps.Settings)
	if !in.RootAttach && !use.DropTrees {
		t.settings = t.settings.With(step.Settings{"root_attach": "false"})
	}
	t.settings = t.settings.With(step.Settings{"context": step.Number(use.Context), "limit": step.Number(use.Limit)})
	if use.Sample > 0 {
		t.settings = t.settings.With(step.Settings{"sample": step.Number(use.Sample), "seed": strconv.FormatUint(use.Seed, 10)})
	}
	t.announce()
	return t, nil
}

// spansFiles reports whether a sentence's fate depends on other files.
func (t *transformer) spansFiles() bool {
	return t.in.Tags != "" || t.in.Split != "" || t.use.Limit > 0 || t.use.Sample > 0
}

// steps are the transforms that need only the sentence itself.
func (t *transformer) steps() []step.Sentences {
	var steps []step.Sentences
	if t.use.DropTrees {
		steps = append(steps, dropTrees())
	}
	if t.in.MinLength > 0 || t.in.MaxLength > 0 {
		steps = append(steps, counting(Length(t.in.MinLength, t.in.MaxLength), &t.wrongLength))
	}
	if t.in.RemovePunctuation {
		steps = append(steps, counting(RemovePunctuation(), &t.onlyPunctuation))
	}
	if t.in.RootAttach {
		steps = append(steps, RootAttach())
	}
	if t.in.PennGaps {
		steps = append(steps, pennGaps())
	}
	return steps
}

func joinInts(numbers []int) string {
	var texts []string
	for _, n := range numbers {
		texts = append(texts, strconv.Itoa(n))
	}
	return strings.Join(texts, ",")
}

func (t *transformer) announce() {
	if t.in.RemovePunctuation {
		t.env.Log.Info().Msg("removing punctuation")
	}
	if t.in.RootAttach {
		t.env.Log.Info().Msg("attaching punctuation and loose phrases below the root (--root-attach=false leaves them)")
	}
}

// apply yields the transformed sentences, up to the first error.
func (t *transformer) apply(input Sentences) Sentences {
	if t.use.Context > 0 {
		input = withContext(input, t.use.Context)
	}
	if t.in.Tags != "" {
		input = t.retag(input)
	}
	if t.selector != nil {
		input = t.selectPart(input)
	}
	input = t.reshaped(input)
	if t.use.Limit > 0 {
		input = limited(input, t.use.Limit)
	}
	if t.use.Sample > 0 {
		input = sampled(input, t.use.Sample, t.use.Seed)
	}
	return input
}

func (t *transformer) reshaped(input Sentences) Sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		var batch []*tree.Sentence
		for sentence, err := range input {
			if err == nil {
				batch, err = t.reshape(append(batch[:0], sentence))
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if len(batch) > 0 && !yield(batch[0], nil) {
				return
			}
		}
	}
}

func (t *transformer) retag(input Sentences) Sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		var err error
		if t.tags, err = tags.Open(t.in.Tags, Options(t.in, t.env.Log)); err != nil {
			yield(nil, err)
			return
		}
		defer t.tags.Close()
		t.tags.Known = t.use.KnowsTag
		for sentence, err := range input {
			if err == nil {
				err = t.tags.Apply(sentence)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(sentence, nil) {
				return
			}
		}
		if err := t.tags.Finish(); err != nil {
			yield(nil, err)
		}
	}
}

// skipSentence keeps the tags in step with an input that has a bad sentence.
func (t *transformer) skipSentence() error {
	if t.tags == nil {
		return nil
	}
	return t.tags.Skip()
}

func (t *transformer) selectPart(input Sentences) Sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		for sentence, err := range input {
			keep := false
			if err == nil {
				keep, err = t.selector.Add(sentence)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if keep && !yield(sentence, nil) {
				return
			}
		}
		late, report := t.selector.Finish()
		t.env.Log.Info().Msg(report.String())
		if report.Warning != "" {
			t.env.Log.Warn().Msg(report.Warning)
		}
		for _, sentence := range late {
			if !yield(sentence, nil) {
				return
			}
		}
	}
}

// report says what the transforms have left out.
func (t *transformer) report() {
	if t.in.MinLength > 0 || t.in.MaxLength > 0 {
		t.env.Log.Info().Int64("sentences", t.wrongLength.Load()).Msg("left out for their length")
	}
	if t.onlyPunctuation.Load() > 0 {
		t.env.Log.Warn().Int64("sentences", t.onlyPunctuation.Load()).Msg("left out, being nothing but punctuation")
	}
}
