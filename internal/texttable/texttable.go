// Package texttable lays out one table for a terminal, for Markdown or for LaTeX.
package texttable

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A Table is a header and rows of the same width.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Notes  []string

	// Names is how many columns at the left hold names. The others hold
	// figures, and are aligned to the right.
	Names int
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Text returns the table in aligned columns.
func (t *Table) Text() string {
	var out strings.Builder
	if t.Title != "" {
		fmt.Fprintln(&out, t.Title)
	}
	for _, cells := range t.padded(func(cell string) string { return cell }) {
		fmt.Fprintln(&out, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
	for _, note := range t.Notes {
		fmt.Fprintln(&out, note)
	}
	return out.String()
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "<", `\<`, "$", `\$`, "`", "\\`", "\n", " ")

// Markdown returns the table as GitHub renders it.
func (t *Table) Markdown() string {
	var out strings.Builder
	if t.Title != "" {
		fmt.Fprintf(&out, "%s\n\n", markdownEscaper.Replace(t.Title))
	}
	for i, cells := range t.padded(markdownEscaper.Replace) {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|%s\n", t.alignment(" --- |", " ---: |"))
		}
	}
	for _, note := range t.Notes {
		fmt.Fprintf(&out, "\n%s\n", markdownEscaper.Replace(note))
	}
	return out.String()
}

var latexEscaper = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "±", `$\pm$`, "≤", `$\leq$`, "\n", " ",
)

// LaTeX returns a table environment that needs no package. The title and the
// notes make its caption.
func (t *Table) LaTeX() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\\begin{table}\n\\centering\n\\begin{tabular}{%s}\n\\hline\n", t.alignment("l", "r"))
	for i, cells := range t.padded(latexEscaper.Replace) {
		fmt.Fprintf(&out, "%s \\\\\n", strings.Join(cells, " & "))
		if i == 0 {
			out.WriteString("\\hline\n")
		}
	}
	caption := strings.Join(append([]string{t.Title + "."}, t.Notes...), " ")
	fmt.Fprintf(&out, "\\hline\n\\end{tabular}\n\\caption{%s}\n\\end{table}\n", latexEscaper.Replace(caption))
	return out.String()
}

func (t *Table) alignment(left, right string) string {
	return strings.Repeat(left, t.Names) + strings.Repeat(right, len(t.Header)-t.Names)
}

// padded returns the header and the rows, escaped and filled out to the width
// of their columns.
func (t *Table) padded(escape func(string) string) [][]string {
	widths := make([]int, len(t.Header))
	var rows [][]string
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		cells := make([]string, len(widths))
		for i, cell := range row {
			cells[i] = escape(cell)
			widths[i] = max(widths[i], runewidth.StringWidth(cells[i]))
		}
		rows = append(rows, cells)
	}
	for _, cells := range rows {
		for i, cell := range cells {
			if i < t.Names {
				cells[i] = runewidth.FillRight(cell, widths[i])
			} else {
				cells[i] = runewidth.FillLeft(cell, widths[i])
			}
		}
	}
	return rows
}
