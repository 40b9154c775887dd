package network

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/lemma"
	"github.com/crossbranch/crossbranch/tree"
)

// An Index numbers names. Whatever it does not know gets the first number, 0.
type Index struct {
	Names   []string
	numbers map[string]int32
}

// NewIndex numbers names in the order given.
func NewIndex(names []string) Index {
	index := Index{names, make(map[string]int32, len(names))}
	for i, name := range names {
		index.numbers[name] = int32(i)
	}
	return index
}

// Of returns a name's number.
func (x Index) Of(name string) int { return int(x.numbers[name]) }

// MarshalJSON writes the names as a list.
func (x Index) MarshalJSON() ([]byte, error) { return json.Marshal(x.Names) }

// UnmarshalJSON reads a list of names.
func (x *Index) UnmarshalJSON(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	*x = NewIndex(names)
	return err
}

// A Vocabulary is what a network knows of its treebank. Labels starts with
// ROOT, and every other index with the empty name.
type Vocabulary struct {
	Words         Index `json:"words"`
	Chars         Index `json:"chars"`
	Tags          Index `json:"tags"`
	Labels        Index `json:"labels"`
	FunctionNames Index `json:"functions"`

	// Morphs lists the morphologies of each tag. It is empty if none is predicted.
	Morphs [][]string `json:"morphs"`

	// Words that have the same pretrained vector share its row.
	VectorWords Index   `json:"vector_words"`
	VectorRows  []int32 `json:"vector_rows"`

	// Lexicon and Particles give lemmas, and Routes secondary edges.
	Lexicon   *lemma.Lexicon `json:"-"`
	Particles []Particle     `json:"particles,omitempty"`
	Routes    []Route        `json:"routes,omitempty"`

	// PromoteLimit is the most promotes that may follow each other.
	PromoteLimit int `json:"promote_limit"`
}

// MaxPromoteLimit keeps a search short whatever its model says.
const MaxPromoteLimit = 32

func (v *Vocabulary) validate(a *Architecture, vectors int) error {
	switch {
	case a.Lemmas && v.Lexicon == nil, a.Secondary && len(v.Routes) == 0:
		return errors.New("the lexicon or the routes of secondary edges are missing")
	case slices.ContainsFunc([]Index{v.Words, v.Chars, v.Tags, v.Labels, v.FunctionNames}, func(x Index) bool { return len(x.Names) == 0 }):
		return errors.New("a vocabulary is empty")
	case slices.Index(v.Labels.Names, tree.RootLabel) != 0 || v.Labels.Of(tree.RootLabel) != 0:
		return errors.New("the labels do not start with the only ROOT")
	case len(v.Morphs) != 0 && len(v.Morphs) != len(v.Tags.Names):
		return errors.New("the morphologies do not match the tags")
	case len(v.VectorRows) != len(v.VectorWords.Names) || (vectors == 0) != (len(v.VectorRows) == 0),
		slices.ContainsFunc(v.VectorRows, func(row int32) bool { return row < 0 || int(row) >= vectors }):
		return errors.New("the pretrained vectors do not match their words")
	}
	return Within("promote_limit", v.PromoteLimit, transition.MinPromoteLimit, MaxPromoteLimit)
}

// An Action is a transition's number: its Kind, plus its label's for a promote.
type Action int32

const promoteRoot = Action(transition.Promote)

// Kind returns what kind of move an action is.
func (a Action) Kind() transition.Kind { return transition.Kind(min(a, promoteRoot)) }

// Actions returns how many actions there are.
func (v *Vocabulary) Actions() int { return int(promoteRoot) + len(v.Labels.Names) }

// Action numbers a transition.
func (v *Vocabulary) Action(move transition.Transition) Action {
	if move.Kind != transition.Promote {
		return Action(move.Kind)
	}
	return promoteRoot + Action(v.Labels.Of(move.Label))
}

// Transition is the inverse of Action.
func (v *Vocabulary) Transition(a Action) transition.Transition {
	if a < promoteRoot {
		return transition.Transition{Kind: a.Kind()}
	}
	return transition.Transition{Kind: transition.Promote, Label: v.Labels.Names[a-promoteRoot]}
}
