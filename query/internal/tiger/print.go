package tiger

import (
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// Print returns a text that Parse reads as formula. Named queries are written out.
func Print(formula syntax.Expr) string {
	var p printer
	p.expr(formula, "\n")
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

// expr writes e, with space before each of its own & and |.
func (p *printer) expr(e syntax.Expr, space string) {
	switch e := e.(type) {
	case syntax.And:
		p.list(e, "& ", space)
	case syntax.Or:
		p.list(e, "| ", space)
	case syntax.Not:
		p.put("!")
		p.operand(e.Of, space)
	case *syntax.Node:
		p.node(e, space)
	case *syntax.Link:
		p.relation(e.Relation)
		p.node(e.To, space)
	case *syntax.Subquery:
		p.put(map[syntax.Quantifier]string{syntax.Some: "some(", syntax.None: "no("}[e.Quantifier])
		p.expr(e.Body, " ")
		p.put(")")
	case *syntax.Predicate:
		p.put(e.Name, "(")
		if p.node(e.Node, space); hasRange(e) {
			p.put(",", interval(e.Range))
		}
		p.put(")")
	case *syntax.Included:
		p.expr(e.Body, space)
	case syntax.Class:
		p.put(string(e))
	case *syntax.Feature:
		p.put(e.Name, denial(e.Negated), "=")
		p.operand(e.Value, " ")
	case *syntax.Comparison:
		p.put(e.Name, e.Operator, strconv.FormatFloat(e.Bound, 'f', -1, 32))
	case *syntax.Record:
		p.expr((*syntax.Variable)(e), space)
	case syntax.Text:
		p.put(scan.Quote(string(e)))
	case *syntax.Pattern:
		p.put("/", e.Source, "/")
	case *syntax.Variable:
		if p.put("#", e.Name); e.Fits != nil {
			p.put(":")
			p.operand(e.Fits, " ")
		}
	}
}

func (p *printer) list(parts []syntax.Expr, operator, space string) {
	for i, part := range parts {
		if i > 0 {
			p.put(space, operator)
		}
		p.operand(part, space)
	}
}

// operand writes e in parentheses if it has an operator.
func (p *printer) operand(e syntax.Expr, space string) {
	switch e := e.(type) {
	case *syntax.Included:
		p.operand(e.Body, space)
	case syntax.And, syntax.Or:
		p.put("(")
		p.expr(e, " ")
		p.put(")")
	default:
		p.expr(e, space)
	}
}

func (p *printer) node(n *syntax.Node, space string) {
	if n.Name != "" {
		p.put("#", n.Name)
	}
	if n.Name != "" && n.Description != nil {
		p.put(":")
	}
	if n.Name == "" || n.Description != nil {
		p.put("[")
		p.expr(n.Description, " ")
		p.put("]")
	}
	switch links := n.Links.(type) {
	case nil:
	case *syntax.Link:
		p.put(" ")
		p.expr(links, space)
	default:
		inner := space
		if space != " " {
			inner += "  "
		}
		p.put(" {", inner)
		p.expr(links, inner)
		p.put(space, "}")
	}
}

func (p *printer) relation(r syntax.Relation) {
	p.put(denial(r.Negated))
	switch r.Kind {
	case syntax.Parent:
		p.put(">")
	case syntax.Secondary:
		p.put(">~")
	case syntax.Dominates:
		p.put(">", interval(r.Range))
	case syntax.StartsBefore:
		if p.put("."); r.Range != nextDoor {
			p.put(interval(r.Range))
		}
	case syntax.FirstWord, syntax.LastWord, syntax.HeadWord, syntax.Gap:
		p.put(">@", corners[r.Kind])
	}
	for _, plain := range plainRelations {
		if plain.kind == r.Kind {
			p.put(plain.symbol)
		}
	}
	p.edgeLabel(r.Label)
	p.put(" ")
}

func (p *printer) edgeLabel(label syntax.Expr) {
	switch label := label.(type) {
	case nil:
	case syntax.Text:
		if text := string(label); text != "" && bareLabel().FindString(text) == text {
			p.put(text)
		} else {
			p.put(scan.Quote(text))
		}
	default:
		p.put("(")
		p.expr(label, " ")
		p.put(")")
	}
}

func denial(negated bool) string {
	if negated {
		return "!"
	}
	return ""
}

func interval(r syntax.Range) string {
	switch {
	case r == syntax.AnyDistance:
		return "*"
	case r.Least == r.Most:
		return strconv.Itoa(r.Least)
	}
	return strconv.Itoa(r.Least) + "," + strconv.Itoa(r.Most)
}
