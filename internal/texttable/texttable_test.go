package texttable

import "testing"

func TestLayouts(t *testing.T) {
	table := Table{Title: "Tags", Header: []string{"tag", "50%"}, Names: 1, Notes: []string{"A note."}}
	table.Add("$|_", "1 ± 2")
	table.Add("ü")
	for name, c := range map[string]struct{ got, want string }{
		"text":     {table.Text(), "Tags\ntag    50%\n$|_  1 ± 2\nü\nA note.\n"},
		"markdown": {table.Markdown(), "Tags\n\n| tag   |   50% |\n| --- | ---: |\n| \\$\\|_ | 1 ± 2 |\n| ü     |       |\n\nA note.\n"},
		"latex": {table.LaTeX(), `\begin{table}
\centering
\begin{tabular}{lr}
\hline
tag            &      50\% \\
\hline
\$\textbar{}\_ & 1 $\pm$ 2 \\
ü              &           \\
\hline
\end{tabular}
\caption{Tags. A note.}
\end{table}
`},
	} {
		if c.got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, c.got, c.want)
		}
	}
}
