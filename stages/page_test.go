package stages_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/stages"
)

// searchPipe searches 600 sentences of one noun phrase each, which can be read only once.
func searchPipe(t *testing.T, to string, options stages.SearchOptions) (string, error) {
	t.Helper()
	trees := strings.Repeat("(ROOT (S (NP (N 0=<script>) (A 2=&\"mooi\")) (V 1=komt)))\n(ROOT (NP (N 0=regen)))\n", 300)
	in := stages.Input{Paths: []string{"-"}}
	in.From, in.Stdin = "discbracket", strings.NewReader(trees)
	options.Query.Text = `#np:[cat="NP"] > #n:[pos="N" & word!="</pre><img>"]`
	var out strings.Builder
	err := (&stages.Job{Stdout: &out}).Search(t.Context(), in, stages.Output{To: to}, options)
	return out.String(), err
}

func TestAPageStandsAlone(t *testing.T) {
	page, err := searchPipe(t, "html", stages.SearchOptions{By: []string{"n.word"}, Context: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"A random sample of 500 of the 600 hits", "<td>&lt;script&gt;</td><td>300</td>", "&lt;/pre&gt;&lt;img&gt;", "program_version", "gap marked mark-0"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if foreign := regexp.MustCompile(`<script|<img|src=|href=|url\(`).FindString(page); foreign != "" || strings.Count(page, "<svg") != 500 {
		t.Errorf("the page has %q, and %d trees", foreign, strings.Count(page, "<svg"))
	}
	hash := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(page)[1]))
	if !strings.Contains(html.UnescapeString(page), "'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'") {
		t.Error("the page's policy forbids its own style")
	}
}

func TestLimitKeepsTheFirstMatches(t *testing.T) {
	for _, options := range []stages.SearchOptions{{}, {Sample: 10, Seed: 3}} {
		all, _ := searchPipe(t, "tsv", options)
		options.Limit = 3
		if some, err := searchPipe(t, "tsv", options); err != nil || strings.Count(some, "\n") != 4 || !strings.HasPrefix(all, some) {
			t.Errorf("got %v and\n%s", err, some)
		}
	}
	if page, _ := searchPipe(t, "html", stages.SearchOptions{Limit: 3}); !strings.Contains(page, "The first 3 of the 600 hits") {
		t.Errorf("got\n%s", page)
	}
	for to, options := range map[string]stages.SearchOptions{"tsv": {Limit: 3, Count: true}, "html": {Sample: 10_001}} {
		if _, err := searchPipe(t, to, options); !errors.Is(err, stages.ErrUsage) {
			t.Errorf("%s: got %v", to, err)
		}
	}
}
