package eval

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// Options say what Job.Evaluate finds beyond the totals, and how Job.Eval
// prints it.
type Options struct {
	Params   string // a parameter file, proper or spmrl; proper if empty
	Cutoff   int    // if not 0, in place of the parameters' own
	DiscOnly bool
	Labels   []string // if any, only brackets with these labels count

	IgnoreIDs bool // pair sentences by their place and words alone

	Breakdowns []metrics.Dimension
	Top        int // how many labels, functions and tags to print; 0 for all

	Bootstrap bool   // give confidence intervals
	Against   string // other parses of the same sentences, to test the difference
	metrics.Resampling

	// Queries have their matches in the parses scored against those in gold. Two
	// matches are the same if their nodes have the same head words.
	Queries []queries.Choice

	// By divides the matches of each query by these columns, as a search counts them.
	By []string

	// Scores, unless it names no path and no format, gets a row for each
	// sentence. On standard output, those take the place of the summary.
	Scores run.Target
	JSON   bool
}

// A Result is what Job.Evaluate finds.
type Result struct {
	Totals    *metrics.Evaluation
	Breakdown *metrics.Breakdown // nil unless Breakdowns were asked for

	// Intervals of F1 come with Bootstrap, and its Differences with Against. Each
	// has the keys "all" and "disc", for all brackets and the discontinuous ones.
	Intervals   map[string]metrics.Interval
	Differences map[string]metrics.Difference

	Queries []metrics.Counts // of the matches of each query

	// QueryGroups has, for each query, a group of all its matches, and then one for each
	// of the values of By.
	QueryGroups [][]QueryGroup
}

// Run scores parses against the gold trees of the same sentences, in the same order.
func Run(ctx context.Context, e *env.Env, gold, parses corpus.Input, options Options) (Result, error) {
	if len(options.By) > 0 && len(options.Queries) == 0 {
		return Result{}, usage.Errorf("--by needs --query")
	}
	params, err := loadParams(e, options)
	if err != nil {
		return Result{}, err
	}
	sides := []corpus.Input{gold, parses}
	if options.Against != "" {
		other := parses
		other.Paths = []string{options.Against}
		sides = append(sides, other)
	}
	p, err := newPairing(ctx, e, sides, params, options.IgnoreIDs)
	if err != nil {
		return Result{}, err
	}
	sums := newEvaluator(e, params, options, len(sides)-1)
	if sums.queries, err = newQueryScorers(e, p.readers[0].Corpus(), options); err != nil {
		return Result{}, err
	}
	if options.Scores.Path != "" || options.Scores.To != "" {
		err = sums.writeRows(ctx, p)
	} else {
		err = pipeline.Run(ctx, p.scores(), pipeline.ForEach(sums.include))
	}
	if err != nil {
		return Result{}, err
	}
	sums.warn(gold.Paths[0], parses.Paths[0])
	return sums.result()
}

func loadParams(e *env.Env, options Options) (params *metrics.Params, err error) {
	if params = metrics.Proper(); options.Params != "" {
		if params, err = metrics.LoadParams(options.Params); err != nil {
			return nil, err
		}
	}
	for _, measure := range params.Unsupported {
		e.Log.Warn().Msgf("%s asks for %s, which eval does not compute", params.Name, measure)
	}
	if options.Cutoff != 0 {
		params.Cutoff = options.Cutoff
	}
	params.DiscOnly = params.DiscOnly || options.DiscOnly
	params.Labels = options.Labels
	e.Protected.Add(options.Params)
	return params, nil
}

// attachmentSample is how many trees tell whether a side is root-attached.
const attachmentSample = 200

// An evaluator gathers what the report needs.
type evaluator struct {
	env     *env.Env
	options Options

	evaluation *metrics.Evaluation
	breakdown  metrics.Breakdown
	parsers    []sentenceCounts // filled only for resampling
	statuses   map[tree.Status]int
	queries    []*queryScorer

	goldSample, parseSample []*tree.Sentence
}

// sentenceCounts are one parser's counts for each sentence, by scope.
type sentenceCounts map[string][]metrics.Counts

// A scope is the brackets that a score is about.
type scope struct {
	name string
	f1   float64
}

const allBrackets, discBrackets = "all", "disc"

func scopes(e *metrics.Evaluation) []scope {
	disc := scope{discBrackets, e.Disc.Brackets.F1()}
	if e.Params.DiscOnly {
		return []scope{disc}
	}
	return []scope{{allBrackets, e.All.Brackets.F1()}, disc}
}

