package search

import (
	"context"
	"slices"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Options say what Job.Search looks for, and what it writes.
type Options struct {
	Query queries.Choice

	// Example, in place of the query's text, is a sentence as query.ParseExample reads it.
	// Its marked words are looked for by what Match says, or else by their tags. Unless
	// AnyOrder is set, they keep their order and their gaps.
	Example  string
	Match    query.Likeness
	AnyOrder bool

	// Count writes the number of matches in their place. By names what to count
	// by: columns, "order", features of nodes such as "v.lemma", or relations such as
	// "distance(host,clause)".
	Count bool
	By    []string

	Sample int // if above 0, only this many matches are written, drawn with Seed
	Seed   uint64
	Limit  int // if above 0, only the first so many are written

	// Context adds so many sentences of the same document on each side of a match.
	Context int

	// Probable takes every candidate among the best trees for a match, with its probability.
	Probable bool

	// Check, if above 0, writes a sheet of so many candidates to judge, drawn with Seed from
	// about CheckWords words. Checked names such a sheet, whose verdicts correct the counts.
	Check, CheckWords int
	Checked           string

	Reparsing // for Example, Probable and Check

	Draw      bool   // draw a tree for each match
	Sentences bool   // write each matching sentence once, even to a table
	Subtrees  bool   // write or draw each match's first node as a sentence of its own
	Color     string // "always", "never", or else only on a terminal

	// These shape the drawings, as they do Job.Draw's.
	HideFunctions, HideCaption, HideConfidence bool
	Width                                      int
}

// A view is a way of writing what is found.
type view struct {
	run.Layout[found]
	uses func(feature string) bool // as in a need

	isTreebank bool // it writes the sentences themselves
}

// Run writes the query's matches in the input.
func Run(ctx context.Context, e *env.Env, in corpus.Input, out run.Output, options Options, shelf models.Shelf) error {
	if err := options.check(out); err != nil {
		return err
	}
	if out.Gaps == penn.Gaps { // the query is about those trees too
		in.PennGaps, out.Gaps = true, ""
	}
	c, err := run.Open(ctx, e, in, out)
	if err != nil {
		return err
	}
	if options.Example != "" {
		if options.Query.Text, err = fromExample(ctx, e, c, shelf, options); err != nil {
			return err
		}
		e.Log.Info().Msg("the example's query: " + options.Query.Text)
	}
	s, err := New(e, c, options.Query)
	if err != nil {
		return err
	}
	if options.Check > 0 {
		return s.writeSheet(ctx, e, out, shelf, options)
	}
	if options.Probable {
		if s, err = s.Probable(ctx, e, shelf, options.Reparsing); err != nil {
			return err
		}
	}
	return s.write(ctx, e, out, options)
}

// Write stores a search's matches as Run does.
func (s *Search) Write(ctx context.Context, e *env.Env, out run.Output, options Options) error {
	if options.Query != (queries.Choice{}) || options.Example != "" || options.Probable || options.Check > 0 {
		return usage.Errorf("the search is made already, and takes no query, --example, --probable or --check")
	}
	if err := options.check(out); err != nil {
		return err
	}
	return s.write(ctx, e, out, options)
}

func (s *Search) write(ctx context.Context, e *env.Env, out run.Output, options Options) error {
	switch {
	case isPage(out):
		return s.writePage(ctx, e, out, options)
	case options.Count:
		if len(out.Columns) > 0 {
			e.Log.Warn().Msg("--columns has no effect on --count; --by divides a count")
		}
		return s.writeCounts(ctx, e, out, options)
	}
	return s.writeMatches(ctx, e, out, options)
}

func (o Options) check(out run.Output) error {
	switch {
	case o.Example != "" && (o.Query.Text != "" || o.Query.Syntax != "" || o.Query.XPath):
		return usage.Errorf("--example makes the query, and does not go with another, or with --syntax")
	case o.Example == "" && (o.Match != "" || o.AnyOrder):
		return usage.Errorf("--match and --any-order need --example")
	case isPage(out):
		return o.checkForPage(out)
	case o.Limit > 0 && (o.Check > 0 || o.Count || out.IsFolder()):
		return usage.Errorf("--limit does not go with --check, --count or a folder as the output")
	case o.Check > 0 && (o.Count || o.Checked != "" || o.Sample > 0 || o.Draw || o.Sentences):
		return usage.Errorf("--check writes a sheet, and does not go with --count, --checked, --sample, --draw or --sentences")
	case o.Subtrees && (o.Count || o.Check > 0 || o.Sentences || o.Context > 0 || out.IsFolder()):
		return usage.Errorf("--subtrees does not go with --count, --check, --sentences, --context or a folder for -o")
	case len(o.By) > 0 && !o.Count:
		return usage.Errorf("--by needs --count")
	case o.Checked != "" && (!o.Count || o.Probable):
		return usage.Errorf("--checked needs --count, and does not go with --probable")
	case o.CheckWords > 0 && o.Check == 0:
		return usage.Errorf("--check-words needs --check")
	case o.Count && (o.Sample > 0 || o.Draw || o.Sentences || o.Context > 0):
		return usage.Errorf("--count does not go with --sample, --draw, --sentences or --context")
	case !o.Draw && (o.HideFunctions || o.HideCaption || o.HideConfidence || o.Width > 0):
		return usage.Errorf("--no-functions, --no-caption, --no-confidence and --width need --draw")
	case o.Draw && (o.Sentences || o.Context > 0):
		return usage.Errorf("--draw does not go with --sentences or --context")
	case out.IsFolder() && (o.Count || o.Sample > 0 || o.Draw):
		return usage.Errorf("%s is a folder, and --count, --sample and --draw write a file", out.Path)
	}
	return nil
}

func (s *Search) writeMatches(ctx context.Context, e *env.Env, out run.Output, options Options) error {
	if out.Fields == nil {
		out.Fields = s.corpus.Columns()
	}
	if options.Context > 0 {
		out.Fields = slices.Concat(out.Fields, corpus.ContextColumns())
	}
	view, err := s.view(out, options)
	if err != nil {
		return err
	}
	sc := s.seek(e, need{uses: view.uses, context: options.Context, asStored: view.isTreebank})
	if options.Sample == 0 && options.Limit == 0 {
		r := sc.run()
		r.Output, r.Layout = out, view.Layout
		r.Step.Settings = step.Settings{"sentences": step.Flag(options.Sentences), "subtrees": step.Flag(options.Subtrees)}.With(r.Step.Settings)
		if err := r.Do(ctx, e); err != nil {
			return err
		}
		sc.report()
		return nil
	}
	var settings step.Settings
	file := run.File[found]{Output: out, Layout: view.Layout, SkipBad: s.corpus.Input().SkipBad, Settings: func() step.Settings { return settings }}
	return file.Write(ctx, e, func(ctx context.Context, results chan<- []found) (err error) {
		var matches []queries.Match
		if matches, settings, err = s.some(ctx, sc, options); err != nil {
			return err
		}
		return pipeline.Send(ctx, results, bySentence(matches))
	})
}

func bySentence(matches []queries.Match) (results []found) {
	for _, match := range matches {
		if n := len(results) - 1; n < 0 || results[n].Source != match.Sentence.Source || results[n].Number != match.Sentence.Number {
			results = append(results, found{Sentence: match.Sentence})
		}
		last := &results[len(results)-1]
		last.matches = append(last.matches, match)
	}
	return results
}

func (s *Search) view(out run.Output, options Options) (view, error) {
	switch {
	case options.Subtrees:
		options.Subtrees, options.Sentences = false, true
		whole, err := s.view(out, options)
		return subtrees(whole, s.query.Shown()), err
	case options.Draw:
		return drawings(s.query.Shown(), out, options)
	case out.IsUnnamed() && !options.Sentences && len(out.Columns) == 0:
		return concordance(s.query.Shown(), options.Color, s.ranker != nil), nil
	}
	fallback := table.TSV
	if options.Sentences {
		fallback = discbracket.Format
	}
	format, err := out.Format(fallback)
	switch {
	case err != nil:
		return view{}, err
	case format.Holds.Rows && !options.Sentences:
		return s.matchTable(format, out)
	}
	return view{Layout: run.SentencesOf(format, func(f found) *tree.Sentence { return f.Sentence }), isTreebank: true}, nil
}
