package corpus

import (
	"errors"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/tree"
)

// takeGiven turns a sentence's tree, unless it came with arcs, into the phrases that
// a parser must keep. A tag may be left to the parser as a label is.
func (r *Reader) takeGiven(s *tree.Sentence) error {
	switch {
	case s.Given != nil:
	case r.in.Arcs && r.use.Given == GivenHeads:
		return Fault(s, usage.Advisef("--given heads needs CoNLL-U, and its words as they stand"))
	case s.Root == nil:
		return Fault(s, errors.New("it has no tree, and so no phrases to keep"))
	default:
		s.Given, s.Root = &tree.Partial{Phrases: s.Root.Phrases()}, nil
	}
	for i := range s.Words {
		if s.Words[i].Tag == tree.AnyLabel {
			s.Words[i].Tag = ""
		}
	}
	return nil
}

// What a Use can take as given.
const (
	GivenPhrases = "phrases"
	GivenHeads   = "heads" // the input must be read with Arcs
	GivenEither  = "either"
)
