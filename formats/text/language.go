package text

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// neutralCode is ISO 639-2 for an undetermined language.
const neutralCode = "und"

// A role is what a language's lists say of a word. A word may have several.
type role uint16

const (
	frequent      role = 1 << iota // tells the language
	opener                         // when capitalised, it starts a sentence
	leading                        // an abbreviation that never ends a sentence
	abbreviation                   // an abbreviation that may end one
	ambiguous                      // an abbreviation that is also a word
	nameParticle                   // may follow an initial
	elision                        // starts with an apostrophe
	beforeOrdinal                  // "am" in "am 20. März"
	afterOrdinal                   // "März"
	boundPrefix                    // keeps its hyphen where others are words: "non"
	boundSuffix                    // "fold"
	indivisible                    // "uh-huh"
	unit                           // is cut off a number: "km"
	conjunction                    // may follow half a compound: "in- en uitvoer"
	speechVerb                     // "said"
	vowelClash                     // two letters that a compound parts by a hyphen: "zee-eend"
)

// A language is the content of a file in configs/languages, ready for look-up.
type language struct {
	name    string
	version reading.Version
	roles   map[string]role
	clitics []string
	endings []string // of compounds that end in an abbreviation

	ownAbbreviations bool
	dottedOrdinals   bool

	penn bool           // words are cut as in the Penn treebanks
	cuts map[string]int // after how many characters a contraction is cut
}

type languageFile struct {
	Name                string
	Frequent, Openers   string
	Leading             string
	Abbreviations       string
	Ambiguous           string
	AbbreviationEndings string `toml:"abbreviation_endings"`
	NameParticles       string `toml:"name_particles"`
	Elisions, Clitics   string
	BeforeOrdinal       string `toml:"before_ordinal"`
	AfterOrdinal        string `toml:"after_ordinal"`
	Conjunctions        string
	SpeechVerbs         string `toml:"speech_verbs"`
	VowelClashes        string `toml:"vowel_clashes"`
	Penn                *pennFile
}

// languagesOf gives every language by its code, for each version of reading.
var languagesOf = func() (versions [reading.Today + 1]func() map[string]*language) {
	for v := range versions {
		versions[v] = sync.OnceValue(func() map[string]*language { return loadLanguages(reading.Version(v)) })
	}
	return versions
}()

func languages() map[string]*language { return languagesOf[reading.Today]() }

// loadLanguages panics at a fault in a file, since those are part of the program.
func loadLanguages(version reading.Version) map[string]*language {
	paths, _ := fs.Glob(configs.Languages, "languages/*.toml") // the pattern is valid
	files := make(map[string]languageFile)
	for _, name := range paths {
		code := strings.TrimSuffix(path.Base(name), ".toml")
		today, _ := fs.ReadFile(configs.Languages, name) // it has just been listed
		var file languageFile
		for _, lists := range append([]string{string(today)}, version.Lists(code)...) {
			if meta, err := toml.Decode(lists, &file); err != nil || len(meta.Undecoded()) > 0 {
				panic(fmt.Sprintf("%s: error %v, unknown keys %v", name, err, meta.Undecoded()))
			}
		}
		files[code] = file
	}
	all := make(map[string]*language)
	for code, file := range files {
		all[code] = newLanguage(code, version, files[neutralCode], file)
	}
	return all
}

func newLanguage(code string, version reading.Version, neutral, file languageFile) *language {
	l := &language{
		name:             file.Name,
		version:          version,
		roles:            make(map[string]role),
		clitics:          strings.Fields(file.Clitics),
		endings:          strings.Fields(file.AbbreviationEndings),
		ownAbbreviations: code != neutralCode && file.Abbreviations != "",
		dottedOrdinals:   file.BeforeOrdinal != "",
	}
	l.learn(neutral)
	l.learn(file)
	return l
}

func (l *language) learn(file languageFile) {
	l.assign(map[role]string{
		frequent | opener: file.Frequent,
		opener:            file.Openers,
		leading:           file.Leading,
		abbreviation:      file.Abbreviations,
		ambiguous:         file.Ambiguous,
		nameParticle:      file.NameParticles,
		elision:           file.Elisions,
		beforeOrdinal:     file.BeforeOrdinal,
		afterOrdinal:      file.AfterOrdinal,
		conjunction:       file.Conjunctions,
		vowelClash:        file.VowelClashes,
		speechVerb:        file.SpeechVerbs,
	})
	if file.Penn != nil && l.has(reading.PennWords) {
		l.learnPenn(file.Penn)
	}
}

func (l *language) assign(lists map[role]string) {
	for role, list := range lists {
		for word := range strings.FieldsSeq(list) {
			l.roles[word] |= role
		}
	}
}

// findLanguage also takes a tag with a region, such as nl-BE or de_AT.
func findLanguage(code string, version reading.Version) *language {
	all := languagesOf[min(cmp.Or(version, reading.Today), reading.Today)]()
	if end := strings.IndexAny(code, "-_"); end >= 0 {
		code = code[:end]
	}
	if l, ok := all[strings.ToLower(code)]; ok {
		return l
	}
	return all[neutralCode]
}

// LanguageName returns the English name of a language, or code itself if the
// language is not known.
func LanguageName(code string) string {
	if l := findLanguage(code, reading.Today); l != languages()[neutralCode] {
		return l.name
	}
	return code
}

func (l *language) has(change reading.Change) bool { return l.version.Has(change) }

// isApostrophe is also true of the one that Unicode counts as a letter.
func (l *language) isApostrophe(r rune) bool {
	return isApostrophe(r) || r == 'ʼ' && l.has(reading.FinerWords)
}

// is reports whether word has any of the roles.
func (l *language) is(word string, roles role) bool {
	var buffer [maxListedBytes]byte
	return l.roles[string(l.fold(buffer[:0], word))]&roles != 0
}

// maxListedBytes is more than the length of any word in a language's lists.
const maxListedBytes = 32

// fold appends word as the lists spell it: in lower case, with plain
// apostrophes. It appends nothing for a word that is too long to be listed.
func (l *language) fold(dst []byte, word string) []byte {
	if len(word) > maxListedBytes {
		return dst
	}
	for _, r := range word {
		if l.isApostrophe(r) {
			r = '\''
		}
		dst = utf8.AppendRune(dst, unicode.ToLower(r))
	}
	return dst
}

func (l *language) isClitic(word string) bool {
	var buffer [maxListedBytes]byte
	return slices.Contains(l.clitics, string(l.fold(buffer[:0], word)))
}

// endsInAbbreviation is true of compounds such as Goethestr.
func (l *language) endsInAbbreviation(word string) bool {
	return slices.ContainsFunc(l.endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
