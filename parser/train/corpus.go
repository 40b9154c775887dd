package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/form"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

// A corpus is a job's data in the network's terms.
type corpus struct {
	architecture network.Architecture
	vocabulary   *network.Vocabulary
	given        network.Given
	start        *network.Network // nil for random first weights
	train, extra []network.Example
	partial      []*partialTree
}

// A tree past these limits is left out. Its memory grows with its transitions,
// and those with the square of its words.
const (
	maxTreeWords   = 1000
	maxTransitions = 10_000
)

var errTooLarge = fmt.Errorf("it has more than %d words, or needs more than %d transitions", maxTreeWords, maxTransitions)

func newCorpus(job *Job) (c *corpus, err error) {
	if len(job.Train) == 0 || len(job.Dev) == 0 {
		return nil, errors.New("training needs trees to learn from and development trees to choose a model by")
	}
	for _, s := range slices.Concat(job.Train, job.Extra, job.Dev) {
		if s.Root == nil {
			return nil, badSentence(s, errors.New("it has no tree, and training needs a treebank"))
		}
		if err := s.Validate(); err != nil {
			return nil, badSentence(s, err)
		}
	}
	if err := checkPartial(job); err != nil {
		return nil, err
	}
	s := &job.Config.settings
	train, extra, partial := s.asRead(job.Train), s.asRead(job.Extra), s.asRead(job.Partial)
	c = &corpus{architecture: s.Architecture, vocabulary: newVocabulary(slices.Concat(train, extra), partial, s), partial: newPartialTrees(partial)}
	if job.Init != nil {
		if err := c.startFrom(job); err != nil {
			return nil, err
		}
	} else if job.Vectors != nil {
		c.given.Vectors = addVectors(c.vocabulary, job.Vectors)
	}
	if c.train, err = c.examples(job, train); err != nil {
		return nil, err
	}
	if len(c.train) == 0 {
		return nil, badSentence(job.Train[0], errTooLarge)
	}
	if c.extra, err = c.examples(job, extra); err != nil {
		return nil, err
	}
	c.choosePredictors()
	return c, nil
}

// asRead returns sentences with the words that the model sees.
func (s *settings) asRead(sentences []*tree.Sentence) []*tree.Sentence {
	if !s.ModernLetters {
		return sentences
	}
	read := make([]*tree.Sentence, len(sentences))
	for i, sentence := range sentences {
		modern := *sentence
		modern.Words, read[i] = form.Modern(sentence.Words), &modern
	}
	return read
}

func (c *corpus) startFrom(job *Job) (err error) {
	if job.Vectors != nil {
		return errors.New("training that starts from a model keeps that model's word vectors, and takes no others")
	}
	if c.start, err = loadNetwork(job.Init); err != nil {
		return err
	}
	c.vocabulary, c.given = c.start.Extend(c.vocabulary), c.start.Given
	return checkLayers(c.architecture, c.start)
}

// choosePredictors leaves out those for which the trees have no annotation.
func (c *corpus) choosePredictors() {
	a, v := &c.architecture, c.vocabulary
	a.Functions = a.Functions && len(v.FunctionNames.Names) > 1
	if a.Lemmas {
		v.LearnLemmas(sentencesOf(c.train), sentencesOf(c.extra))
	} else {
		v.Lexicon, v.Particles = nil, nil
	}
	a.Lemmas = v.Lexicon != nil
	marked := slices.DeleteFunc(slices.Concat(c.train, c.extra), func(e network.Example) bool { return e.LacksSecondary })
	if a.Secondary && a.Functions {
		v.LearnRoutes(sentencesOf(marked))
	} else {
		v.Routes = nil
	}
	a.Secondary = len(v.Routes) > 0
}

func badSentence(s *tree.Sentence, err error) error {
	return &formats.Error{Source: s.Source, ID: s.ID, Err: err}
}

func (c *corpus) examples(job *Job, sentences []*tree.Sentence) ([]network.Example, error) {
	examples, lacksSecondary := make([]network.Example, 0, len(sentences)), !network.HasSecondary(sentences)
	for _, s := range sentences {
		actions, chain, err := c.actions(job, s)
		switch {
		case err == nil:
			c.vocabulary.PromoteLimit = max(c.vocabulary.PromoteLimit, chain)
			examples = append(examples, network.Example{Sentence: s, Actions: actions, LacksSecondary: lacksSecondary})
		case !errors.Is(err, errTooLarge):
			return nil, badSentence(s, err)
		case job.Skipped != nil:
			job.Skipped(badSentence(s, err))
		}
	}
	return examples, nil
}

// actions numbers the oracle's moves, and finds the most promotes in a row.
func (c *corpus) actions(job *Job, s *tree.Sentence) (actions []network.Action, chain int, err error) {
	if len(s.Words) > maxTreeWords {
		return nil, 0, errTooLarge
	}
	moves, err := job.Config.settings.Oracle.Derive(s)
	if err != nil {
		return nil, 0, err
	}
	if len(moves) > maxTransitions {
		return nil, 0, errTooLarge
	}
	actions = make([]network.Action, len(moves))
	promotes, roots := 0, 0
	for i, move := range moves {
		actions[i] = c.vocabulary.Action(move)
		promotes++
		switch {
		case move.Kind != transition.Promote:
			promotes = 0
		case move.Label == tree.RootLabel:
			roots++
		default:
			chain = max(chain, promotes)
		}
	}
	if roots != 1 {
		return nil, 0, fmt.Errorf("it has %d phrases labelled %s, where only the root may be", roots, tree.RootLabel)
	}
	if chain > network.MaxPromoteLimit {
		return nil, 0, fmt.Errorf("it has a chain of more than %d unary phrases", network.MaxPromoteLimit)
	}
	return actions, chain, nil
}

func sentencesOf(examples []network.Example) []*tree.Sentence {
	sentences := make([]*tree.Sentence, len(examples))
	for i, example := range examples {
		sentences[i] = example.Sentence
	}
	return sentences
}

func countWords(examples []network.Example) (words int) {
	for _, example := range examples {
		words += len(example.Sentence.Words)
	}
	return words
}
