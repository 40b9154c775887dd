package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

// A corpus is a job's data in the network's terms.
type corpus struct {
	architecture network.Architecture
	vocabulary   *network.Vocabulary
	vectors      nn.Matrix
	train, extra []network.Example
}

func newCorpus(job *Job) (*corpus, error) {
	if len(job.Train) == 0 || len(job.Dev) == 0 {
		return nil, errors.New("training needs trees to learn from and development trees to choose a model by")
	}
	all := slices.Concat(job.Train, job.Extra)
	for _, s := range slices.Concat(all, job.Dev) {
		if s.Root == nil {
			return nil, badSentence(s, errors.New("it has no tree, and training needs a treebank"))
		}
		if err := s.Validate(); err != nil {
			return nil, badSentence(s, err)
		}
	}
	c := &corpus{architecture: job.Config.settings.Architecture, vocabulary: newVocabulary(all, &job.Config.settings)}
	// What the treebank does not have cannot be predicted.
	c.architecture.Functions = c.architecture.Functions && len(c.vocabulary.Edges.Names) > 1
	if job.Vectors != nil {
		c.vectors = addVectors(c.vocabulary, job.Vectors)
	}
	examples := make([]network.Example, len(all))
	for i, s := range all {
		moves, err := job.Config.settings.Oracle.Derive(s)
		if err == nil {
			examples[i], err = c.example(s, moves)
		}
		if err != nil {
			return nil, badSentence(s, err)
		}
	}
	c.train, c.extra = examples[:len(job.Train)], examples[len(job.Train):]
	return c, nil
}

func badSentence(s *tree.Sentence, err error) error {
	return &formats.Error{Source: s.Source, ID: s.ID, Err: err}
}

// example numbers a tree's moves, and makes the promote limit fit them.
func (c *corpus) example(s *tree.Sentence, moves []transition.Transition) (network.Example, error) {
	example := network.Example{Sentence: s, Actions: make([]network.Action, len(moves))}
	promotes, roots := 0, 0
	for i, move := range moves {
		example.Actions[i] = c.vocabulary.Action(move)
		if promotes++; move.Kind != transition.Promote {
			promotes = 0
		} else if move.Label == tree.RootLabel {
			roots++
		} else {
			c.vocabulary.PromoteLimit = max(c.vocabulary.PromoteLimit, promotes)
		}
	}
	if roots != 1 {
		return example, fmt.Errorf("it has %d phrases labelled %s, where only the root may be", roots, tree.RootLabel)
	}
	if c.vocabulary.PromoteLimit > network.MaxPromoteLimit {
		return example, fmt.Errorf("it has a chain of more than %d unary phrases", network.MaxPromoteLimit)
	}
	return example, nil
}

func (c *corpus) newNetwork() (*network.Network, error) {
	return network.New(c.architecture, c.vocabulary, c.vectors)
}

func countWords(examples []network.Example) (words int) {
	for _, example := range examples {
		words += len(example.Sentence.Words)
	}
	return words
}
