package search

import (
	"context"
	"errors"
	"strconv"

	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/step"
)

// some returns the matches that Sample and Limit leave, and how they were found.
func (s *Search) some(ctx context.Context, sc seeker, options Options) (matches []queries.Match, settings step.Settings, err error) {
	if options.Sample > 0 {
		matches, settings, err = sample(ctx, sc, options.Sample, options.Seed)
	} else {
		settings, err = sc.each(ctx, func(f found) error {
			if matches = append(matches, f.matches...); len(matches) >= options.Limit {
				return errEnough
			}
			return nil
		})
	}
	if errors.Is(err, errEnough) {
		settings, err = s.corpus.Provenance().With(sc.run().Step.Settings).With(step.Settings{"command": "search"}), nil
	}
	if options.Limit > 0 {
		settings = settings.With(step.Settings{"limit": strconv.Itoa(options.Limit)})
	}
	return upTo(matches, options.Limit), settings, err
}

var errEnough = errors.New("the limit is reached")

// upTo keeps all items if limit is 0.
func upTo[T any](items []T, limit int) []T {
	if limit > 0 && limit < len(items) {
		return items[:limit]
	}
	return items
}
