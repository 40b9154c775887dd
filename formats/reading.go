package formats

import (
	"slices"

	"github.com/crossbranch/crossbranch/internal/reading"
)

// asOf returns the formats that a version of reading has, as it recognises them.
func (r Registry) asOf(version reading.Version) Registry {
	if version == 0 || version == reading.Today {
		return r
	}
	var known Registry
	for _, format := range r {
		if !version.Knows(format.Name) {
			continue
		}
		format.Extensions = slices.DeleteFunc(slices.Clone(format.Extensions), func(e string) bool { return !version.Knows(e) })
		for _, test := range []*func([]byte) bool{&format.Recognise, &format.Likely} {
			if today := *test; today != nil {
				*test = func(head []byte) bool { return today(head) && !version.Overlooks(format.Name, head) }
			}
		}
		if !version.Has(reading.Documents) {
			format.Likely, format.Columns = nil, TableColumns // any file is read, whatever columns are named
		}
		known = append(known, format)
	}
	return known
}
