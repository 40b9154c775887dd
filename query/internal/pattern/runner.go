package pattern

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/internal/flat"
)

// A Runner tests texts against a pattern, by following all of its ways at once.
// It remembers its answers, and serves one goroutine.
type Runner struct {
	*Pattern
	answers map[string]answer

	visited       []int // by instruction, the round in which it was last reached
	round         int
	waiting, next []uint32
}

type answer struct {
	matches bool
	steps   int
}

// Bounds on what is remembered.
const maxAnswers, maxRemembered = 1 << 16, 64

// NewRunner returns a Runner of p.
func (p *Pattern) NewRunner() *Runner { return &Runner{Pattern: p} }

// Match reports whether text matches, and the steps that it takes to find out.
// It gives up when those are more than budget. An answer that is remembered costs
// the same, so that no limit depends on what was searched before.
func (r *Runner) Match(text string, budget int) (matches bool, steps int) {
	a, known := r.answers[text]
	if known {
		return a.matches, a.steps
	}
	if a = r.run(text, budget); a.steps <= budget && len(text) <= maxRemembered {
		if r.answers == nil || len(r.answers) == maxAnswers {
			r.answers = map[string]answer{}
		}
		r.answers[text] = a
	}
	return a.matches, a.steps
}

// Guess is like Match for a caller that can do without an answer, and not with a
// long wait.
func (r *Runner) Guess(text string) flat.Truth {
	const budget = 5000
	if matches, steps := r.Match(text, budget); steps <= budget {
		return flat.TruthOf(matches)
	}
	return flat.Maybe
}

func (r *Runner) run(text string, budget int) (a answer) {
	if r.visited == nil {
		r.visited = make([]int, r.Size())
	}
	r.waiting = r.waiting[:0]
	for before := rune(-1); a.steps <= budget; {
		char, size := utf8.DecodeRuneInString(text)
		if size == 0 {
			char = -1
		}
		if before < 0 || !r.anchored {
			r.waiting = append(r.waiting, uint32(r.program.Start))
		}
		if r.advance(before, char, &a); a.matches || size == 0 || r.anchored && len(r.waiting) == 0 {
			break
		}
		before, text = char, text[size:]
	}
	return a
}

// advance takes the waiting instructions past one character.
func (r *Runner) advance(before, char rune, a *answer) {
	r.round++
	todo, next := r.waiting, r.next[:0]
	for len(todo) > 0 && !a.matches {
		at := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; r.visited[at] == r.round {
			continue
		}
		r.visited[at] = r.round
		a.steps++
		switch in := &r.program.Inst[at]; in.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			a.matches = true
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, in.Out, in.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, in.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(in.Arg)&^between(before, char) == 0 {
				todo = append(todo, in.Out)
			}
		default:
			if char >= 0 && in.MatchRune(char) {
				next = append(next, in.Out)
			}
		}
	}
	r.waiting, r.next = next, todo
}

const boundaries = syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary

// between says what holds between two characters, of which -1 is an end.
func between(before, after rune) syntax.EmptyOp {
	holds := syntax.EmptyOpContext(before, after) &^ boundaries
	if inWord(before) != inWord(after) {
		return holds | syntax.EmptyWordBoundary
	}
	return holds | syntax.EmptyNoWordBoundary
}

func inWord(char rune) bool {
	return char == '_' || unicode.IsLetter(char) || unicode.IsNumber(char) || unicode.IsMark(char)
}
