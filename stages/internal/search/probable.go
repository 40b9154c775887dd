package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/parse"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Reparsing says which model finds the next-best trees of a corpus's sentences.
type Reparsing struct {
	// Model is a file, or else a name in Job.Models. If it is empty, it is the one that
	// parsed the corpus.
	Model string

	// Encoder is a folder with the model's pretrained encoder, which is then not downloaded.
	Encoder string
}

// A ranker gives a search its candidates.
type ranker struct {
	model       *parser.Model
	calibration probable.Calibration
}

// Probable returns the search for every candidate among the best trees.
func (s *Search) Probable(ctx context.Context, e *env.Env, shelf models.Shelf, with Reparsing) (*Search, error) {
	if s.corpus.Input().RemovePunctuation {
		return nil, usage.Errorf("the sentences are parsed again, which needs the words that --remove-punctuation takes out")
	}
	if s.corpus.Input().PennGaps {
		return nil, usage.Errorf("the sentences are parsed again, into trees with gaps, so this does not go with --gaps penn")
	}
	model, err := ModelFor(ctx, e, s.corpus, shelf, with)
	if err != nil {
		return nil, err
	}
	calibration, err := probable.CalibrationOf(model.Info())
	if calibration.Borrowed {
		e.Log.Warn().Msg("the model has no calibration of its own, so its probabilities are rough")
	}
	wider := *s
	wider.ranker = &ranker{model, calibration}
	return &wider, err
}

// ModelFor returns the model with which a corpus is parsed again, with its encoder open.
func ModelFor(ctx context.Context, e *env.Env, c *corpus.Corpus, shelf models.Shelf, with Reparsing) (*parser.Model, error) {
	model, err := chooseModel(e, c, shelf, with.Model)
	if err != nil {
		return nil, err
	}
	return model, parse.OpenEncoder(ctx, e, model, with.Encoder)
}

func chooseModel(e *env.Env, c *corpus.Corpus, shelf models.Shelf, name string) (model *parser.Model, err error) {
	var doubt string
	if e.Protected.Add(name); name != "" {
		model, err = shelf.Load(name)
	} else {
		model, doubt, err = Maker(c, shelf)
	}
	if err != nil {
		return nil, err
	}
	if doubt != "" {
		e.Log.Warn().Msg(doubt)
	}
	if scheme := c.Scheme(); scheme != "" && !knowsTags(model, c.Start()) {
		return nil, usage.Errorf("the model does not know the corpus's tags, which are of the scheme %s: -m names one that does", scheme)
	}
	return model, nil
}

// Maker is as [models.Shelf.Maker]. A corpus too short to show its language goes by its scheme.
func Maker(c *corpus.Corpus, shelf models.Shelf) (model *parser.Model, doubt string, err error) {
	usual := map[string]string{"alpino": "nl", "negra": "de", "penn": "en"}
	return shelf.Maker(c.Provenance(), cmp.Or(usual[c.Scheme()], c.Language()))
}

func knowsTags(model *parser.Model, sentences []*tree.Sentence) bool {
	balance := 0
	for _, s := range sentences {
		for _, word := range s.Words {
			if balance--; model.KnowsTag(word.Tag) {
				balance += 2
			}
		}
	}
	return balance >= 0
}

// A seeker goes through a corpus once, as a scan does.
type seeker interface {
	run() run.Run[found]
	each(ctx context.Context, take func(found) error) (step.Settings, error)
	warnings() []string
	report()
}

func (s *Search) seek(e *env.Env, n need) seeker {
	if s.ranker == nil {
		return s.newScan(e, n)
	}
	return candidateScan{s.newScan(e, need{everySentence: true, context: n.context}), n.everySentence}
}

// A candidateScan parses again each sentence that its scan gives.
type candidateScan struct {
	*scan
	keepAll bool // even the sentences with no candidate
}

func (sc candidateScan) each(ctx context.Context, take func(found) error) (step.Settings, error) {
	settings, err := sc.run().Each(ctx, sc.env, take)
	if err == nil {
		sc.report()
	}
	return settings, err
}

func (sc candidateScan) run() run.Run[found] {
	r := sc.scan.run()
	plain := r.Step
	r.Step.Settings = sc.ranker.settings().With(plain.Settings)
	r.Step.NewWorker = func() (step.Worker[found], error) {
		scan, scanErr := step.Start(plain)
		rank, rankErr := sc.newRanking()
		return func(batch []*tree.Sentence) (results []found, err error) {
			if results, err = scan(batch); err != nil {
				return nil, err
			}
			sentences := make([]*tree.Sentence, len(results))
			for i, f := range results {
				sentences[i] = f.Sentence
			}
			for i, candidates := range rank(sentences) {
				results[i].matches = candidates
			}
			return slices.DeleteFunc(results, func(f found) bool { return len(f.matches) == 0 && !sc.keepAll }), nil
		}, errors.Join(scanErr, rankErr)
	}
	return r
}

func (r *ranker) settings() step.Settings {
	return step.Settings{"candidates_model_hash": r.model.Info().Hash, "calibration": cmp.Or(r.calibration.Hash, "mean")}
}

// newRanking returns a function for one goroutine that finds each sentence's candidates.
func (s *Search) newRanking() (func([]*tree.Sentence) [][]queries.Match, error) {
	p, parserErr := s.ranker.model.NewParser(probable.ParserOptions())
	finder, finderErr := probable.NewFinder(s.query, cmp.Or(s.query.Heads, s.corpus.NamedHeads()))
	wanted, filterErr := s.newFilter()
	return func(batch []*tree.Sentence) [][]queries.Match {
		all := make([][]queries.Match, len(batch))
		for i, best := range probable.Reparse(p, batch) {
			for _, c := range finder.Find(batch[i], best) {
				key := probable.Key(s.query.Name, finder.Variant(c.Sentence, c.Nodes))
				if c.Probability = s.ranker.calibration.Probability(key, c.Evidence()); wanted(c.Sentence, c.Nodes) {
					all[i] = append(all[i], c.Match)
				}
			}
		}
		return all
	}, errors.Join(parserErr, finderErr, filterErr)
}

// candidateColumns are what a table of candidates adds.
var candidateColumns = []matchColumn{
	{Column: table.Column{Name: "probability", Type: tree.FloatField}, of: func(m queries.Match) table.Cell {
		return table.FloatCell(math.Round(m.Probability*1e4) / 1e4)
	}},
	{Column: table.Column{Name: "in_best", Type: tree.BoolField}, of: func(m queries.Match) table.Cell {
		return table.FieldCell(tree.Field{Type: tree.BoolField, Value: strconv.FormatBool(m.InBest)})
	}},
}
