package step

import (
	"maps"
	"slices"
	"strconv"
)

// Settings name all that shapes some results besides the input. They are made
// whole and never changed. An empty value counts as not set.
type Settings map[string]string

// Then returns the settings of what s describes, followed by what later
// describes. A name that both have goes to later, and the other value stays
// under that name with "earlier_" in front, so that a change to either shows.
func (s Settings) Then(later Settings) Settings {
	all := Settings{}.With(s)
	for _, name := range slices.Sorted(maps.Keys(later)) {
		for value := later[name]; value != ""; name = "earlier_" + name {
			all[name], value = value, all[name]
		}
	}
	return all
}

// With returns s with the values of other in place of its own.
func (s Settings) With(other Settings) Settings {
	all := Settings{}
	for _, settings := range []Settings{s, other} {
		for name, value := range settings {
			if value != "" {
				all[name] = value
			}
		}
	}
	return all
}

// Flag is the setting of an option that is off unless it is asked for.
func Flag(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// Number is the setting of an option that is off unless it is above 0.
func Number(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}
