// Package queries turns what a user gives for a query into a compiled one: with
// macros from a file, and named queries in the version for the corpus's scheme.
package queries

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Choice says what to look for in trees. docs/search.md has the languages.
type Choice struct {
	// Text is in the TIGERSearch language, or is XPath if it starts with a slash,
	// or is @ and the name of a query.
	Text  string
	XPath bool // whatever Text starts with

	Macros string // a file of macros, as PaQu has them
	Named  string // a TOML file of named queries, besides the built-in ones
	Scheme string // whose version of a named query to take; if empty, it is recognised
}

// A Compiled query is ready for one corpus. It is safe for concurrent use.
type Compiled struct {
	*query.Query

	// Name is that of the named query which this is the whole of, if any.
	Name string

	// Heads are the rules that the query goes by. If nil, it takes the corpus's heads.
	Heads *tree.HeadRules

	// own are the columns that a named query brings, each as NAME=COLUMN.
	own []string
}

// Compile returns the chosen query. A named one is for the corpus's scheme.
func Compile(e *env.Env, choice Choice, c *corpus.Corpus) (*Compiled, error) {
	e.Protected.Add(choice.Macros, choice.Named)
	options := query.Options{XPath: choice.XPath}
	if choice.Macros != "" {
		text, err := textfile.Read(choice.Macros)
		if err != nil {
			return nil, err
		}
		if options.Macros, err = query.ParseMacros(text); err != nil {
			return nil, fmt.Errorf("%s: %w", choice.Macros, err)
		}
	}
	q, text := new(Compiled), choice.Text
	var named *version
	var err error
	if name, isNamed := strings.CutPrefix(strings.TrimSpace(text), "@"); isNamed && !choice.XPath {
		if named, err = choice.lookUp(name, c); err != nil {
			return nil, err
		}
		q.Name, text, q.own = name, named.text, named.columns
	}
	if q.Query, err = query.Compile(text, options); err != nil {
		return nil, usage.Errorf("%w", err)
	}
	q.Heads, err = headsFor(c, cmp.Or(choice.Scheme, c.Scheme()), named)
	return q, err
}

// Settings record a query.
func Settings(q *query.Query) step.Settings {
	language := "tigersearch"
	if q.IsXPath() {
		language = "xpath"
	}
	return step.Settings{"query": q.String(), "query_language": language}
}
