package table

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

var sheets = formats.Registry{TSV, CSV, XLSX}

func TestSheetsAsSpreadsheetsSaveThem(t *testing.T) {
	const rows = "a¦2020¦\"Ja, \"\"nee\"\"; zo|\nwel.\"\nb¦2021¦Één.\n"
	for name, data := range map[string]string{
		"plain":         "id¦year¦text\n" + rows,
		"header case":   "ID¦Year¦TEXT \n" + rows,
		"quoted header": "\"id\"¦\"year\"¦\"text\"\n" + rows,
		"title":         "Our corpus, 2020¦¦\n¦¦\nid¦year¦text\n" + rows,
		"bare title":    "Text\n\nid¦year¦text\n" + rows,
		"sep line":      "sep=¦\nid¦year¦text\n" + rows,
		"empty rows":    "\n¦¦\nid¦year¦text\n¦¦\n" + rows + "¦¦\n\n",
		"empty columns": "¦id¦year¦text¦¦\n¦a¦2020¦\"Ja, \"\"nee\"\"; zo|\nwel.\"¦¦\n¦b¦2021¦Één.¦¦\n",
	} {
		for _, separator := range []string{",", ";", "\t", "|"} {
			for _, end := range []string{"\n", "\r\n", "\r"} {
				saved := strings.NewReplacer("¦", separator, "\n", end).Replace(data)
				got := testkit.Collect(t, sheets.Read(open(t, saved, formats.ReadOptions{KeepColumns: []string{"year"}})))
				if outline(got) != "a/1:0:Ja, \"nee\"; zo|\nwel.|b/2:0:Één.|" || got[1].Fields[0] != (tree.Field{Name: "year", Value: "2021"}) {
					t.Errorf("%s, %q: got %s", name, saved, outline(got))
				}
			}
		}
	}
}

func TestQuotesThatAreText(t *testing.T) {
	for data, want := range map[string]string{
		"id\ttext\n1\t\"Nee.\"\n":         `1/1:0:"Nee."|`,
		"\"id\"\t\"text\"\n1\t\"Nee.\"\n": `1/1:0:Nee.|`,
		"id,text\n1,Zij zei \"nee\".\n":   `1/1:0:Zij zei "nee".|`,
		"text\nJa, nee.\n\"Zo, ja.\"\n":   `0/1:0:Ja, nee.|1/2:0:Zo, ja.|`,
	} {
		if got := outline(readtest.Text(t, CSV, "in", data).Sentences); got != want {
			t.Errorf("%q: got %s", data, got)
		}
	}
	readtest.Text(t, CSV, "in", "id,text\n1,\"Ja.\n2,Nee.\n").WantError(t, "on line 2, a quote opens a cell", true)
	readtest.Text(t, CSV, "in", "id,text\n1,Ja, nee.\n").WantError(t, "in:2: the line has 3 columns", true)
}

func TestAnOverlongRowAloneIsSkipped(t *testing.T) {
	long := strings.Repeat("x", formats.MaxRecord)
	for _, c := range []struct {
		format formats.Format
		data   string
	}{
		{JSONL, `{"text":"A"}` + "\n" + `{"text":"` + long + `"}` + "\n" + `{"text":"B"}`},
		{JSONL, `{"text":"` + long + `"}` + "\n" + `{"text":"A"}` + "\n" + `{"text":"B"}`},
		{TSV, "id\ttext\n1\tA\n2\t" + long + "\n3\tB"},
		{CSV, "id,text\n1,A\n2,\"\n" + long + "\n4,C\"\n3,B"},
	} {
		result := readtest.Text(t, c.format, "in", c.data)
		result.WantError(t, "16 MiB", true)
		if len(result.Sentences) != 2 || result.Sentences[1].Text != "B" {
			t.Errorf("%s: got %s", c.format.Name, outline(result.Sentences))
		}
	}
}

