package escape

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestUndoReversesAppend(t *testing.T) {
	piece := rapid.SampledFrom([]string{"#", "U+", "0020", "LRB", "RRB", "(", ")", " ", "\t", "\n", "\u00a0", "\u200b", "\x00", "%", "é", "#LRB#"})
	rapid.Check(t, func(t *rapid.T) {
		special := rapid.SampledFrom([]string{"", "()", "%"}).Draw(t, "special")
		scheme, text := New(special), strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		token, line := string(scheme.Append(nil, text)), string(scheme.AppendLine(nil, text))
		if strings.ContainsAny(token, special) || strings.ContainsFunc(token, IsBlank) || scheme.Undo(token) != text {
			t.Errorf("%q became the token %q", text, token)
		}
		if strings.ContainsAny(line, "\t\n") || strings.TrimSpace(line) != line || scheme.Undo(line) != text {
			t.Errorf("%q became the line %q", text, line)
		}
	})
}
