package configs

import _ "embed" // for the rule files

// The built-in head rules, in the format that package headrules reads.
var (
	//go:embed heads/negra.headrules
	NegraHeadRules string

	//go:embed heads/penn.headrules
	PennHeadRules string
)
