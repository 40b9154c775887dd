package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
	"github.com/crossbranch/crossbranch/query/internal/tiger"
	"github.com/crossbranch/crossbranch/query/internal/tregex"
	"github.com/crossbranch/crossbranch/query/internal/xpath"
)

// A reader turns a text into a query, with the named ones that it uses.
type reader struct {
	Options
	within   []string // the named queries being read
	included []string // one for each use
}

// maxIncluded bounds the uses of named queries in one query.
const maxIncluded = 200

func (r *reader) read(text string, language Syntax) (*Query, error) {
	text, err := expand(strings.TrimSpace(text), r.Macros)
	if err != nil {
		return nil, err
	}
	text = strings.TrimSpace(text)
	if text != "" && r.Named != nil && language != XPath && tiger.QueryName().FindString(text) == text {
		if q, err := r.named(text[1:]); err == nil || language != Tregex && !isCategory().MatchString(text) {
			return q, err
		}
	}
	if language != "" {
		q, err := r.parse(text, language)
		return q, locate(text, err)
	}
	q, err := r.recognise(text)
	return q, locate(text, err)
}

var (
	// isCategory matches what is more likely Tregex's @NP than a named query.
	isCategory = scan.Token(`@\p{Lu}`)

	// notTregex matches the start of a query whose errors are best told in the
	// terms of the other languages.
	notTregex = scan.Token(`[(\s]*(//|/alpino_ds|\[|#|@\p{Ll}|[a-z]+\s*\(|![\s(]*[\[#]|(for|let)\s*\$)`)

	// bareWord has none of the signs that a Tregex pattern needs, but for those that words have too.
	bareWord = scan.Token(`[\pL\pN'’][\pL\pM\pN'’.,:&/_+-]*$`)

	// plainWords are more likely an example than a faulty pattern.
	plainWords = scan.Token(`[\pL\pM\pN'’-]+,?\s+\[?[\pL\pN'’][^<>$=]*$`)
)

func (r *reader) recognise(text string) (*Query, error) {
	language := TIGERSearch
	if xpath.Starts(text) {
		language = XPath
	}
	q, err := r.parse(text, language)
	if err == nil || text == "" || notTregex().MatchString(text) {
		return q, err
	}
	q, other := r.parse(text, Tregex)
	switch {
	case other == nil:
		return q, nil
	case plainWords().MatchString(text):
		return nil, &scan.Error{Offset: strings.IndexAny(text, " \t\f\r\n"), Message: "these are several words with no relation: to search for phrases like them, give them as an example"}
	case offsetOf(err) > offsetOf(other):
		return nil, err
	}
	return nil, other
}

func offsetOf(err error) int {
	if fault, ok := errors.AsType[*scan.Error](err); ok {
		return fault.Offset
	}
	return 0
}

func (r *reader) parse(text string, language Syntax) (q *Query, err error) {
	q = &Query{text: text, syntax: language}
	switch {
	case language == XPath:
		q.path, err = xpath.Parse(text)
	case language == TIGERSearch:
		q.formula, err = tiger.Parse(text, r.include)
	case bareWord().MatchString(text):
		q.formula = tregex.Word(text)
	default:
		q.formula, err = tregex.Parse(text)
	}
	if err != nil {
		return nil, err
	}
	if language == Tregex {
		nameFirstNodes(q.formula)
	} else if language == TIGERSearch && keepApart(q.formula) {
		q.text = q.Canonical()
	}
	m, err := q.newMatcher()
	switch {
	case err != nil:
		return nil, err
	case language == XPath:
		q.names, q.terms = []string{"node"}, m.path.Terms
	default:
		q.names, q.terms = m.formula.Names, m.formula.Terms
	}
	return q, nil
}

// named reads the query of that name. It expects no values of a corpus, since
// the user has not typed them.
func (r *reader) named(name string) (*Query, error) {
	switch {
	case r.Named == nil:
		return nil, errors.New("there is no query @" + name)
	case slices.Contains(r.within, name):
		return nil, fmt.Errorf("@%s uses itself", name)
	case len(r.included) == maxIncluded:
		return nil, fmt.Errorf("named queries are used more than %d times", maxIncluded)
	}
	text, err := r.Named(name)
	if err != nil {
		return nil, err
	}
	r.within, r.included = append(r.within, name), append(r.included, name)
	defer func() { r.within = r.within[:len(r.within)-1] }()
	q, err := r.read(text, "")
	if err != nil {
		return nil, fmt.Errorf("@%s: %w", name, err)
	}
	q.terms = slices.DeleteFunc(q.terms, func(t feature.Term) bool { return t.Value != "" || t.Pattern != nil })
	return q, nil
}

func (r *reader) include(name string) (*syntax.Included, error) {
	q, err := r.named(name)
	if err != nil {
		return nil, err
	}
	if q.syntax != TIGERSearch {
		return nil, fmt.Errorf("@%s is not in the TIGERSearch language, so it cannot be part of another query", name)
	}
	return &syntax.Included{Body: q.formula, Shared: q.names}, nil
}

// namesIn returns the names of e's nodes and variables.
func namesIn(e syntax.Expr) map[string]bool {
	names := map[string]bool{}
	syntax.Walk(e, func(part syntax.Expr) bool {
		if name := syntax.NameOf(part); name != nil {
			names[*name] = true
		}
		return true
	})
	return names
}

// freeName returns name, with a number after it if it is taken, and takes it.
func freeName(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}

// keepApart renames what the named queries in a formula do not share with it, and
// reports whether it has any.
func keepApart(formula syntax.Expr) (hasAny bool) {
	taken := namesIn(formula)
	syntax.Walk(formula, func(e syntax.Expr) bool {
		included, ok := e.(*syntax.Included)
		if !ok {
			return true
		}
		hasAny = true
		renamed := map[string]string{}
		syntax.Walk(included.Body, func(part syntax.Expr) bool {
			if name := syntax.NameOf(part); name != nil && !slices.Contains(included.Shared, *name) {
				if renamed[*name] == "" {
					renamed[*name] = freeName(*name, taken)
				}
				*name = renamed[*name]
			}
			return true
		})
		return false
	})
	return hasAny
}

// nameFirstNodes makes the first node of each alternative of a Tregex pattern part
// of its matches.
func nameFirstNodes(formula syntax.Expr) {
	name := freeName("node", namesIn(formula))
	choices, ok := formula.(syntax.Or)
	if !ok {
		choices = syntax.Or{formula}
	}
	for _, choice := range choices {
		if segments, ok := choice.(syntax.And); ok {
			choice = segments[0]
		}
		if first := choice.(*syntax.Node); first.Name == "" {
			first.Name = name
		}
	}
}
