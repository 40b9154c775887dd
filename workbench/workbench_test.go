package workbench_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/workbench"
)

func TestOnlyItsOwnPagesAreAnswered(t *testing.T) {
	c := serve(t)
	first, _ := send(c.newRequest(t.Context(), "/", nil, nil))
	cookie := first.Cookies()[0]
	if c.address.Hostname() != "127.0.0.1" || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode {
		t.Errorf("got %v and %v", c.address, cookie)
	}
	byCookie := func(r *http.Request, site string) {
		r.URL.RawQuery = ""
		r.AddCookie(cookie)
		r.Header.Set("Sec-Fetch-Site", site)
	}
	for name, test := range map[string]struct {
		change  func(*http.Request)
		allowed bool
	}{
		"the token":                 {func(*http.Request) {}, true},
		"a bookmark":                {func(r *http.Request) { byCookie(r, "none") }, true},
		"its own origin":            {func(r *http.Request) { r.Header.Set("Origin", "http://"+r.Host) }, true},
		"no token":                  {func(r *http.Request) { r.URL.RawQuery = "" }, false},
		"another token":             {func(r *http.Request) { r.URL.RawQuery = "token=A" }, false},
		"a stale cookie":            {func(r *http.Request) { r.URL.RawQuery = ""; r.Header.Set("Cookie", cookie.Name+"=A") }, false},
		"a cookie from another app": {func(r *http.Request) { byCookie(r, "same-site") }, false},
		"another host":              {func(r *http.Request) { r.Host = "example.org:" + c.address.Port() }, false},
		"another origin":            {func(r *http.Request) { r.Header.Set("Origin", "http://example.org") }, false},
		"an opaque origin":          {func(r *http.Request) { r.Header.Set("Origin", "null") }, false},
	} {
		for _, path := range []string{"/", "/main.js", "/api/library"} {
			request := c.newRequest(t.Context(), path, nil, nil)
			test.change(request)
			response, _ := send(request)
			if (response.StatusCode == http.StatusOK) != test.allowed || !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s, %s: got %s", name, path, response.Status)
			}
		}
	}
}

func TestItReadsOnlyItsInputs(t *testing.T) {
	c, other := serve(t, treebank(t)), treebank(t)
	c.wantFailure("no such sentence", "sentence", with("source", other), nil)
	for _, id := range []string{"..", "../..", other, filepath.Dir(other)} {
		c.wantFailure("there is no text", "corpus", with("corpus", id), nil)
	}
	added := c.call("library", with("name", "../../x.discbracket"), "(ROOT (tsw 0=ja))\n")
	if added.result["id"] != "x" {
		t.Errorf("got %v", added.result)
	}
}

func TestRequestsHaveLimits(t *testing.T) {
	c := serve(t, treebank(t))
	for path, size := range map[string]int64{"/api/library": 32<<20 + 1, "/api/edit": 1<<20 + 1} {
		request := c.newRequest(t.Context(), path, with("name", "a.txt"), strings.Repeat("a", int(size)))
		request.Header.Set("Expect", "100-continue")
		if response, body := send(request); response.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(body, "past the limit") {
			t.Errorf("%s: got %s and %s", path, response.Status, body)
		}
	}
	c.wantFailure("no whole number", "hits", with("q", "boek", "from", "-1"), nil)
	c.wantFailure("no tree", "edit", nil, object{})
	c.wantFailure("from 1 to 2000", "sheet", with("q", "boek"), object{"size": 2001})
}

