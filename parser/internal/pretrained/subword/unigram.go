package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// unigram cuts text into the pieces with the highest sum of scores (Kudo, ACL 2018).
type unigram struct {
	ids          pieceIDs
	scores       []float64
	longest      int // piece, in bytes
	unknown      int32
	unknownScore float64
}

// pieceIDs keeps most pieces in a map without pointers. The collector would go
// through a quarter of a million strings in every cycle.
type pieceIDs struct {
	short map[shortPiece]int32
	long  map[string]int32
}

// A shortPiece is a length, and then so many bytes.
type shortPiece [20]byte

func asShort(text string) (piece shortPiece, fits bool) {
	piece[0], fits = byte(len(text)), len(text) < len(piece)
	copy(piece[1:], text)
	return piece, fits
}

func (p pieceIDs) add(text string, id int32) {
	if piece, fits := asShort(text); fits {
		p.short[piece] = id
	} else {
		p.long[text] = id
	}
}

func (p pieceIDs) find(text string) (id int32, ok bool) {
	if piece, fits := asShort(text); fits {
		id, ok = p.short[piece]
	} else {
		id, ok = p.long[text]
	}
	return id, ok
}

// unknownPenalty is how far an unknown character scores below the worst piece.
const unknownPenalty = 10

// A scoredPiece is a list of a text and a number in the file.
type scoredPiece struct {
	text  string
	score float64
}

func (p *scoredPiece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[2]any{&p.text, &p.score})
}

func (t *Tokenizer) readUnigram(f *modelFile, special []string) error {
	var pieces []scoredPiece
	if err := json.Unmarshal(f.Vocab, &pieces); err != nil {
		return fmt.Errorf("vocabulary: %w", err)
	}
	if len(pieces) == 0 || f.UnknownID == nil || f.Fallback {
		return errors.New("the vocabulary must have a token for what is unknown, and no byte fallback")
	}
	u := &unigram{ids: pieceIDs{make(map[shortPiece]int32, len(pieces)), map[string]int32{}}, scores: make([]float64, len(pieces)), unknown: *f.UnknownID}
	for id, piece := range pieces {
		if u.scores[id] = piece.score; !slices.Contains(special, piece.text) {
			u.ids.add(piece.text, int32(id))
		}
		u.longest = max(u.longest, len(piece.text))
	}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	if id, ok := u.ids.find(wordStart); ok {
		t.Space = id
	}
	t.model, t.Unknown, t.Size = u, u.unknown, len(pieces)
	return nil
}

// A path is the best way to cut the text before some byte.
type path struct {
	found bool
	score float64
	from  int // where its last piece starts
	id    int32
}

func (u *unigram) appendIDs(ids []int32, text string) []int32 {
	best := make([]path, len(text)+1)
	extend := func(from, to int, id int32, score float64) {
		if score += best[from].score; !best[to].found || score > best[to].score {
			best[to] = path{true, score, from, id}
		}
	}
	for from := range text {
		for to := from; to < len(text) && (to == from || to-from < u.longest); {
			_, size := utf8.DecodeRuneInString(text[to:])
			to += size
			if id, ok := u.ids.find(text[from:to]); ok {
				extend(from, to, id, u.scores[id])
			} else if to == from+size {
				extend(from, to, u.unknown, u.unknownScore)
			}
		}
	}
	var pieces []int32
	for end := len(text); end > 0; end = best[end].from {
		pieces = append(pieces, best[end].id)
	}
	slices.Reverse(pieces)
	return append(ids, slices.CompactFunc(pieces, func(a, b int32) bool { return a == u.unknown && b == u.unknown })...)
}
