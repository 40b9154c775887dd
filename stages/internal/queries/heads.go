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
// depend on the corpus's format. It is nil if the corpus's own heads stand. used
// are the named queries that take part, of which the first to name any rules decides.
func headsFor(c *corpus.Corpus, scheme string, used []*version) (*tree.HeadRules, error) {
	first := slices.IndexFunc(used, func(named *version) bool { return named.heads != "" })
	switch {
	case c.Input().Heads != "", c.IsEarlier():
		return nil, nil
	case scheme != "penn" && !c.HasFunctions(): // which the other schemes' rules need
		return nil, nil
	case first >= 0:
		return headrules.Load(used[first].heads)
	case used == nil && c.HasOwnHeads(), !slices.Contains(corpus.Schemes(), scheme):
		return nil, nil
	}
	return HeadsOf(scheme), nil
}
