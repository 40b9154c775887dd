// Package networktest makes small networks with random weights, for tests.
package networktest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained/pretrainedtest"
	"github.com/crossbranch/crossbranch/tree"
)

// Variants returns the paper's model and every variation of it, by name. Odd
// widths, all different, show up a wrong offset.
func Variants() map[string]network.Architecture {
	paper := network.Architecture{
		WordWidth: 5, TagWidth: 3, CharWidth: 2, SpellingWidth: 4, InputWidth: 6, EncoderLayers: 2, EncoderWidth: 3,
		Composition: network.TreeLSTM, NodeWidth: 6, LabelWidth: 2,
		Context: network.Stack, StackLayers: 2, StackWidth: 7, HiddenWidth: 19,
	}
	variants := map[string]network.Architecture{"paper": paper}
	vary := func(name string, change func(*network.Architecture)) {
		variant := paper
		change(&variant)
		variants[name] = variant
	}
	vary("head", func(a *network.Architecture) { a.Composition = network.Head })
	vary("recnn", func(a *network.Architecture) { a.Composition = network.RecNN })
	vary("top3", func(a *network.Architecture) { a.Context = network.Top3 })
	vary("top3 with boundaries", func(a *network.Architecture) { a.Context, a.Boundaries = network.Top3, true })
	for _, layers := range []int{0, 1, 3} {
		vary(fmt.Sprint(layers, " layers"), func(a *network.Architecture) { a.EncoderLayers = layers })
	}
	vary("joint", func(a *network.Architecture) {
		a.Tagger, a.Functions, a.Boundaries, a.StackLayers, a.EncoderWidth = true, true, true, 1, 9
	})
	vary("deep items", func(a *network.Architecture) { a.DeepItems = 2 })
	vary("secondary", func(a *network.Architecture) {
		a.Tagger, a.Functions, a.Secondary, a.Lemmas, a.Boundaries, a.DeepItems = true, true, true, true, true, 1
	})
	vary("attachment", func(a *network.Architecture) {
		a.Tagger, a.Functions, a.ModernLetters = true, true, true
		a.AttachmentWidth, a.AttachmentContext, a.AttachmentWeight = 11, 5, 0.7
	})
	return variants
}

// New returns a network that knows most of what Sentence makes.
func New(tb testing.TB, architecture network.Architecture, rng *rand.Rand) *network.Network {
	tb.Helper()
	index := func(names string) network.Index { return network.NewIndex(strings.Split(names, " ")) }
	vocabulary := &network.Vocabulary{
		Words: index(" w1 w2 w3 w4 w5 w6 w7 w8 w9"), Chars: index(" w 1 2 3 4"), Tags: index(" NN VB DT JJ IN"),
		Labels: index("ROOT S NP VP PP AP"), FunctionNames: index(" su obj"),
		Morphs:      [][]string{nil, {"sg", "pl"}, {"pl", "sg"}, {"sg"}, nil, {"pl"}},
		VectorWords: index(" w1 w##"), VectorRows: []int32{0, 1, 2}, PromoteLimit: 3,
	}
	if architecture.Secondary {
		vocabulary.Routes = routes(vocabulary)
	}
	if architecture.Lemmas {
		s := testkit.Sentence("w1/NN", "(ROOT 0)")
		s.Words[0].Lemma = "w"
		vocabulary.LearnLemmas([]*tree.Sentence{s}, nil)
	}
	given := network.Given{Vectors: nn.Matrix{Rows: 3, Cols: 2, Stride: 2, Data: []float32{0, 0, 1, -1, 0.5, 0.25}}}
	if architecture.Pretrained != "" {
		var err error
		if given.Base, err = open(tb, architecture).Measure(architecture.Settings, [][]tree.Word{Sentence(rng, 30).Words}); err != nil {
			tb.Fatal(err)
		}
	}
	n, err := network.New(architecture, vocabulary, given)
	if err != nil {
		tb.Fatal(err)
	}
	n.Params.Initialise(rng)
	for _, param := range n.Params.All { // biases too, and large enough to make choices differ
		spread := 0.4
		if strings.HasPrefix(param.Name, "pretrained.") { // or the layers would turn any rounding into chaos
			spread = 0.1
		}
		for i := range param.Data {
			param.Data[i] += float32(rng.NormFloat64() * spread)
		}
	}
	return n
}

func routes(v *network.Vocabulary) (all []network.Route) {
	for _, label := range v.Labels.Names {
		for _, via := range v.FunctionNames.Names {
			all = append(all, network.Route{From: label, Via: via, To: "su", Steps: 1}, network.Route{From: label, Via: via, To: "obj", Steps: 2})
		}
	}
	return all
}

// Pretrained returns a variant on a tiny pretrained encoder with adapters.
func Pretrained(tb testing.TB, kind string) network.Architecture {
	a := Variants()["joint"]
	a.Settings = pretrained.Settings{Pretrained: pretrainedtest.Folder(tb, kind), PretrainedLayers: 2, MixedLayers: 2, AdapterRank: 3}
	return a
}

func open(tb testing.TB, architecture network.Architecture) *pretrained.Files {
	tb.Helper()
	files, err := pretrained.Open(tb.Context(), pretrained.Identity{Name: architecture.Pretrained}, pretrained.Source{})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// NewRunner returns a runner that has n's pretrained encoder, if there is one.
func NewRunner(tb testing.TB, n *network.Network, tape *nn.Tape) *network.Runner {
	tb.Helper()
	r := network.NewRunner(n, tape)
	if n.Adapted != nil {
		transformer, err := n.Adapted.ForTraining(open(tb, n.Architecture))
		if err != nil {
			tb.Fatal(err)
		}
		r.Encoder = transformer.NewReader(n.Adapted)
	}
	return r
}

// Sentence returns a random tree with morphology, functions and secondary edges.
func Sentence(rng *rand.Rand, words int) *tree.Sentence {
	s := testkit.RandomSentence(rng, words)
	for i := range s.Words {
		s.Words[i].Morph = []string{"sg", "pl"}[rng.IntN(2)]
	}
	for node := range s.Root.Preorder() {
		if node != s.Root {
			node.Function = []string{"", "su", "obj"}[rng.IntN(3)]
		}
	}
	for node := range s.Root.Preorder() { // a subject is shared with the phrase beside it
		if sisters := node.Children; len(sisters) > 1 && sisters[0].Function == "su" && !sisters[1].IsWord() {
			sisters[0].Secondary = []tree.Edge{{Function: "su", Parent: sisters[1]}}
		}
	}
	return s
}
