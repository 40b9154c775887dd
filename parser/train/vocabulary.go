package train

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/form"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

type counts map[string]int

// frequent returns the names that occur often enough, the commonest first.
func (c counts) frequent(least int) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(name string) bool { return c[name] < least })
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
	return names
}

// index numbers first, and then up to most frequent names.
func (c counts) index(first string, least, most int) network.Index {
	delete(c, first)
	names := c.frequent(least)
	return network.NewIndex(append([]string{first}, names[:min(len(names), most)]...))
}

const unlimited = math.MaxInt

// A rarer morphology than minMorphCount cannot be learnt, and would cost time.
const minMorphCount = 3

func newVocabulary(sentences, partial []*tree.Sentence, s *settings) *network.Vocabulary {
	forms, tags, labels, functions, morphs := counts{}, counts{}, counts{}, counts{}, map[string]counts{}
	for _, sentence := range sentences {
		for _, word := range sentence.Words {
			forms[word.Form]++
			if tags[word.Tag]++; morphs[word.Tag] == nil {
				morphs[word.Tag] = counts{}
			}
			morphs[word.Tag][word.Morph]++
		}
		for node := range sentence.Root.Preorder() {
			functions[node.Function]++
			if !node.IsWord() {
				labels[node.Label]++
			}
			for _, edge := range node.Secondary {
				if s.Secondary {
					functions[edge.Function]++
				}
			}
		}
	}
	for _, sentence := range partial {
		for _, word := range sentence.Words {
			forms[word.Form]++
		}
		for _, phrase := range cmp.Or(sentence.Given, new(tree.Partial)).Phrases {
			labels[phrase.Label]++
			functions[phrase.Function]++
		}
	}
	delete(labels, tree.AnyLabel)
	words, chars := counts{}, counts{}
	for written, count := range forms {
		word := form.Normalise(written)
		words[word] += count
		for _, char := range word {
			chars[string(char)] += count
		}
	}
	v := &network.Vocabulary{
		Words: words.index("", s.MinCount, s.MaxWords), Chars: chars.index("", s.MinCharCount, unlimited),
		Tags:   tags.index("", s.MinCount, unlimited),
		Labels: labels.index(tree.RootLabel, 1, unlimited), FunctionNames: functions.index("", 1, unlimited),
		PromoteLimit: transition.MinPromoteLimit,
	}
	if s.Tagger {
		v.Tags = tags.index("", 1, unlimited)
		v.Morphs = morphsByTag(v.Tags, morphs)
	}
	return v
}

// morphsByTag returns nil if the treebank has no morphology.
func morphsByTag(tags network.Index, morphs map[string]counts) [][]string {
	byTag, found := make([][]string, len(tags.Names)), false
	for i := 1; i < len(byTag); i++ {
		byTag[i] = morphs[tags.Names[i]].frequent(minMorphCount)
		found = found || slices.ContainsFunc(byTag[i], func(morph string) bool { return morph != "" })
	}
	if !found {
		return nil
	}
	return byTag
}

// vectorSpread is the root mean square that pretrained vectors are scaled to,
// whatever tool made them.
const vectorSpread = 0.5

// addVectors lists a table's words in v, and returns its distinct vectors. The
// first is that of an unknown word: Polyglot's own, else zeros.
func addVectors(v *network.Vocabulary, table *vectors.Table) nn.Matrix {
	m := nn.NewMatrix(1, table.Width)
	words, rows := []string{""}, map[string]int32{}
	v.VectorRows = []int32{0}
	var key []byte
	for i, word := range table.Words {
		vector := table.Vector(i)
		if word == "<UNK>" {
			copy(m.Row(0), vector)
			continue
		}
		key, _ = binary.Append(key[:0], binary.LittleEndian, vector) // float32 has a fixed size
		if _, ok := rows[string(key)]; !ok {
			rows[string(key)] = int32(m.Rows)
			m.Rows, m.Data = m.Rows+1, append(m.Data, vector...)
		}
		words, v.VectorRows = append(words, word), append(v.VectorRows, rows[string(key)])
	}
	v.VectorWords = network.NewIndex(words)
	squares := 0.0
	for _, value := range m.Data {
		squares += float64(value) * float64(value)
	}
	if squares > 0 {
		scale := vectorSpread / math.Sqrt(squares/float64(len(m.Data)))
		for i, value := range m.Data {
			m.Data[i] = float32(float64(value) * scale)
		}
	}
	return m
}
