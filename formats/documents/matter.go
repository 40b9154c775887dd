package documents

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"

	"github.com/crossbranch/crossbranch/internal/reading"
)

// frontMatter matches YAML between --- or TOML between +++.
var frontMatter = regexp.MustCompile(`^\s*(?:---|\+\+\+)[ \t]*[\r\n]+((?:#.*\s+)*(?:[\pL\d_-]+(?: [\pL\d_-]+)?|"[^"\r\n]+"|'[^'\r\n]+') *[:=](?s:.*?))[\r\n](?:---|\+\+\+|\.\.\.)[ \t]*(?:[\r\n]|$)`)

// takeFrontMatter returns the settings, of which the first is the title, and the rest of a page.
func (s *sink) takeFrontMatter(page []byte) (settings []attribute, rest []byte) {
	settings = []attribute{{name: "title"}}
	match := frontMatter.FindSubmatch(page)
	if match == nil || s.in.Reading.OverlooksFrontMatter(match[1]) {
		return settings, page
	}
	set := func(name, value string) {
		if name == "title" {
			settings[0].value = value
		} else if value != "" {
			settings = append(settings, attribute{name, value})
		}
	}
	var err error
	switch matter := string(match[1]); {
	case !s.has(reading.Metadata):
		reading.FrontMatter(matter, set)
	case bytes.HasPrefix(bytes.TrimSpace(page), []byte("+++")):
		err = readTOML(matter, set)
	default:
		err = readYAML(matter, set)
	}
	if err != nil {
		s.in.Notice(0, fmt.Sprintf("its front matter is passed over: %v", err))
	}
	return settings, page[len(match[0]):]
}

// listSeparator stands between the items of a list. What is nested deeper is not read.
const listSeparator = ", "

func readYAML(matter string, set func(name, value string)) error {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(matter), &document); err != nil || len(document.Content) == 0 {
		return err
	}
	pairs := document.Content[0].Content
	for i := 0; i+1 < len(pairs); i += 2 {
		items := pairs[i+1 : i+2]
		if items[0].Kind == yaml.SequenceNode {
			items = items[0].Content
		}
		var values []string
		for _, item := range items {
			if len(items) == 1 {
				item = cmp.Or(item.Alias, item) // a list of them could be vast
			}
			if item.Kind == yaml.ScalarNode && item.Tag != "!!null" {
				values = append(values, tidy(item.Value))
			}
		}
		set(pairs[i].Value, strings.Join(values, listSeparator))
	}
	return nil
}

// maxTOML bounds a parser whose time grows with the square of a key's parts.
const maxTOML = 8 << 10

func readTOML(matter string, set func(name, value string)) error {
	if len(matter) > maxTOML {
		return fmt.Errorf("it is larger than the limit of %d KiB for TOML", maxTOML>>10)
	}
	var settings map[string]any
	meta, err := toml.Decode(matter, &settings)
	for _, key := range meta.Keys() {
		if len(key) == 1 {
			set(key[0], tomlText(settings[key[0]]))
		}
	}
	return err
}

func tomlText(value any) string {
	switch value := value.(type) {
	case string, int64, float64, bool:
		return fmt.Sprint(value)
	case time.Time:
		if value.Hour()+value.Minute()+value.Second() == 0 {
			return value.Format(time.DateOnly)
		}
		return value.Format(time.DateTime)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = tomlText(item)
		}
		return strings.Join(items, listSeparator)
	}
	return ""
}
