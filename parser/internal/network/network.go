package network

import (
	"errors"
	"fmt"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
)

// A Network is the layers of one model.
type Network struct {
	Architecture
	*Vocabulary
	Given
	Params     nn.Params
	Arithmetic nn.Arithmetic // of its parses in int8

	// From words to the leaves of a tree.
	Adapted            *pretrained.Encoder // nil without a pretrained encoder
	words, tags, chars *nn.Param
	spelling           *nn.BiLSTM
	input              *nn.Dense
	bilstms            []*nn.BiLSTM
	leaf               *nn.Dense // nil if the BiLSTM's output is as wide as a node

	// From children to phrases.
	labels, directionBias *nn.Param
	promote, adjoin       *nn.Dense

	// From a state to its moves.
	lstms          [2]*nn.StackLSTM // of the stack and the buffer
	empty, absent  *nn.Param        // an empty stack's or buffer's output; an item that is not there
	hidden, scores *nn.Dense
	attachment     *attachment // nil without that scorer

	beforeSearch, afterSearch []Predictor
}

// Given is what a network takes from elsewhere, and does not learn.
type Given struct {
	Vectors nn.Matrix        // of words; there may be none
	Base    *pretrained.Base // nil without a pretrained encoder
}

// New declares a network, whose parameters have no values yet.
func New(architecture Architecture, vocabulary *Vocabulary, given Given) (n *Network, err error) {
	if err := errors.Join(architecture.Validate(), vocabulary.validate(&architecture, given.Vectors.Rows)); err != nil {
		return nil, err
	}
	n = &Network{Architecture: architecture, Vocabulary: vocabulary, Given: given, Arithmetic: nn.Narrow}
	if n.Pretrained != "" {
		if n.Adapted, err = pretrained.Declare(&n.Params, n.Settings, n.Base); err != nil {
			return nil, err
		}
	}
	encoded := n.declareEncoder()
	n.declareComposition()
	n.declareContext()
	n.declarePredictors(encoded)
	if n.AttachmentWidth > 0 {
		n.attachment = newAttachment(n, encoded)
	}
	return n, nil
}

func (n *Network) declareEncoder() (width int) {
	p := &n.Params
	n.words = p.Table("words", len(n.Words.Names), n.WordWidth)
	n.chars = p.Table("chars", len(n.Chars.Names), n.CharWidth)
	n.spelling = p.BiLSTM("spelling", n.CharWidth, n.SpellingWidth)
	width = n.WordWidth + 2*n.SpellingWidth + n.Vectors.Cols
	if !n.Tagger {
		n.tags = p.Table("tags", len(n.Tags.Names), n.TagWidth)
		width += n.TagWidth
	}
	if n.Adapted != nil {
		width += n.Adapted.Width
	}
	n.input, width = p.Dense("input", width, n.InputWidth), n.InputWidth
	for i := range n.EncoderLayers {
		n.bilstms = append(n.bilstms, p.BiLSTM(fmt.Sprint("encoder.", i), width, n.EncoderWidth))
		width = 2 * n.EncoderWidth
	}
	if width != n.NodeWidth {
		n.leaf = p.Dense("leaf", width, n.NodeWidth)
	}
	return width
}

func (n *Network) declareComposition() {
	if n.Composition == Head {
		return
	}
	p, node := &n.Params, n.NodeWidth
	n.labels = p.Table("labels", len(n.Labels.Names), n.LabelWidth)
	if n.Composition == RecNN {
		n.promote = p.Dense("promote", node+n.LabelWidth, node)
		n.adjoin = p.Dense("adjoin", 2*node+1, node)
		return
	}
	n.promote = p.Gates("promote", node+n.LabelWidth, node)
	n.adjoin = p.Additive("adjoin", 2*node, 5*node)
	n.directionBias = p.Table("adjoin.bias", 2, 4*node)
}

func (n *Network) declareContext() {
	p, width := &n.Params, 0
	if n.Context == Stack {
		for side, name := range []string{"stack", "buffer"} {
			n.lstms[side] = p.StackLSTM(name, n.NodeWidth, n.StackWidth, n.StackLayers)
		}
		n.empty = p.Table("empty", 2, n.StackWidth)
		width = 2 * n.StackWidth
	}
	if seen := n.itemsSeen(); seen[stack] > 0 {
		n.absent = p.Table("absent", 1, n.NodeWidth)
		width += (seen[stack] + seen[buffer]) * n.NodeWidth
	}
	if n.Boundaries {
		width += 2 * boundedItems * n.NodeWidth
	}
	n.hidden = p.Dense("hidden", width, n.HiddenWidth)
	n.scores = p.Dense("scores", n.HiddenWidth, n.Actions())
}

// boundedItems is how many items of the stack show their first and last word.
const boundedItems = 2

// itemsSeen is how many of the top items of stack and buffer are seen directly.
func (n *Network) itemsSeen() [2]int {
	switch {
	case n.Context == Top3:
		return [2]int{3 + n.DeepItems, 3}
	case n.Boundaries:
		return [2]int{2 + n.DeepItems, 1}
	}
	return [2]int{n.DeepItems, 0}
}

// nodeSize is the length of an item's vector: H, and for a Tree-LSTM also C.
func (n *Network) nodeSize() int {
	if n.Composition == TreeLSTM {
		return 2 * n.NodeWidth
	}
	return n.NodeWidth
}
