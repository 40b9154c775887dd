package solve

import (
	"cmp"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

type (
	nodeTest  = func(s *state, n int) bool
	valueTest = func(s *state, value string) bool
)

// boolean compiles And, Or and Not, and leaves the rest to operand.
func boolean[T any](e syntax.Expr, operand func(syntax.Expr) func(*state, T) bool) func(*state, T) bool {
	join := func(list []syntax.Expr, decisive bool) func(*state, T) bool {
		var parts []func(*state, T) bool
		for _, part := range list {
			parts = append(parts, boolean(part, operand))
		}
		return func(s *state, value T) bool {
			s.steps += len(parts) / 8
			for _, part := range parts {
				if part(s, value) == decisive {
					return decisive
				}
			}
			return !decisive
		}
	}
	switch e := e.(type) {
	case syntax.And:
		return join(e, false)
	case syntax.Or:
		return join(e, true)
	case syntax.Not:
		inner := boolean(e.Of, operand)
		return func(s *state, value T) bool { return !inner(s, value) }
	case nil:
		return func(*state, T) bool { return true }
	}
	return operand(e)
}

func (c *compiler) description(e syntax.Expr) nodeTest { return boolean(e, c.featureTest) }

func (c *compiler) featureTest(e syntax.Expr) nodeTest {
	switch e := e.(type) {
	case syntax.Class:
		return c.class(e)
	case *syntax.Comparison:
		c.terms.Note(e.Name)
		f, holds := feature.New(e.Name), comparing(e)
		return func(s *state, n int) bool {
			if !f.Applies(s.Nodes[n].IsWord) {
				return false
			}
			value, known := f.Number(&s.Tree, n)
			return known && holds(value)
		}
	case *syntax.Record:
		for _, name := range []string{"word", "lemma", "pos", "morph"} {
			c.terms.Note(feature.Optional + name)
		}
		v, fits := c.valueVariable((*syntax.Variable)(e), record), c.description(e.Fits)
		return func(s *state, n int) bool { return fits(s, n) && record.Text(&s.Tree, n) == s.values[v] }
	case *syntax.Namesake:
		c.terms.Note(feature.Name)
		other, name := c.declare(e.At, e.Name, false), feature.Any(feature.Name).Text
		c.mentions = append(c.mentions, other)
		return func(s *state, n int) bool { return name(&s.Tree, n) == name(&s.Tree, s.nodes[other]) }
	}
	return c.valueOfFeature(e.(*syntax.Feature))
}

func (c *compiler) class(name syntax.Class) nodeTest {
	if name == "PUNCT" {
		c.terms.Note("punctuation")
		return func(s *state, n int) bool { return s.Nodes[n].IsWord && s.Words[s.Nodes[n].First].IsPunctuation() }
	}
	words, phrases := name != "NT", name != "T"
	return func(s *state, n int) bool { return s.Nodes[n].IsWord && words || !s.Nodes[n].IsWord && phrases }
}

func (c *compiler) valueOfFeature(e *syntax.Feature) nodeTest {
	c.terms.Note(e.Name)
	f, fits := feature.Any(e.Name), c.value(e.Name, e.Value)
	text, isText := e.Value.(syntax.Text)
	if isText && !e.Negated && text != feature.Missing && text != "" && (e.Name == "cat" || e.Name == "pos") { // as most tests are
		return func(s *state, n int) bool { return s.Nodes[n].IsWord == f.OfWords && s.Nodes[n].Label == string(text) }
	}
	return func(s *state, n int) bool {
		value, ok := f.Value(&s.Tree, n)
		return ok && fits(s, value) != e.Negated
	}
}

func comparing(e *syntax.Comparison) func(value float64) bool {
	less := e.Operator == "!=" || e.Operator[0] == '<'
	more := e.Operator == "!=" || e.Operator[0] == '>'
	equal := e.Operator != "!=" && strings.HasSuffix(e.Operator, "=")
	return func(value float64) bool {
		return value < e.Bound && less || value > e.Bound && more || value == e.Bound && equal
	}
}

// record is all that TIGER-XML says of a node, for a variable to compare.
var record = &feature.Feature{OfWords: true, OfPhrases: true, Text: func(t *flat.Tree, n int) string {
	if !t.Nodes[n].IsWord {
		return t.Nodes[n].Label
	}
	w := &t.Words[t.Nodes[n].First]
	return strings.Join([]string{w.Form, w.Lemma, w.Tag, w.Morph}, "\x00")
}}

func (c *compiler) valueVariable(e *syntax.Variable, source *feature.Feature) variable {
	v := c.declare(e.At, e.Name, true)
	c.variables[v].sources = append(c.variables[v].sources, source)
	c.mentions = append(c.mentions, v)
	return v
}

// value compiles the description of a feature's value.
func (c *compiler) value(name string, e syntax.Expr) valueTest {
	return boolean(e, func(e syntax.Expr) valueTest {
		switch e := e.(type) {
		case syntax.Text:
			if e != feature.Missing {
				c.expect(feature.Term{Feature: name, Value: string(e)})
			}
			return func(_ *state, value string) bool { return value == string(e) }
		case *syntax.Pattern:
			return c.pattern(name, e)
		}
		v, fits := c.valueVariable(e.(*syntax.Variable), feature.Any(name)), c.value(name, e.(*syntax.Variable).Fits)
		return func(s *state, value string) bool { return value == s.values[v] && fits(s, value) }
	})
}

// expect records a value that the user has typed.
func (c *compiler) expect(term feature.Term) {
	if !c.included {
		c.terms.Add(term)
	}
}

func (c *compiler) pattern(name string, e *syntax.Pattern) valueTest {
	c.expect(feature.Term{Feature: name, Pattern: e.Pattern})
	runner := e.NewRunner()
	holds := func(s *state, value string) bool {
		matches, steps := runner.Match(value, feature.MaxSteps-s.steps)
		s.steps += steps
		return matches
	}
	for _, group := range e.Groups {
		earlier, captured := holds, capturing(e, group)
		whole := feature.Any(name)
		source := &feature.Feature{OfWords: true, OfPhrases: true, Text: func(t *flat.Tree, n int) string { return captured(whole.Text(t, n)) }}
		v := c.valueVariable(&group.Variable, source)
		holds = func(s *state, value string) bool {
			return earlier(s, value) && cmp.Or(captured(value), feature.Missing) == s.values[v]
		}
	}
	return holds
}

// maxWithGroups bounds a pattern whose groups are used, since that work is not counted.
const maxWithGroups = 1000

// capturing returns the function that gives a group's part of a text.
func capturing(e *syntax.Pattern, group syntax.Group) func(string) string {
	compiled, err := e.WithGroups()
	switch {
	case err != nil:
		scan.Failf(group.At, "%v", err)
	case group.Number > compiled.NumSubexp():
		scan.Failf(group.At, "the pattern has no group %d", group.Number)
	case e.Size() > maxWithGroups:
		scan.Failf(group.At, "the pattern is too large for its groups to be variables")
	}
	return feature.Remember(func(text string) string {
		if parts := compiled.FindStringSubmatch(text); parts != nil {
			return parts[group.Number]
		}
		return ""
	})
}
