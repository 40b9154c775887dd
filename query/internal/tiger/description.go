package tiger

import (
	"strconv"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/pattern"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// unary reads an operand, its denial, or several in parentheses.
func (p *parser) unary(operand func() syntax.Expr) syntax.Expr {
	defer p.Nest()()
	if p.Take("!") {
		return syntax.Not{Of: p.unary(operand)}
	}
	if !p.Take("(") {
		return operand()
	}
	inner := p.or(func() syntax.Expr { return p.unary(operand) })
	p.Need(")", "&, | or )")
	return inner
}

func (p *parser) description() syntax.Expr { return p.unary(p.featureTest) }
func (p *parser) value() syntax.Expr       { return p.unary(p.simpleValue) }

var (
	comparison = scan.Token(`!=|<=|>=|=|<|>`)
	decimal    = scan.Token(`\d+\.?\d*|\.\d+`)
)

func (p *parser) featureTest() syntax.Expr {
	if p.Sees("#") {
		return (*syntax.Record)(p.variable(p.description))
	}
	start := p.Here()
	name := p.Match(identifier)
	switch name {
	case "":
		p.Expected(`a feature, such as cat="NP"`)
	case "T", "NT", "PUNCT", "FREC":
		return syntax.Class(name)
	}
	f := feature.New(name)
	if f == nil {
		scan.Failf(start, "there is no feature %s: %s", name, feature.Choices)
	}
	start = p.Here()
	operator := p.Match(comparison)
	switch {
	case operator == "":
		p.Expected("= or !=")
	case f.Number != nil && !p.Sees("#"):
		// A confidence has 32 bits, so that is how 0.9 has to be rounded to equal one.
		bound, err := strconv.ParseFloat(p.Match(decimal), 32)
		if err != nil {
			p.Expected("a number")
		}
		return &syntax.Comparison{Name: name, Operator: operator, Bound: bound}
	case operator != "=" && operator != "!=":
		scan.Failf(start, "%s compares a feature that is a number with a number", operator)
	}
	return &syntax.Feature{Name: name, Negated: operator == "!=", Value: p.value()}
}

// variable reads #name, and what it must fit after a colon.
func (p *parser) variable(fits func() syntax.Expr) *syntax.Variable {
	start := p.Here()
	name := p.Match(variableName)
	if name == "" {
		p.Expected("a variable, such as #x")
	}
	v := &syntax.Variable{At: start, Name: name[1:]}
	if p.Take(":") {
		v.Fits = fits()
	}
	return v
}

func (p *parser) simpleValue() syntax.Expr {
	start := p.Here()
	if text, ok := p.Quoted(); ok {
		return syntax.Text(text)
	}
	if source, ok := p.Slashed(); ok {
		compiled, err := pattern.Compile(source, true)
		if err != nil {
			scan.Failf(start, "%v", err)
		}
		return &syntax.Pattern{Pattern: compiled}
	}
	if !p.Sees("#") {
		p.Expected(`a value: "text", /pattern/, #variable or several in parentheses`)
	}
	return p.variable(p.value)
}
