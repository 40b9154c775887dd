// Package outline prints a value as JSON, or as the same facts in indented
// lines for people, so that the two cannot drift apart.
package outline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/crossbranch/crossbranch/internal/spell"
)

// Write prints value, which must marshal to a JSON object.
func Write[T any](w io.Writer, value T, asJSON bool) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	text := string(data) + "\n"
	if !asJSON {
		text = spell.Controls(block(members(data), ""))
	}
	_, err = io.WriteString(w, text)
	return err
}

type member struct {
	name  string // empty in an array
	value json.RawMessage
}

// members takes a well-formed object or array apart, in order.
func members(data json.RawMessage) []member {
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, _ := decoder.Token()
	var all []member
	for decoder.More() {
		var m member
		if opening == json.Delim('{') {
			name, _ := decoder.Token()
			m.name = fmt.Sprint(name)
		}
		_ = decoder.Decode(&m.value)
		all = append(all, m)
	}
	return all
}

// block gives each member a line, with whatever needs more indented below it.
func block(all []member, indent string) string {
	width := 0
	for _, m := range all {
		width = max(width, len(m.name))
	}
	var text strings.Builder
	for _, m := range all {
		switch flat := strings.TrimSpace(inline(m.value)); {
		case m.name == "":
			fmt.Fprintf(&text, "%s%s\n", indent, flat)
		case bytes.HasPrefix(bytes.TrimLeft(m.value, "[ \n"), []byte("{")):
			fmt.Fprintf(&text, "%s%s\n%s", indent, m.name, block(members(m.value), indent+"  "))
		case strings.Contains(flat, "\n"):
			fmt.Fprintf(&text, "%s%s\n", indent, strings.ReplaceAll(m.name+"\n"+flat, "\n", "\n  "+indent))
		default:
			fmt.Fprintf(&text, "%s%-*s  %s\n", indent, width, m.name, flat)
		}
	}
	return text.String()
}

func inline(value json.RawMessage) string {
	switch value[0] {
	case '"':
		var text string
		_ = json.Unmarshal(value, &text)
		return text
	case '{', '[':
		var parts []string
		for _, m := range members(value) {
			parts = append(parts, strings.TrimSpace(m.name+" "+inline(m.value)))
		}
		return strings.Join(parts, ", ")
	}
	return string(value)
}
