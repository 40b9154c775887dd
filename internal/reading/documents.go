package reading

import (
	"encoding/xml"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// WithoutVariants is how TEI's choices were settled before Editions: by leaving out
// whatever a correction might stand beside.
func WithoutVariants(document iter.Seq2[xml.Token, error]) iter.Seq2[xml.Token, error] {
	return func(yield func(xml.Token, error) bool) {
		choices, skipping := 0, 0
		for token, err := range document {
			isSkipped := skipping > 0
			switch token := token.(type) {
			case xml.StartElement:
				if isSkipped || choices > 0 && slices.Contains([]string{"sic", "orig", "abbr", "am"}, token.Name.Local) {
					skipping, isSkipped = skipping+1, true
				} else if token.Name.Local == "choice" {
					choices++
				}
			case xml.EndElement:
				if isSkipped {
					skipping--
				} else if token.Name.Local == "choice" {
					choices--
				}
			}
			if (err != nil || !isSkipped) && !yield(token, err) {
				return
			}
		}
	}
}

var plainKey = regexp.MustCompile(`^(?:#.*\s+)*[\w-]+ ?[:=]`)

// OverlooksFrontMatter reports whether v takes it for text, as its first key is in quotes, has a space or is not ASCII.
func (v Version) OverlooksFrontMatter(matter []byte) bool {
	return !v.Has(Metadata) && !plainKey.Match(matter)
}

var setting = regexp.MustCompile(`(?m)^([\w-]+) ?[:=][ \t]*(.*)$`)

// FrontMatter is how that was read before Metadata: it gives each setting that has a
// line to itself, with its value as it is written.
func FrontMatter(matter string, set func(name, value string)) {
	for _, match := range setting.FindAllStringSubmatch(matter, -1) {
		name, value := match[1], strings.TrimSpace(match[2])
		if len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1] {
			value = value[1 : len(value)-1]
		}
		if name == "title" || strings.Trim(value, "|>+-") != "" {
			set(name, value)
		}
	}
}

var dash = regexp.MustCompile(`^[-–—] *`)

// Caption is how a line of subtitles was read before SpeechOnly. Any dash starts a turn.
func Caption(line string) (text string, startsTurn bool) {
	text = dash.ReplaceAllString(line, "")
	return text, text != line
}
