package index

import (
	"slices"
	"sort"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
)

// A lexicon has the values of a flat.Column in their order, and their postings. Both are
// stored in pages, so that to look up a word is to read little. Its section is a list
// with, for each page, the two extents and the first value.
type lexicon struct {
	directory storedList[[]byte]
	pages     []storedList[string] // of values, each empty until it is read
}

const (
	pageSize  = 128
	entrySize = 2 * 3 * 4 // of two extents
)

// storeLexicon returns its section, and each term's place in it.
func (b *Builder) storeLexicon(p *postings[string]) (section encoder, places []int) {
	order := make([]int, len(p.values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(p.values[a], p.values[b]) })
	places = make([]int, len(order))
	var entries []encoder
	for page := range slices.Chunk(order, pageSize) {
		values, lists := make([]string, len(page)), make([]encoder, len(page))
		for i, term := range page {
			values[i], lists[i], places[term] = p.values[term], p.lists[term], len(entries)*pageSize+i
		}
		var entry encoder
		entry.extent(b.store(list(values)))
		entry.extent(b.store(list(lists)))
		entries = append(entries, append(entry, values[0]...))
	}
	return list(entries), places
}

func (l *lexicon) entry(page int) (values, postings extent, first []byte) {
	d := decoder{data: l.directory.item(page)}
	return d.extent(), d.extent(), d.data[d.at:]
}

func (r *Reader) lexicon(column flat.Column) *lexicon {
	l := &r.lexicons[column]
	if l.pages == nil {
		l.directory.data = r.section(lexiconSections + int(column))
		l.pages = make([]storedList[string], l.directory.len())
	}
	return l
}

func (r *Reader) page(l *lexicon, page int) storedList[string] {
	if page >= len(l.pages) {
		r.spoil()
		return storedList[string]{}
	}
	if l.pages[page].data == "" {
		values, _, _ := l.entry(page)
		r.room = r.read(values, r.room)
		l.pages[page].data = string(r.room)
	}
	return l.pages[page]
}

// withWord returns the sentences that meet a need.
func (r *Reader) withWord(need flat.WordNeed) set {
	found, l := r.newSet(), r.lexicon(need.Column)
	firstOf := func(page int) string { _, _, first := l.entry(page); return string(first) }
	after := sort.Search(len(l.pages), func(page int) bool { return firstOf(page) > need.Prefix })
	for page := max(after-1, 0); page < len(l.pages) && (page < after || strings.HasPrefix(firstOf(page), need.Prefix)); page++ {
		values := r.page(l, page)
		found.addTerms(values.len(), func(term int) bool { return need.Takes(values.item(term)) }, func() []byte {
			_, postings, _ := l.entry(page)
			r.room = r.read(postings, r.room)
			return r.room
		})
	}
	return found
}
