package workbench

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages"
)

// estimates has each variant's corrected count, as it is now and as it was after fewer verdicts.
func estimates(r *request, q *question) (any, error) {
	type stage struct {
		Judged int `json:"judged"`
		estimate.Interval
	}
	type variant struct {
		Name    string             `json:"name"`
		Matches int64              `json:"matches"`
		Share   *estimate.Interval `json:"share"`
		History []stage            `json:"history"` // the latest first
	}
	raw, err := q.count(r.ctx, nil)
	if err != nil {
		return nil, err
	}
	sheet, err := q.ReadSheet(q.sheetPath())
	if err != nil {
		return nil, err
	}
	variants, warnings := []variant{}, []string{}
	add := func(row stages.Count) *variant {
		name := strings.Join(valuesOf(row.Values), " ")
		i := slices.IndexFunc(variants, func(v variant) bool { return v.Name == name })
		if i < 0 {
			i, variants = len(variants), append(variants, variant{Name: name, Matches: row.Matches, History: []stage{}})
		}
		return &variants[i]
	}
	for _, row := range raw.Rows {
		add(row)
	}
	const points = 25
	all := sheet.Judged()
	for left, i := all, len(sheet.Rows)-1; left > 0; i-- {
		if sheet.Rows[i].Verdict == estimate.Unjudged {
			continue
		}
		if left == all || left%(all/points+1) == 0 {
			corrected, err := sheet.Correct(raw)
			if err != nil {
				return nil, err
			}
			for _, row := range corrected.Rows {
				v := add(row)
				if v.History = append(v.History, stage{left, row.Corrected.Matches}); left == all {
					v.Share, warnings = row.Corrected.Share, append([]string{}, corrected.Warnings...)
				}
			}
		}
		sheet.Rows[i].Verdict, left = estimate.Unjudged, left-1
	}
	return object{"variants": variants, "warnings": warnings}, nil
}
