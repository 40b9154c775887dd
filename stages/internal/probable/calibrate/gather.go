package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/parse"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/tree"
)

// A trial is how one query fares on some gold sentences.
type trial struct {
	Query     string
	Sentences []sentence
}

type sentence struct {
	Words      int
	Gold       map[string]int `json:",omitempty"` // matches, by variant
	Candidates []candidate    `json:",omitempty"`
}

type candidate struct {
	probable.Evidence
	Right   bool
	Variant string `json:",omitempty"`
}

// A study is a model's trials of every named query that its scheme has.
type study struct {
	Model     string
	Info      parser.Info
	Dev, Test []trial
}

// goldFiles returns the gold trees of a language, under the folder of the data.
func goldFiles(data, language string) (dev, test corpus.Input, err error) {
	in := func(paths ...string) corpus.Input {
		return corpus.Input{Paths: paths, SkipBad: true, Transforms: corpus.Transforms{RootAttach: true}}
	}
	switch language {
	case "nl":
		return in(data + "/alpino/full/dev.export.gz"), in(data + "/alpino/full/test.export.gz"), nil
	case "de":
		files, _ := filepath.Glob(data + "/pcc/xml/*.xml") // none is reported as no input
		return in(files[:len(files)/2]...), in(files[len(files)/2:]...), nil
	case "en":
		dev, test = in(data+"/english/masc/dev"), in(data+"/english/masc/test")
		dev.Traces, test.Traces = formats.AttachTraces, formats.AttachTraces
		return dev, test, nil
	}
	return dev, test, fmt.Errorf("there are no gold trees for the language %q", language)
}

func studyOf(ctx context.Context, name, cache string, withTest bool) (study, error) {
	data := os.Getenv("CROSSBRANCH_DATA")
	if data == "" {
		return study{}, errors.New("CROSSBRANCH_DATA must name the folder of the treebanks")
	}
	model, err := builtIn.Decode(name)
	if err != nil {
		return study{}, err
	}
	s := study{Model: name, Info: model.Info()}
	e := &env.Env{Log: zerolog.Nop(), Protected: new(env.Protected), LastLine: new(env.LastLine)}
	trialsOf := func(part string, in corpus.Input) ([]trial, error) {
		file := fmt.Sprintf("%s-%x-%s.json", s.Info.Hash, crc32.ChecksumIEEE([]byte(configs.Queries)), part)
		return cached(cache, file, func() ([]trial, error) { return trialsOn(ctx, e, in, model) })
	}
	dev, test, err := goldFiles(data, s.Info.Language)
	if err == nil {
		err = parse.OpenEncoder(ctx, e, model, "")
	}
	if err == nil {
		s.Dev, err = trialsOf("dev", dev)
	}
	if err == nil && withTest {
		s.Test, err = trialsOf("test", test)
	}
	return s, err
}

// cached returns what a file in the folder has, or else gathers that. No folder keeps nothing.
func cached(folder, file string, gather func() ([]trial, error)) (trials []trial, err error) {
	if folder == "" {
		return gather()
	}
	path := filepath.Join(folder, file)
	if stored, err := os.ReadFile(path); err == nil {
		err = json.Unmarshal(stored, &trials)
		return trials, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	if trials, err = gather(); err != nil {
		return nil, err
	}
	stored, err := json.Marshal(trials)
	if err != nil {
		return nil, err
	}
	return trials, atomicfile.WriteFile(path, stored)
}

func trialsOn(ctx context.Context, e *env.Env, in corpus.Input, model *parser.Model) (trials []trial, err error) {
	reader, err := corpus.Read(ctx, e, in, corpus.Use{IgnoreHeads: true})
	if err != nil {
		return nil, err
	}
	gold, err := pipeline.Collect(ctx, reader.Sentences())
	if err != nil {
		return nil, err
	}
	trials, finders, err := newTrials(e, reader.Corpus())
	first, firstErr := model.NewParser(parser.Options{})
	second, secondErr := model.NewParser(probable.ParserOptions())
	if err := errors.Join(err, firstErr, secondErr); err != nil {
		return nil, err
	}
	const batchSentences = 50 // each has 32 trees
	for batch := range slices.Chunk(gold, batchSentences) {
		parses := bare(batch)
		first.Parse(parses) // as the parse command would
		for i, best := range probable.Reparse(second, parses) {
			for q, finder := range finders {
				trials[q].Sentences = append(trials[q].Sentences, judge(finder, batch[i], finder.Find(parses[i], best)))
			}
		}
	}
	return trials, nil
}

// newTrials returns an empty trial and a finder for each named query of the corpus's scheme.
func newTrials(e *env.Env, c *corpus.Corpus) (trials []trial, finders []*probable.Finder, err error) {
	all, err := queries.All(queries.Choice{})
	if err != nil {
		return nil, nil, err
	}
	for _, named := range all {
		if named.Texts[c.Scheme()] == "" {
			continue
		}
		q, err := queries.Compile(e, queries.Choice{Text: "@" + named.Name}, c)
		if err != nil {
			return nil, nil, err
		}
		finder, err := probable.NewFinder(q, q.Heads)
		if err != nil {
			return nil, nil, err
		}
		trials, finders = append(trials, trial{Query: named.Name}), append(finders, finder)
	}
	return trials, finders, nil
}

// bare returns the sentences with nothing but their words' forms.
func bare(gold []*tree.Sentence) (sentences []*tree.Sentence) {
	for _, s := range gold {
		words := make([]tree.Word, len(s.Words))
		for i, word := range s.Words {
			words[i].Form = word.Form
		}
		sentences = append(sentences, &tree.Sentence{Words: words})
	}
	return sentences
}

func judge(finder *probable.Finder, gold *tree.Sentence, candidates []probable.Candidate) sentence {
	s, right := sentence{Words: len(gold.Words), Gold: map[string]int{}}, map[string]bool{}
	for _, match := range finder.Matches(gold) {
		right[match.Key] = true
		s.Gold[finder.Variant(gold, match.Nodes)]++
	}
	for _, c := range candidates {
		s.Candidates = append(s.Candidates, candidate{c.Evidence(), right[c.Key], finder.Variant(c.Sentence, c.Nodes)})
	}
	return s
}
