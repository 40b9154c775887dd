package solve

import (
	"cmp"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

func each[T any](parts []syntax.Expr, of func(syntax.Expr) T) []T {
	results := make([]T, len(parts))
	for i, part := range parts {
		results[i] = of(part)
	}
	return results
}

// guess says what a description makes of a node's shape.
func guess(e syntax.Expr) flat.Guess {
	switch e := e.(type) {
	case syntax.And:
		return flat.Every(each(e, guess)...)
	case syntax.Or:
		return flat.Some(each(e, guess)...)
	case syntax.Not:
		return guess(e.Of).Not()
	case syntax.Class:
		return func(s *flat.Shape) flat.Truth {
			if e == "PUNCT" && s.IsWord {
				return flat.Maybe
			}
			return flat.TruthOf(e == "FREC" || s.IsWord == (e != "NT"))
		}
	case *syntax.Comparison:
		f, isOfGaps, holdsForNone := feature.New(e.Name), strings.Contains(e.Name, "gap"), comparing(e)(0)
		return func(s *flat.Shape) flat.Truth {
			if isOfGaps && !s.HasGap {
				return flat.TruthOf(holdsForNone)
			}
			return min(flat.Maybe, flat.TruthOf(f.Applies(s.IsWord)))
		}
	case *syntax.Feature:
		return featureGuess(e)
	}
	return flat.Unknown
}

func featureGuess(e *syntax.Feature) flat.Guess {
	f, fits, mayGoOn := feature.Any(e.Name), valueGuess(valueOf(e), false), valueGuess(valueOf(e), true)
	return func(s *flat.Shape) flat.Truth {
		hasFunction := e.Name == feature.Name && !s.IsWord
		switch {
		case !f.Applies(s.IsWord):
			return flat.No
		case hasFunction && s.IsSecondary:
			return mayGoOn(s.Label)
		case hasFunction && s.Function != "":
			return fits(s.Label + "-" + s.Function)
		case e.Name == "cat", e.Name == "pos", e.Name == feature.Name, e.Name == feature.Category:
			return fits(s.Label)
		case e.Name == "func" && !s.IsSecondary:
			return fits(s.Function)
		}
		return flat.Maybe
	}
}

func valueOf(e *syntax.Feature) syntax.Expr {
	if e.Negated {
		return syntax.Not{Of: e.Value}
	}
	return e.Value
}

type textGuess = func(value string) flat.Truth

// valueGuess says whether a value fits a description, whatever its variables stand
// for. If open, it is asked about the start of a value.
func valueGuess(e syntax.Expr, open bool) textGuess {
	fits := textGuessOf(e, open)
	return func(value string) flat.Truth { return fits(cmp.Or(value, feature.Missing)) }
}

func textGuessOf(e syntax.Expr, open bool) textGuess {
	join := func(list []syntax.Expr, sign flat.Truth) textGuess {
		parts := each(list, func(e syntax.Expr) textGuess { return textGuessOf(e, open) })
		return func(value string) flat.Truth {
			most := flat.No
			for _, part := range parts {
				most = max(most, sign*part(value))
			}
			return sign * most
		}
	}
	switch e := e.(type) {
	case nil:
		return join(nil, flat.No)
	case syntax.And:
		return join(e, flat.No)
	case syntax.Or:
		return join(e, flat.Yes)
	case syntax.Not:
		inner := textGuessOf(e.Of, open)
		return func(value string) flat.Truth { return -inner(value) }
	case syntax.Text:
		if open {
			return mayStart(string(e))
		}
		return func(value string) flat.Truth { return flat.TruthOf(value == string(e)) }
	case *syntax.Pattern:
		if open || e.Groups != nil {
			return mayStart(e.Prefix)
		}
		return e.NewRunner().Guess
	}
	return mayStart("")
}

// mayStart denies that a text with that prefix starts with a value, or cannot tell.
func mayStart(prefix string) textGuess {
	return func(value string) flat.Truth {
		return min(flat.Maybe, flat.TruthOf(strings.HasPrefix(prefix, value) || strings.HasPrefix(value, prefix)))
	}
}

// needOf joins the needs of a description's features as the description does.
func needOf(e syntax.Expr, ofFeature func(*syntax.Feature) flat.Need) flat.Need {
	inner := func(e syntax.Expr) flat.Need { return needOf(e, ofFeature) }
	switch e := e.(type) {
	case syntax.And:
		return flat.AllOf(each(e, inner)...)
	case syntax.Or:
		return flat.AnyOf(each(e, inner)...)
	case *syntax.Feature:
		if !e.Negated {
			return ofFeature(e)
		}
	}
	return nil
}

// wordNeed is for the word that a description asks for.
func wordNeed(description syntax.Expr) flat.Need {
	return needOf(description, func(e *syntax.Feature) flat.Need {
		f := feature.Any(e.Name)
		if f.Derive == nil {
			return nil
		}
		return valueNeed(e.Value, f.Column, f.Derive, func(prefix string) string {
			if feature.IsPart(e.Name) {
				return ""
			}
			return prefix
		})
	})
}

// leafNeed is for a word that a Tregex description takes for a leaf.
func leafNeed(description syntax.Expr) flat.Need {
	return needOf(description, func(e *syntax.Feature) flat.Need {
		return valueNeed(e.Value, flat.Form, feature.Spell, func(prefix string) string {
			prefix, _, _ = strings.Cut(prefix, "-") // which may start a bracket's name
			return prefix
		})
	})
}

// valueNeed is for a word from whose column derive makes a value that fits e.
// From the start of such a value, underive makes a start of the column's.
func valueNeed(e syntax.Expr, column flat.Column, derive, underive func(string) string) flat.Need {
	fits := valueGuess(e, false)
	need := flat.WordNeed{Column: column, Accepts: func(value string) bool { return fits(derive(value)) != flat.No }}
	switch e := e.(type) {
	case syntax.Or:
		return flat.AnyOf(each(e, func(e syntax.Expr) flat.Need { return valueNeed(e, column, derive, underive) })...)
	case syntax.Text:
		need.Prefix = underive(string(e))
	case *syntax.Pattern:
		need.Prefix = underive(e.Prefix)
	default:
		return nil
	}
	if need.Accepts("") {
		return nil
	}
	return need
}
