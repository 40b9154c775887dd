package search

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/parse"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

var lineBreak = regexp.MustCompile(`\n *`)

// fromExample returns the query for options.Example, on one line.
func fromExample(ctx context.Context, e *env.Env, c *corpus.Corpus, shelf models.Shelf, options Options) (string, error) {
	example, err := query.ParseExample(options.Example, cmp.Or(options.Match, query.ByTag))
	if err != nil {
		return "", usage.Errorf("%w", err)
	}
	s, err := ParseExample(ctx, e, c, shelf, options.Reparsing, example.Text)
	if err != nil {
		return "", err
	}
	marks, err := example.Marks(s)
	if err != nil {
		return "", usage.Errorf("%w", err)
	}
	made, err := query.FromExample(s, marks, !options.AnyOrder)
	if err != nil {
		return "", usage.Errorf("%w", err)
	}
	return lineBreak.ReplaceAllString(made, " "), nil
}

// ParseExample parses a text as one sentence, and leaves out what the corpus's trees lack.
func ParseExample(ctx context.Context, e *env.Env, c *corpus.Corpus, shelf models.Shelf, with Reparsing, example string) (*tree.Sentence, error) {
	model, err := ModelFor(ctx, e, c, shelf, with)
	if err != nil {
		return nil, err
	}
	cutter := text.NewCutter(&formats.Input{ReadOptions: formats.ReadOptions{Language: model.Info().Language}})
	sentences := slices.Collect(cutter.Lines(strings.Join(strings.Fields(example), " ")))
	if len(sentences) != 1 {
		return nil, usage.Errorf("the example must be one sentence")
	}
	work, err := step.Start(parse.Step(e.Log, model, parser.Options{}))
	if err != nil {
		return nil, err
	}
	if sentences, err = work(sentences); err != nil {
		return nil, err
	}
	s := sentences[0]
	if c.Input().PennGaps {
		penn.Restore(s)
	}
	if !c.HasFunctions() {
		for node := range s.Root.Preorder() {
			node.Function = ""
		}
	}
	if !slices.ContainsFunc(c.Start(), hasLemmas) {
		for i := range s.Words {
			s.Words[i].Lemma = ""
		}
	}
	return s, nil
}

func hasLemmas(s *tree.Sentence) bool {
	return slices.ContainsFunc(s.Words, func(w tree.Word) bool { return w.Lemma != "" })
}
