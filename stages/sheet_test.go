package stages_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages"
)

// drawnSheet returns a search, and a sheet of six of its candidates.
func drawnSheet(t *testing.T, job *stages.Job) (*stages.Search, *stages.Sheet) {
	t.Helper()
	text := strings.Repeat("Zij heeft een \" boek \" gelezen over de oorlog .\nDe man uit Parijs ; die kwam .\n", 5)
	parsed := filepath.Join(t.TempDir(), "parsed.parquet")
	must(t, job.Parse(t.Context(), inputOf(t, "in.tok", text), stages.Output{Path: parsed}, stages.ParseOptions{}))
	corpus, err := job.Open(t.Context(), stages.Input{Paths: []string{parsed}})
	must(t, err)
	search, err := corpus.Search(stages.Query{Text: "@pp-placement"})
	must(t, err)
	sheet, err := search.Check(t.Context(), stages.CheckOptions{Size: 6, Seed: 1})
	must(t, err)
	return search, sheet
}

func TestVerdictsAreRecordedInEveryFormat(t *testing.T) {
	var job stages.Job
	search, drawn := drawnSheet(t, &job)
	const note = "=1+1; \"odd\",\tbut\nright"
	for _, extension := range []string{"tsv", "csv", "csv.gz", "xlsx", "parquet", "arrow", "jsonl"} {
		out := stages.Output{Path: filepath.Join(t.TempDir(), "sheet."+extension)}
		must(t, job.WriteSheet(drawn, out))
		before, err := table.Describe(out.Path)
		must(t, err)
		var judges sync.WaitGroup
		for _, row := range drawn.Rows {
			judges.Go(func() {
				if _, err := search.Judge(out.Path, row.Number, estimate.Yes, note); err != nil {
					t.Errorf("%s: %v", extension, err)
				}
			})
		}
		judges.Wait()
		_, err = search.Judge(out.Path, 1, estimate.Unjudged, "")
		must(t, err)
		sheet, err := search.ReadSheet(out.Path)
		must(t, err)
		for i, row := range sheet.Rows {
			if (row.Verdict == estimate.Yes && row.Note == note) != (i > 0) || row.Nodes[1].First() != drawn.Rows[i].Nodes[1].First() {
				t.Errorf("%s: row %d has %q and %q", extension, row.Number, row.Verdict, row.Note)
			}
		}
		if after, _ := table.Describe(out.Path); !slices.Equal(after.Columns, before.Columns) || after.Metadata["model_hash"] != before.Metadata["model_hash"] {
			t.Errorf("%s: %v has become %v", extension, before, after)
		}
		if job.WriteSheet(drawn, out) == nil {
			t.Errorf("%s: verdicts were written over", extension)
		}
	}
}

func TestAVerdictLeavesWhatPeopleHaveAdded(t *testing.T) {
	var job stages.Job
	search, drawn := drawnSheet(t, &job)
	judge := func(path string) {
		t.Helper()
		_, err := search.Judge(path, 2, estimate.No, "why")
		must(t, err)
		sheet, err := search.ReadSheet(path)
		if must(t, err); sheet.Rows[1].Verdict != estimate.No || sheet.Rows[1].Note != "why" {
			t.Errorf("%s has %+v", path, sheet.Rows[1])
		}
	}
	path := filepath.Join(t.TempDir(), "sheet.xlsx")
	must(t, job.WriteSheet(drawn, stages.Output{Path: path}))
	book, err := excelize.OpenFile(path)
	must(t, err)
	_, err = book.NewSheet("mine")
	must(t, err)
	must(t, book.SetCellValue("mine", "A1", "kept"))
	must(t, book.Save())
	judge(path)
	book, err = excelize.OpenFile(path)
	must(t, err)
	if got, _ := book.GetCellValue("mine", "A1"); got != "kept" {
		t.Errorf("the other sheet has %q", got)
	}

	rows, err := book.GetRows("sheet")
	must(t, err)
	text := "my title\n"
	for _, row := range rows { // with no column for notes
		text += row[len(row)-1] + ";-0,5;" + row[1] + "\n"
	}
	path = inputOf(t, "sheet.csv", text).Paths[0]
	judge(path)
	if got, _ := os.ReadFile(path); !strings.HasPrefix(string(got), "my title\nkey;-0,5;verdict;note\n") {
		t.Errorf("got %.100s", got)
	}
	for name, text := range map[string]string{
		"capitals.csv":   strings.Replace(text, "key;-0,5;verdict", "KEY;-0,5;Verdict", 1),
		"capitals.jsonl": `{"Key":"` + rows[1][len(rows[1])-1] + `","Verdict":"yes"}` + "\n" + `{"Key":"` + rows[2][len(rows[2])-1] + `","Verdict":""}`,
	} {
		path := inputOf(t, name, text).Paths[0]
		judge(path)
		if got, _ := os.ReadFile(path); strings.Contains(string(got), "verdict") {
			t.Errorf("%s has got a second column for verdicts", name)
		}
	}
	if _, err := search.Judge(path, 7, estimate.Yes, ""); err == nil {
		t.Error("a row that is not there was judged")
	}
}
