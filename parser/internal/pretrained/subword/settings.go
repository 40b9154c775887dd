package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Settings are what a tokenizer_config.json can overrule of a BERT tokeniser. What
// is nil stays as tokenizer.json has it.
type Settings struct {
	Lowercase    *bool `json:"do_lower_case"`
	StripAccents *bool `json:"strip_accents"`
	Chinese      *bool `json:"tokenize_chinese_chars"`

	AddedTokens map[string]addedToken `json:"added_tokens_decoder"`
}

type addedToken struct {
	Content string `json:"content"`
	Special bool   `json:"special"`
}

// ParseSettings reads the contents of a tokenizer_config.json.
func ParseSettings(data []byte) (settings Settings, err error) {
	err = json.Unmarshal(data, &settings)
	return settings, err
}

// overrule reports whether it has changed what n does.
func (s Settings) overrule(n *normalizer) bool {
	if n == nil || n.Type != "BertNormalizer" {
		return false
	}
	effects := func() [3]bool { return [3]bool{n.Lowercase, n.stripsAccents(), n.Chinese} }
	before := effects()
	if s.Lowercase != nil {
		n.Lowercase = *s.Lowercase
	}
	if s.StripAccents != nil {
		n.StripAccents = s.StripAccents
	}
	if s.Chinese != nil {
		n.Chinese = *s.Chinese
	}
	return effects() != before
}

// unheeded names what the files ask for and a Tokenizer does not do.
func (f *file) unheeded(settings Settings) error {
	added := slices.Clone(f.AddedTokens)
	for _, token := range settings.AddedTokens {
		added = append(added, token)
	}
	for _, token := range added {
		if !token.Special {
			return fmt.Errorf("words have been added to the vocabulary (added_tokens), such as %q, which is not supported", token.Content)
		}
	}
	if !f.PreTokenizer.marksEveryWord(false) {
		return errors.New("not every word gets the mark of a word's start (prepend_scheme, add_prefix_space), which is not supported")
	}
	return nil
}

func (p *preTokenizer) marksEveryWord(afterSplit bool) bool {
	if p.Prepend == "never" || p.Prepend == "first" && afterSplit || p.AddsSpace != nil && !*p.AddsSpace {
		return false
	}
	return !slices.ContainsFunc(p.Parts, func(part preTokenizer) bool { return !part.marksEveryWord(true) })
}
