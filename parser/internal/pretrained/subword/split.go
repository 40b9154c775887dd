package subword

import (
	"fmt"
	"strings"
	"unicode"
)

// wordStart is what SentencePiece writes for the space before a word.
const wordStart = "▁"

type preTokenizer struct {
	Type  string         `json:"type"`
	Parts []preTokenizer `json:"pretokenizers"`

	Prepend   string `json:"prepend_scheme"`
	AddsSpace *bool  `json:"add_prefix_space"` // in older files
}

func (p *preTokenizer) compile() (func(string) []string, error) {
	switch {
	case p.Type == "BertPreTokenizer":
		return splitAtPunctuation, nil
	case p.Type == "Metaspace",
		p.Type == "Sequence" && len(p.Parts) == 2 && p.Parts[0].Type == "WhitespaceSplit" && p.Parts[1].Type == "Metaspace":
		return markWordStarts, nil
	}
	return nil, fmt.Errorf("the pre-tokeniser %q is not supported", p.Type)
}

func markWordStarts(text string) []string {
	var parts []string
	for word := range strings.FieldsSeq(text) {
		for part := range strings.SplitSeq(strings.TrimPrefix(word, wordStart), wordStart) {
			parts = append(parts, wordStart+part)
		}
	}
	return parts
}

func splitAtPunctuation(text string) []string {
	var parts []string
	for word := range strings.FieldsSeq(text) {
		start := 0
		for i, r := range word {
			if !isPunctuation(r) {
				continue
			}
			if i > start {
				parts = append(parts, word[start:i])
			}
			start = i + len(string(r))
			parts = append(parts, word[i:start])
		}
		if start < len(word) {
			parts = append(parts, word[start:])
		}
	}
	return parts
}

// isPunctuation takes in ASCII's symbols, as BERT does.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r)
}
