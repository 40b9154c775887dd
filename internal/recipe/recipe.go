// Package recipe lets a training run or an experiment that an earlier release began
// go on as it was, though later releases have more settings.
package recipe

import "slices"

// later lists what each release added. The first key of each is in every config
// that the release wrote, and the values are those that do nothing.
var later = [][]struct{ key, off string }{
	{{"lemmas", "false"}, {"secondary", "false"}, {"rounded", "false"}},
	{
		{"modern_letters", "false"}, {"partial_words", "0"},
		{"attachment_width", "0"}, {"attachment_context", "0"}, {"attachment_weight", "0.0"},
	},
}

// AsBegun returns overrides of the form KEY=VALUE, which turn off all that is
// newer than a stored config. has reports whether that config has a key.
func AsBegun(has func(key string) bool) (overrides []string) {
	for _, added := range later {
		if has(added[0].key) {
			continue
		}
		for _, setting := range added {
			overrides = append(overrides, setting.key+"="+setting.off)
		}
	}
	return overrides
}

// Off returns the value that a stored config means by lacking a key, if there is one.
func Off(key string) string {
	for _, setting := range slices.Concat(later...) {
		if setting.key == key {
			return setting.off
		}
	}
	return ""
}
