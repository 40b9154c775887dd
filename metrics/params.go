package metrics

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/tree"
)

// Params say what counts in a score. They come from a file in EVALB's format,
// and are safe for concurrent use.
type Params struct {
	Name string

	Cutoff   int  // the longest sentence in the cut-off scores
	Labelled bool // whether a bracket's label must be right too
	DiscOnly bool // whether the file asks for the discontinuous scores alone

	// Labels, unless empty, are the only labels whose brackets count.
	Labels []string

	// Heads find the words that secondary edges are compared by, on both sides.
	// If nil, they are tree.AlpinoHeads, which go by functions such as HD.
	Heads *tree.HeadRules

	// Unsupported lists the measures that the file asks for in vain, like TED.
	Unsupported []string

	deleteRootWords                          bool
	deleteLabel, deleteWord, deleteForLength map[string]bool
	quoteLabel                               map[string]bool
	equalLabels, equalWords                  equivalence
}

// Identity returns a text that is the same for parameters that give the same
// bracket scores. Experiments store its hash, so later fields appear only if set.
func (p *Params) Identity() string {
	text := fmt.Sprintf("{ %v %v %v %v %v %v %v %v %v %v}", p.Cutoff, p.Labelled, p.DiscOnly, p.Unsupported,
		p.deleteRootWords, p.deleteLabel, p.deleteWord, p.deleteForLength, p.equalLabels, p.equalWords)
	if len(p.Labels)+len(p.quoteLabel) > 0 {
		text += fmt.Sprint(p.Labels, p.quoteLabel)
	}
	return text
}

var proper = sync.OnceValue(func() Params {
	params, err := LoadParams("proper")
	if err != nil {
		panic(err) // the file is built in
	}
	return *params
})

// Proper returns the field's usual parameters, under which the root and
// punctuation do not count.
func Proper() *Params {
	params := proper()
	return &params
}

// LoadParams returns the built-in parameters proper or spmrl, or else reads the
// named file. If proper.prm or spmrl.prm is not a file, it is built in too.
func LoadParams(name string) (*Params, error) {
	text, err := builtInParams(name + ".prm")
	if err != nil {
		text, err = textfile.Read(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		if text, err = builtInParams(name); err != nil {
			return nil, fmt.Errorf("%s is neither a parameter file nor one of the built-in proper and spmrl", name)
		}
	}
	if err != nil {
		return nil, err
	}
	return ReadParams(name, strings.NewReader(text))
}

func builtInParams(file string) (string, error) {
	data, err := configs.Eval.ReadFile("eval/" + file)
	return string(data), err
}

// ReadParams reads an EVALB parameter file, with disco-dop's further keys.
func ReadParams(name string, r io.Reader) (*Params, error) {
	p := &Params{
		Name: name, Cutoff: 40, Labelled: true,
		deleteLabel: map[string]bool{}, deleteWord: map[string]bool{}, deleteForLength: map[string]bool{},
		quoteLabel:  map[string]bool{},
		equalLabels: equivalence{}, equalWords: equivalence{},
	}
	in, err := formats.NewInput(r, name, formats.ReadOptions{})
	if err == nil {
		err = in.DecodeText()
	}
	if err != nil {
		return nil, err
	}
	lines, settings := formats.NewLines(in), 0
	for lines.Next() {
		fields := strings.Fields(lines.Text())
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if err := p.set(fields[0], fields[1:]); err != nil {
			return nil, in.Fault(lines.Number(), err)
		}
		settings++
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if settings == 0 {
		return nil, fmt.Errorf("%s: the file holds no parameters", name)
	}
	p.addSpellings()
	return p, nil
}

// addSpellings makes the parameters hold however a format spells a thing.
func (p *Params) addSpellings() {
	// Readers call every root ROOT.
	if p.deleteLabel["TOP"] || p.deleteLabel["VROOT"] || p.deleteLabel["S1"] {
		p.deleteLabel[tree.RootLabel] = true
	}
	if p.deleteLabel["$("] || p.deleteLabel["$["] {
		p.deleteLabel["$("], p.deleteLabel["$["] = true, true
	}
	p.equalLabels.join("$(", "$[")
	p.equalWords.join("(", "-LRB-")
	p.equalWords.join(")", "-RRB-")
}

func (p *Params) set(key string, values []string) error {
	switch key {
	case "DELETE_LABEL":
		return addValue(p.deleteLabel, key, values)
	case "DELETE_WORD":
		return addValue(p.deleteWord, key, values)
	case "DELETE_LABEL_FOR_LENGTH":
		return addValue(p.deleteForLength, key, values)
	case "EQ_LABEL":
		return addPair(p.equalLabels, key, values)
	case "EQ_WORD":
		return addPair(p.equalWords, key, values)
	case "QUOTE_LABEL":
		return addValue(p.quoteLabel, key, values)
	case "DEBUG", "MAX_ERROR":
		return nil // about EVALB's output, and mismatches that we never tolerate
	}
	number, err := strconv.Atoi(strings.Join(values, " "))
	switch key {
	case "CUTOFF_LEN":
		p.Cutoff = number
	case "LABELED":
		p.Labelled = number != 0
	case "DISC_ONLY":
		p.DiscOnly = number != 0
	case "DELETE_ROOT_PRETERMS":
		p.deleteRootWords = number != 0
	case "TED", "LA", "DEP":
		if number != 0 {
			p.Unsupported = append(p.Unsupported, key)
		}
	default:
		return fmt.Errorf("unknown parameter %.40q", key)
	}
	if err != nil || number < 0 {
		return fmt.Errorf("%s takes one whole number, 0 or more", key)
	}
	return nil
}

// restoresQuote reports whether a word counts although its gold tag is deleted.
// EVALB puts back a quotation mark that the parse has tagged as a word.
func (p *Params) restoresQuote(gold, parse tree.Word) bool {
	isQuote := gold.Form == "'" || gold.Form == `"` || gold.Form == "/"
	return isQuote && p.quoteLabel[gold.Tag] && p.quoteLabel[parse.Tag] && !p.deleteLabel[parse.Tag]
}

func addValue(set map[string]bool, key string, values []string) error {
	if len(values) != 1 {
		return fmt.Errorf("%s takes one value, not %d", key, len(values))
	}
	set[values[0]] = true
	return nil
}

func addPair(e equivalence, key string, values []string) error {
	if len(values) != 2 {
		return fmt.Errorf("%s takes two values, not %d", key, len(values))
	}
	e.join(values[0], values[1])
	return nil
}

// An equivalence maps each name to the one that stands for its class.
type equivalence map[string]string

func (e equivalence) class(name string) string {
	if class, ok := e[name]; ok {
		return class
	}
	return name
}

func (e equivalence) join(a, b string) {
	a, b = e.class(a), e.class(b)
	for name, class := range e {
		if class == b {
			e[name] = a
		}
	}
	e[b] = a
}