func newEvaluator(surroundings *env.Env, params *metrics.Params, options Options, parsers int) *evaluator {
	e := &evaluator{env: surroundings, options: options, evaluation: metrics.NewEvaluation(params), statuses: map[tree.Status]int{}}
	e.breakdown.DiscOnly = params.DiscOnly
	if options.Bootstrap || options.Against != "" {
		for range parsers {
			e.parsers = append(e.parsers, sentenceCounts{})
		}
	}
	return e
}

func (e *evaluator) include(batch []scored) error {
	for _, s := range batch {
		e.evaluation.Include(s.comparisons[0])
		if len(e.options.Breakdowns) > 0 {
			e.breakdown.Include(s.comparisons[0])
		}
		for i, counts := range e.parsers {
			counts[allBrackets] = append(counts[allBrackets], s.comparisons[i].All.Brackets)
			counts[discBrackets] = append(counts[discBrackets], s.comparisons[i].Disc.Brackets)
		}
		gold, parse := s.sentences[0], s.sentences[1]
		if parse.Parse != nil && parse.Parse.Status != tree.StatusOK {
			e.statuses[parse.Parse.Status]++
		}
		if err := e.scoreQueries(gold, parse); err != nil {
			return err
		}
		if len(e.goldSample) < attachmentSample {
			e.goldSample, e.parseSample = append(e.goldSample, gold), append(e.parseSample, parse)
		}
	}
	return nil
}

func (e *evaluator) writeRows(ctx context.Context, p *pairing) error {
	layout, err := run.Rows[scoreRow](run.Output(e.options.Scores), "scores")
	if err != nil {
		return err
	}
	rows := pipeline.Through(p.scores(), pipeline.Map(func(batch []scored) ([]scoreRow, error) {
		rows := make([]scoreRow, len(batch))
		for i, s := range batch {
			rows[i] = newScoreRow(s)
		}
		return rows, e.include(batch)
	}))
	return run.File[scoreRow]{Output: run.Output(e.options.Scores), Layout: layout, Settings: p.settings}.Write(ctx, e.env, rows)
}

func (e *evaluator) result() (result Result, err error) {
	result = Result{Totals: e.evaluation, Intervals: map[string]metrics.Interval{}, Differences: map[string]metrics.Difference{}}
	if len(e.options.Breakdowns) > 0 {
		result.Breakdown = &e.breakdown
	}
	for _, scorer := range e.queries {
		scorer.report(e.env.Log)
		result.Queries = append(result.Queries, scorer.counts)
		result.QueryGroups = append(result.QueryGroups, scorer.groups())
	}
	for _, scope := range scopes(e.evaluation) {
		if e.options.Bootstrap {
			result.Intervals[scope.name] = e.options.F1Interval(e.parsers[0][scope.name])
		}
		if e.options.Against == "" {
			continue
		}
		if result.Differences[scope.name], err = e.options.Difference(e.parsers[0][scope.name], e.parsers[1][scope.name]); err != nil {
			return Result{}, err
		}
	}
	return result, nil
}

// warn says what may make the scores mean less than they seem to.
func (e *evaluator) warn(gold, parses string) {
	if attached := tree.LooksAttached(e.goldSample); attached != tree.LooksAttached(e.parseSample) {
		if !attached {
			gold, parses = parses, gold
		}
		e.env.Log.Warn().Msgf("%s looks root-attached and %s does not, which can lower the scores; --root-attach attaches both", gold, parses)
	}
	if brackets := e.evaluation.All.Brackets; len(e.options.Labels) > 0 && brackets.Gold+brackets.Candidate == 0 {
		e.env.Log.Warn().Msgf("no bracket has the label %s", strings.Join(e.options.Labels, " or "))
	}
	if len(e.queries) > 0 && slices.ContainsFunc(e.goldSample, corpus.HasFunctions) && !slices.ContainsFunc(e.parseSample, corpus.HasFunctions) {
		e.env.Log.Warn().Msg("the parses have no functions, so their head words may differ from gold's: store them as Parquet or export")
	}
	for _, status := range slices.Sorted(maps.Keys(e.statuses)) {
		e.env.Log.Info().Int("sentences", e.statuses[status]).Msgf("parses with status %s are scored as they stand", status)
	}
}
