package tree

import (
	"fmt"
	"strconv"
	"strings"
)

// A Partial is what is known of a sentence's tree before it is parsed.
type Partial struct {
	Phrases []Phrase // of those over the same words, the outer one comes first
	Arcs    []Arc
}

// AnyLabel is the label of a Phrase whose category is left to the parser.
const AnyLabel = "?"

// A Phrase says that a tree has a phrase over just these words.
type Phrase struct {
	Label    string
	Function string // may be empty
	Words    []int
}

// NoHead is the Head of the word that heads the whole sentence.
const NoHead = -1

// An Arc says that the largest phrase that Word heads, or Word alone, is a child
// of a phrase that Head heads.
type Arc struct {
	Word, Head int
	Function   string // of that child; may be empty
}

// Phrases lists those under the root n, parents first.
func (n *Node) Phrases() []Phrase {
	var phrases []Phrase
	for node := range n.Preorder() {
		if node != n && !node.IsWord() {
			phrases = append(phrases, Phrase{node.Label, node.Function, node.Positions()})
		}
	}
	return phrases
}

// Arcs returns the arc of each word under the root n, by position. It follows
// heads as HeadWord does.
func (n *Node) Arcs() []Arc {
	arcs := make([]Arc, n.Last()+1)
	for phrase := range n.Preorder() {
		head := phrase.HeadWord()
		for _, child := range phrase.Children {
			if word := child.HeadWord(); word != head {
				arcs[word] = Arc{word, head, child.Function}
			}
		}
	}
	root := n.HeadWord()
	arcs[root] = Arc{Word: root, Head: NoHead}
	return arcs
}

// String counts words from 1, as files do.
func (p Phrase) String() string {
	words := make([]string, len(p.Words))
	for i, word := range p.Words {
		words[i] = strconv.Itoa(word + 1)
	}
	return fmt.Sprintf("the phrase %s over words %s", p.Label, strings.Join(words, ","))
}

// String counts words from 1, as files do.
func (a Arc) String() string {
	if a.Head == NoHead {
		return fmt.Sprintf("word %d as the root", a.Word+1)
	}
	return fmt.Sprintf("the arc from word %d to its head %d", a.Word+1, a.Head+1)
}

// A Conflict is a given phrase or arc that no tree can have beside the others.
type Conflict struct {
	Phrase *Phrase // one of these two is nil
	Arc    *Arc
	Cause  Cause
	With   Partial // those that it contradicts
}

// A Cause is why there is a Conflict.
type Cause string

// The causes of a Conflict.
const (
	NoSuchWords   Cause = "it must name words of the sentence, and each only once"
	ReservedLabel Cause = "it needs a label other than " + RootLabel
	Overlap       Cause = "of two phrases that share a word, one must contain the other"
	SecondHead    Cause = "a word has one head"
	SecondRoot    Cause = "a sentence has one root"
	Cycle         Cause = "a word cannot be under itself"
	ThroughPhrase Cause = "only the head of a phrase can have arcs to or from the words outside it"
)

func (c *Conflict) Error() string {
	var what fmt.Stringer = c.Arc
	if c.Phrase != nil {
		what = c.Phrase
	}
	var others []string
	for _, phrase := range c.With.Phrases {
		others = append(others, phrase.String())
	}
	for _, arc := range c.With.Arcs {
		others = append(others, arc.String())
	}
	if len(others) == 0 {
		return fmt.Sprintf("cannot keep %v: %s", what, c.Cause)
	}
	return fmt.Sprintf("cannot keep %v beside %s: %s", what, strings.Join(others, " and "), c.Cause)
}
