package corpus

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// headSample is how many sentences decide on a head scheme.
const headSample = 100

// A table's metadata says so if its heads are no more than the default for its tags.
const headsChosenBy, byTags = "heads_chosen_by", "tags"

func (c *Corpus) headSample() []*tree.Sentence { return c.Start()[:min(len(c.Start()), headSample)] }

// Heads names the rules by which the corpus's heads are marked: those that the
// input names, else those of its maker, else those that suit its tags.
func (c *Corpus) Heads() string {
	if c.rules != nil {
		return c.rules.Name()
	}
	rules, _ := headrules.Recognise(c.headSample())
	if rules == tree.GivenHeads {
		return cmp.Or(c.Provenance()["heads"], rules.Name())
	}
	return rules.Name()
}

// NamedHeads returns the rules that the input names, or nil.
func (c *Corpus) NamedHeads() *tree.HeadRules { return c.rules }

// HasOwnHeads reports whether the trees come with heads that a parser or a
// person has chosen.
func (c *Corpus) HasOwnHeads() bool {
	return slices.ContainsFunc(c.headSample(), (*tree.Sentence).HasHeads) && c.Provenance()[headsChosenBy] != byTags
}

// A headMarker marks heads by the scheme that the input names, or else by the
// one that it recognises.
type headMarker struct {
	log    zerolog.Logger
	wanted bool
	rules  atomic.Pointer[tree.HeadRules] // nil until known
}

func newHeadMarker(log zerolog.Logger, named *tree.HeadRules, use Use) *headMarker {
	m := &headMarker{log: log, wanted: !use.IgnoreHeads && !use.DropTrees}
	m.rules.Store(named)
	return m
}

func (m *headMarker) isIdle() bool { return !m.wanted && m.rules.Load() == nil }

// scheme is empty until it is known.
func (m *headMarker) scheme() string {
	if rules := m.rules.Load(); rules != nil {
		return rules.Name()
	}
	return ""
}

func (m *headMarker) wantsScheme() bool { return m.wanted && m.rules.Load() == nil }

// mark is a stage. If there is no scheme yet, as with a pipe, it holds back the
// first trees until it has recognised one.
func (m *headMarker) mark(ctx context.Context, in <-chan Placed, out chan<- Placed) error {
	var held []Placed
	release := func() error {
		if m.wantsScheme() {
			m.recognise(Unplace(held))
		}
		for _, p := range held {
			if rules := m.rules.Load(); rules != nil {
				rules.Mark(p.Sentence)
			}
			if err := pipeline.Send(ctx, out, p); err != nil {
				return err
			}
		}
		held = held[:0]
		return nil
	}
	err := pipeline.Each(ctx, in, func(p Placed) error {
		held = append(held, p)
		if m.wantsScheme() && held[0].Root != nil && len(held) < headSample {
			return nil
		}
		return release()
	})
	if err != nil {
		return err
	}
	return release()
}

func (m *headMarker) recognise(sample []*tree.Sentence) {
	if !slices.ContainsFunc(sample, func(s *tree.Sentence) bool { return s.Root != nil }) {
		return
	}
	rules, recognised := headrules.Recognise(sample)
	m.rules.Store(rules)
	if recognised {
		m.log.Info().Str("scheme", rules.Name()).Msg("head scheme recognised (--heads names another)")
	} else {
		m.log.Warn().Msg("the tags fit no head scheme, so a head is the child with an HD edge, " +
			"else the first that is not punctuation; --heads names a scheme or a rule file")
	}
}
