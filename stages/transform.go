package stages

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/tags"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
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

	// Heads is a scheme's name or a rule file. If it is empty, the scheme is
	// recognised from the first trees.
	Heads string

	// These are set by commands that have no use for heads, or for trees.
	ignoreHeads, dropTrees bool

	// knowsTag, if not nil, chooses between the tag sets of a Tags file.
	knowsTag func(string) bool
}

// spanFiles reports whether a sentence's fate depends on earlier files.
func (t Transforms) spanFiles() bool { return t.Tags != "" || t.Split != "" }

// headSample is how many sentences decide on a head scheme.
const headSample = 100

type transformer struct {
	Transforms
	job      *Job
	in       Input
	tags     *tags.Reader
	selector *split.Selector
	rules    *tree.HeadRules

	wrongLength, onlyPunctuation int
}

func (j *Job) newTransformer(in Input) (t *transformer, err error) {
	t = &transformer{Transforms: in.Transforms, job: j, in: in}
	if t.MaxLength > 0 && t.MinLength > t.MaxLength {
		return nil, usage.Errorf("--min-length %d is more than --max-length %d", t.MinLength, t.MaxLength)
	}
	if t.Split == "" && len(t.Exclude) > 0 {
		return nil, usage.Errorf("--exclude needs --split")
	}
	if t.Split != "" {
		if t.selector, err = split.NewSelector(t.Split, t.Exclude...); err != nil {
			return nil, usage.Errorf("%w", err)
		}
	}
	if t.Heads != "" {
		if t.rules, err = headrules.Load(t.Heads); err != nil {
			return nil, err
		}
		j.record("heads", t.rules.Name())
	}
	j.protect(t.Tags, t.Heads)
	t.announce()
	return t, nil
}

func (t *transformer) announce() {
	j := t.job
	j.record("tags", t.Tags)
	j.record("split", t.Split)
	var excluded []string
	for _, id := range t.Exclude {
		excluded = append(excluded, strconv.Itoa(id))
	}
	j.record("exclude", strings.Join(excluded, ","))
	if t.MinLength > 0 {
		j.record("min_length", strconv.Itoa(t.MinLength))
	}
	if t.MaxLength > 0 {
		j.record("max_length", strconv.Itoa(t.MaxLength))
	}
	if t.RemovePunctuation {
		j.record("remove_punctuation", "true")
		j.Log.Info().Msg("removing punctuation")
	}
	if !t.dropTrees {
		j.record("root_attach", strconv.FormatBool(t.RootAttach))
	}
	if t.RootAttach {
		j.Log.Info().Msg("attaching punctuation and loose phrases below the root (--root-attach=false leaves them)")
	}
}

// apply makes every change but the marking of heads.
func (t *transformer) apply(input sentences) sentences {
	if t.Tags != "" {
		input = t.retag(input)
	}
	if t.selector != nil {
		input = t.selectPart(input)
	}
	return func(yield func(*tree.Sentence, error) bool) {
		for sentence, err := range input {
			if (err != nil || t.reshape(sentence)) && !yield(sentence, err) {
				return
			}
		}
	}
}

func (t *transformer) retag(input sentences) sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		var err error
		if t.tags, err = tags.Open(t.Tags, t.job.readOptions(t.in)); err != nil {
			yield(nil, err)
			return
		}
		defer t.tags.Close()
		t.tags.Known = t.knowsTag
		for sentence, err := range input {
			if err == nil {
				err = t.tags.Apply(sentence)
			}
			if !yield(sentence, err) || err != nil {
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

func (t *transformer) selectPart(input sentences) sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		for sentence, err := range input {
			keep := false
			if err == nil {
				keep, err = t.selector.Add(sentence)
			}
			if (keep || err != nil) && !yield(sentence, err) || err != nil {
				return
			}
		}
		late, report := t.selector.Finish()
		t.job.Log.Info().Msg(report.String())
		if report.Warning != "" {
			t.job.Log.Warn().Msg(report.Warning)
		}
		for _, sentence := range late {
			if !yield(sentence, nil) {
				return
			}
		}
	}
}

// reshape changes one sentence, and reports whether to keep it.
func (t *transformer) reshape(s *tree.Sentence) bool {
	if t.dropTrees {
		s.Root, s.Parse = nil, nil
	}
	if !s.LengthWithin(t.MinLength, t.MaxLength) {
		t.wrongLength++
		return false
	}
	if t.RemovePunctuation && !s.RemovePunctuation() {
		t.onlyPunctuation++
		return false
	}
	if t.RootAttach {
		s.AttachRoot()
	}
	return true
}

// report says what the transforms have left out.
func (t *transformer) report() {
	if t.MinLength > 0 || t.MaxLength > 0 {
		t.job.Log.Info().Int("sentences", t.wrongLength).Msg("left out for their length")
	}
	if t.onlyPunctuation > 0 {
		t.job.Log.Warn().Int("sentences", t.onlyPunctuation).Msg("left out, being nothing but punctuation")
	}
}

func (t *transformer) wantsHeadScheme() bool { return t.rules == nil && !t.ignoreHeads && !t.dropTrees }

// markHeads is a stage. If there is no scheme yet, as with a pipe, it holds back
// the first trees until it has recognised one.
func (t *transformer) markHeads(ctx context.Context, in <-chan placed, out chan<- placed) error {
	var held []placed
	release := func() error {
		if t.wantsHeadScheme() {
			t.recogniseHeads(unplace(held))
		}
		for _, p := range held {
			if t.rules != nil {
				t.rules.Mark(p.Sentence)
			}
			if err := pipeline.Send(ctx, out, p); err != nil {
				return err
			}
		}
		held = held[:0]
		return nil
	}
	err := pipeline.Each(ctx, in, func(p placed) error {
		held = append(held, p)
		if t.wantsHeadScheme() && held[0].Root != nil && len(held) < headSample {
			return nil
		}
		return release()
	})
	if err != nil {
		return err
	}
	return release()
}

func (t *transformer) recogniseHeads(sample []*tree.Sentence) {
	if !slices.ContainsFunc(sample, func(s *tree.Sentence) bool { return s.Root != nil }) {
		return
	}
	rules, recognised := headrules.Recognise(sample)
	t.rules = rules
	t.job.record("heads", rules.Name())
	if recognised {
		t.job.Log.Info().Str("scheme", rules.Name()).Msg("head scheme recognised (--heads names another)")
	} else {
		t.job.Log.Warn().Msg("the tags fit no head scheme, so a head is the child with an HD edge, " +
			"else the first that is not punctuation; --heads names a scheme or a rule file")
	}
}
