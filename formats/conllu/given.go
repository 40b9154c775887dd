package conllu

import (
	"strconv"

	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// givenArcs returns the arcs of the rows that have a head.
func givenArcs(rows []row) (*tree.Partial, *lineFault) {
	partial := new(tree.Partial)
	for i, row := range rows {
		if row.value(headColumn) == "" {
			continue
		}
		head, err := strconv.Atoi(row.columns[headColumn])
		if err != nil || head < 0 || head > len(rows) {
			return nil, faultf(row.line, "the HEAD %s is neither _, 0 nor one of the sentence's %d words",
				record.Excerpt(row.columns[headColumn]), len(rows))
		}
		partial.Arcs = append(partial.Arcs, tree.Arc{Word: i, Head: head - 1, Function: row.value(deprelColumn)})
	}
	return partial, nil
}
