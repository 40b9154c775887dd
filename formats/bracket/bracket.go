package bracket

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/sexp"
)

// Format is Penn brackets.
var Format = formats.Format{
	Name:       "bracket",
	Extensions: []string{".bracket", ".mrg", ".ptb", ".penn", ".tree", ".trees", ".psd"},
	Recognise:  recognise,
	Likely:     looseStart.Match,
	Read:       read,
	NewWriter:  newWriter,
}

// start matches, after any header, opening brackets down to a tagged word, and
// then another bracket.
var start = regexp.MustCompile(`^(\s*(\*x\*|<)[^\r\n]*[\r\n]|` + comments + `)*\s*(\(\s*[^\s()]*\s*)+\(\s*[^\s()]+\s+[^\s()]+\s*\)\s*[()]`)

// looseStart matches what can hardly be prose, though its first word has a fault.
var looseStart = regexp.MustCompile(`^\s*\(\s*([A-Z][\w-]*\s*)?\([A-Z][A-Z\d$=-]*\s*\([A-Z]`)

// recognise is not fooled by a dateline: "(Reuters (Den Haag)) It rains."
func recognise(head []byte) bool {
	if !start.Match(head) {
		return false
	}
	_, _, rest, err := sexp.Parse(string(bytes.TrimSpace(head)))
	rest = strings.TrimLeft(rest, " \t")
	return err != nil || rest == "" || strings.ContainsRune("()<\r\n", rune(rest[0]))
}

const emptyElement = "-NONE-"

var (
	bracketNames = strings.NewReplacer("(", "-LRB-", ")", "-RRB-")
	bracketSigns = strings.NewReplacer("-LRB-", "(", "-RRB-", ")", "-LSB-", "[", "-RSB-", "]", "-LCB-", "{", "-RCB-", "}")

	labelEscapes = escape.New("()-=")
)

// splitLabel takes a phrase's label such as NP-SBJ-1 or PP-LOC-CLR=2 apart, and
// drops its indices.
func splitLabel(written string) (label, function string) {
	end := strings.IndexAny(written, "-=")
	if end <= 0 {
		return sexp.Escapes.Undo(written), ""
	}
	parts := strings.FieldsFunc(written[end:], func(r rune) bool { return r == '-' || r == '=' })
	function = strings.Join(slices.DeleteFunc(parts, isIndex), "-")
	return sexp.Escapes.Undo(written[:end]), sexp.Escapes.Undo(function)
}

// isIndex reports whether part has nothing but digits, if anything.
func isIndex(part string) bool { return strings.Trim(part, "0123456789") == "" }

// appendLabel reverses splitLabel.
func appendLabel(dst []byte, label, function string) []byte {
	dst = labelEscapes.Append(dst, label)
	if function == "" {
		return dst
	}
	dst = append(dst, '-')
	switch {
	case isIndex(function):
		return append(escape.AppendRune(dst, rune(function[0])), function[1:]...)
	case strings.Contains(function, "=") || slices.ContainsFunc(strings.Split(function, "-"), isIndex):
		return labelEscapes.Append(dst, function)
	}
	return sexp.Escapes.Append(dst, function)
}
