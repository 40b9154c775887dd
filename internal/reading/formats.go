package reading

import (
	"regexp"
	"slices"
	"strings"
)

// newFormats are the formats and extensions that each change has brought.
var newFormats = []struct {
	Change
	names []string
}{
	{Documents, []string{"html", "tei", "folia", "csv", "xlsx", "subtitles", "wiki", "numbered", "markdown", ".psd", ".conll06", ".conll09"}},
	{MoreFormats, []string{"chat", ".cha", "wet", ".wet", "xml-sentences", "utterances"}},
}

// Knows reports whether v has a format, or an extension with its dot.
func (v Version) Knows(name string) bool {
	for _, added := range newFormats {
		if slices.Contains(added.names, name) {
			return v.Has(added.Change)
		}
	}
	return true
}

// overlooked match the starts by which a format was not recognised before MoreFormats.
var overlooked = map[string]*regexp.Regexp{
	"bracket": regexp.MustCompile(`^(\s*(\*x\*|<)[^\r\n]*[\r\n])*\s*[/;]`),
	"conllu":  regexp.MustCompile(`^(\s*#[^\r\n]*[\r\n])*\s*<`),
}

// Overlooks reports whether v fails to see a format in a file that starts with head.
func (v Version) Overlooks(format string, head []byte) bool {
	start := overlooked[format]
	return start != nil && !v.Has(MoreFormats) && start.Match(head)
}

// MemberName is what a file in a tar archive was called before FileNames.
func MemberName(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }
