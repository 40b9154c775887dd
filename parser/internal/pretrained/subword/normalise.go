package subword

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type normalizer struct {
	Type  string        `json:"type"`
	Parts []*normalizer `json:"normalizers"`

	CharMap []byte `json:"precompiled_charsmap"`

	Pattern struct{ String, Regex string } `json:"pattern"`
	Content string                         `json:"content"`

	Clean        bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool  `json:"lowercase"`
}

var plainNormalizers = map[string]func(string) string{
	"NFC": norm.NFC.String, "NFD": norm.NFD.String, "NFKC": norm.NFKC.String, "NFKD": norm.NFKD.String,
	"Lowercase": strings.ToLower, "StripAccents": stripAccents, "Strip": strings.TrimSpace,
}

func (n *normalizer) compile() (func(string) string, error) {
	if n == nil {
		return chain(nil), nil
	}
	switch n.Type {
	case "Sequence":
		var steps []func(string) string
		for _, part := range n.Parts {
			step, err := part.compile()
			if err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
		return chain(steps), nil
	case "Precompiled":
		m, err := readCharMap(n.CharMap)
		return m.apply, err
	case "Replace":
		pattern, err := regexp.Compile(n.Pattern.Regex + regexp.QuoteMeta(n.Pattern.String))
		return func(text string) string { return pattern.ReplaceAllLiteralString(text, n.Content) }, err
	case "BertNormalizer":
		return n.bert(), nil
	}
	if step, ok := plainNormalizers[n.Type]; ok {
		return step, nil
	}
	return nil, fmt.Errorf("the normaliser %q is not supported", n.Type)
}

func chain(steps []func(string) string) func(string) string {
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}
}

func (n *normalizer) bert() func(string) string {
	var steps []func(string) string
	if n.Clean {
		steps = append(steps, removeControls)
	}
	if n.Chinese {
		steps = append(steps, spaceIdeographs)
	}
	if n.stripsAccents() {
		steps = append(steps, norm.NFD.String, stripAccents)
	}
	if n.Lowercase {
		steps = append(steps, strings.ToLower)
	}
	return chain(steps)
}

func (n *normalizer) stripsAccents() bool {
	return n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents
}

func removeControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return ' '
		}
		if r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) {
			return -1
		}
		return r
	}, text)
}

func stripAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, text)
}

// ideographs are the blocks of Chinese characters that BERT takes one by one.
var ideographs = regexp.MustCompile(`[\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}` +
	`\x{20000}-\x{2A6DF}\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}]`)

func spaceIdeographs(text string) string { return ideographs.ReplaceAllString(text, " $0 ") }
