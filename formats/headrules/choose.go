package headrules

import (
	"iter"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// A table holds the rules of each label, in upper case.
type table map[string][]rule

type rule struct {
	fromRight bool
	anyLabel  bool // the nearest child wins, not the earliest label
	labels    []string
}

func (t table) byFunctionFirst(phrase *tree.Node, words []tree.Word) *tree.Node {
	if head := headByFunction(phrase); head != nil {
		return head
	}
	return headByRules(t.rulesFor(phrase), phrase, words)
}

func (t table) byCategoryFirst(phrase *tree.Node, words []tree.Word) *tree.Node {
	if rules := t.rulesFor(phrase); rules != nil {
		return headByRules(rules, phrase, words)
	}
	return t.byFunctionFirst(phrase, words)
}

// rulesFor also finds the root's rules under the labels that files give it.
func (t table) rulesFor(phrase *tree.Node) []rule {
	rules := t[strings.ToUpper(phrase.Label)]
	if rules == nil && phrase.Label == tree.RootLabel {
		return slices.Concat(t["VROOT"], t["TOP"])
	}
	return rules
}

func headByFunction(phrase *tree.Node) *tree.Node {
	for _, child := range phrase.Children {
		for function := range strings.SplitSeq(child.Function, "-") {
			if strings.EqualFold(function, "HD") {
				return child
			}
		}
	}
	return nil
}

func headByRules(rules []rule, phrase *tree.Node, words []tree.Word) *tree.Node {
	var last rule
	for _, last = range rules {
		if i := last.match(phrase, words); i >= 0 {
			return firstConjunct(phrase.Children, i, words)
		}
	}
	for _, child := range last.children(phrase) {
		if !isPunctuation(child, words) {
			return child
		}
	}
	if last.fromRight {
		return phrase.Children[len(phrase.Children)-1]
	}
	return phrase.Children[0]
}

func (r rule) children(phrase *tree.Node) iter.Seq2[int, *tree.Node] {
	if r.fromRight {
		return slices.Backward(phrase.Children)
	}
	return slices.All(phrase.Children)
}

// match returns the index of the child that r picks, or -1.
func (r rule) match(phrase *tree.Node, words []tree.Word) int {
	best, candidates := -1, r.labels
	for i, child := range r.children(phrase) {
		own := category(child, words)
		rank := slices.IndexFunc(candidates, func(label string) bool { return strings.EqualFold(label, own) })
		if rank < 0 {
			continue
		}
		if r.anyLabel {
			return i
		}
		best, candidates = i, candidates[:rank]
	}
	return best
}

// firstConjunct is Collins's amendment for Penn trees: a head that follows a
// conjunction gives way to the conjunct before it.
func firstConjunct(children []*tree.Node, head int, words []tree.Word) *tree.Node {
	if head < 2 {
		return children[head]
	}
	if before := category(children[head-1], words); before == "CC" || before == "CONJP" {
		for _, child := range slices.Backward(children[:head-1]) {
			if !isPunctuation(child, words) {
				return child
			}
		}
	}
	return children[head]
}

// category returns a phrase's label, or a word's tag less any features in
// square brackets.
func category(n *tree.Node, words []tree.Word) string {
	if !n.IsWord() {
		return n.Label
	}
	tag := words[n.Position].Tag
	if i := strings.IndexByte(tag, '['); i > 0 && strings.HasSuffix(tag, "]") {
		return tag[:i]
	}
	return tag
}

func isPunctuation(n *tree.Node, words []tree.Word) bool {
	return n.IsWord() && words[n.Position].IsPunctuation()
}
