package tags_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/tags"
	"github.com/crossbranch/crossbranch/internal/testkit"
)

const (
	conllU = "# sent_id = 1\n1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n1\tHaus\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n2\t(\t_\tPUNCT\t$(\t_\t1\tpunct\t_\t_\n\n" +
		"1\t#\t_\tX\tXY\t_\t0\troot\t_\t_\n1.1\te\t_\tX\t_\t_\t_\t_\t_\t_\n"
	conll2009 = "1 Haus _ _ NE NN _ _ 0 0 _ _ _ _\n2 ( _ _ _ $( _ _ 1 1 _ _ _ _\n\n1 # _ _ XY _ _ _ 0 0 _ _ _ _\n"
	slashed   = "Haus/NN -LRB-/$(\n#/XY\n"
)

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "predicted")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, text string) *tags.Reader {
	t.Helper()
	r, err := tags.Open(save(t, text), formats.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// apply tags the sentences and returns their tags, or the first error.
func apply(r *tags.Reader, sentences ...string) (string, error) {
	var tags []string
	for _, words := range sentences {
		s := testkit.Sentence(words, "")
		s.Source = "gold"
		if err := r.Apply(s); err != nil {
			return "", err
		}
		for _, word := range s.Words {
			tags = append(tags, word.Tag)
		}
	}
	return strings.Join(tags, " "), r.Finish()
}

func TestLayouts(t *testing.T) {
	for name, text := range map[string]string{
		"tagged":      slashed,
		"Windows":     "\ufeff" + strings.ReplaceAll(slashed, "\n", " \r\n\r\n"),
		"CoNLL-U":     conllU,
		"CoNLL-X":     "1\tHaus\t_\tN\tNN\t_\t0\tROOT\t_\t_\n2\t(\t_\t$(\t_\t_\t1\tP\t_\t_\n\n1\t#\t_\tX\tXY\t_\t0\tROOT\t_\t_",
		"CoNLL-2009":  conll2009,
		"MarMoT":      "1\tHaus\t_\t_\t_\tNN\t_\t_\n2\t(\t_\t_\t_\t$(\t_\t_\n\n1\t#\t_\t_\t_\tXY\t_\t_\n",
		"two columns": "Haus\tNN\n(\t$(\n\n#\tXY\n",
	} {
		if got, err := apply(open(t, text), "Haus/NE (", "#"); got != "NN $( XY" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestTheColumnFitsTheTagSet(t *testing.T) {
	if got, _ := apply(open(t, conllU), "Haus/PROPN (/PUNCT", "#/XY"); got != "NOUN PUNCT X" {
		t.Errorf("by the corpus's tags: got %q", got)
	}
	r := open(t, conllU)
	r.Known = func(tag string) bool { return tag == "NOUN" }
	if got, _ := apply(r, "Haus/NN (/$(", "#"); got != "NOUN PUNCT X" {
		t.Errorf("by the known tags: got %q", got)
	}
}

func TestWordsMustLineUp(t *testing.T) {
	for _, c := range []struct {
		text      string
		sentences []string
		want      string
	}{
		{conllU, []string{"Haus )"}, `predicted:4: word 2 of its sentence 1 is "(", but sentence 1 of gold has ")"`},
		{slashed, []string{"Haus"}, "its sentence 1 has 2 words, but sentence 1 of gold has 1"},
		{slashed, []string{"Haus (", "#", "more"}, "ends after 2 sentences"},
		{conll2009, []string{"Haus ("}, "predicted:4: has more than the 1 sentences"},
		{"", []string{"Haus"}, "ends after 0 sentences"},
		{"a/A\nb\n", []string{"a", "b"}, `predicted:2: "b" is not word/TAG`},
		{"1\ta\t_\t_\t_\t_\t0\troot\t_\t_\n", []string{"a"}, `the word "a" has no tag`},
		{"This is only plain text .\n", []string{"This"}, "neither word/TAG"},
	} {
		_, err := apply(open(t, c.text), c.sentences...)
		if err == nil || !strings.Contains(err.Error(), c.want) || formats.Skippable(err) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSkip(t *testing.T) {
	r := open(t, slashed)
	if err := r.Skip(); err != nil {
		t.Fatal(err)
	}
	if got, err := apply(r, "#"); got != "XY" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzApply(f *testing.F) {
	f.Add(conllU)
	f.Add(conll2009)
	f.Add(slashed)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := tags.Open(save(t, text), formats.ReadOptions{})
		if err != nil {
			return
		}
		defer r.Close()
		if _, err := apply(r, "Haus (", "#"); formats.Skippable(err) {
			t.Errorf("%v is skippable, which would leave the rest out of line", err)
		}
	})
}
