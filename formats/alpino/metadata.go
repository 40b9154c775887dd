package alpino

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// metaTypes are PaQu's names of the types. It has dates too, which stay text.
var metaTypes = [...]string{tree.StringField: "text", tree.IntField: "int", tree.FloatField: "float", tree.BoolField: "bool"}

// valueSeparator stands between the values of a name that has several.
const valueSeparator = "\n"

// readMetadata gives a sentence a field for each name among its <meta>.
func readMetadata(in *formats.Input, record *xmlbank.Element, s *tree.Sentence) {
	if !in.Reading.Has(reading.Metadata) {
		return
	}
	values := map[string][]string{}
	for meta := range record.All("meta") {
		name := meta.Get("name")
		value, _ := meta.Lookup("value")
		if name != "" && name == in.IDColumn {
			s.DocID = value
		}
		if name == "" || len(in.KeepColumns) > 0 && !slices.Contains(in.KeepColumns, name) {
			continue
		}
		if values[name] = append(values[name], value); len(values[name]) == 1 {
			s.Fields = append(s.Fields, tree.Field{Name: name, Type: typeOf(meta.Get("type"), value), Value: value})
		}
	}
	for i, field := range s.Fields {
		if all := values[field.Name]; len(all) > 1 {
			s.Fields[i] = tree.Field{Name: field.Name, Value: strings.Join(all, valueSeparator)}
		}
	}
}

// typeOf is text for a value that is not what it is declared to be.
func typeOf(declared, value string) tree.FieldType {
	var err error
	kind := tree.FieldType(max(slices.Index(metaTypes[:], declared), 0))
	switch kind {
	case tree.IntField:
		_, err = strconv.ParseInt(value, 10, 64)
	case tree.FloatField:
		_, err = strconv.ParseFloat(value, 64)
	case tree.BoolField:
		_, err = strconv.ParseBool(value)
	}
	if err != nil {
		return tree.StringField
	}
	return kind
}

func appendMetadata(dst []byte, fields []tree.Field) []byte {
	if !slices.ContainsFunc(fields, func(f tree.Field) bool { return !f.Null }) {
		return dst
	}
	dst = append(dst, "  <metadata>\n"...)
	for _, field := range fields {
		if field.Null {
			continue
		}
		for value := range strings.SplitSeq(field.Value, valueSeparator) {
			dst = xmlbank.AppendAttribute(append(dst, "    <meta"...), "type", metaTypes[field.Type])
			dst = xmlbank.AppendAttribute(dst, "name", field.Name)
			dst = append(xmlbank.AppendAttribute(dst, "value", value), "/>\n"...)
		}
	}
	return append(dst, "  </metadata>\n"...)
}
