package xpath

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/scan"
)

type parser struct{ scan.Scanner }

const ncName = `[\pL_][\pL\pN_.-]*`

var (
	name        = scan.Token(ncName)
	variable    = scan.Token(`\$` + ncName)
	call        = scan.Token(ncName + `(:` + ncName + `)?\s*\(`)
	kindTest    = scan.Token(`(node|text|comment|processing-instruction|element|attribute)\s*\(`)
	axisName    = scan.Token(`[\pL-]+\s*::`)
	stepStart   = scan.Token(`[\pL_.@*($]`)
	number      = scan.Token(`(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)
	quotedText  = scan.Token(`("[^"]*")+|('[^']*')+`)
	conditional = scan.Token(`if\s*\(`)
	binding     = scan.Token(`(some|every|for|let)\s*\$`)
	start       = scan.Token(`[\s(]*(/|:|(for|let)\s*\$)`)
)

// Starts reports whether text starts as XPath does.
func Starts(text string) bool { return start().MatchString(text) }

// Parse reads a query. Its error is a *scan.Error.
func Parse(text string) (e *Expr, err error) {
	defer scan.Catch(&err)
	p := &parser{scan.Scanner{Text: text, Comment: comment}}
	if e = p.expression(); p.Rest() != "" {
		p.Expected("an operator or the end")
	}
	return e, nil
}

// comment measures one of XPath's, which nest, or one of PaQu's.
func comment(rest string) int {
	if !strings.HasPrefix(rest, "(:") {
		return scan.LineComment(rest, "#")
	}
	for i, depth := 0, 0; i+1 < len(rest); i++ {
		switch rest[i : i+2] {
		case "(:":
			depth, i = depth+1, i+1
		case ":)":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// expression reads one, or several with commas between.
func (p *parser) expression() *Expr {
	list := &Expr{kind: sequenceExpr, at: p.Here(), parts: p.list()}
	if len(list.parts) == 1 {
		return list.parts[0]
	}
	return list
}

func (p *parser) list() []*Expr {
	parts := []*Expr{p.single()}
	for p.Take(",") {
		parts = append(parts, p.single())
	}
	return parts
}

// binders have the words that follow a keyword's variable, and that start its body.
var binders = map[string][2]string{"some": {"in", "satisfies"}, "every": {"in", "satisfies"}, "for": {"in", "return"}, "let": {":=", "return"}}

func (p *parser) single() *Expr {
	defer p.Nest()()
	at := p.Here()
	switch {
	case p.Peek(binding) != "":
		return p.binding(p.Match(name))
	case p.Match(conditional) != "":
		condition := p.expression()
		p.Need(")", "an operator or )")
		p.Need("then", "then")
		yes := p.single()
		p.Need("else", "an operator or else")
		return &Expr{kind: ifExpr, at: at, parts: []*Expr{condition, yes, p.single()}}
	}
	return p.binary(0)
}

func (p *parser) binding(keyword string) *Expr {
	defer p.Nest()()
	e, words := &Expr{kind: bindingExpr, at: p.Here(), mode: keyword, name: p.Match(variable)}, binders[keyword]
	if e.name == "" {
		p.Expected("a variable, such as $x")
	}
	p.Need(words[0], words[0])
	if e.parts = []*Expr{p.single()}; p.Take(",") {
		e.parts = append(e.parts, p.binding(keyword))
		return e
	}
	p.Need(words[1], "an operator or "+words[1])
	e.parts = append(e.parts, p.single())
	return e
}

// operators are by precedence, the loosest first.
var operators = [][]string{
	{"or"}, {"and"}, {"=", "!=", "eq", "ne", "is"}, {"<<", ">>", "<=", ">=", "<", ">", "lt", "le", "gt", "ge"},
	{"||"}, {"to"}, {"+", "-"}, {"*", "div", "idiv", "mod"}, {"|", "union"}, {"intersect", "except"},
}

// unionLevel is where a sign may stand, which binds less tightly than a union.
const unionLevel = 8

func (p *parser) binary(level int) *Expr {
	at := p.Here()
	switch {
	case level == len(operators):
		return p.path()
	case level == unionLevel && (p.Take("-") || p.Take("+")):
		defer p.Nest()()
		return &Expr{kind: negationExpr, at: at, name: p.Text[at : at+1], parts: []*Expr{p.binary(level)}}
	}
	left := p.binary(level + 1)
	for operator := p.operator(level); operator != ""; operator = p.operator(level) {
		left = &Expr{kind: binaryExpr, at: at, name: operator, parts: []*Expr{left, p.binary(level + 1)}}
	}
	return left
}

// operator reads one of a level if it comes next.
func (p *parser) operator(level int) string {
	word := p.Peek(name)
	if slices.Contains([]string{"instance", "treat", "cast", "castable"}, word) {
		scan.Failf(p.Here(), "there are no types for %q: use number() or string()", word)
	}
	for _, operator := range operators[level] {
		if (word == "" || word == operator) && (operator != "|" || !p.Sees("||")) && p.Take(operator) {
			return operator
		}
	}
	return ""
}

func (p *parser) path() *Expr {
	path := &Expr{kind: pathExpr, at: p.Here()}
	first := &Expr{kind: rootExpr, at: path.at}
	if !p.Sees("/") {
		first = p.step()
	} else if !p.Sees("//") && p.takeLoneSlash() {
		return first
	}
	for path.parts = []*Expr{first}; p.Sees("/"); path.parts = append(path.parts, p.step()) {
		if p.Take("//") {
			path.parts = append(path.parts, slashes)
		} else {
			p.Take("/")
		}
	}
	if len(path.parts) == 1 {
		return first
	}
	return path
}

func (p *parser) takeLoneSlash() bool {
	at := p.Here()
	if p.Take("/"); p.Peek(stepStart) == "" {
		return true
	}
	p.Offset = at
	return false
}

// step reads one along an axis, or any other operand, and its predicates.
func (p *parser) step() *Expr {
	e := p.primary()
	if e == nil {
		e = p.axisStep()
	} else if p.Sees("[") {
		e = &Expr{kind: filterExpr, at: e.at, parts: []*Expr{e}}
	}
	for p.Take("[") {
		e.parts = append(e.parts, p.expression())
		p.Need("]", "an operator or ]")
	}
	return e
}

func (p *parser) axisStep() *Expr {
	e := &Expr{kind: stepExpr, at: p.Here(), mode: "child"}
	if p.Take("..") {
		e.mode, e.name = "parent", "node()"
		return e
	}
	written := p.Match(axisName)
	if written != "" {
		e.mode = strings.TrimRight(written, ":"+space)
	} else if p.Take("@") {
		e.mode = "attribute"
	}
	if axes[e.mode] == nil {
		scan.Failf(e.at, "there is no axis %s", e.mode)
	}
	if e.name = p.nodeTest(); e.name == "attribute()" && written == "" {
		e.mode = "attribute"
	}
	if p.Sees(":") && !p.Sees(":=") {
		scan.Failf(e.at, "Alpino XML has no namespaces")
	}
	return e
}

func (p *parser) nodeTest() string {
	if test := p.Match(kindTest); test != "" {
		p.Match(quotedText) // the name of a processing instruction
		p.Need(")", ")")
		return strings.TrimRight(test, "("+space) + "()"
	}
	if p.Take("*") {
		return "*"
	}
	if p.Peek(name) == "" {
		p.Expected("a step, such as node or @cat")
	}
	return p.Match(name)
}

// primary reads a literal, a variable, a call or parentheses, if one comes next.
func (p *parser) primary() *Expr {
	e := &Expr{at: p.Here()}
	switch {
	case p.Peek(quotedText) != "":
		e.kind, e.name = textExpr, p.Match(quotedText)
	case p.Sees(`"`), p.Sees("'"), p.Sees("(:"):
		scan.Failf(e.at, "this %s is never closed", p.Rest()[:1])
	case p.Peek(number) != "":
		e.kind, e.name = numberExpr, p.Match(number)
	case p.Peek(variable) != "":
		e.kind, e.name = variableExpr, p.Match(variable)
	case !p.Sees("..") && p.Take("."):
		e.kind, e.name = contextExpr, "."
	case p.Take("("):
		e.kind, e.parts = sequenceExpr, p.arguments()
	case p.Peek(call) != "" && p.Peek(kindTest) == "":
		e.kind, e.name = callExpr, strings.TrimRight(p.Match(call), "("+space)
		e.parts = p.arguments()
	default:
		return nil
	}
	return e
}

func (p *parser) arguments() (parts []*Expr) {
	if !p.Sees(")") {
		parts = p.list()
	}
	p.Need(")", "an operator, a comma or )")
	return parts
}
