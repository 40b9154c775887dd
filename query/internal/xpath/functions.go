package xpath

import (
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/query/internal/scan"
)

// A function is compiled from its arguments. One that may have none, and has none,
// gets the context item.
type function struct {
	least, most int
	takesNodes  bool
	compile     compiling
}

type compiling = func(arguments []expression) expression

// functions lacks those that take a pattern.
var functions = sync.OnceValue(func() map[string]function {
	return map[string]function{
		"last":          constant(expression{number: func(c context) float64 { return float64(c.size) }}),
		"position":      constant(expression{number: func(c context) float64 { return float64(c.position) }}),
		"true":          constant(expression{boolean: func(context) bool { return true }}),
		"false":         constant(expression{boolean: func(context) bool { return false }}),
		"name":          {0, 1, true, nameOf},
		"local-name":    {0, 1, true, nameOf},
		"namespace-uri": {0, 1, true, always(expression{text: func(context) string { return "" }})},
		"root":          {0, 1, true, root},

		// Alpino XML declares no IDs and no language.
		"id":   {1, 1, false, always(expression{nodes: func(context) []ref { return nil }})},
		"lang": {1, 1, false, always(expression{boolean: func(context) bool { return false }})},

		"string":  {0, 1, false, func(a []expression) expression { return expression{text: a[0].asText()} }},
		"number":  {0, 1, false, func(a []expression) expression { return expression{number: a[0].asNumber()} }},
		"boolean": {1, 1, false, func(a []expression) expression { return expression{boolean: a[0].asBoolean()} }},
		"not":     {1, 1, false, not},

		"xs:string":  {1, 1, false, cast(func(m *Matcher, i item) item { return item{text: m.textOf(i)} })},
		"xs:double":  {1, 1, false, cast(toNumber)},
		"xs:decimal": {1, 1, false, cast(toNumber)},
		"xs:integer": {1, 1, false, cast(toInteger)},
		"xs:int":     {1, 1, false, cast(toInteger)},
		"data":       {0, 1, false, cast(atomize)},

		"starts-with":      {2, 2, false, textTest(strings.HasPrefix)},
		"ends-with":        {2, 2, false, textTest(strings.HasSuffix)},
		"contains":         {2, 2, false, textTest(strings.Contains)},
		"compare":          {2, 2, false, compareTexts},
		"concat":           {2, math.MaxInt, false, ofTexts(concat)},
		"substring-before": {2, 2, false, ofTexts(substringBefore)},
		"substring-after":  {2, 2, false, ofTexts(func(a []string) string { _, after, _ := strings.Cut(a[0], a[1]); return after })},
		"normalize-space":  {0, 1, false, ofTexts(normalizeSpace)},
		"lower-case":       {1, 1, false, ofTexts(func(a []string) string { return strings.ToLower(a[0]) })},
		"upper-case":       {1, 1, false, ofTexts(func(a []string) string { return strings.ToUpper(a[0]) })},
		"translate":        {3, 3, false, ofTexts(translate)},
		"substring":        {2, 3, false, substring},
		"string-length":    {0, 1, false, stringLength},
		"string-join":      {1, 2, false, stringJoin},

		"floor":              {1, 1, false, numerical(math.Floor)},
		"ceiling":            {1, 1, false, numerical(math.Ceil)},
		"round":              {1, 1, false, numerical(round)},
		"round-half-to-even": {1, 1, false, numerical(math.RoundToEven)},
		"abs":                {1, 1, false, numerical(math.Abs)},

		"count":           {1, 1, false, count},
		"exists":          {1, 1, false, exists},
		"empty":           {1, 1, false, func(a []expression) expression { return not([]expression{exists(a)}) }},
		"sum":             {1, 1, false, sum},
		"avg":             {1, 1, false, average},
		"min":             {1, 1, false, extreme(math.Min)},
		"max":             {1, 1, false, extreme(math.Max)},
		"head":            {1, 1, false, rearrange(func(all []item) []item { return all[:min(1, len(all))] })},
		"tail":            {1, 1, false, rearrange(func(all []item) []item { return all[min(1, len(all)):] })},
		"reverse":         {1, 1, false, rearrange(reverse)},
		"subsequence":     {2, 3, false, subsequence},
		"distinct-values": {1, 1, false, distinctValues},
		"index-of":        {2, 2, false, indexOf},
		"deep-equal":      {2, 2, false, deepEqual},
	}
})

