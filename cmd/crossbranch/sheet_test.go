package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/configs/dutch"
)

const placements = "@pp-placement"

// parsedStudy returns the parses of two texts that have PPs in doubtful places.
func parsedStudy(t *testing.T, flags ...string) string {
	t.Helper()
	args := []string{"parse", "-o", filepath.Join(t.TempDir(), "parsed.parquet")}
	for i, frame := range []string{"Zij heeft %s gezien %s .\n", "Hij zag gisteren %s %s .\n"} {
		var text strings.Builder
		for _, noun := range []string{"een boek", "de foto", "een kaart", "het einde", "een brief", "de tekening"} {
			for _, pp := range []string{"van de stad", "over de oorlog", "in de kast", "met een gouden rand", "uit Parijs"} {
				fmt.Fprintf(&text, frame, noun, pp)
			}
		}
		args = append(args, writeFile(t, fmt.Sprint(i, ".tok"), text.String()))
	}
	mustRun(t, append(args, flags...)...)
	return args[2]
}

// A grid is a table with its header.
type grid [][]string

func gridOf(t *testing.T, args ...string) grid {
	t.Helper()
	text, _ := mustRun(t, append(args, "--to", "csv")...)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func (g grid) at(row int, column string) *string { return &g[row][slices.Index(g[0], column)] }

func (g grid) sum(column string) (sum float64) {
	for row := 1; row < len(g); row++ {
		value, _ := strconv.ParseFloat(*g.at(row, column), 64)
		sum += value
	}
	return sum
}

// judged returns a copy in which the first so many rows have verdicts, of which a third are no.
func (g grid) judged(rows int, yes, no string) grid {
	var copied grid
	for row := range g {
		if copied = append(copied, slices.Clone(g[row])); row > 0 && row <= rows {
			*copied.at(row, "verdict") = []string{no, yes, yes}[row%3]
		}
	}
	return copied
}

func (g grid) save(t *testing.T, separator rune) string {
	t.Helper()
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = separator, true
	if err := w.WriteAll(g); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "sheet.csv", "\ufeff"+text.String())
}

func TestCandidatesHaveAllMatchesAndMore(t *testing.T) {
	parsed := parsedStudy(t)
	for _, text := range []string{placements, `#np >mod #pp:[cat="PP"]`, `//node[@rel="mod"]`} {
		matches, candidates := gridOf(t, "search", text, parsed), gridOf(t, "search", text, parsed, "--probable")
		inBest := grid{matches[0]}
		for row := 1; row < len(candidates); row++ {
			if p, err := strconv.ParseFloat(*candidates.at(row, "probability"), 64); err != nil || p <= 0 || p >= 1 {
				t.Fatalf("%s: the probability is %v: %v", text, p, err)
			}
			if *candidates.at(row, "in_best") == "true" {
				inBest = append(inBest, candidates[row][:len(matches[0])])
			}
		}
		if !slices.EqualFunc(inBest, matches, slices.Equal) || len(candidates) <= len(matches) {
			t.Errorf("%s has %d matches, and %d candidates of which %d are in the best tree", text, len(matches)-1, len(candidates)-1, len(inBest)-1)
		}
		counts := gridOf(t, "search", text, parsed, "--probable", "--count")
		if math.Abs(counts.sum("expected")-candidates.sum("probability")) > 0.2 || counts.sum("matches") != float64(len(matches)-1) {
			t.Errorf("%s: the counts are %v", text, counts)
		}
	}
}

func TestASheetOfAllCandidatesGivesItsYeses(t *testing.T) {
	parsed := parsedStudy(t)
	sheet := gridOf(t, "search", placements, parsed, "--check", "5000")
	rows := len(sheet) - 1
	path, yeses := sheet.judged(rows, "yes", "no").save(t, ','), float64(rows-rows/3)
	for _, by := range []string{"variant", "source", "source,noun"} {
		counts := gridOf(t, "search", placements, parsed, "--count", "--checked", path, "--by", by)
		// The rest is the allowance for matches that are no candidate.
		if got := counts.sum("corrected"); got < yeses-1 || got > 1.25*yeses {
			t.Errorf("by %s, %v yeses give %v", by, yeses, counts)
		}
	}
}

