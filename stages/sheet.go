package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/search"
)

type (
	// Reparsing says which Model finds the next-best trees. The zero value is the one that
	// parsed the corpus.
	Reparsing = search.Reparsing

	// CheckOptions give a sheet's Size and its Seed.
	CheckOptions = search.CheckOptions

	// A Sheet has Rows of candidates to judge. Its Correct takes the Counts of its search, and
	// returns them with what the verdicts so far make of each. That only computes, so it can
	// follow every verdict. A Sheet serves one goroutine while its verdicts change.
	Sheet = search.Sheet

	// A SheetRow is a Match with a Number, a Verdict and a Note.
	SheetRow = search.Row

	// Corrected are the estimates that a sheet gives for a Count.
	Corrected = search.Corrected
)

// Probable returns the search for every candidate among each sentence's best trees. It parses
// all that it goes through again, and gives each match its Probability.
func (s *Search) Probable(ctx context.Context, with Reparsing) (*Search, error) {
	wider, err := s.search.Probable(ctx, s.job.sharedEnv(), s.job.shelf(), with)
	if err != nil {
		return nil, err
	}
	return &Search{job: s.job, search: wider}, nil
}

// Check draws a sheet of candidates. Of a large corpus it parses only a sample again.
func (s *Search) Check(ctx context.Context, options CheckOptions) (*Sheet, error) {
	return s.search.Check(ctx, s.job.sharedEnv(), s.job.shelf(), options)
}

// ReadSheet reads a sheet that was drawn for this search, in any table format.
func (s *Search) ReadSheet(path string) (*Sheet, error) {
	return s.search.ReadSheet(s.job.sharedEnv(), path)
}

// Judge stores the verdict and the note of the row with that Number in a sheet's file, and
// returns the sheet as it then is. All else in the file stays, such as other people's
// verdicts and columns. The file is replaced whole or not at all.
func (s *Search) Judge(path string, row int, verdict estimate.Verdict, note string) (*Sheet, error) {
	return s.search.Judge(s.job.sharedEnv(), path, row, verdict, note)
}

// WriteSheet stores a new sheet. It refuses to replace a file that has verdicts.
func (j *Job) WriteSheet(sheet *Sheet, out Output) error {
	return search.WriteSheet(j.sharedEnv(), run.Output(out), sheet)
}
