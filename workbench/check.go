package workbench

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/lock"
)

// A question's sheet is as search --check writes it. A label beside it has the query
// as it was typed, so that the page can lead back to it.
const sheetEnding, labelEnding = ".tsv", ".query.json"

type label struct {
	Version int    `json:"version"`
	Query   string `json:"q"`
	Syntax  string `json:"syntax"`
}

// maxSheet keeps a verdict quick, since each writes the whole sheet.
const maxSheet = 2000

// sheetPath is the same for queries that differ only in their spacing.
func (q *question) sheetPath() string {
	sum := sha256.Sum256(fmt.Append(nil, q.Syntax(), strings.Fields(q.String())))
	return filepath.Join(q.corpus.folder, fmt.Sprintf("sheet-%x%s", sum[:5], sheetEnding))
}

// readSheet returns nil if none has been drawn.
func (q *question) readSheet() (*stages.Sheet, error) {
	sheet, err := q.ReadSheet(q.sheetPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return sheet, err
}

// readRow returns the sheet's row of a number.
func (q *question) readRow(number int) (stages.SheetRow, error) {
	sheet, err := q.ReadSheet(q.sheetPath())
	if err != nil {
		return stages.SheetRow{}, err
	}
	i := slices.IndexFunc(sheet.Rows, func(row stages.SheetRow) bool { return row.Number == number })
	if i < 0 {
		return stages.SheetRow{}, fmt.Errorf("the sheet has no row %d", number)
	}
	return sheet.Rows[i], nil
}

func listSheets(_ *request, c *corpus) (any, error) {
	labels := []label{}
	entries, _ := os.ReadDir(c.folder) // there may be none yet
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), labelEnding) {
			continue
		}
		var l label
		if data, err := os.ReadFile(filepath.Join(c.folder, entry.Name())); err == nil && json.Unmarshal(data, &l) == nil {
			labels = append(labels, l)
		}
	}
	return labels, nil
}

type judgement struct {
	Verdict estimate.Verdict `json:"verdict"`
	Note    string           `json:"note"`
}

type judgedRow struct {
	Row      int    `json:"row"`
	Identity string `json:"identity"` // differs from that of another sheet's row
	judgement
}

func judged(row stages.SheetRow) judgedRow {
	identity := fmt.Sprint(row.Sentence.Source, row.Sentence.Number)
	for _, node := range row.Nodes {
		if node.Node != nil {
			identity += fmt.Sprint(node.Positions())
		}
	}
	return judgedRow{row.Number, fmt.Sprintf("%.6x", sha256.Sum256([]byte(identity))), judgement{row.Verdict, row.Note}}
}

func (q *question) render(sheet *stages.Sheet) object {
	rows := []judgedRow{}
	if sheet != nil {
		for _, row := range sheet.Rows {
			rows = append(rows, judged(row))
		}
	}
	return object{"rows": rows, "path": q.sheetPath(), "names": q.shownNames(), "maxSize": maxSheet}
}

func showSheet(_ *request, q *question) (any, error) {
	sheet, err := q.readSheet()
	return q.render(sheet), err
}

// drawSheet keeps a sheet that is there already: in its place, or if the page says so
// under another name.
func drawSheet(r *request, q *question) (any, error) {
	var asked struct {
		Size     int    `json:"size"`
		Seed     uint64 `json:"seed"`
		SetAside bool   `json:"setAside"`
	}
	if err := r.decode(&asked); err != nil {
		return nil, err
	}
	if asked.Size < 1 || asked.Size > maxSheet || q.filters != "" {
		return nil, fmt.Errorf("a sample is of a whole query, and has from 1 to %d candidates", maxSheet)
	}
	sheet, err := q.Check(r.ctx, stages.CheckOptions{Size: asked.Size, Seed: asked.Seed, Context: 1, Reparsing: q.corpus.reparsing()})
	if err != nil {
		return nil, err
	}
	path := q.sheetPath()
	stem := strings.TrimSuffix(path, sheetEnding)
	err = lock.Folder(r.ctx, q.corpus.folder, func() error {
		if _, err := os.Stat(path); err == nil {
			if !asked.SetAside {
				return nil
			}
			if err := os.Rename(path, stem+time.Now().Format("-until-20060102-150405.000")+sheetEnding); err != nil {
				return err
			}
		}
		data, _ := json.Marshal(label{1, q.typed.Text, string(q.typed.Syntax)}) // of strings and numbers
		if err := os.WriteFile(stem+labelEnding, data, 0o666); err != nil {
			return err
		}
		return q.corpus.server.job.WriteSheet(sheet, stages.Output{Path: path})
	})
	if err != nil {
		return nil, err
	}
	return showSheet(r, q)
}

// showCandidate does not tell how likely the parser finds it, which would sway the judge.
func showCandidate(r *request, q *question) (any, error) {
	number, err := r.number("row")
	if err != nil {
		return nil, err
	}
	row, err := q.readRow(int(number))
	if err != nil {
		return nil, err
	}
	s, nodes := row.Sentence, q.shownNodes(row.Match)
	field := func(name string) string {
		if i := slices.IndexFunc(s.Fields, func(f tree.Field) bool { return f.Name == name }); i >= 0 {
			return s.Fields[i].Value
		}
		return ""
	}
	heads, variant := []int{}, ""
	for _, node := range nodes {
		if node != nil && !node.IsWord() {
			heads = append(heads, node.HeadWord()) // two candidates may differ in nothing else
		}
	}
	if values, err := q.Values(row.Match, "variant"); err == nil && slices.Contains(q.Columns(), "variant") {
		variant = values[0].Value
	}
	svg, err := draw.Inline(s, draw.Options{}, nodes...)
	return object{
		"row": judged(row), "place": placeOf(s), "stretches": draw.Stretches(s, nodes...), "heads": heads, "variant": variant, "svg": svg,
		"before": field("context_before"), "after": field("context_after"),
	}, err
}

var errVerdictOvertaken = errors.New("this candidate was judged in another tab or by someone else meanwhile, so your verdict is not saved")

// judge changes a row only if it is still as the page saw it.
func judge(r *request, q *question) (any, error) {
	var asked struct {
		Was judgedRow `json:"was"`
		judgement
	}
	if err := r.decode(&asked); err != nil {
		return nil, err
	}
	var sheet *stages.Sheet
	err := lock.Folder(r.ctx, q.corpus.folder, func() error {
		row, err := q.readRow(asked.Was.Row)
		if err != nil || judged(row) != asked.Was {
			return cmp.Or(err, errVerdictOvertaken)
		}
		sheet, err = q.Judge(q.sheetPath(), row.Number, asked.Verdict, strings.Join(strings.Fields(asked.Note), " "))
		return err
	})
	return q.render(sheet), err
}
