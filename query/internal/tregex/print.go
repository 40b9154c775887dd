package tregex

import (
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// Print returns a text that Parse reads as formula, which must be one of its own.
func Print(formula syntax.Expr) string {
	var p printer
	p.patterns(formula)
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) each(parts []syntax.Expr, between string, write func(syntax.Expr)) {
	for i, part := range parts {
		if i > 0 {
			p.WriteString(between)
		}
		write(part)
	}
}

func (p *printer) patterns(e syntax.Expr) {
	switch e := e.(type) {
	case syntax.Or:
		p.each(e, " || ", p.patterns)
	case syntax.And:
		p.each(e, " : ", p.patterns)
	case *syntax.Node:
		p.node(e, e.Refers && p.Len() > 0)
	}
}

func (p *printer) node(n *syntax.Node, enclosed bool) {
	if enclosed {
		p.WriteString("(")
		defer p.WriteString(")")
	}
	if !n.Refers {
		p.description(n.Description)
	}
	if n.Name != "" {
		p.WriteString("=" + n.Name)
	}
	if n.Links != nil {
		p.WriteString(" ")
		p.links(n.Links)
	}
}

func (p *printer) links(e syntax.Expr) {
	switch e := e.(type) {
	case syntax.Or:
		p.each(e, " | ", p.link)
	case syntax.And:
		p.each(e, " ", p.link)
	default:
		p.link(e)
	}
}

func (p *printer) link(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Subquery:
		p.WriteString(map[syntax.Quantifier]string{syntax.None: "!", syntax.Optional: "?"}[e.Quantifier])
		p.link(e.Body)
	case *syntax.Link:
		p.WriteString(symbolOf(e.Relation))
		if e.Kind == syntax.DominatesVia || e.Kind == syntax.AdjoinsVia {
			p.WriteString("(")
			p.description(e.Via)
			p.WriteString(")")
		}
		p.WriteString(" ")
		p.node(e.To, e.To.Links != nil)
	default:
		p.WriteString("[")
		p.links(e)
		p.WriteString("]")
	}
}

func (p *printer) description(e syntax.Expr) {
	switch e := e.(type) {
	case nil:
		p.WriteString("__")
	case *syntax.Namesake:
		p.WriteString("~" + e.Name)
	case *syntax.Feature:
		if e.Negated {
			p.WriteString("!")
		}
		if e.Name == feature.Category {
			p.WriteString("@")
		}
		p.description(e.Value)
	case syntax.Or:
		p.each(e, "|", p.description)
	case syntax.Text:
		if text := string(e); text != "" && text != "__" && name().FindString(text) == text {
			p.WriteString(text)
		} else {
			p.WriteString(scan.Quote(text))
		}
	case *syntax.Pattern:
		p.WriteString("/" + e.Source + "/")
		for _, group := range e.Groups {
			fmt.Fprintf(p, "#%d%s", group.Number, group.Name)
		}
	}
}
