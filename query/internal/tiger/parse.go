// Package tiger reads and prints the TIGERSearch language.
package tiger

import (
	"slices"
	"strconv"

	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

type parser struct {
	scan.Scanner
	include func(name string) (*syntax.Included, error)
}

var (
	variableName = scan.Token(`#[\pL\pN_]+`)
	identifier   = scan.Token(`[\pL_][\pL\pN_-]*`)
	integer      = scan.Token(`\d{1,9}`)
	bareLabel    = scan.Token(`[\pL_-][\pL\pN_:+-]*`)

	// QueryName matches the use of a named query.
	QueryName = scan.Token(`@[\pL\pN_-]+`)
)

// Parse reads a query, and asks include for each @name. Its error is a *scan.Error.
func Parse(text string, include func(name string) (*syntax.Included, error)) (formula syntax.Expr, err error) {
	defer scan.Catch(&err)
	p := &parser{scan.Scanner{Text: text, Comment: func(rest string) int { return scan.LineComment(rest, "//") }}, include}
	formula = p.or(p.primary)
	if p.Rest() != "" {
		p.Expected("a relation, &, | or the end")
	}
	return formula, nil
}

// or reads operands joined by & and |, which bind in that order.
func (p *parser) or(operand func() syntax.Expr) syntax.Expr {
	var choices syntax.Or
	for more := true; more; more = p.Take("|") {
		demands := syntax.And{operand()}
		for p.Take("&") {
			demands = append(demands, operand())
		}
		choices = append(choices, syntax.Join(demands))
	}
	return syntax.Join(choices)
}

// group reads what follows an opening bracket.
func (p *parser) group(operand func() syntax.Expr, closer string) syntax.Expr {
	defer p.Nest()()
	formula := p.or(operand)
	p.Need(closer, "a relation, &, | or "+closer)
	return formula
}

func (p *parser) primary() syntax.Expr {
	switch start := p.Here(); {
	case p.Take("("):
		return p.group(p.primary, ")")
	case p.Sees("!"):
		scan.Failf(start, "! negates only a relation or a feature: write no(…) for what a sentence must not have")
	case p.Peek(QueryName) != "":
		included, err := p.include(p.Match(QueryName)[1:])
		if err != nil {
			scan.Failf(start, "%v", err)
		}
		included.At = start
		return included
	case p.Peek(identifier) != "":
		return p.predicate()
	}
	return p.chain()
}

// chain reads a node, and the links that lead on from it.
func (p *parser) chain() *syntax.Node {
	first := p.node()
	last := first
	for relation, ok := p.relation(); ok; relation, ok = p.relation() {
		link := &syntax.Link{Relation: relation, To: p.node()}
		last.Links, last = link, link.To
	}
	if p.Take("{") {
		last.Links = p.group(p.link, "}")
	}
	return first
}

// link reads one of those in a node's braces.
func (p *parser) link() syntax.Expr {
	if p.Take("(") {
		return p.group(p.link, ")")
	}
	relation, ok := p.relation()
	if !ok {
		p.Expected("a relation, such as > or .")
	}
	return &syntax.Link{Relation: relation, To: p.chain()}
}

// node reads #name, [description] or #name:[description].
func (p *parser) node() *syntax.Node {
	n := &syntax.Node{At: p.Here()}
	if name := p.Match(variableName); name != "" {
		if n.Name = name[1:]; !p.Take(":") {
			return n
		}
	} else if !p.Sees("[") {
		p.Expected(`a node, such as [cat="NP"] or #n`)
	}
	p.Need("[", `a description, such as [cat="NP"]`)
	if !p.Take("]") {
		n.Description = p.or(p.description)
		p.Need("]", "&, | or ]")
	}
	return n
}

func (p *parser) predicate() syntax.Expr {
	start := p.Here()
	name := p.Match(identifier)
	if !slices.Contains([]string{"root", "arity", "tokenarity", "continuous", "discontinuous", "no", "some"}, name) {
		scan.Failf(start, "expected a node or one of root, arity, tokenarity, continuous, discontinuous, no and some, but found %q", name)
	}
	p.Need("(", "(")
	switch name {
	case "no":
		return &syntax.Subquery{Quantifier: syntax.None, Body: p.group(p.primary, ")")}
	case "some":
		return &syntax.Subquery{Quantifier: syntax.Some, Body: p.group(p.primary, ")")}
	}
	predicate := &syntax.Predicate{Name: name, Node: p.node()}
	if hasRange(predicate) {
		p.Need(",", "a comma and a number")
		predicate.Range = p.interval()
	}
	p.Need(")", ")")
	return predicate
}

func hasRange(p *syntax.Predicate) bool { return p.Name == "arity" || p.Name == "tokenarity" }

// plainRelations have no parameters. Where one starts another, the longer is first.
var plainRelations = []struct {
	symbol string
	kind   syntax.Kind
}{{"$.*", syntax.LaterSibling}, {"$", syntax.Sibling}, {"=", syntax.Same}}

// corners are the relations that start with >@.
var corners = map[syntax.Kind]string{syntax.FirstWord: "l", syntax.LastWord: "r", syntax.HeadWord: "h", syntax.Gap: "g"}

// relation reads one if it comes next.
func (p *parser) relation() (r syntax.Relation, ok bool) {
	negated := p.Take("!")
	if r, ok = p.positiveRelation(); negated && !ok {
		p.Expected("a relation, such as > or .")
	}
	r.Negated = negated
	return r, ok
}

func (p *parser) positiveRelation() (syntax.Relation, bool) {
	switch {
	case p.Take(">@"):
		for kind, letter := range corners {
			if p.Take(letter) {
				return syntax.Relation{Kind: kind}, true
			}
		}
		p.Expected("l, r, h or g")
	case p.Take(">~"):
		return syntax.Relation{Kind: syntax.Secondary, Label: p.edgeLabel()}, true
	case p.Take(">"):
		if distance, ok := p.distance(); ok {
			return syntax.Relation{Kind: syntax.Dominates, Range: distance}, true
		}
		return syntax.Relation{Kind: syntax.Parent, Label: p.edgeLabel()}, true
	case p.Take("."):
		distance, _ := p.distance()
		return syntax.Relation{Kind: syntax.StartsBefore, Range: distance}, true
	}
	for _, plain := range plainRelations {
		if p.Take(plain.symbol) {
			return syntax.Relation{Kind: plain.kind}, true
		}
	}
	return syntax.Relation{}, false
}

var nextDoor = syntax.Range{Least: 1, Most: 1}

// distance reads *, N or M,N if one comes next.
func (p *parser) distance() (syntax.Range, bool) {
	if p.Take("*") {
		return syntax.AnyDistance, true
	}
	start := p.Here()
	if p.Peek(integer) == "" {
		return nextDoor, false
	}
	distance := p.interval()
	if distance.Least == 0 {
		scan.Failf(start, "a distance is at least 1")
	}
	return distance, true
}

// edgeLabel reads a label, or any description of a value, if one comes next.
func (p *parser) edgeLabel() syntax.Expr {
	if label := p.Match(bareLabel); label != "" {
		return syntax.Text(label)
	}
	if !p.Sees(`"`) && !p.Sees("/") && !p.Sees("(") {
		return nil
	}
	start := p.Here()
	label := p.value()
	if syntax.HasName(label) {
		scan.Failf(start, "an edge's label cannot have a variable: use the feature func")
	}
	return label
}

// interval reads N or M,N.
func (p *parser) interval() syntax.Range {
	start := p.Here()
	least := p.integer()
	most := least
	if p.Take(",") {
		most = p.integer()
	}
	if most < least {
		scan.Failf(start, "the range from %d to %d is empty", least, most)
	}
	return syntax.Range{Least: least, Most: most}
}

func (p *parser) integer() int {
	n, err := strconv.Atoi(p.Match(integer))
	if err != nil {
		p.Expected("a number")
	}
	return n
}
