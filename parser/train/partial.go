package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

// A partialTree is a sentence of which only some phrases or arcs are known. The
// best model so far fills in the rest, and training takes the whole for a tree.
type partialTree struct {
	known   []tree.Word // with only the tags that the input has
	example network.Example
	model   int // the count of best models when it was last completed
}

func newPartialTrees(sentences []*tree.Sentence) []*partialTree {
	trees := make([]*partialTree, len(sentences))
	for i, s := range sentences {
		own := &tree.Sentence{Source: s.Source, ID: s.ID, Words: slices.Clone(s.Words), Given: s.Given}
		trees[i] = &partialTree{known: s.Words, example: network.Example{Sentence: own, LacksSecondary: true}, model: -1}
	}
	return trees
}

func checkPartial(job *Job) error {
	if len(job.Partial) > 0 && job.Init == nil && job.Config.settings.Epochs < 2 {
		return errors.New("partial trees are completed by a model, so they need one to start from, or a second epoch")
	}
	for _, s := range job.Partial {
		if err := parser.CheckGiven(s); err != nil {
			return badSentence(s, err)
		}
		if !job.Config.Tagger() && slices.ContainsFunc(s.Words, func(w tree.Word) bool { return w.Tag == "" }) {
			return badSentence(s, errors.New("a word has no tag, and this config has no tagger"))
		}
	}
	return nil
}

// drawPartial returns a fresh sample of the partial trees, completed. There is
// none before there is a model.
func (t *trainer) drawPartial(ctx context.Context, epoch int, rng *rand.Rand) ([]network.Example, error) {
	if len(t.corpus.partial) == 0 || t.best == nil {
		return nil, nil
	}
	var drawn, stale []*partialTree
	words := t.settings.sampledWords(t.settings.PartialWords, epoch)
	for _, i := range rng.Perm(len(t.corpus.partial)) {
		if words <= 0 {
			break
		}
		p := t.corpus.partial[i]
		if drawn, words = append(drawn, p), words-len(p.known); p.model != t.bestCount {
			stale = append(stale, p)
		}
	}
	if err := t.complete(ctx, stale); err != nil {
		return nil, err
	}
	var examples []network.Example
	for _, p := range drawn {
		if p.example.Actions != nil {
			examples = append(examples, p.example)
		}
	}
	return examples, nil
}

// complete parses partial trees. One whose tree the network cannot build gets no actions.
func (t *trainer) complete(ctx context.Context, trees []*partialTree) error {
	if len(trees) == 0 {
		return nil
	}
	sentences := make([]*tree.Sentence, len(trees))
	for i, p := range trees {
		sentences[i] = p.example.Sentence
		copy(sentences[i].Words, p.known)
	}
	model, options, err := t.open(ctx, t.best)
	if err != nil {
		return err
	}
	if err := parseAll(ctx, model, options, sentences, t.Workers); err != nil {
		return err
	}
	for _, p := range trees {
		p.example.Actions, p.model = nil, t.bestCount
		if s := p.example.Sentence; s.Parse.Status != tree.StatusFailed {
			if actions, chain, err := t.corpus.actions(&t.Job, s); err == nil && chain <= t.corpus.vocabulary.PromoteLimit {
				p.example.Actions = actions
			}
		}
	}
	return nil
}