func (c *compiler) call(e *Expr) expression {
	name := strings.TrimPrefix(e.name, "fn:")
	f, known := functions()[name]
	if !known {
		f, known = c.patternFunction(name, e)
	}
	if !known {
		scan.Failf(e.at, "there is no function %s()", e.name)
	}
	parts := e.parts
	if len(parts) < f.least || len(parts) > f.most {
		scan.Failf(e.at, "%s() cannot take %d arguments", e.name, len(parts))
	}
	if parts == nil && f.most > 0 {
		parts = []*Expr{{kind: contextExpr, at: e.at}}
	}
	c.positional = c.positional || name == "position" || name == "last"
	arguments := c.each(parts)
	if f.takesNodes {
		needNodes(arguments[0], parts[0])
	}
	return f.compile(arguments)
}

func always(e expression) compiling  { return func([]expression) expression { return e } }
func constant(e expression) function { return function{compile: always(e)} }

func nameOf(a []expression) expression {
	return expression{text: func(c context) string {
		if nodes := a[0].nodes(c); len(nodes) > 0 {
			return c.name(nodes[0])
		}
		return ""
	}}
}

func root(a []expression) expression {
	return expression{nodes: follow(a[0].nodes, []move{func(m *Matcher, _ []ref) []ref { return m.setOf(refOf(0)) }})}
}

func not(a []expression) expression {
	holds := a[0].asBoolean()
	return expression{boolean: func(c context) bool { return !holds(c) }}
}

func numerical(compute func(float64) float64) compiling {
	return func(a []expression) expression {
		number := a[0].asNumber()
		return expression{number: func(c context) float64 { return compute(number(c)) }}
	}
}

// round takes a half upwards, where math.Round takes it away from 0.
func round(n float64) float64 { return math.Floor(n + 0.5) }

// paidText is e's text at a step for each byte, and nothing past the limit.
func (e expression) paidText() func(context) string {
	text := e.asText()
	return func(c context) string {
		if value := text(c); c.spend(len(value)) {
			return value
		}
		return ""
	}
}

func textTest(holds func(text, part string) bool) compiling {
	return func(a []expression) expression {
		text, part := a[0].paidText(), a[1].paidText()
		return expression{boolean: func(c context) bool { return holds(text(c), part(c)) }}
	}
}

func compareTexts(a []expression) expression {
	left, right := a[0].paidText(), a[1].paidText()
	return expression{number: func(c context) float64 { return float64(strings.Compare(left(c), right(c))) }}
}

func ofTexts(compute func([]string) string) compiling {
	return func(arguments []expression) expression {
		var texts []func(context) string
		for _, argument := range arguments {
			texts = append(texts, argument.paidText())
		}
		values := make([]string, len(texts))
		return expression{text: func(c context) string {
			for i, text := range texts {
				values[i] = text(c)
			}
			return compute(values)
		}}
	}
}

func concat(a []string) string { return strings.Join(a, "") }

func substringBefore(a []string) string {
	before, _, found := strings.Cut(a[0], a[1])
	if !found {
		return ""
	}
	return before
}

func fields(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(space, r) })
}

func normalizeSpace(a []string) string { return strings.Join(fields(a[0]), " ") }

func translate(a []string) string {
	to, replacements := []rune(a[2]), map[rune]rune{}
	for i, r := range []rune(a[1]) {
		if _, seen := replacements[r]; !seen && i < len(to) {
			replacements[r] = to[i]
		} else if !seen {
			replacements[r] = -1
		}
	}
	return strings.Map(func(r rune) rune {
		if replacement, ok := replacements[r]; ok {
			return replacement
		}
		return r
	}, a[0])
}

// window returns the function that gives the bounds on a position from 1, by the
// arguments for a start and perhaps a length.
func window(a []expression) func(context) (first, end float64) {
	start := a[0].asNumber()
	if len(a) == 1 {
		return func(c context) (first, end float64) { return round(start(c)), math.Inf(1) }
	}
	length := a[1].asNumber()
	return func(c context) (first, end float64) {
		first = round(start(c))
		return first, first + round(length(c))
	}
}

func substring(a []expression) expression {
	text, bounds := a[0].paidText(), window(a[1:])
	return expression{text: func(c context) string {
		first, end := bounds(c)
		position := 0.0
		return strings.Map(func(r rune) rune {
			if position++; position >= first && position < end {
				return r
			}
			return -1
		}, text(c))
	}}
}

func stringLength(a []expression) expression {
	text := a[0].paidText()
	return expression{number: func(c context) float64 { return float64(utf8.RuneCountInString(text(c))) }}
}
