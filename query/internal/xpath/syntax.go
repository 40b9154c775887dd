package xpath

import "strings"

// An Expr is a node of an expression's syntax tree.
type Expr struct {
	kind kind
	at   int // its offset in the query

	// name is a literal as it is written, a variable, an operator, a function or a
	// step's test. The mode is a step's axis, or the keyword that binds a variable.
	name, mode string
	parts      []*Expr
}

type kind int

// The kinds of Expr, with their parts.
const (
	textExpr kind = iota
	numberExpr
	variableExpr
	contextExpr
	rootExpr
	sequenceExpr // what is in the parentheses
	negationExpr // the operand
	binaryExpr   // the two operands
	callExpr     // the arguments
	bindingExpr  // what the variable ranges over, and the body
	ifExpr       // the condition and the two branches
	stepExpr     // the predicates
	filterExpr   // what is filtered, and the predicates
	pathExpr     // two steps or more
)

// slashes is the step that // stands for.
var slashes = &Expr{kind: stepExpr, mode: "descendant-or-self", name: "node()"}

// text returns what a string literal stands for.
func (e *Expr) text() string {
	quote := e.name[:1]
	return strings.ReplaceAll(e.name[1:len(e.name)-1], quote+quote, quote)
}

// texts returns the strings that e is, if it is one or a sequence of them.
func (e *Expr) texts() (texts []string) {
	if e.kind == textExpr {
		return []string{e.text()}
	}
	for _, part := range e.parts {
		inner := []string(nil)
		if e.kind == sequenceExpr {
			inner = part.texts()
		}
		if inner == nil {
			return nil
		}
		texts = append(texts, inner...)
	}
	return texts
}

// attribute returns the name of the context node's attribute that e is, or nothing.
func (e *Expr) attribute() string {
	if e.kind == stepExpr && e.mode == "attribute" && e.parts == nil && !isKindTest(e.name) {
		return e.name
	}
	return ""
}

func isKindTest(test string) bool { return test == "*" || strings.HasSuffix(test, ")") }

// lastAttribute returns the name of the attribute that e ends in, or nothing.
func (e *Expr) lastAttribute() string {
	if e.kind == pathExpr {
		e = e.parts[len(e.parts)-1]
	}
	return e.attribute()
}

// String returns a text that Parse reads as e.
func (e *Expr) String() string {
	var out strings.Builder
	e.write(&out)
	return out.String()
}

func (e *Expr) write(out *strings.Builder) {
	// around writes texts, and one of the parts between each two.
	around := func(texts ...string) {
		for i, text := range texts {
			if i > 0 {
				e.parts[i-1].write(out)
			}
			out.WriteString(text)
		}
	}
	list := func(parts []*Expr, before, between, after string) {
		for i, part := range parts {
			if i > 0 {
				out.WriteString(between)
			}
			out.WriteString(before)
			part.write(out)
			out.WriteString(after)
		}
	}
	switch e.kind {
	case textExpr, numberExpr, variableExpr, contextExpr:
		around(e.name)
	case rootExpr:
		around("root()") // as a lone slash would run into what follows
	case sequenceExpr, callExpr:
		around(e.name + "(")
		list(e.parts, "", ", ", "")
		around(")")
	case negationExpr:
		around(e.name, "")
	case binaryExpr:
		around("", " "+e.name+" ", "")
	case bindingExpr:
		around(e.mode+" "+e.name+" "+binders[e.mode][0]+" ", " "+binders[e.mode][1]+" ", "")
	case ifExpr:
		around("if (", ") then ", " else ", "")
	case stepExpr:
		around(e.abbreviation())
		list(e.parts, "[", "", "]")
	case filterExpr:
		around("", "")
		list(e.parts[1:], "[", "", "]")
	case pathExpr:
		for i, step := range e.parts {
			if i > 0 {
				around("/")
			}
			if step != slashes && step.kind != rootExpr {
				step.write(out)
			}
		}
	}
}

func (e *Expr) abbreviation() string {
	switch {
	case e.mode == "child":
		return e.name
	case e.mode == "attribute":
		return "@" + e.name
	case e.mode == "parent" && e.name == "node()":
		return ".."
	}
	return e.mode + "::" + e.name
}
