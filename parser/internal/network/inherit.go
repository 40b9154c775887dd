package network

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/nn"
)

// Inherit copies the weights of a network with the same layers, each of whose
// vocabularies is the start of n's. What is new to n keeps its first values.
func (n *Network) Inherit(earlier *Network) {
	if n.attachment != nil && earlier.attachment == nil {
		clear(n.attachment.hints.Weights.Data) // so the moves start as they were
	}
	params := earlier.Params.All
	if n.Base != nil && n.Base.Kept != nil && earlier.Base.Kept == nil {
		params = n.Base.Narrowed(params)
	}
	for _, old := range params {
		at := slices.IndexFunc(n.Params.All, func(p *nn.Param) bool { return p.Name == old.Name })
		if at < 0 {
			continue
		}
		oldStarts, newStarts := []int{0, old.Cols}, []int{0}
		if strings.HasPrefix(old.Name, morphScoresName) { // a tag's new classes move those of later tags
			oldStarts, newStarts = earlier.morphStarts(), n.morphStarts()
		}
		for row := range old.Rows {
			for part := range len(oldStarts) - 1 {
				copy(n.Params.All[at].Row(row)[newStarts[part]:], old.Row(row)[oldStarts[part]:oldStarts[part+1]])
			}
		}
	}
}

// Extend returns an index of x's names, and then of those that only more has.
func (x Index) Extend(more Index) Index { return NewIndex(union(x.Names, more.Names)) }

func union(first, more []string) []string {
	known := NewIndex(first).numbers
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(more), func(name string) bool {
		_, ok := known[name]
		return ok
	}))
}

// Extend returns a copy of v that also has the words, tags and labels of more.
func (v Vocabulary) Extend(more *Vocabulary) *Vocabulary {
	v.Words, v.Chars, v.Tags = v.Words.Extend(more.Words), v.Chars.Extend(more.Chars), v.Tags.Extend(more.Tags)
	v.Labels, v.FunctionNames = v.Labels.Extend(more.Labels), v.FunctionNames.Extend(more.FunctionNames)
	if len(v.Morphs)+len(more.Morphs) == 0 {
		return &v
	}
	morphs := make([][]string, len(v.Tags.Names))
	copy(morphs, v.Morphs)
	for tag, added := range more.Morphs {
		at := v.Tags.Of(more.Tags.Names[tag])
		morphs[at] = union(morphs[at], added)
	}
	v.Morphs = morphs
	return &v
}
