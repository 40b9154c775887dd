package inputs

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/tree"
)

// nullPartition is how Hive, Spark and pyarrow spell null in a folder's name.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// partitionOf returns the values in the folders among the names of a file.
func partitionOf(names []string) (fields []tree.Field) {
	for _, folder := range names[:max(len(names)-1, 0)] {
		name, value, ok := strings.Cut(folder, "=")
		if !ok || name == "" {
			continue
		}
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if value == nullPartition {
			value = ""
		}
		fields = append(fields, tree.Field{Name: spell.Bytes(name), Value: spell.Bytes(value), Null: value == ""})
	}
	return fields
}

// typePartitions makes whole numbers of the columns that have nothing else.
func typePartitions(files []File) {
	hasText := map[string]bool{}
	for _, file := range files {
		for _, field := range file.Partition {
			if _, err := strconv.ParseInt(field.Value, 10, 64); err != nil && !field.Null {
				hasText[field.Name] = true
			}
		}
	}
	for _, file := range files {
		for i, field := range file.Partition {
			if !hasText[field.Name] {
				file.Partition[i].Type = tree.IntField
			}
		}
	}
}
