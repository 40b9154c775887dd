// Package network is the parser's model. It is wired once, on an nn.Tape, and
// serves training and search on every engine.
package network

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
)

// Composition is how a phrase's vector comes from its children's.
type Composition string

// The compositions of the paper's section 3.
const (
	Head     Composition = "head"
	RecNN    Composition = "recnn"
	TreeLSTM Composition = "treelstm"
)

// Context is what the choice of a move sees of the stack and the buffer.
type Context string

// The contexts of the paper's section 3.
const (
	Top3  Context = "top3"
	Stack Context = "stack"
)

// An Architecture is the settings that shape a network.
type Architecture struct {
	Tagger    bool `json:"tagger" toml:"tagger"` // tags are predicted, and no input
	Functions bool `json:"functions" toml:"functions"`
	Lemmas    bool `json:"lemmas,omitempty" toml:"lemmas"`
	Secondary bool `json:"secondary,omitempty" toml:"secondary"`

	// ModernLetters has it read a word's normal form, and old print as it is spelt today.
	ModernLetters bool `json:"modern_letters,omitempty" toml:"modern_letters"`

	pretrained.Settings

	WordWidth     int `json:"word_width" toml:"word_width"`
	TagWidth      int `json:"tag_width" toml:"tag_width"`
	CharWidth     int `json:"char_width" toml:"char_width"`
	SpellingWidth int `json:"spelling_width" toml:"spelling_width"` // a direction
	InputWidth    int `json:"input_width" toml:"input_width"`
	EncoderLayers int `json:"encoder_layers" toml:"encoder_layers"`
	EncoderWidth  int `json:"encoder_width" toml:"encoder_width"` // a direction

	Composition Composition `json:"composition" toml:"composition"`
	NodeWidth   int         `json:"node_width" toml:"node_width"`
	LabelWidth  int         `json:"label_width" toml:"label_width"`

	Context     Context `json:"context" toml:"context"`
	StackLayers int     `json:"stack_layers" toml:"stack_layers"`
	StackWidth  int     `json:"stack_width" toml:"stack_width"`
	Boundaries  bool    `json:"boundaries" toml:"boundaries"`                    // the top items and their outer words are seen too
	DeepItems   int     `json:"deep_items,omitempty" toml:"deep_items,omitzero"` // and so many further items of the stack
	HiddenWidth int     `json:"hidden_width" toml:"hidden_width"`

	AttachmentWidth   int     `json:"attachment_width,omitempty" toml:"attachment_width"`     // 0 for no attachment scorer
	AttachmentContext int     `json:"attachment_context,omitempty" toml:"attachment_context"` // its own BiLSTM's, a direction
	AttachmentWeight  float32 `json:"attachment_weight,omitempty" toml:"attachment_weight"`   // of its scores in the search
}

const (
	maxWidth     = 2048
	maxLayers    = 4
	maxDeepItems = 8
)

// Validate names every setting that is out of range.
func (a *Architecture) Validate() error {
	width := func(name string, value int) error { return Within(name, value, 1, maxWidth) }
	return errors.Join(
		width("word_width", a.WordWidth), width("tag_width", a.TagWidth), width("char_width", a.CharWidth),
		width("spelling_width", a.SpellingWidth), width("input_width", a.InputWidth), width("encoder_width", a.EncoderWidth),
		width("node_width", a.NodeWidth), width("label_width", a.LabelWidth), width("stack_width", a.StackWidth),
		width("hidden_width", a.HiddenWidth),
		Within("encoder_layers", a.EncoderLayers, 0, maxLayers), Within("stack_layers", a.StackLayers, 1, maxLayers),
		Within("deep_items", a.DeepItems, 0, maxDeepItems), a.Settings.Validate(), a.validateAttachment(),
		oneOf("composition", a.Composition, Head, RecNN, TreeLSTM), oneOf("context", a.Context, Top3, Stack),
	)
}

func (a *Architecture) validateAttachment() error {
	if a.AttachmentWidth == 0 {
		return nil
	}
	return errors.Join(Within("attachment_width", a.AttachmentWidth, 0, nn.MaxSequence),
		Within("attachment_context", a.AttachmentContext, 0, maxWidth), Within("attachment_weight", a.AttachmentWeight, 0.01, 10))
}

// Within returns an error if a setting is outside its range.
func Within[T int | float32](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, least, most)
}

func oneOf[T ~string](name string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, but must be one of %v", name, value, choices)
}
