package queries

import (
	"slices"

	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/tree"
)

// HeadsOf returns the rules that queries go by in one of corpus.Schemes. For STTS
// those are not the oracles', which take a clause's full verb and a phrase's last noun.
func HeadsOf(scheme string) *tree.HeadRules {
	if scheme == "negra" {
		scheme = "tiger"
	}
	rules, _ := headrules.Load(scheme) // built in
	return rules
}

// headsFor returns the rules by which a query goes, so that its matches do not
// depend on the corpus's format. It is nil if the corpus's own heads stand. named
// is a named query that takes part, if any.
func headsFor(c *corpus.Corpus, scheme string, named *version) (*tree.HeadRules, error) {
	switch {
	case c.Input().Heads != "", c.IsEarlier():
		return nil, nil
	case scheme != "penn" && !c.HasFunctions(): // which the other schemes' rules need
		return nil, nil
	case named != nil && named.heads != "":
		return headrules.Load(named.heads)
	case named == nil && c.HasOwnHeads(), !slices.Contains(corpus.Schemes(), scheme):
		return nil, nil
	}
	return HeadsOf(scheme), nil
}
