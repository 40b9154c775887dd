package parser

import (
	"slices"

	"github.com/crossbranch/crossbranch/parser/internal/given"
	"github.com/crossbranch/crossbranch/parser/internal/search"
	"github.com/crossbranch/crossbranch/tree"
)

// CheckGiven returns a *tree.Conflict if no tree can have all that is Given of a
// sentence.
func CheckGiven(s *tree.Sentence) error {
	if s.Given == nil {
		return nil
	}
	if _, conflicts := given.New(s.Given, len(s.Words)); len(conflicts) > 0 {
		return conflicts[0]
	}
	return nil
}

// inOwnTerms leaves out the arcs' functions that m does not know, since
// dependencies often come in another scheme than phrases.
func (m *Model) inOwnTerms(partial *tree.Partial) *tree.Partial {
	arcs := slices.Clone(partial.Arcs)
	for i := range arcs {
		if m.network.FunctionNames.Of(arcs[i].Function) == 0 {
			arcs[i].Function = ""
		}
	}
	return &tree.Partial{Phrases: partial.Phrases, Arcs: arcs}
}

// mendAll makes every tree keep the constraints, and drops those that then repeat a better one.
func (p *Parser) mendAll(trees []tree.Alternative, constraints *given.Constraints) []tree.Alternative {
	commonest := "X"
	if labels := p.model.network.Labels.Names; len(labels) > 1 {
		commonest = labels[1]
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(trees, func(found tree.Alternative) bool {
		constraints.Mend(found.Root, commonest)
		shape := search.Shape(found.Root)
		repeats := seen[shape]
		seen[shape] = true
		return repeats
	})
}
