package xpath

import (
	"regexp"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/pattern"
	"github.com/crossbranch/crossbranch/query/internal/scan"
)

// patternFunction returns the function for a call whose second argument is a pattern.
func (c *compiler) patternFunction(name string, call *Expr) (function, bool) {
	switch name {
	case "matches":
		return function{2, 3, false, func(a []expression) expression { return c.matches(call, a[0].asText()) }}, true
	case "replace":
		return function{3, 4, false, func(a []expression) expression { return replace(call, a[0].paidText()) }}, true
	case "tokenize":
		return function{1, 3, false, func(a []expression) expression { return tokenize(call, a[0].paidText()) }}, true
	}
	return function{}, false
}

func literalOf(call *Expr, place int) string {
	if place >= len(call.parts) {
		return ""
	}
	if e := call.parts[place]; e.kind != textExpr {
		scan.Failf(e.at, "%s() needs a text in quotes here", call.name)
	}
	return call.parts[place].text()
}

// patternOf compiles a call's pattern, whose flags are the argument at that place.
func patternOf(call *Expr, flagsPlace int) *pattern.Pattern {
	source, modes := literalOf(call, 1), ""
	for _, flag := range literalOf(call, flagsPlace) {
		switch flag {
		case 'i', 's', 'm':
			modes += "(?" + string(flag) + ")"
		case 'x':
			source = concat(fields(source))
		case 'q':
			source = regexp.QuoteMeta(source)
		default:
			scan.Failf(call.parts[flagsPlace].at, "there is no flag %c: the flags are i, s, m, x and q", flag)
		}
	}
	compiled, err := pattern.Compile(modes+source, false)
	if err != nil {
		scan.Failf(call.parts[1].at, "%v", err)
	}
	return compiled
}

func (c *compiler) matches(call *Expr, text func(context) string) expression {
	runner := patternOf(call, 2).NewRunner()
	if name := c.attributes[c.attributeNamed(call.parts[0].lastAttribute())].feature; name != "" && name != "secondary" {
		c.terms.Add(feature.Term{Feature: name, Pattern: runner.Pattern})
	}
	return expression{boolean: func(c context) bool {
		matches, steps := runner.Match(text(c), feature.MaxSteps-c.steps)
		return c.spend(steps) && matches
	}}
}

// cutter returns a call's pattern for taking texts apart, and the function that
// pays for one text.
func cutter(call *Expr, flagsPlace int) (*regexp.Regexp, func(c context, text string) bool) {
	p := patternOf(call, flagsPlace)
	compiled, err := p.WithGroups()
	if err != nil {
		scan.Failf(call.parts[1].at, "%v", err)
	}
	return compiled, func(c context, text string) bool { return c.spend(p.Size() * (1 + len(text))) }
}

var replacementSign = scan.Token(`\\[\\$]|\$\d|(?s:.)`)

// template rewrites a replacement as package regexp has it.
func template(replacement string) string {
	var out strings.Builder
	for replacement != "" {
		sign := replacementSign().FindString(replacement)
		switch replacement = replacement[len(sign):]; {
		case sign == `\\`:
			sign = `\`
		case strings.HasSuffix(sign, "$"):
			sign = "$$"
		case sign[0] == '$':
			sign = "${" + sign[1:] + "}"
		}
		out.WriteString(sign)
	}
	return out.String()
}

func replace(call *Expr, text func(context) string) expression {
	compiled, pay := cutter(call, 3)
	replacement := template(literalOf(call, 2))
	return expression{text: func(c context) string {
		if value := text(c); pay(c, value) && c.spend(len(replacement)*(1+len(value))) {
			return compiled.ReplaceAllString(value, replacement)
		}
		return ""
	}}
}

func tokenize(call *Expr, text func(context) string) expression {
	split, pay := fields, func(context, string) bool { return true }
	if len(call.parts) > 1 {
		var compiled *regexp.Regexp
		compiled, pay = cutter(call, 2)
		split = func(value string) []string { return compiled.Split(value, -1) }
	}
	return expression{items: func(c context, to []item) []item {
		if value := text(c); value != "" && pay(c, value) {
			for _, token := range split(value) {
				to = append(to, item{text: token})
			}
		}
		return to
	}}
}
