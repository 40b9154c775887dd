package lemma

import (
	"iter"
	"strings"
)

type entry struct {
	tag, morph, form, lemma string
	key                     string // the form in lower case
}

const entryFields = 5

func newEntry(tag, morph, form, lemma string) entry {
	return entry{tag, morph, form, lemma, strings.ToLower(form)}
}

// entries lie in one string, as the collector would follow each of a list's strings
// in every cycle.
type entries struct {
	text   string
	bounds []int32 // of each field
}

func pack(list []entry) entries {
	var text strings.Builder
	bounds := make([]int32, 1, 1+entryFields*len(list))
	for _, e := range list {
		for _, field := range [entryFields]string{e.tag, e.morph, e.form, e.lemma, e.key} {
			text.WriteString(field)
			bounds = append(bounds, int32(text.Len()))
		}
	}
	return entries{text.String(), bounds}
}

func (es *entries) count() int { return len(es.bounds) / entryFields }

func (es *entries) at(i int) entry {
	b, text := es.bounds[i*entryFields:][:entryFields+1], es.text
	return entry{text[b[0]:b[1]], text[b[1]:b[2]], text[b[2]:b[3]], text[b[3]:b[4]], text[b[4]:b[5]]}
}

func (es *entries) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i := range es.count() {
			if !yield(es.at(i)) {
				return
			}
		}
	}
}
