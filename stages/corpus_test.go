package stages_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

// numbered returns trees whose first word is their number.
func numbered(count int) string {
	var trees strings.Builder
	for i := range count {
		fmt.Fprintf(&trees, "(ROOT (S (CARD 0=%d) (VVFIN 1=ist)%s))\n", i, strings.Repeat(" (ADV 2=da)", i%2))
	}
	return trees.String()
}

func TestAPassageIsTheSameInEveryStoreAndForManyGoroutines(t *testing.T) {
	var job stages.Job
	plain := inputOf(t, "a.discbracket", numbered(3000))
	plain.Paths = append(plain.Paths, inputOf(t, "b.discbracket", numbered(5)).Paths...)
	corpora := []stages.Input{plain}
	for _, name := range []string{"all.parquet", "all.arrow", "all.jsonl", "set/"} {
		path := t.TempDir() + "/" + name
		must(t, job.Convert(t.Context(), plain, stages.Output{Path: path}))
		corpora = append(corpora, stages.Input{Paths: []string{path}})
	}
	for _, in := range corpora {
		c, err := job.Open(t.Context(), in)
		must(t, err)
		var group sync.WaitGroup
		for _, test := range []struct {
			source int
			number int64
			want   string
		}{{0, 0, "[0] 1 2"}, {0, 1501, "1499 1500 [1501] 1502 1503"}, {0, 2999, "2997 2998 [2999]"}, {1, 1, "0 [1] 2 3"}, {1, 4, "2 3 [4]"}} {
			group.Go(func() {
				passage, err := c.Passage(t.Context(), plain.Paths[test.source], test.number, 2)
				var got []string
				for _, s := range slices.Concat(passage.Before, []*tree.Sentence{passage.Sentence}, passage.After) {
					if s != nil && s == passage.Sentence {
						got = append(got, "["+s.Words[0].Form+"]")
					} else if s != nil {
						got = append(got, s.Words[0].Form)
					}
				}
				if strings.Join(got, " ") != test.want {
					t.Errorf("%s: got %v and %v, want %s", in.Paths, got, err, test.want)
				}
			})
		}
		group.Wait()
		if _, err := c.Passage(t.Context(), plain.Paths[1], 5, 1); !errors.Is(err, stages.ErrNoSentence) {
			t.Errorf("%s: past the end: %v", in.Paths, err)
		}
	}
}

func TestMatchesStopWithTheirLoopOrTheirContext(t *testing.T) {
	var job stages.Job
	c, err := job.Open(t.Context(), inputOf(t, "a.discbracket", numbered(20000)))
	must(t, err)
	s, err := c.Search(stages.Query{Text: `[pos="ADV"]`})
	must(t, err)
	for match, err := range s.Matches(t.Context()) {
		if err != nil || match.Sentence.Number != 1 {
			t.Errorf("the first match is %v, %v", match, err)
		}
		break
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, err = range s.Matches(ctx) {
		cancel()
	}
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a search that was stopped ends in %v", err)
	}
	if sample, err := s.Sample(t.Context(), 7, 1); len(sample) != 7 || err != nil {
		t.Errorf("a sample of %d: %v", len(sample), err)
	}
}
