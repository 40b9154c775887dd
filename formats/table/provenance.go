package table

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
)

// Metadata says how a newly opened input was made, if it is a table of ours in
// Parquet or Arrow, and is nil otherwise. The input can still be read from its
// start, and its faults are left for that.
func Metadata(in *formats.Input) (metadata map[string]string) {
	const magicSize = 8
	head, _ := in.Reader.Peek(magicSize)
	candidates := []store{parquetStore, arrowStore, arrowStreamStore}
	i := slices.IndexFunc(candidates, func(s store) bool { return s.Recognise(head) })
	if i < 0 || candidates[i].Name != ArrowStream.Name && in.Spool() != nil {
		return nil
	}
	_ = in.LookAhead(func() error {
		table, err := candidates[i].open(in)
		if err == nil && table.Metadata()[nameKey] != "" {
			metadata = table.Metadata()
		}
		return err
	})
	return metadata
}

// MayHaveMetadata reports whether a file is named as Parquet or Arrow is.
func MayHaveMetadata(path string) bool {
	return slices.Contains(slices.Concat(Parquet.Extensions, Arrow.Extensions, ArrowStream.Extensions), strings.ToLower(filepath.Ext(path)))
}
