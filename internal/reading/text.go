package reading

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
)

//go:embed languages
var languages embed.FS

// Lists returns what undoes the changes to a file of configs/languages since v:
// TOML to decode over today's, in order.
func (v Version) Lists(language string) (overlays []string) {
	for earlier := Today - 1; v > 0 && earlier >= v; earlier-- {
		if overlay, err := languages.ReadFile(fmt.Sprintf("languages/%d-%s.toml", earlier, language)); err == nil {
			overlays = append(overlays, string(overlay))
		}
	}
	return overlays
}

// faces match a face such as :-) or ;D, in each version but today's.
var faces = map[Version]*regexp.Regexp{
	1: regexp.MustCompile(`^[:;]-?[()DP]+`),
	2: regexp.MustCompile(`^[:;=]([-o'^]?([()DP]+|[pOo/|])|[Ss])`),
}

// Face returns what matched a face in v, or nil if that is as it is today.
func (v Version) Face() *regexp.Regexp { return faces[v] }

// URLLength measures a web address without the punctuation after it, as it was
// done before WebText.
func URLLength(url string) int {
	trailing := ".,;:!?…'’]}"
	if strings.Count(url, ")") > strings.Count(url, "(") {
		trailing += ")"
	}
	return len(strings.TrimRight(url, trailing))
}
