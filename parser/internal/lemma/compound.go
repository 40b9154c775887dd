package lemma

import "strings"

// parts is what a lexicon's entries show about compounds.
type parts struct {
	lemmas map[tagged]bool

	// starts has the lemma of a compound's first part as it is spelt there: with a
	// joint, or without where the treebank does not split, as after a prefix.
	starts map[tagged]string
	// words has the lemma of any word that might start a compound.
	words map[string]string
	// splitting has the tags and morphologies of which many words are compounds.
	splitting map[tagged]bool
}

type tagged struct{ tag, text string }

const (
	minStart = 2 // bytes of a compound's first part
	minWord  = 3 // of its last part, and of a first that was never seen as one
)

// linkers may stand between the parts of a compound.
var linkers = []string{"", "-", "s"}

func (p *parts) isLemma(tag, lemma string) bool { return p.lemmas[tagged{tag, lemma}] }

func (l *Lexicon) learnParts() *parts {
	p := &parts{lemmas: map[tagged]bool{}, starts: map[tagged]string{}, words: map[string]string{}, splitting: map[tagged]bool{}}
	balance := map[tagged]int{}
	for e := range l.entries.all() {
		for part := range strings.SplitSeq(e.lemma, joint) {
			p.lemmas[tagged{e.tag, strings.ToLower(part)}] = true
		}
		const compoundWeight = 10 // so a tenth is many
		if balance[tagged{e.tag, e.morph}]--; strings.Contains(e.lemma, joint) {
			balance[tagged{e.tag, e.morph}] += compoundWeight
		}
	}
	for class, compounds := range balance {
		if compounds > 0 {
			p.splitting[class] = true
		}
	}
	if len(p.splitting) > 0 {
		l.learnStarts(p)
	}
	return p
}

func (l *Lexicon) learnStarts(p *parts) {
	type reading struct {
		start tagged
		lemma string
	}
	counts := map[reading]int{}
	for e := range l.entries.all() {
		if known, ok := p.words[e.key]; len(e.key) >= minWord && (!ok || known != e.key) {
			p.words[e.key] = e.lemma
		}
		start, lemma := p.startOf(e)
		if start == "" {
			continue
		}
		r := reading{tagged{e.tag, start}, lemma}
		if counts[r]++; counts[r] > counts[reading{r.start, p.starts[r.start]}] {
			p.starts[r.start] = lemma
		}
	}
}

// startOf returns the first part of an entry's form and of its lemma, if it has
// the look of a compound.
func (p *parts) startOf(e entry) (start, lemma string) {
	if cut := strings.LastIndex(e.lemma, joint) + 1; cut > 0 {
		last := strings.ToLower(e.lemma[cut:])
		for size := len(last); size >= 2; size-- {
			if at := strings.LastIndex(e.key, last[:size]); at >= minStart {
				return e.key[:at], e.lemma[:cut]
			}
		}
		return "", ""
	}
	for at := minStart; at+minWord <= len(e.lemma) && at < len(e.key); at++ {
		if e.key[:at] == e.lemma[:at] && p.isLemma(e.tag, e.lemma[at:]) {
			return e.key[:at], e.key[:at]
		}
	}
	return "", ""
}

// asCompound returns the lemma of a word that is a known first part and a known
// last one, or nothing. The last part may be known as a form, or as the end of
// the guessed lemma.
func (l *Lexicon) asCompound(word entry, guess string) string {
	if !l.parts.splitting[tagged{word.tag, word.morph}] {
		return ""
	}
	for _, startLemma := range []func(entry, string) string{l.parts.seenStart, l.parts.wordStart} {
		for at := minStart; at+minWord <= len(word.key); at++ {
			start := startLemma(word, word.key[:at])
			if start == "" {
				continue
			}
			last := word
			last.form, last.key = word.key[at:], word.key[at:]
			if known, ok := l.find(last); ok && known.morph == word.morph {
				return start + known.lemma
			}
			if end, ok := strings.CutPrefix(guess, word.key[:at]); ok && len(end) >= minWord && l.parts.isLemma(word.tag, end) {
				return start + end
			}
		}
	}
	return l.withUnknownEnd(word, guess)
}

// withUnknownEnd splits after the longest first part that leaves a long last one.
func (l *Lexicon) withUnknownEnd(word entry, guess string) string {
	const minPart = 4
	for at := len(guess) - minPart - 1; at >= minPart; at-- {
		if start := l.parts.seenStart(word, guess[:at]); strings.HasSuffix(start, joint) {
			return start + guess[at:]
		}
	}
	return ""
}

func (p *parts) seenStart(word entry, start string) string { return p.starts[tagged{word.tag, start}] }

func (p *parts) wordStart(_ entry, start string) string {
	for _, linker := range linkers {
		if word, ok := strings.CutSuffix(start, linker); ok && p.words[word] != "" {
			return p.words[word] + joint
		}
	}
	return ""
}
