// Package tregex reads and prints Tregex patterns, and with them TGrep2's.
package tregex

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/pattern"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

type parser struct {
	scan.Scanner
	named map[string]bool
}

var (
	// A dollar is a relation, but at the end of the few tags that have one.
	literal   = scan.Token(`[^\s\[\](){}<>=~!?@#%&|$.,:;/"^` + "`" + `]+`)
	name      = scan.Token(`[\pL\pN_]+`)
	number    = scan.Token(`\d{1,9}`)
	dollarTag = scan.Token(`(PRP|WP|PRO|WPRO)\$([\s)\]|=;}]|$)`)
)

// Parse reads a pattern. Its error is a *scan.Error.
func Parse(text string) (formula syntax.Expr, err error) {
	defer scan.Catch(&err)
	p := &parser{scan.Scanner{Text: text}, map[string]bool{}}
	var choices syntax.Or
	for more := true; more; more = p.Take("||") || p.Take("|") {
		segments := syntax.And{p.pattern()}
		for p.Take(":") {
			segments = append(segments, p.pattern())
		}
		choices = append(choices, syntax.Join(segments))
	}
	if p.Take(";"); p.Rest() != "" {
		p.Expected("a relation, such as < or .., or the end")
	}
	return syntax.Join(choices), nil
}

// Word returns the pattern for a word, whatever characters it has.
func Word(text string) syntax.Expr {
	return &syntax.Node{Description: &syntax.Feature{Name: feature.Name, Value: syntax.Text(feature.Spell(text))}}
}

// pattern reads a node and its relations.
func (p *parser) pattern() *syntax.Node {
	n := p.node()
	switch {
	case !p.seesLink():
	case n.Links == nil:
		n.Links = p.links()
	default:
		n.Links = syntax.And{n.Links, p.links()}
	}
	return n
}

// node reads a description and a name, or a pattern in parentheses.
func (p *parser) node() *syntax.Node {
	defer p.Nest()()
	if p.Take("(") {
		n := p.pattern()
		p.Need(")", "a relation or )")
		return n
	}
	n := &syntax.Node{At: p.Here()}
	switch {
	case p.Sees("`"):
		scan.Failf(n.At, "in place of TGrep2's backquote, name the node that you want to see, as in NP=wanted")
	case p.Take("="):
		n.Name, n.Refers = p.knownName(), true
		return n
	case p.Take("~"):
		n.Description = &syntax.Namesake{At: n.At, Name: p.knownName()}
	default:
		n.Description = p.description()
	}
	// TGrep2 writes "is the same node" as an = with space after it.
	if rest := p.Rest(); len(rest) > 1 && rest[0] == '=' && name().MatchString(rest[1:]) {
		p.Take("=")
		n.Name = p.name()
		p.named[n.Name] = true
	}
	return n
}

func (p *parser) name() string {
	text := p.Match(name)
	if text == "" {
		p.Expected("a name")
	}
	return text
}

func (p *parser) knownName() string {
	start := p.Here()
	text := p.name()
	if !p.named[text] {
		scan.Failf(start, "no node before this one is named %s", text)
	}
	return text
}

// description returns nil for any node.
func (p *parser) description() syntax.Expr {
	f := &syntax.Feature{Name: feature.Name, Negated: p.Take("!")}
	if p.Take("@") {
		f.Name = feature.Category
	}
	choices := syntax.Or{p.value()}
	for p.takeBar() {
		p.Take("@") // the first is for all
		choices = append(choices, p.value())
	}
	for _, choice := range choices {
		switch {
		case choice != nil:
		case f.Negated:
			scan.Failf(p.Here(), "no node can be other than any node")
		default:
			return nil
		}
	}
	f.Value = syntax.Join(choices)
	return f
}

// takeBar reads a | that offers another name, and not another relation or pattern.
func (p *parser) takeBar() bool {
	start := p.Here()
	if p.Take("|") && !p.seesLink() && !p.Sees("(") && !p.Sees("|") {
		return true
	}
	p.Offset = start
	return false
}

// value returns nil for any name.
func (p *parser) value() syntax.Expr {
	start, modes := p.Here(), ""
	if p.Sees(`i@"`) || p.Sees("i@/") { // as NLTK has it
		p.Take("i@")
		modes = "(?i)"
	}
	if text, ok := p.Quoted(); ok && modes == "" {
		return syntax.Text(text)
	} else if ok {
		return p.regularExpression(start, modes+"^"+strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`)+"$")
	}
	if source, ok := p.Slashed(); ok {
		return p.regularExpression(start, modes+source)
	}
	hasDollar := p.Peek(dollarTag) != ""
	switch text := p.Match(literal); {
	case text == "":
		p.Expected(`a node, such as NP, /^VB/, "word" or __`)
	case hasDollar:
		p.Take("$")
		return syntax.Text(text + "$")
	case text != "__" && text != "*":
		return syntax.Text(text)
	}
	return nil
}

func (p *parser) regularExpression(start int, source string) *syntax.Pattern {
	if p.Offset < len(p.Text) && p.Text[p.Offset] == 'i' {
		p.Offset++
		source = "(?i)" + source
	}
	compiled, err := pattern.Compile(source, false)
	if err != nil {
		scan.Failf(start, "%v", err)
	}
	result := &syntax.Pattern{Pattern: compiled}
	for p.Take("#") {
		group := syntax.Group{Variable: syntax.Variable{At: p.Here()}, Number: p.number()}
		p.Need("%", "% and a variable")
		group.Name = "%" + p.name()
		result.Groups = append(result.Groups, group)
	}
	return result
}

func (p *parser) number() int {
	n, err := strconv.Atoi(p.Match(number))
	if err != nil {
		p.Expected("a number")
	}
	return n
}

var linkStart = scan.Token(`[!?\s]*[\[<>$%.,=]`)

func (p *parser) seesLink() bool { return p.Peek(linkStart) != "" }

// links reads relations joined by |, and by & or nothing, which bind more tightly.
func (p *parser) links() syntax.Expr {
	var choices syntax.Or
	for {
		demands := syntax.And{p.link()}
		for p.Take("&") || p.seesLink() {
			demands = append(demands, p.link())
		}
		choices = append(choices, syntax.Join(demands))
		if start := p.Here(); !p.Take("||") && !p.Take("|") || !p.seesLink() {
			p.Offset = start
			return syntax.Join(choices)
		}
	}
}

func (p *parser) link() syntax.Expr {
	defer p.Nest()()
	switch {
	case p.Take("!"):
		return &syntax.Subquery{Quantifier: syntax.None, Body: p.link()}
	case p.Take("?"):
		return &syntax.Subquery{Quantifier: syntax.Optional, Body: p.link()}
	case p.Take("["):
		links := p.links()
		p.Need("]", "a relation or ]")
		return links
	case p.Take("<..."):
		return p.allChildren()
	}
	return &syntax.Link{Relation: p.relation(), To: p.node()}
}

// allChildren reads { B ; C }, which are a node's children from first to last.
func (p *parser) allChildren() syntax.Expr {
	var links syntax.And
	next := func(to *syntax.Node) *syntax.Link {
		return &syntax.Link{Relation: syntax.Relation{Kind: syntax.NthChild, N: len(links) + 1}, To: to}
	}
	p.Need("{", "{")
	for more := true; more; more = p.Take(";") {
		links = append(links, next(p.pattern()))
	}
	p.Need("}", "a relation, ; or }")
	return append(links, &syntax.Subquery{Quantifier: syntax.None, Body: next(&syntax.Node{At: p.Here()})})
}