func TestWrongInputsAreRefusedAtTheStart(t *testing.T) {
	folder := filepath.Dir(treebank(t))
	for want, path := range map[string]string{"a pipe": "-", "missing": filepath.Join(folder, "missing"), "inside the corpus": folder} {
		err := workbench.Serve(t.Context(), new(stages.Job), stages.Input{Paths: []string{path}}, workbench.Options{Folder: filepath.Join(folder, "work")})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestAnAddedTextIsWholeOrNotThere(t *testing.T) {
	c := serve(t)
	c.wantFailure("no sentences", "library", with("name", "empty.txt", "lang", "nl"), "\n")
	c.wantFailure("no model", "library", with("name", "french.txt"), strings.Repeat("Il y a des choses que nous ne savons pas et qui sont dans le livre. ", 9))
	for _, want := range []string{"kort", "kort-2"} {
		id := c.call("library", with("name", "kort.txt"), "Ik heb het boek niet gelezen. Dat is jammer.").result["id"]
		if size := c.call("overview", with("corpus", want), nil).result; id != want || size["sentences"] != 2.0 || size["words"] != 11.0 {
			t.Errorf("got %v with %v", id, size)
		}
	}
	if left := must(os.ReadDir(filepath.Join(c.call("library", nil, nil).result["folder"].(string), "texts"))); len(left) != 2 {
		t.Errorf("got %v", left)
	}
}

func TestEachRowOfCountsLeadsToItsHits(t *testing.T) {
	c := serve(t, treebank(t))
	counts := c.call("counts", with("q", placements, "by", "host.words"), nil).result
	if counts["matches"] != 60.0 || len(c.call("hits", with("q", placements, "from", "50"), nil).progress) != 1+10 {
		t.Fatalf("got %v", counts)
	}
	for _, row := range counts["rows"].([]any) {
		params := with("q", placements, "where", "host.words", "is", at(row, 0).(string), "where", "variant", "is", at(row, 1).(string))
		listed := len(c.call("hits", params, nil).progress) - 1
		params.Set("to", "csv")
		_, file := send(c.newRequest(t.Context(), "/download/hits", params, nil))
		if fmt.Sprint(listed) != at(row, 2) || strings.Count(file, "\n") != 1+listed {
			t.Errorf("%v has %d hits, and the file\n%s", row, listed, file)
		}
	}
	c.wantFailure("column:4 line:2", "hits", with("q", "[cat=\"NP\"]\n> [a=]", "syntax", "tiger"), nil)
}

func TestVerdictsAreThoseOfTheCommandsSheet(t *testing.T) {
	path, question := treebank(t), with("q", placements)
	c := serve(t, path)
	sheet := c.call("sheet", question, object{"size": 20, "seed": 1}).result
	for i, row := range sheet["rows"].([]any)[:12] {
		c.call("verdict", question, object{"was": row, "verdict": []string{"yes", "yes", "no"}[i%3], "note": "=1+1"})
	}
	c.wantFailure("overtaken:true", "verdict", question, object{"was": at(sheet, "rows", 0), "verdict": "no"})
	if again := c.call("sheet", question, object{"size": 5}).result; at(again, "rows", 11, "verdict") != "no" || at(again, "rows", 0, "note") != "=1+1" {
		t.Errorf("a second tab's sample left %v", again)
	}

	var want strings.Builder
	options := stages.SearchOptions{Query: stages.Query{Text: placements}, Count: true, Checked: sheet["path"].(string)}
	err := (&stages.Job{Stdout: &want}).Search(t.Context(), stages.Input{Paths: []string{path}}, stages.Output{To: "csv"}, options)
	_, got := send(c.newRequest(t.Context(), "/download/counts", with("q", placements, "to", "csv"), nil))
	latest := at(c.call("estimate", question, nil).result, "variants", 0, "history", 0).(object)
	if err != nil || got != want.String() || !strings.Contains(got, fmt.Sprintf("%.1f,%.1f,%.1f", latest["value"], latest["low"], latest["high"])) {
		t.Errorf("got %v, %v and\n%s\nwant\n%s", err, latest, got, &want)
	}

	c.call("sheet", question, object{"size": 5, "setAside": true})
	if kept := must(filepath.Glob(filepath.Join(filepath.Dir(options.Checked), "*.tsv"))); len(kept) != 2 {
		t.Errorf("the sheets are %v", kept)
	}
}

func TestFixedPhrasesOutlastANewParse(t *testing.T) {
	path := treebank(t)
	c, first := serve(t, path), with("source", path)
	draft := at(c.call("draft", first, nil).result, "latest", "tree")
	// No parser would make a phrase of "Zij" and "een".
	grouped := c.call("edit", nil, object{"tree": draft, "change": object{"kind": "group", "nodes": []int{2, 6}, "text": "AP"}}).result
	fixed := c.call("edit", nil, object{"tree": at(grouped, "draft", "tree"), "change": object{"kind": "fix", "nodes": grouped["selected"]}}).result
	alternatives := c.call("suggest", nil, object{"tree": at(fixed, "draft", "tree")}).result["alternatives"].([]any)
	for _, alternative := range alternatives {
		if !slices.ContainsFunc(at(alternative, "draft", "tree", "nodes").([]any), func(n any) bool {
			return fmt.Sprint(at(n, "label"), at(n, "words"), at(n, "fixed")) == "AP[0 2] true"
		}) {
			t.Errorf("got %v", at(alternative, "draft", "tree"))
		}
	}
	c.wantFailure("other words", "correction", with("source", path, "sentence", "1"), object{"tree": draft})
	c.call("correction", first, object{"tree": at(alternatives, 0, "draft", "tree")})

	last := 0.0
	for _, doubt := range c.call("doubts", nil, nil).result["sentences"].([]any) {
		if at(doubt, "certainty").(float64) < last || at(doubt, "place", "sentence") == 0.0 {
			t.Errorf("%v is offered after %v", doubt, last)
		}
		last = at(doubt, "certainty").(float64)
	}
}
