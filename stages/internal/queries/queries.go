// Package queries turns what a user gives for a query into a compiled one: with
// macros from a file, and named queries in the version for the corpus's scheme.
package queries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Choice says what to look for in trees. docs/queries.md has the languages.
type Choice struct {
	// Text is in the TIGERSearch language, XPath or Tregex, or is a bare word, or
	// is @ and the name of a query.
	Text   string
	Syntax query.Syntax // if empty, it is recognised
	XPath  bool         // short for that Syntax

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
	if choice.Named != "" { // a fault in the file is none of the query's
		if _, err := choice.load(); err != nil {
			return nil, err
		}
	}
	if choice.XPath && cmp.Or(choice.Syntax, query.XPath) != query.XPath {
		return nil, usage.Errorf("--xpath does not go with --syntax %s", choice.Syntax)
	}
	options := query.Options{Syntax: choice.Syntax, XPath: choice.XPath}
	if choice.Macros != "" {
		text, err := textfile.Read(choice.Macros)
		if err != nil {
			return nil, err
		}
		var warnings []string
		if options.Macros, warnings, err = query.ReadMacros(text); err != nil {
			return nil, fmt.Errorf("%s: %w", choice.Macros, err)
		}
		for _, warning := range warnings {
			e.Log.Warn().Msgf("%s: %s", choice.Macros, warning)
		}
	}
	var used []*version // the outermost first
	options.Named = func(name string) (string, error) {
		named, err := choice.lookUp(name, c)
		if err != nil {
			return "", err
		}
		used = append(used, named)
		return named.text, nil
	}
	compiled, err := query.Compile(choice.Text, options)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	if wantsPennTrees(compiled, c) {
		e.Log.Warn().Msg("these trees have moved phrases where they are understood; for a pattern that was written for the Penn Treebank, give --gaps penn")
	}
	q := &Compiled{Query: compiled}
	q.inherit(used, strings.TrimSpace(choice.Text))
	q.Heads, err = headsFor(c, cmp.Or(choice.Scheme, c.Scheme()), used)
	return q, err
}

// wantsPennTrees reports whether a Tregex pattern asks for parents or sisters in English
// trees with gaps, where it would miss most moved phrases and look right.
func wantsPennTrees(q *query.Query, c *corpus.Corpus) bool {
	return q.Syntax() == query.Tregex && strings.ContainsAny(q.String(), "<>$") && !c.Input().PennGaps && c.Scheme() == "penn" &&
		slices.ContainsFunc(c.Start(), func(s *tree.Sentence) bool { return s.Root != nil && s.GapDegree() > 0 })
}

// inherit takes the name of a query that is the whole text, and the columns of the first
// that has any. One inside no() or some() lends no nodes, and so no columns.
func (q *Compiled) inherit(used []*version, text string) {
	for _, named := range used {
		isWhole := text == "@"+named.name
		if isWhole {
			q.Name = named.name
		}
		if _, err := q.Columns(named.columns, nil); q.own == nil && (isWhole || err == nil) {
			q.own = named.columns
		}
	}
}

// Settings record a query.
func Settings(q *query.Query) step.Settings {
	language := string(q.Syntax())
	if q.Syntax() == query.TIGERSearch {
		language = "tigersearch"
	}
	return step.Settings{"query": q.String(), "query_language": language}
}
