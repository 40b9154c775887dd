package report

import (
	"errors"
	"io"
	"strings"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/texttable"
)

// Print writes those of the tables that have rows, as text.
func Print(w io.Writer, tables ...*texttable.Table) error {
	_, err := io.WriteString(w, join((*texttable.Table).Text, tables))
	return err
}

// Save writes those of the tables that have rows to stem.md and stem.tex.
func Save(stem string, tables ...*texttable.Table) error {
	return errors.Join(
		atomicfile.WriteFile(stem+".md", []byte(join((*texttable.Table).Markdown, tables))),
		atomicfile.WriteFile(stem+".tex", []byte(join((*texttable.Table).LaTeX, tables))),
	)
}

func join(layout func(*texttable.Table) string, tables []*texttable.Table) string {
	var texts []string
	for _, table := range tables {
		if len(table.Rows) > 0 {
			texts = append(texts, layout(table))
		}
	}
	return strings.Join(texts, "\n")
}
