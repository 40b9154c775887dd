package text

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/internal/testkit"
)

// A stretch is a range of code points in a document.
type stretch struct{ start, end int64 }

type gold struct {
	document          string
	tokens, sentences map[stretch]bool
}

// readGold joins a CoNLL-U file's "# text" lines with spaces and finds its
// surface tokens in them. Compounds that UD splits at a hyphen are rejoined.
func readGold(t *testing.T, path string) gold {
	g := gold{tokens: map[stretch]bool{}, sentences: map[stretch]bool{}}
	var document strings.Builder
	var offset int64
	for block := range strings.SplitSeq(strings.TrimSpace(readShared(t, path)), "\n\n") {
		text, forms := surface(block)
		document.WriteString(text + " ")
		length := int64(utf8.RuneCountInString(text))
		g.sentences[stretch{offset, offset + length}] = true
		var tokens []stretch
		at := 0
		for i, form := range forms {
			skip := strings.Index(text[at:], form)
			if skip < 0 {
				t.Fatalf("%q is not in %q", form, text)
			}
			start := offset + int64(utf8.RuneCountInString(text[:at+skip]))
			end := start + int64(utf8.RuneCountInString(form))
			at += skip + len(form)
			if i > 0 && skip == 0 && hyphenated(forms[i-1], form) {
				tokens[len(tokens)-1].end = end
			} else {
				tokens = append(tokens, stretch{start, end})
			}
		}
		for _, token := range tokens {
			g.tokens[token] = true
		}
		offset += length + 1
	}
	g.document = document.String()
	return g
}

func hyphenated(left, right string) bool {
	return left == "-" && isAlphanumeric(firstRune(right)) || right == "-" && isAlphanumeric(lastRune(left))
}

// surface returns a CoNLL-U sentence's text and its tokens as they are written.
func surface(block string) (text string, forms []string) {
	rangeEnd := ""
	for line := range strings.SplitSeq(block, "\n") {
		if rest, ok := strings.CutPrefix(line, "# text = "); ok {
			text = rest
		}
		columns := strings.Split(line, "\t")
		switch id := columns[0]; {
		case strings.HasPrefix(id, "#") || strings.Contains(id, "."):
		case rangeEnd == "":
			_, rangeEnd, _ = strings.Cut(id, "-")
			forms = append(forms, columns[1])
		case id == rangeEnd:
			rangeEnd = ""
		}
	}
	return text, forms
}

func readShared(t testing.TB, path string) string {
	data, err := os.ReadFile(testkit.Shared(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(string(data), "\ufeff")
}

func f1(gold map[stretch]bool, found []stretch) float64 {
	matched := 0
	for _, s := range found {
		if gold[s] {
			matched++
		}
	}
	return 200 * float64(matched) / float64(len(gold)+len(found))
}

func TestAccuracyOnUniversalDependencies(t *testing.T) {
	for language, path := range map[string]string{"nl": "ud/nl_alpino-ud-dev.conllu", "de": "ud/de_gsd-ud-dev.conllu"} {
		g := readGold(t, path)
		var tokens, sentences []stretch
		for _, s := range Split(g.document, language) {
			sentences = append(sentences, stretch{s.Words[0].Start, s.Words[len(s.Words)-1].End})
			for _, w := range s.Words {
				tokens = append(tokens, stretch{w.Start, w.End})
			}
		}
		tokenF1, sentenceF1 := f1(g.tokens, tokens), f1(g.sentences, sentences)
		t.Logf("%s: token F1 %.2f, sentence F1 %.2f", language, tokenF1, sentenceF1)
		if tokenF1 < 99.5 || sentenceF1 < 94 {
			t.Errorf("%s: want token F1 of at least 99.5 and sentence F1 of at least 94", language)
		}
	}
}