func TestCellsStayText(t *testing.T) {
	var sentences []*tree.Sentence
	for _, text := range []string{"=SUM(A1)", "+31", "-", "--", "@jan", "\x1b[31m\a\u009b", "#U+#"} {
		words := []tree.Word{{Form: text}, {Form: "b", Lemma: "b"}}
		sentences = append(sentences, &tree.Sentence{Source: "in", ID: text, Text: text, Words: words})
	}
	for _, format := range []formats.Format{TSV, CSV} {
		data := readtest.Write(t, format, sentences...)
		for text := range strings.FieldsFuncSeq(data, func(r rune) bool { return strings.ContainsRune("\t\n,", r) }) {
			if strings.ContainsAny(text[:1], "=+-@") || strings.ContainsAny(text, "\x1b\a\u009b") {
				t.Errorf("%s has the cell %q", format.Name, text)
			}
		}
	}
	for _, format := range sheets {
		got := readtest.Text(t, format, "in", readtest.Write(t, format, sentences...)).Want(t, len(sentences))
		if !reflect.DeepEqual(got, sentences) {
			t.Errorf("%s: read back %s", format.Name, outline(got))
		}
	}
}

func workbook(t testing.TB, rows ...[]any) string {
	book := excelize.NewFile()
	defer book.Close()
	_ = book.SetCellStr("Sheet1", "A1", "About this corpus")
	_, _ = book.NewSheet("Posts")
	for i, row := range rows {
		_ = book.SetSheetRow("Posts", fmt.Sprintf("B%d", i+1), &row)
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWorkbook(t *testing.T) {
	data := workbook(t, []any{"Posts", "of 2020"}, nil, []any{"ID", "Text", "Day"},
		[]any{123456789012, "Een. Twee.", time.Date(2020, 2, 29, 0, 0, 0, 0, time.UTC)}, nil, []any{2, "Drie."})
	var notices []string
	options := formats.ReadOptions{KeepColumns: []string{"day"}, Notify: func(message string) { notices = append(notices, message) }}
	got := testkit.Collect(t, sheets.Read(open(t, data, options)))
	if outline(got) != "123456789012/1:0:Een.|123456789012/2:5:Twee.|2/3:0:Drie.|" || got[0].Fields[0].Value != "2020-02-29" {
		t.Errorf("got %s with %v", outline(got), got[0].Fields)
	}
	readtest.Result{Notices: notices}.WantNotices(t, `only the sheet "Posts" is read`, "above a table's header passed over: 1")
	for _, err := range sheets.Read(open(t, data, formats.ReadOptions{Sheet: "posts"})) {
		if err == nil || !strings.Contains(err.Error(), "the sheets are Sheet1, Posts") {
			t.Errorf("got %v", err)
		}
	}
}

func TestWorkbookRefusesWhatACellCannotHold(t *testing.T) {
	w, _ := XLSX.NewWriter(io.Discard, formats.WriteOptions{})
	err := w.Write(&tree.Sentence{Words: []tree.Word{{Form: strings.Repeat("x", 40_000)}}})
	if err == nil || !strings.Contains(err.Error(), "the column words has more than") {
		t.Errorf("got %v", err)
	}
}

func TestTheChoiceOfWordsOverTextIsNoted(t *testing.T) {
	readtest.Text(t, JSONL, "in", `{"text":"A. B.","words":["key"]}`).WantNotices(t, "--text-column text")
	readtest.Text(t, JSONL, "in", readtest.Write(t, JSONL, parsed())).WantNotices(t)
}

func TestCellWriter(t *testing.T) {
	columns := []Column{{Name: "lemma"}, {Name: "positions", Type: tree.IntField, List: true}, {Name: "rate", Type: tree.FloatField}}
	var data bytes.Buffer
	w, err := NewCellWriter(&data, "csv", "matches", columns, formats.WriteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := w.Write([]Cell{{}, StringCell("x"), {}}); err == nil {
		t.Error("a string was taken for a list")
	}
	if err := w.Write([]Cell{FieldCell(tree.Field{Value: "a,b"}), ListCell(IntCell(1), IntCell(3)), FloatCell(-0.5)}); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil || data.String() != "lemma,positions,rate\n\"a,b\",1 3,-0.5\n" {
		t.Errorf("got %q, %v", data.String(), err)
	}
}

func FuzzCSV(f *testing.F) {
	f.Add("Title;;\nkey;body\n1;\"a\nb\"\n")
	fuzz(f, CSV)
}

func FuzzXLSX(f *testing.F) {
	f.Add(workbook(f, []any{"id", "text"}, []any{1, "Ja."}))
	fuzz(f, XLSX)
}

func TestTablesAsRAndSparkWriteThem(t *testing.T) {
	for data, want := range map[string]string{
		"\"id\";\"text\"\r\n\"7\";\"a\";\"Ja; zo.\"\r\n\"x\";\"b\";\"Nee.\"\r\n": `a/1:0:Ja; zo.|b/2:0:Nee.|`,
		"\"text\"\n\"3\" \"Zij zei \\\"ja\\\" toen.\"\n":                         `0/1:0:Zij zei "ja" toen.|`,
		"id\ttext\n1\ta\tJa.\n2\tb\tNee.\n":                                      `a/1:0:Ja.|b/2:0:Nee.|`,
		"id,text\na,\"Een 5\\\"\"\nb,\"C:\\\\ en \\\"x\\\", zo\"\n":              `a/1:0:Een 5"|b/2:0:C:\ en "x", zo|`,
		"id,text\na,\"Ja\nen \\\"nee\\\" ook\"\nb,Zo\n":                          "a/1:0:Ja\nen \"nee\" ook|b/2:0:Zo|",
		"text,\n1,Ja.,\n2,Nee.,\n":                                               `0/1:0:Ja.|1/2:0:Nee.|`,
		"\"id\" \"text\"\n\"1\" 7 \"Zij \\\"komt\\\".\"\n":                       `7/1:0:Zij "komt".|`,

		// These only look so.
		"text,id\n\"Zie C:\\\",a\n":    `a/1:0:Zie C:\|`,
		"text\n3,5 procent\n4,5 ook\n": `0/1:0:3,5 procent|1/2:0:4,5 ook|`,
		"text\n\"Ja\", zei hij\n":      `0/1:0:"Ja", zei hij|`,
	} {
		if result := readtest.Text(t, CSV, "in", data); outline(result.Sentences) != want {
			t.Errorf("%q: got %s, %v", data, outline(result.Sentences), result.Errors)
		}
	}
}

func TestColumnsOfOneName(t *testing.T) {
	const data = "text\tn\ttext\nJa.\t1\tNee.\n"
	readtest.Text(t, TSV, "in", data).WantNotices(t, `and "text.1" the next`)
	if got := outline(testkit.Collect(t, sheets.Read(open(t, data, formats.ReadOptions{From: "tsv", TextColumn: "text.1"})))); got != "0/1:0:Nee.|" {
		t.Errorf("got %s", got)
	}
}

func TestLongNumbersKeepTheirDigits(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"id", "text"}, {7, "Ja."}, {}, {int64(987654321098765431), "Nee."}, {1.5e18, "Zo."}, {"1E+5", "Nu."}} {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := book.WriteToBuffer()
	const want = "7/1:0:Ja.|987654321098765431/2:0:Nee.|1500000000000000000/3:0:Zo.|1E+5/4:0:Nu.|"
	if got := outline(testkit.Collect(t, sheets.Read(open(t, data.String(), formats.ReadOptions{})))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestDocumentsWithASentenceOnEachLine(t *testing.T) {
	in := open(t, "body\n\"Ja. Nee.\nZo\"\n", formats.ReadOptions{From: "lines", TextColumn: "body"})
	if got := outline(testkit.Collect(t, sheets.Read(in))); got != "0/1:0:Ja. Nee.|0/2:9:Zo|" {
		t.Errorf("got %s", got)
	}
}
