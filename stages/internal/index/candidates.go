package index

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
)

// A set has a bit for each sentence of a segment.
type set []uint64

// next returns the first sentence from one on, or a number past the last.
func (s set) next(from int) int {
	for i := from / 64; i < len(s); i++ {
		if rest := s[i] >> max(from-64*i, 0); rest != 0 {
			return max(from, 64*i) + bits.TrailingZeros64(rest)
		}
	}
	return 64 * len(s)
}

func (s set) size() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

func (s set) addPostings(postings []byte) {
	for sentence := range posted(postings, 64*len(s)) {
		s.add(sentence)
	}
}

func (s set) add(sentence int) { s[uint(sentence)/64] |= 1 << (uint(sentence) % 64) }

// posted yields the sentences of postings, all below an end.
func posted(postings []byte, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for d, sentence := (decoder{data: postings}), 0; !d.isDone(); {
			if sentence += d.count(); sentence < 0 || sentence >= end || !yield(sentence) {
				return
			}
		}
	}
}

// addTerms adds the sentences with a term that fits. Only for such a one does it read
// the list of all their postings.
func (s set) addTerms(terms int, fits func(term int) bool, read func() []byte) {
	var lists storedList[[]byte]
	for term := range terms {
		if !fits(term) {
			continue
		}
		if lists.data == nil {
			lists.data = read()
		}
		s.addPostings(lists.item(term))
	}
}

func (r *Reader) newSet() set { return make(set, (r.segment.sentences+63)/64) }

func (r *Reader) everySentence() set {
	return slices.Repeat(set{1<<64 - 1}, (r.segment.sentences+63)/64)
}

func (r *Reader) readShapes() {
	if len(r.shapes) == 0 {
		r.decode(shapeSection, func(d *decoder) { r.shapes = decodeShapes(d, r.shapes) })
	}
}

// unsure is among counts for a sentence that must be looked at.
const unsure = math.MinInt32

// count finds the candidates, and their matches as far as shapes tell. It does nothing
// if no shape is surely a match.
func (r *Reader) count(counted flat.Guess) {
	r.readShapes()
	truths := make([]flat.Truth, len(r.shapes))
	for i := range r.shapes {
		truths[i] = counted(&r.shapes[i])
	}
	if !slices.Contains(truths, flat.Yes) {
		return
	}
	r.candidates, r.counts = r.newSet(), append(r.counts, make([]int32, r.segment.sentences)...)
	lists := storedList[[]byte]{r.section(shapePostings)}
	for i, truth := range truths {
		if truth == flat.No {
			continue
		}
		for sentence := range posted(lists.item(i), len(r.counts)) {
			r.candidates.add(sentence)
			if r.counts[sentence]++; truth == flat.Maybe {
				r.counts[sentence] = unsure
			}
		}
	}
}

// meeting returns the sentences that meet a need, and perhaps others where those
// cost less to look at than to rule out.
func (r *Reader) meeting(need flat.Need) set {
	switch need := need.(type) {
	case flat.All:
		return r.meetingAll(need)
	case flat.Any:
		union := r.newSet()
		for _, part := range need {
			for i, word := range r.meeting(part) {
				union[i] |= word
			}
		}
		return union
	case flat.ShapeNeed:
		r.readShapes()
		found := r.newSet()
		found.addTerms(len(r.shapes), func(term int) bool { return need(&r.shapes[term]) }, func() []byte { return r.section(shapePostings) })
		return found
	case flat.WordNeed:
		return r.withWord(need)
	}
	return r.everySentence()
}

func (r *Reader) meetingAll(needs flat.All) set {
	const few = 32
	common := r.everySentence()
	// Words rule out most, so they go first.
	for _, ofWords := range []bool{true, false} {
		for _, need := range needs {
			if (flat.OfWords(need) != nil) != ofWords || common.size() <= min(few, r.segment.sentences/few) {
				continue
			}
			for i, word := range r.meeting(need) {
				common[i] &= word
			}
		}
	}
	return common
}
