package all

import (
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func decodeText(t *testing.T, text string) []*tree.Sentence {
	t.Helper()
	return testkit.Collect(t, Decode(strings.NewReader(text), "in", formats.ReadOptions{}))
}

func TestNumberedRowsInMarkup(t *testing.T) {
	const ja, nee = "1\tJa\tja\tINTJ\t_\t_\t0\troot\t_\t_\n", "2\tnee\tnee\tINTJ\t_\t_\t1\tconj\t_\t_\n"
	for text, hasTree := range map[string]bool{
		"<?xml version='1.0'?>\n<text id='d'>\n<p>\n<s n='1' id='a'>\n" + ja + "<g/>\n" + nee + "</s><s>\n\n" + ja + "\n</s>\n</text>\n": true,
		"<doc id='d'>\n<s id='a'>\n1\tJa\tja\tITJ\n2\tnee\tnee\tITJ\n</s>\n<s>\n1\tJa\tja\tITJ\n</s>\n</doc>\n":                          false,
	} {
		got := decodeText(t, text)
		if s := got[0]; len(got) != 2 || s.ID != "a" || got[1].DocID != "d" || s.Words[0].Lemma != "ja" || s.Words[1].Form != "nee" || (s.Root != nil) != hasTree {
			t.Errorf("%q: got %+v", text, *s)
		}
	}
}

func TestNormalFormsAreKept(t *testing.T) {
	for _, text := range []string{
		"<!-- #vrt positional-attributes: word norm -->\n<s>\nvnd\tund\nſo\t_\n</s>\n",
		"1\tvnd\t_\t_\t_\t_\t_\t_\t_\tNorm=und\n2\tſo\t_\t_\t_\t_\t_\t_\t_\t_\n",
	} {
		s := decodeText(t, text)[0]
		s.Verbatim = ""
		for _, name := range []string{"parquet", "arrow", "jsonl", "tsv", "xlsx", "conllu", "tigerxml"} {
			format, _ := Formats.Named(name)
			if words := decodeText(t, readtest.Write(t, format, s))[0].Words; words[0].Form != "vnd" || words[0].Normal != "und" || words[1].Normal != "" {
				t.Errorf("%s: got %+v", name, words)
			}
		}
	}
}

func TestCoNLLUIsComposedAndAlwaysEnhanced(t *testing.T) {
	format, _ := Formats.Named("conllu")
	written := readtest.Write(t, format, decodeText(t, "(S (N cafe\u0301) (V open))")...)
	if strings.Count(written, "caf\u00e9") != 2 || !strings.Contains(written, "\troot\t0:root\t") {
		t.Error(written)
	}
}