func TestASheetSurvivesASpreadsheet(t *testing.T) {
	parsed := parsedStudy(t)
	sheet := gridOf(t, "search", placements, parsed, "--check", "30", "--context", "1")
	if got := strings.Join(sheet[0][:7], " "); got != "row verdict note candidate variant context_before context_after" {
		t.Errorf("the first columns are %s", got)
	}
	if got := *sheet.at(1, "candidate"); !strings.Contains(got, "*"+*sheet.at(1, "pp_head")+"*") {
		t.Errorf("no head is marked in %s", got)
	}
	count := []string{"search", placements, parsed, "--count", "--by", "source", "--checked"}
	want, _ := mustRun(t, append(count, sheet.judged(30, "yes", "no").save(t, ','))...)
	for _, words := range [][2]string{{"Y", "N"}, {"ja", "Nee"}, {"1", "0"}, {"WAHR", " FALSCH"}} {
		saved := sheet.judged(30, words[0], words[1])
		for row := range saved {
			*saved.at(row, "weight") = strings.ReplaceAll(*saved.at(row, "weight"), ".", ",")
			saved[row] = append(saved[row], "mine")
		}
		slices.SortFunc(saved[1:], func(a, b []string) int { return strings.Compare(a[3], b[3]) })
		if got, _ := mustRun(t, append(count, saved.save(t, ';'))...); got != want {
			t.Errorf("with %q, got\n%s\nwant\n%s", words, got, want)
		}
	}
	moved := filepath.Join(t.TempDir(), "moved.arrow")
	mustRun(t, "convert", parsed, "-o", moved)
	count[2] = moved
	if got, _ := mustRun(t, append(count, sheet.judged(30, "yes", "no").save(t, '\t'))...); got != want {
		t.Errorf("in another format, the corpus has\n%s\nwant\n%s", got, want)
	}
}

func TestAWrappedSentenceIsOneLineInASpreadsheet(t *testing.T) {
	parsed := filepath.Join(t.TempDir(), "parsed.parquet")
	mustRun(t, "parse", "-m", "nl", "-o", parsed, writeFile(t, "wrapped.txt", strings.Repeat("Zij heeft een\r\n  boek\u00a0gezien. ", 2)))
	const want = "Zij heeft een boek gezien."
	search := []string{"search", `[word="boek"]`, parsed, "--context", "1"}
	for _, flags := range [][]string{nil, {"--check", "5"}, {"--columns", "text,context_before,context_after"}} {
		rows := gridOf(t, append(search, flags...)...)
		if text, context := *rows.at(1, "text"), *rows.at(1, "context_before")+*rows.at(1, "context_after"); text != want || context != want {
			t.Errorf("with %q, the text is %q and its context %q", flags, text, context)
		}
	}
	if rows, _ := mustRun(t, append(search, "--to", "jsonl")...); !strings.Contains(rows, `\n  boek`) {
		t.Errorf("JSON has not the text as it was: %s", rows)
	}
}

func TestASheetThatIsHalfDone(t *testing.T) {
	parsed := parsedStudy(t)
	sheet := gridOf(t, "search", placements, parsed, "--check", "60")
	count := []string{"search", placements, parsed, "--count", "--checked"}
	width := func(judged grid) float64 {
		counts := gridOf(t, append(count, judged.save(t, ','))...)
		return counts.sum("high") - counts.sum("low")
	}
	whole := sheet.judged(60, "yes", "no")
	for _, less := range []grid{sheet.judged(20, "yes", "no"), sheet.judged(60, "yes", "unsure")} {
		if width(less) <= width(whole) {
			t.Errorf("the interval is %v wide, and that of all verdicts %v", width(less), width(whole))
		}
	}
	if _, log := mustRun(t, append(count, sheet.judged(30, "yes", "no").save(t, ','))...); !strings.Contains(log, "30 of the sheet's 60") || strings.Contains(log, "no fair") {
		t.Errorf("judged from the top: %s", log)
	}
	for _, column := range []string{"probability", "source"} {
		sorted, place := slices.Clone(sheet), slices.Index(sheet[0], column)
		slices.SortFunc(sorted[1:], func(a, b []string) int { return strings.Compare(a[place], b[place]) })
		if _, log := mustRun(t, append(count, sorted.judged(30, "yes", "no").save(t, ','))...); !strings.Contains(log, "no fair sample") {
			t.Errorf("judged by %s: %s", column, log)
		}
	}
}

