package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const (
	dutchText  = "Wat heeft zij gisteren over die plannen gezegd? Dat weet ik niet, want ik was er niet bij.\n"
	germanText = "Darüber muss noch einmal nachgedacht werden, denn wir wissen nicht, ob das auch so ist. Sie hat es mir nicht gesagt.\n"
)

type parsedRow struct {
	ID           string
	Words, Tags  []string
	Tree, Status string
	Constituents []struct{ Confidence *float64 }
	Alternatives []struct{ Tree string }
}

func parseRows(t *testing.T, args ...string) (rows []parsedRow, stderr string) {
	t.Helper()
	stdout, stderr := mustRun(t, append([]string{"parse", "--to", "jsonl"}, args...)...)
	for line := range strings.Lines(stdout) {
		var row parsedRow
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows, stderr
}

func TestParseCutsRawTextByTheModelsLanguage(t *testing.T) {
	stdout, stderr := mustRun(t, "parse", writeFile(t, "in.txt", "Zij at bijv. Franse kaas. "+dutchText))
	if strings.Count(stdout, "(ROOT ") != 3 || !strings.Contains(stdout, "2=bijv.)") {
		t.Errorf("got\n%s", stdout)
	}
	if strings.Contains(stderr, "WRN") || !strings.Contains(stderr, "sentences=3") {
		t.Errorf("the log is\n%s", stderr)
	}
}

func TestTextGetsTreesOfItsLanguageThatNamedQueriesSearch(t *testing.T) {
	for model, c := range map[string]struct{ text, query, hit string }{
		"de": {germanText, "@vp-fronting", "Darüber"},
		"en": {"It was clear to all of us that the old mill had been sold. We did not know what to do with it.\n", "@extraposed-complement", "mill"},
	} {
		parses := filepath.Join(t.TempDir(), "parses.parquet")
		_, stderr := mustRun(t, "parse", writeFile(t, "in.txt", c.text), "-o", parses)
		if strings.Contains(stderr, "WRN") || !strings.Contains(stderr, "model="+model) {
			t.Errorf("%s: the log is\n%s", model, stderr)
		}
		if hits, stderr := mustRun(t, "search", c.query, parses); !strings.Contains(hits, c.hit) || strings.Contains(stderr, "WRN") {
			t.Errorf("%s: got\n%s%s", model, hits, stderr)
		}
	}
}

func TestParseWritesTheSameBytesForAnyNumberOfWorkers(t *testing.T) {
	in := writeFile(t, "in.tok", tokenised(1, 1000))
	one, _ := mustRun(t, "parse", in, "--beam", "2", "--to", "parquet", "-j", "1")
	three, _ := mustRun(t, "parse", in, "--beam", "2", "--to", "parquet", "-j", "3")
	if one != three || one == "" {
		t.Error("-j 1 and -j 3 differ")
	}
}

func TestParseTakesATreebanksIDsAndTagsButNotItsTrees(t *testing.T) {
	odd := strings.NewReplacer("SV1", "ODD", "tsw", "XY").Replace(hungComma(7))
	in := writeFile(t, "in.export", odd)
	rows, stderr := parseRows(t, in)
	if row := rows[0]; row.ID != "7" || row.Tags[0] != "XY" || strings.Contains(row.Tree, "ODD") {
		t.Errorf("got %+v", row)
	}
	if strings.Count(stderr, "33.3% of the tags") != 1 {
		t.Errorf("want one warning of the unknown tag:\n%s", stderr)
	}
	if rows, stderr = parseRows(t, in, "--retag"); rows[0].Tags[0] == "XY" || strings.Contains(stderr, "WRN") {
		t.Errorf("--retag gives %+v\n%s", rows[0], stderr)
	}
	tags := writeFile(t, "tags.tagged", "ja/bw ,/let kom7/n\n")
	if rows, _ = parseRows(t, in, "--tags", tags); strings.Join(rows[0].Tags, " ") != "bw let n" {
		t.Errorf("--tags gives %+v", rows[0])
	}
	mustFail(t, exitUsage, "choose one", "parse", in, "--tags", tags, "--retag")
}

func TestParseWarnsOfAnotherLanguageFirstAndLast(t *testing.T) {
	_, stderr := mustRun(t, "parse", writeFile(t, "nl.txt", dutchText), writeFile(t, "de.txt", germanText))
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	if len(lines) != 3 || !strings.Contains(lines[0], "German, but the model is for Dutch") ||
		!strings.Contains(lines[2], "54% German, 46% Dutch, but the model is for Dutch") {
		t.Fatalf("the log is\n%s", stderr)
	}
	if !strings.Contains(lines[0], "de.txt") {
		t.Errorf("the warning does not name the file: %s", lines[0])
	}
}

func TestParseKeepsEveryWordOfAnEndlessSentence(t *testing.T) {
	long := strings.Repeat("de man en ", 500) + strings.Repeat("x", 100_000)
	rows, stderr := parseRows(t, writeFile(t, "in.tok", "kort\n"+long+"\nook kort\n"), "--beam", "1")
	if len(rows) != 3 || strings.Join(rows[1].Words, " ") != long || rows[1].Status != "split" || rows[2].Status != "ok" {
		t.Errorf("got %d rows, the second with %d words and status %s", len(rows), len(rows[1].Words), rows[1].Status)
	}
	if !strings.Contains(stderr, "status_split=1") {
		t.Errorf("the summary is\n%s", stderr)
	}
}

func TestParseOptionsReachTheParser(t *testing.T) {
	in := writeFile(t, "in.txt", dutchText)
	plain, _ := parseRows(t, in, "--precision", "float32")
	rich, _ := parseRows(t, in, "--precision", "float32", "--kbest", "3", "--confidence")
	if row := rich[1]; row.Tree != plain[1].Tree || len(row.Alternatives) < 2 || row.Constituents[0].Confidence == nil {
		t.Errorf("got %+v", row)
	}
	if len(plain[1].Alternatives) > 0 || plain[1].Constituents[0].Confidence != nil {
		t.Errorf("unasked, got %+v", plain[1])
	}

	out := filepath.Join(t.TempDir(), "out.parquet")
	mustRun(t, "parse", writeFile(t, "in.tok", "ja hoor\n"), "--engine", "reference", "--beam", "2", "--columns", "id,tree", "-o", out)
	var info struct {
		Rows     int
		Columns  []string
		Metadata map[string]string
	}
	stdout, _ := mustRun(t, "info", out, "--json")
	if err := json.Unmarshal([]byte(stdout), &info); err != nil {
		t.Fatal(err)
	}
	model, _ := mustRun(t, "info")
	if m := info.Metadata; info.Rows != 1 || len(info.Columns) != 2 || m["beam"] != "2" || m["kernels"] != "reference" ||
		m["lang"] != "nl" || m["program_version"] == "" || m["model_hash"] == "" || !strings.Contains(model, m["model_hash"]) {
		t.Errorf("info gives %s", stdout)
	}
	mustFail(t, exitUsage, "only the fast engine", "parse", in, "--engine", "reference", "--precision", "int8")
	mustFail(t, exitFailed, "in.txt", "parse", in, "-m", in)
}

func TestEstimateIsCloseAndWritesNothing(t *testing.T) {
	in, out := writeFile(t, "in.tok", tokenised(1, 6000)), filepath.Join(t.TempDir(), "out.discbracket")
	parse := []string{"parse", in, "-o", out, "--beam", "1", "-j", "1"}
	stdout, _ := mustRun(t, append(parse, "--estimate")...)
	if _, err := os.Stat(out); err == nil {
		t.Error("--estimate wrote the output")
	}
	mustRun(t, parse...)
	written, _ := os.Stat(out)
	_, disk, _ := strings.Cut(stdout, "disk")
	size, _ := strconv.ParseFloat(strings.Fields(disk)[0], 64)
	size *= map[string]float64{"kB": 1e3, "MB": 1e6}[strings.Fields(disk)[1]]
	if ratio := size / float64(written.Size()); ratio < 0.95 || ratio > 1.05 || !strings.Contains(stdout, "sentences  6000\n") {
		t.Errorf("the run wrote %d bytes, and the estimate was\n%s", written.Size(), stdout)
	}
}

func TestInfoCountsACorpus(t *testing.T) {
	stdout, _ := mustRun(t, "info", writeFile(t, "in.export", hungComma(1)+hungComma(2)))
	if got := strings.Join(strings.Fields(stdout), " "); got != "kind corpus format export sentences 2 words 6 trees 2 discontinuous_trees 2" {
		t.Errorf("got %s", got)
	}
	mustFail(t, exitFailed, "absent", "info", "absent")
}

func TestAModelWithNoTaggerRefusesUntaggedText(t *testing.T) {
	treebank := writeFile(t, "train.export", hungComma(1)+hungComma(2)+hungComma(3))
	model := filepath.Join(t.TempDir(), "paper.model")
	mustRun(t, "train", treebank, "--dev", writeFile(t, "dev.export", hungComma(4)), "-c", "paper", "--set", "epochs=1", "--set", "restarts=1", "-o", model)

	tagged, raw := writeFile(t, "in.tagged", "ja/tsw kom/ww\n"), writeFile(t, "raw.txt", dutchText)
	mustRun(t, "parse", tagged, "-m", model)
	mustFail(t, exitFailed, "raw.txt: the text has no tags", "parse", tagged, raw, "-m", model)
	mustFail(t, exitUsage, "no tagger", "parse", tagged, "-m", model, "--retag")
	mustFail(t, exitUsage, "both an input and the output", "parse", tagged, "-m", model, "-o", model, "--to", "export")

	out := newFolder(t)
	mustRun(t, "parse", tagged, "-m", model, "-o", out)
	mustFail(t, exitFailed, "model_hash was", "parse", tagged, "-o", out)
}
