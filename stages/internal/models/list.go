package models

import (
	"io"
	"strconv"

	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
	"github.com/crossbranch/crossbranch/stages/internal/report"
)

// An entry describes one model of a set.
type entry struct {
	Name string `json:"name"`
	// Download is whether its pretrained encoder has yet to be downloaded.
	Download bool `json:"needs_download"`
	parser.Info
}

// List prints what each of the set's models is for, and how well it does.
func (s Set) List(w io.Writer, asJSON bool) error {
	entries := []entry{}
	for _, name := range s.Names() {
		model, err := s.Decode(name)
		if err != nil {
			return err
		}
		info := model.Info()
		entries = append(entries, entry{name, info.Encoder != nil && info.Encoder.NeedsDownload(), info})
	}
	if asJSON {
		return outline.Write(w, struct {
			Models []entry `json:"models"`
		}{entries}, true)
	}
	table := &texttable.Table{
		Title:  "Built-in models",
		Header: []string{"name", "language", "scheme", "licence", "download", "F1", "disc. F1", "tags"},
		Names:  5,
		Notes:  []string{"The scores are those of each model's development set, so they do not compare languages."},
	}
	for _, e := range entries {
		dev := e.Training.Dev
		table.Add(e.Name, text.LanguageName(e.Language), e.Heads, e.Licence, e.downloadNote(), score(dev.F1), score(dev.DiscF1), score(dev.Tags))
	}
	return report.Print(w, table)
}

func (e entry) downloadNote() string {
	switch {
	case e.Encoder == nil:
		return "none"
	case e.Download:
		return e.Encoder.Name
	}
	return "done"
}

func score(percent float64) string { return strconv.FormatFloat(percent, 'f', 1, 64) }
