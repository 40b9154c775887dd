package stages

import (
	"context"
	"maps"
	"slices"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// EvalOptions say what [Job.Eval] reports beyond its summary.
type EvalOptions struct {
	Params   string // a parameter file, proper or spmrl; proper if empty
	Cutoff   int    // if not 0, in place of the parameters' own
	DiscOnly bool

	IgnoreIDs bool // pair sentences by their place and words alone

	Breakdowns []metrics.Dimension
	Top        int // how many labels, functions and tags to print; 0 for all

	Bootstrap bool   // give confidence intervals
	Against   string // other parses of the same sentences, to test the difference
	metrics.Resampling

	// Scores, unless it names no path and no format, gets a row for each
	// sentence. On standard output, those take the place of the summary.
	Scores Output
	JSON   bool
}

// A scoreRow is the score of one sentence.
type scoreRow struct {
	Source        string       `table:"source"`
	Sentence      int64        `table:"sentence"`
	ID            string       `table:"id"`
	Length        int32        `table:"length"`
	Status        *tree.Status `table:"status"`
	Gold          int32        `table:"gold_brackets"`
	Candidate     int32        `table:"candidate_brackets"`
	Matched       int32        `table:"matched"`
	Precision     *float64     `table:"precision"`
	Recall        *float64     `table:"recall"`
	F1            *float64     `table:"f1"`
	Exact         bool         `table:"exact"`
	DiscGold      int32        `table:"disc_gold_brackets"`
	DiscCandidate int32        `table:"disc_candidate_brackets"`
	DiscMatched   int32        `table:"disc_matched"`
	ScoredWords   int32        `table:"scored_words"`
	CorrectTags   int32        `table:"correct_tags"`
}

func newScoreRow(s scored) scoreRow {
	gold, parse, c := s.sentences[0], s.sentences[1], s.comparisons[0]
	all, disc := c.All.Brackets, c.Disc.Brackets
	ifAny := func(brackets int, score float64) *float64 {
		if brackets == 0 {
			return nil
		}
		return &score
	}
	row := scoreRow{
		Source: gold.Source, Sentence: gold.Number, ID: gold.ID, Length: int32(c.Length),
		Gold: int32(all.Gold), Candidate: int32(all.Candidate), Matched: int32(all.Matched), Exact: c.All.Exact == 1,
		Precision: ifAny(all.Candidate, all.Precision()), Recall: ifAny(all.Gold, all.Recall()), F1: ifAny(all.Gold+all.Candidate, all.F1()),
		DiscGold: int32(disc.Gold), DiscCandidate: int32(disc.Candidate), DiscMatched: int32(disc.Matched),
		ScoredWords: int32(c.All.Words), CorrectTags: int32(c.All.CorrectTags),
	}
	if parse.Parse != nil {
		row.Status = &parse.Parse.Status
	}
	return row
}

// Eval scores parses against the gold trees of the same sentences, in the same
// order, and prints a summary.
func (j *Job) Eval(ctx context.Context, gold, parses Input, options EvalOptions) error {
	wantRows := options.Scores.Path != "" || options.Scores.To != ""
	if wantRows && options.Scores.isStdout() && options.JSON {
		return usage.Errorf("standard output cannot take both --json and the sentences' scores: name a file with -o")
	}
	params, err := j.loadParams(options)
	if err != nil {
		return err
	}
	sides := []Input{gold, parses}
	if options.Against != "" {
		parses.Paths = []string{options.Against}
		sides = append(sides, parses)
	}
	source, err := j.compare(sides, params, options.IgnoreIDs)
	if err != nil {
		return err
	}
	e := newEvaluator(j, params, options, len(sides)-1)
	if wantRows {
		err = e.writeRows(ctx, source)
	} else {
		err = pipeline.Run(ctx, source, pipeline.ForEach(e.include))
	}
	if err != nil {
		return err
	}
	e.warn(gold.Paths[0], sides[1].Paths[0])
	switch {
	case wantRows && options.Scores.isStdout():
		return nil
	case options.JSON:
		return e.printJSON()
	}
	return e.printTables()
}

func (j *Job) loadParams(options EvalOptions) (params *metrics.Params, err error) {
	if params = metrics.Proper(); options.Params != "" {
		if params, err = metrics.LoadParams(options.Params); err != nil {
			return nil, err
		}
	}
	for _, measure := range params.Unsupported {
		j.Log.Warn().Msgf("%s asks for %s, which eval does not compute", params.Name, measure)
	}
	if options.Cutoff != 0 {
		params.Cutoff = options.Cutoff
	}
	params.DiscOnly = params.DiscOnly || options.DiscOnly
	j.protect(options.Params)
	j.record("command", "eval")
	j.record("params", params.Name)
	return params, nil
}

// attachmentSample is how many trees tell whether a side is root-attached.
const attachmentSample = 200

// An evaluator gathers what the report needs.
type evaluator struct {
	job     *Job
	options EvalOptions

	evaluation *metrics.Evaluation
	breakdown  metrics.Breakdown
	parsers    []sentenceCounts // filled only for resampling
	statuses   map[tree.Status]int

	goldSample, parseSample []*tree.Sentence
}

// sentenceCounts are one parser's counts for each sentence.
type sentenceCounts struct{ all, disc []metrics.Counts }

func newEvaluator(j *Job, params *metrics.Params, options EvalOptions, parsers int) *evaluator {
	e := &evaluator{job: j, options: options, evaluation: metrics.NewEvaluation(params), statuses: map[tree.Status]int{}}
	e.breakdown.DiscOnly = params.DiscOnly
	if options.Bootstrap || options.Against != "" {
		e.parsers = make([]sentenceCounts, parsers)
	}
	return e
}

func (e *evaluator) include(batch []scored) error {
	for _, s := range batch {
		e.evaluation.Include(s.comparisons[0])
		if len(e.options.Breakdowns) > 0 {
			e.breakdown.Include(s.comparisons[0])
		}
		for i := range e.parsers {
			counts, c := &e.parsers[i], s.comparisons[i]
			counts.all, counts.disc = append(counts.all, c.All.Brackets), append(counts.disc, c.Disc.Brackets)
		}
		gold, parse := s.sentences[0], s.sentences[1]
		if parse.Parse != nil && parse.Parse.Status != tree.StatusOK {
			e.statuses[parse.Parse.Status]++
		}
		if len(e.goldSample) < attachmentSample {
			e.goldSample, e.parseSample = append(e.goldSample, gold), append(e.parseSample, parse)
		}
	}
	return nil
}

func (e *evaluator) writeRows(ctx context.Context, source pipeline.Source[[]scored]) error {
	encoder, err := rowEncoder[scoreRow](e.options.Scores, "scores")
	if err != nil {
		return err
	}
	rows := pipeline.Through(source, pipeline.Map(func(batch []scored) ([]scoreRow, error) {
		rows := make([]scoreRow, len(batch))
		for i, s := range batch {
			rows[i] = newScoreRow(s)
		}
		return rows, e.include(batch)
	}))
	return writeFile(ctx, e.job, rows, e.options.Scores, encoder, false)
}

// warn says what may make the scores mean less than they seem to.
func (e *evaluator) warn(gold, parses string) {
	if attached := tree.LooksAttached(e.goldSample); attached != tree.LooksAttached(e.parseSample) {
		if !attached {
			gold, parses = parses, gold
		}
		e.job.Log.Warn().Msgf("%s looks root-attached and %s does not, which can lower the scores; --root-attach attaches both", gold, parses)
	}
	for _, status := range slices.Sorted(maps.Keys(e.statuses)) {
		e.job.Log.Info().Int("sentences", e.statuses[status]).Msgf("parses with status %s are scored as they stand", status)
	}
}
