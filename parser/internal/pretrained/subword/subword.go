// Package subword cuts text into the pieces that a Hugging Face model knows, as
// its tokenizer.json says. It has WordPiece, which BERT uses, and Unigram, which
// XLM-R does. Text that spells a special token, such as [SEP], stays text.
package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// The tokens that open and close a sequence, and the one for what is unknown.
	First, Last, Unknown int32
	// Space is the piece that is only the start of a word, or -1.
	Space int32
	// Size is one more than the highest id.
	Size int
	// Overruled says that the Settings have made a difference.
	Overruled bool
	// Unheeded, if not nil, says why the ids may not be those of Hugging Face's libraries.
	Unheeded error

	normalise func(string) string
	split     func(string) []string
	model     model
}

// A model cuts a stretch of text that has no white space.
type model interface {
	appendIDs(ids []int32, text string) []int32
}

// Append adds the ids of text's pieces to ids.
func (t *Tokenizer) Append(ids []int32, text string) []int32 {
	for _, part := range t.split(t.normalise(text)) {
		ids = t.model.appendIDs(ids, part)
	}
	return ids
}

// file is the parts of tokenizer.json that decide a single sequence's ids.
type file struct {
	AddedTokens   []addedToken  `json:"added_tokens"`
	Normalizer    *normalizer   `json:"normalizer"`
	PreTokenizer  preTokenizer  `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         modelFile     `json:"model"`
}

type modelFile struct {
	Type  string          `json:"type"`
	Vocab json.RawMessage `json:"vocab"`

	UnknownID *int32 `json:"unk_id"` // of Unigram
	Fallback  bool   `json:"byte_fallback"`

	UnknownToken string `json:"unk_token"` // of WordPiece
	Prefix       string `json:"continuing_subword_prefix"`
	MaxChars     int    `json:"max_input_chars_per_word"`
}

// Parse reads the contents of a tokenizer.json.
func Parse(data []byte, settings Settings) (*Tokenizer, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, err
	}
	t := &Tokenizer{Space: -1, Overruled: settings.overrule(f.Normalizer), Unheeded: f.unheeded(settings)}
	var err error
	if t.normalise, err = f.Normalizer.compile(); err != nil {
		return nil, err
	}
	if t.split, err = f.PreTokenizer.compile(); err != nil {
		return nil, err
	}
	if t.First, t.Last, err = f.PostProcessor.ends(); err != nil {
		return nil, err
	}
	var special []string
	for _, token := range f.AddedTokens {
		if token.Special {
			special = append(special, token.Content)
		}
	}
	switch m := &f.Model; { // old files do not name their type
	case m.Type == "Unigram" || m.Type == "" && m.UnknownID != nil:
		err = t.readUnigram(m, special)
	case m.Type == "WordPiece" || m.Type == "" && m.MaxChars > 0:
		err = t.readWordPiece(m)
	default:
		err = errors.New("only WordPiece and Unigram vocabularies are supported")
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc([]int32{t.First, t.Last, t.Unknown}, func(id int32) bool { return id < 0 || int(id) >= t.Size }) {
		return nil, errors.New("a special token is not in the vocabulary")
	}
	return t, nil
}

type postProcessor struct {
	Type   string `json:"type"`
	Single []struct {
		Special struct {
			ID string `json:"id"`
		} `json:"SpecialToken"`
	} `json:"single"`
	Specials map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`

	// Older files give each as its text and its id.
	CLS [2]json.RawMessage `json:"cls"`
	SEP [2]json.RawMessage `json:"sep"`
}

func (p *postProcessor) ends() (first, last int32, err error) {
	if p.Type == "BertProcessing" || p.Type == "RobertaProcessing" {
		err = errors.Join(json.Unmarshal(p.CLS[1], &first), json.Unmarshal(p.SEP[1], &last))
		return first, last, err
	}
	if len(p.Single) == 3 {
		opening, closing := p.Specials[p.Single[0].Special.ID].IDs, p.Specials[p.Single[2].Special.ID].IDs
		if len(opening) == 1 && len(closing) == 1 {
			return opening[0], closing[0], nil
		}
	}
	return 0, 0, fmt.Errorf("the post-processor %q does not put one token before a sequence and one after", p.Type)
}
