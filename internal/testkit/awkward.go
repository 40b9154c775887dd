package testkit

import (
	"math/rand/v2"
	"strconv"

	"github.com/crossbranch/crossbranch/tree"
)

// awkwardTokens mean something to one format or another. None has a control
// character, or a space at either end.
var awkwardTokens = []string{
	"(", ")", ":-)", "(a)", "[", "]", "=", "0=a", "/", "1/2", "and/or", "<", ">", "<s>", "</s>", "&", "&amp;",
	"]]>", `"`, "'", `\`, `\n`, "%", "%%", "a%%b", "#", "#500", "#EOS", "#BOS", "_", "|", "a|b", "--", "-", "*",
	"New York", "10 000", "Darüber", "„", "語", "😀", "7", ",", ".",
}

var (
	awkwardTags = []string{"NN", "VVFIN", "$(", "$,", "PRP$", "NOUN"}
	morphs      = []string{"", "Nom.Sg.Masc", "Case=Nom|Number=Sing", "WW(pv,tgw,ev)", "3|sg"}
	functions   = []string{"", "SB", "OA", "mod", "obj1", "nmod:poss"}
	comments    = []string{"", "checked", `a < b & "c" %% d`}
)

// AwkwardSentence is like RandomSentence, with tokens that formats must escape,
// and with an id, lemmas, morphology, functions, secondary edges to phrases and
// a comment.
func AwkwardSentence(rng *rand.Rand, words int) *tree.Sentence {
	s := RandomSentence(rng, words)
	Annotate(rng, s)
	return s
}

// Annotate gives s the tokens and annotation of an AwkwardSentence.
func Annotate(rng *rand.Rand, s *tree.Sentence) {
	s.ID, s.Comment = strconv.Itoa(1+rng.IntN(100000)), pick(rng, comments)
	for i := range s.Words {
		word := &s.Words[i]
		if rng.IntN(2) == 0 {
			word.Form = pick(rng, awkwardTokens)
		}
		word.Lemma = pick(rng, []string{"", "lemma", word.Form})
		word.Tag, word.Morph = pick(rng, awkwardTags), pick(rng, morphs)
	}
	var phrases []*tree.Node
	for node := range s.Root.Preorder() {
		if !node.IsWord() {
			phrases = append(phrases, node)
		}
	}
	for node := range s.Root.Preorder() {
		if node == s.Root {
			continue
		}
		node.Function = pick(rng, functions)
		for rng.IntN(8) == 0 {
			if parent := pick(rng, phrases); parent != node {
				node.Secondary = append(node.Secondary, tree.Edge{Function: pick(rng, functions[1:]), Parent: parent})
			}
		}
	}
}
