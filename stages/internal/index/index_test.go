package index

import (
	"bytes"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

// write makes a segment of sentences, and returns its piece.
func write(t testing.TB, sentences []*tree.Sentence) *Piece {
	t.Helper()
	var b Builder
	for _, s := range sentences {
		b.Add(s, "")
	}
	folder := t.TempDir()
	if _, err := b.Write(folder, []*Piece{{End: int64(len(sentences)), IsLast: true}}); err != nil {
		t.Fatal(err)
	}
	return Open(folder, new(Stamps)).segments[0].pieces[0]
}

func randomSentences(count int) (sentences []*tree.Sentence) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range count {
		s := testkit.AnnotatedSentence(rng, 1+rng.IntN(9))
		for i := range s.Words { // enough for many pages
			s.Words[i].Form = string([]rune{'a' + rng.Int32N(3), 'a' + rng.Int32N(20), 'à' + rng.Int32N(20)}[:1+rng.IntN(3)])
		}
		s.Root.Morph, s.Verbatim = s.Words[0].Morph, s.Words[0].Lemma
		sentences = append(sentences, s)
	}
	return sentences
}

func TestExactlyTheSentencesWithAWordComeBackWhole(t *testing.T) {
	sentences := randomSentences(600)
	piece := write(t, sentences)
	for _, prefix := range []string{"", "a", "b", "bc", "ctà", "A", "z", sentences[9].Words[0].Form} {
		g := skim.Glance{Wish: skim.Wish{Need: flat.WordNeed{Prefix: prefix, Accepts: func(string) bool { return true }}}}
		r, rest := NewReader(&g), sentences
		for s, err := range r.Skim(piece, "") {
			if g.Passed == 0 && err == nil {
				s, err = g.Build(s)
			}
			if err != nil {
				t.Fatal(err)
			}
			for _, want := range rest[:max(g.Passed, 1)] {
				if meets := (&flat.Tree{Words: want.Words}).Meets(g.Need); meets != (g.Passed == 0) || meets && !reflect.DeepEqual(s, want) {
					t.Fatalf("%q, passed %d: got %s\nwant %s", prefix, g.Passed, testkit.Describe(s), testkit.Describe(want))
				}
			}
			rest = rest[max(g.Passed, 1):]
		}
		if r.Close(); len(rest) > 0 {
			t.Errorf("%q: %d sentences are not accounted for", prefix, len(rest))
		}
	}
}

// The checksums keep damage from the decoders, so these are given their bytes directly.
func FuzzDecoders(f *testing.F) {
	var kinds numbering[kind]
	for _, s := range randomSentences(20) {
		var e encoder
		var laidOut flat.Tree
		laidOut.Load(s)
		e.header(s)
		e.tree(&laidOut, &kinds)
		e.details(s, &laidOut, &kinds)
		f.Add([]byte(e), uint8(len(s.Words)))
	}
	segment, err := os.ReadFile(write(f, randomSentences(1)).segment.path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(segment, uint8(1))
	f.Fuzz(func(_ *testing.T, data []byte, words uint8) {
		_, _ = readHead(bytes.NewReader(data), int64(len(data)))
		decodeShapes(&decoder{data: data}, nil)
		(&decoder{data: data}).document()
		make(set, 2).addPostings(storedList[[]byte]{data}.item(int(words)))

		d, s := decoder{data: data}, tree.Sentence{Words: make([]tree.Word, words)}
		laidOut := flat.Tree{Words: s.Words}
		d.header(&s)
		if d.tree(&laidOut, kinds.values); !d.failed {
			d.details(&s, laidOut.Build(), kinds.values)
		}
	})
}