func TestAWrongSheetIsRefused(t *testing.T) {
	parsed := parsedStudy(t)
	blank := gridOf(t, "search", placements, parsed, "--check", "10")
	other := gridOf(t, "search", placements, parsed, "--check", "10", "--seed", "2")
	for want, spoil := range map[string]func(grid){
		"no row has a verdict":      func(g grid) { copy(g, blank) },
		`"perhaps" is no verdict`:   func(g grid) { *g.at(2, "verdict") = "perhaps" },
		"key is damaged":            func(g grid) { *g.at(2, "key") = (*g.at(2, "key"))[:255] },
		"later format":              func(g grid) { *g.at(2, "key") = "v2.AAAA" },
		"sorted without the others": func(g grid) { *g.at(2, "row") = "3" },
		"has row 1 twice":           func(g grid) { g[2] = g[1] },
		"from another sheet":        func(g grid) { g[2] = other[2] },
		`no column "key"`:           func(g grid) { *g.at(0, "key") = "sleutel" },
	} {
		sheet := blank.judged(10, "yes", "no")
		spoil(sheet)
		mustFail(t, exitFailed, want, "search", placements, parsed, "--count", "--checked", sheet.save(t, ','))
	}
	path := blank.judged(10, "yes", "no").save(t, ',')
	mustFail(t, exitFailed, "another query, or another version of it: "+placements, "search", "@extraposed-pp", parsed, "--count", "--checked", path)
	mustFail(t, exitFailed, "another corpus", "search", placements, parsedStudy(t, "--limit", "50"), "--count", "--checked", path)
	mustFail(t, exitUsage, "a sheet with verdicts", "search", placements, parsed, "--check", "10", "-o", path)
	mustFail(t, exitUsage, "both an input and the output", "search", placements, parsed, "--count", "--checked", path, "-o", path)
}

func TestCandidatesComeFromTheModelThatParsedTheCorpus(t *testing.T) {
	model := writeFile(t, "my.model", string(dutch.Model))
	check := func(parsed string, flags ...string) []string {
		return append([]string{"search", placements, parsed, "--check", "5"}, flags...)
	}
	// A copy of a built-in model is known by its hash.
	byCopy := parsedStudy(t, "-m", model)
	first, err := os.ReadFile("../../configs/dutch/first.model")
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, model, string(first))
	if _, log := mustRun(t, check(byCopy, "-q")...); log != "" {
		t.Errorf("with a copy: %s", log)
	}

	byOwn := parsedStudy(t, "-m", model)
	sheet := gridOf(t, check(byOwn)...).judged(5, "yes", "no").save(t, ',')
	if err := os.Rename(model, model+".moved"); err != nil {
		t.Fatal(err)
	}
	if _, log := mustRun(t, "search", placements, byOwn, "--count", "--checked", sheet); !strings.Contains(log, "never compared with gold") {
		t.Errorf("with a model of one's own: %s", log)
	}
	mustFail(t, exitFailed, "is gone or has changed", check(byOwn)...)
	mustRun(t, check(byOwn, "-m", model+".moved")...)
	mustFail(t, exitUsage, "does not know the corpus's tags", check(byOwn, "-m", "en")...)
}

func TestANamedQueryStandsInsideAnother(t *testing.T) {
	trees := searchTreebank(t, dutchTrees...)
	for text, want := range map[string]string{
		`@relative-placement & #host > [pos="lid"]`:       "1 extraposed",
		`@relative-placement & no(@extraposed-relative)`:  "7 in-situ",
		`#host:[cat="NP"] & no(@relative-placement)`:      "4 5",
		`#host:[cat="NP"] & some(@complement-placement) `: "5",
	} {
		var got []string
		for found, row := gridOf(t, "search", text, trees), 1; row < len(found); row++ {
			if got = append(got, *found.at(row, "id")); slices.Contains(found[0], "variant") {
				got = append(got, *found.at(row, "variant"))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s finds %q, want %q", text, got, want)
		}
	}
	mustFail(t, exitUsage, "there is no query @absent", "search", "#a & no(@absent)", trees)
}
