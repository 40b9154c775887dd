package network

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/parser/internal/form"
	"github.com/crossbranch/crossbranch/parser/internal/lemma"
	"github.com/crossbranch/crossbranch/tree"
)

// lemmas predicts a word's lemma with a lexicon. It runs after the search, since
// some treebanks put a separated particle in its verb's lemma.
type lemmas struct{ particles map[Particle]bool }

// A Particle is a kind of word that is part of the lemma of its phrase's head.
type Particle struct {
	Function string `json:"function"`
	Tag      string `json:"tag"`
}

func newLemmas(n *Network) *lemmas {
	p := &lemmas{map[Particle]bool{}}
	for _, particle := range n.Particles {
		p.particles[particle] = true
	}
	return p
}

// loss is nothing, because a lexicon is counted before training.
func (*lemmas) loss(*Runner, *group) float64 { return 0 }

func (p *lemmas) predict(r *Runner, g *group) {
	for _, t := range g.trees {
		eachSisterOfAHead(t.Root, t.Words, func(kind Particle, sister, head *tree.Word) {
			if head.Lemma == "" && p.particles[kind] {
				head.Lemma = lemma.Join(form.Normalise(sister.Form), r.lemmaOf(head))
			}
		})
		for i := range t.Words {
			if word := &t.Words[i]; word.Lemma == "" {
				word.Lemma = r.lemmaOf(word)
			}
		}
	}
}

// eachSisterOfAHead visits the words whose phrase has another word for its head.
func eachSisterOfAHead(root *tree.Node, words []tree.Word, visit func(kind Particle, sister, head *tree.Word)) {
	head := root.HeadChild()
	for _, child := range root.Children {
		if !child.IsWord() {
			eachSisterOfAHead(child, words, visit)
		} else if head != nil && head != child && head.IsWord() {
			visit(Particle{child.Function, words[child.Position].Tag}, &words[child.Position], &words[head.Position])
		}
	}
}

type taggedForm struct{ form, tag, morph string }

// maxLemmas bounds a cache, which starts afresh when it is full.
const maxLemmas = 100_000

func (r *Runner) lemmaOf(word *tree.Word) string {
	if form.Clip(word.Form) != word.Form {
		return word.Form
	}
	key := taggedForm{word.Form, word.Tag, word.Morph}
	if known, ok := r.lemmas[key]; ok {
		return known
	}
	if len(r.lemmas) > maxLemmas {
		clear(r.lemmas)
	}
	key = taggedForm{strings.Clone(key.form), strings.Clone(key.tag), strings.Clone(key.morph)} // or they would pin the text around them
	plain := form.Normalise(key.form)
	found := r.Lexicon.Of(plain, key.tag, key.morph)
	if found == plain { // a quotation mark keeps its shape
		found = key.form
	}
	r.lemmas[key] = found
	return found
}

// LearnLemmas gives v the lexicon and the particles of a treebank, on top of
// those that it has. The treebank's words outweigh those of the extra trees.
func (v *Vocabulary) LearnLemmas(treebank, extra []*tree.Sentence) {
	const treebankWeight = 100
	v.learnParticles(slices.Concat(treebank, extra))
	var learner lemma.Learner
	if v.Lexicon != nil {
		learner.AddAll(v.Lexicon)
	}
	for weight, sentences := range map[int][]*tree.Sentence{treebankWeight: treebank, 1: extra} {
		for _, s := range sentences {
			words := slices.Clone(s.Words)
			eachSisterOfAHead(s.Root, words, func(_ Particle, sister, head *tree.Word) {
				head.Lemma, _ = lemma.Unjoin(form.Normalise(sister.Form), head.Lemma)
			})
			for _, word := range words {
				learner.Add(form.Normalise(word.Form), word.Tag, word.Morph, form.Normalise(word.Lemma), weight)
			}
		}
	}
	v.Lexicon = learner.Lexicon()
}

func (v *Vocabulary) learnParticles(sentences []*tree.Sentence) {
	const leastLead = 3
	lead := map[Particle]int{} // of the cases in which it is joined
	for _, known := range v.Particles {
		lead[known] = leastLead
	}
	for _, s := range sentences {
		eachSisterOfAHead(s.Root, s.Words, func(kind Particle, sister, head *tree.Word) {
			if _, joined := lemma.Unjoin(sister.Form, head.Lemma); joined {
				lead[kind]++
			} else if head.Lemma != "" {
				lead[kind]--
			}
		})
	}
	maps.DeleteFunc(lead, func(_ Particle, lead int) bool { return lead < leastLead })
	v.Particles = slices.SortedFunc(maps.Keys(lead), func(a, b Particle) int {
		return cmp.Or(cmp.Compare(a.Function, b.Function), cmp.Compare(a.Tag, b.Tag))
	})
}
