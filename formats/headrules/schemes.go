package headrules

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/tree"
)

var (
	negra = builtIn("negra", configs.NegraHeadRules)
	penn  = builtIn("penn", configs.PennHeadRules)
)

// builtIn makes a scheme that goes by categories. It looks at functions only in
// a phrase that it has no rule for.
func builtIn(name, text string) func() *tree.HeadRules {
	return sync.OnceValue(func() *tree.HeadRules {
		rules, err := parseTable(name, strings.NewReader(text))
		if err != nil {
			panic(err) // the text is part of the program
		}
		return tree.NewHeadRules(name, rules.byCategoryFirst)
	})
}

// Names lists the built-in schemes.
func Names() []string { return []string{"alpino", "negra", "penn", "given", "tiger"} }

// Load returns the built-in scheme of that name, or else reads the rule file at
// that path.
func Load(scheme string) (*tree.HeadRules, error) {
	switch scheme {
	case "alpino":
		return tree.AlpinoHeads, nil
	case "negra":
		return negra(), nil
	case "tiger":
		return tiger, nil
	case "penn":
		return penn(), nil
	case "given":
		return tree.GivenHeads, nil
	}
	text, err := textfile.Read(scheme)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a head scheme (%s) nor a file", scheme, strings.Join(Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	return Parse(scheme, strings.NewReader(text))
}
