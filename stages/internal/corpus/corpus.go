// Package corpus opens the files that a user names, once, and knows what they
// are: their language, scheme, heads and columns, and how they were made. Its
// Readers give the transformed sentences, of which a shard takes its share and a
// resume skips what is done.
package corpus

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/index"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/tree"
)

// A Corpus is an input whose files have been listed. All that it says of itself
// follows from one sample, which is taken when it is first needed. It is safe for
// concurrent use, but a pipe gives its sentences only once.
type Corpus struct {
	in    Input
	files []inputs.File
	rules *tree.HeadRules // that in.Heads names, if any

	sample    func() *sample
	checksums bool // whether the sample notes those of the files that it opens

	directory directory
	stamps    *index.Stamps

	mutex   sync.Mutex
	tapped  *pipe                     // nil unless the sample has begun a pipe
	streams map[string]*formats.Input // pipes that are open already
	drained bool                      // whether a reader has taken the pipes
}

// Open lists the input's files. It reports a missing one, or a wrong option.
// Once ctx is done, nothing waits for a pipe any longer.
func Open(ctx context.Context, e *env.Env, in Input) (*Corpus, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	c := &Corpus{in: in, stamps: new(index.Stamps)}
	var err error
	if in.Heads != "" {
		if c.rules, err = headrules.Load(in.Heads); err != nil {
			return nil, err
		}
	}
	files, err := List(e, in)
	if err != nil {
		return nil, err
	}
	e.Protected.Add(in.Tags, in.Heads)
	return c.Part(ctx, files, nil), nil
}

func (in Input) check() error {
	switch {
	case in.MaxLength > 0 && in.MinLength > in.MaxLength:
		_, err := Length(in.MinLength, in.MaxLength).NewWorker()
		return err
	case in.Split == "" && len(in.Exclude) > 0:
		return usage.Errorf("--exclude needs --split")
	}
	return CheckShard(cmp.Or(in.Shard, Shard{Count: 1}))
}

// Part returns the corpus of some of c's files. Those that are pipes may be open
// already, and are then among streams.
func (c *Corpus) Part(ctx context.Context, files []inputs.File, streams map[string]*formats.Input) *Corpus {
	part := &Corpus{in: c.in, files: files, rules: c.rules, stamps: c.stamps, streams: streams}
	part.sample = sync.OnceValue(func() *sample { return part.takeSample(ctx) })
	return part
}

// Input returns what the corpus was opened with.
func (c *Corpus) Input() Input { return c.in }

// Files are in the order in which they are read.
func (c *Corpus) Files() []inputs.File { return c.files }

// HasStream reports whether one of the files is a pipe or a keyboard.
func (c *Corpus) HasStream() bool {
	return slices.ContainsFunc(c.files, func(file inputs.File) bool { return file.Stream })
}

// Start returns the first sentences as the files have them, which are the same
// for every shard and resume. They must not be changed.
func (c *Corpus) Start() []*tree.Sentence { return c.sample().sentences }

// Format is that of the first file, or zero if that cannot be read.
func (c *Corpus) Format() formats.Format { return c.sample().format }

// Columns name and type what the corpus says of its documents. They are nil if
// there is no sentence to tell.
func (c *Corpus) Columns() []tree.Field {
	start := c.Start()
	if len(start) == 0 {
		return nil
	}
	columns := []tree.Field{}
	for _, field := range start[0].Fields {
		columns = append(columns, tree.Field{Name: field.Name, Type: field.Type})
	}
	return columns
}

// Language is the code that the input names, else the one that the corpus was
// made with, else that of its start. It is empty if none is known.
func (c *Corpus) Language() string {
	made := c.Provenance()["lang"]
	if strings.Contains(made, mixed) {
		made = ""
	}
	return cmp.Or(c.in.Language, made, c.ApparentLanguage())
}

// ApparentLanguage goes by the longest start that is clearly in one language, and
// looks no further than the first source that shows one.
func (c *Corpus) ApparentLanguage() (language string) {
	var guesser text.Guesser
	for i, s := range c.Start() {
		if language != "" && s.Source != c.Start()[i-1].Source {
			break
		}
		guesser.Add(s)
		if sofar := guesser.Language(); sofar != text.Unknown {
			language = sofar
		}
	}
	return language
}

// Schemes lists the annotation schemes that are recognised.
func Schemes() []string { return []string{"alpino", "negra", "penn"} }

// Scheme is one of Schemes, by the tags alone, or empty.
func (c *Corpus) Scheme() string {
	var tagged []*tree.Sentence
	for _, s := range c.headSample() {
		tagged = append(tagged, &tree.Sentence{Words: s.Words})
	}
	if rules, _ := headrules.Recognise(tagged); slices.Contains(Schemes(), rules.Name()) {
		return rules.Name()
	}
	return ""
}

// HasFunctions reports whether the first trees have labels on their edges.
func (c *Corpus) HasFunctions() bool { return slices.ContainsFunc(c.Start(), HasFunctions) }

// HasFunctions reports whether s has a tree with a label on an edge.
func HasFunctions(s *tree.Sentence) bool {
	if s.Root == nil {
		return false
	}
	for node := range s.Root.Preorder() {
		if strings.Trim(node.Function, "-") != "" {
			return true
		}
	}
	return false
}

// IsEarlier reports whether the corpus is read as an earlier release read it, to
// finish a data set which that release began.
func (c *Corpus) IsEarlier() bool { return c.in.Reading != 0 && c.in.Reading < reading.Today }
