package workbench_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Two processes save into one folder as fast as they can, and are killed at random.
func TestWhatWasSavedOutlastsAKill(t *testing.T) {
	const rounds, rows = 6, 20
	path, question, rng := treebank(t), with("q", placements), rand.New(rand.NewPCG(1, 1))
	corpus, reader := must(os.ReadFile(path)), serveApart(t, path)
	reader.call("sheet", question, object{"size": rows})
	sentence := func(i int) []string { return []string{"source", path, "sentence", strconv.Itoa(i)} }

	// Each kind of work stores a rising number in one of some places, and reads it back.
	work := []struct {
		save func(c client, place, number int) error
		read func(place int) any
	}{{
		func(c client, place, number int) error {
			sheet, err := c.try(t.Context(), "sheet", question, nil)
			if err == nil {
				_, err = c.try(t.Context(), "verdict", question, object{"was": at(sheet.result, "rows", place), "verdict": "yes", "note": fmt.Sprint("n", number)})
			}
			return err
		},
		func(place int) any { return at(reader.call("sheet", question, nil).result, "rows", place, "note") },
	}, {
		func(c client, place, number int) error {
			draft, err := c.try(t.Context(), "draft", with(sentence(place)...), nil)
			if err == nil {
				tree := at(draft.result, "latest", "tree")
				at(tree, "words", 0).(object)["lemma"] = fmt.Sprint("n", number)
				_, err = c.try(t.Context(), "correction", with(sentence(place)...), object{"tree": tree, "revision": draft.result["revision"]})
			}
			return err
		},
		func(place int) any {
			return at(reader.call("draft", with(sentence(place)...), nil).result, "latest", "tree", "words", 0, "lemma")
		},
	}}

	var saved [2][rows]int
	for range rounds {
		var writers, begun sync.WaitGroup
		servers := []client{serveApart(t, path), serveApart(t, path)}
		for kind, w := range work {
			for half, c := range servers {
				begun.Add(1)
				writers.Go(func() {
					done := sync.OnceFunc(begun.Done)
					defer done()
					for place := half; ; place = (place + 2) % rows {
						if err := w.save(c, place, saved[kind][place]+1); err != nil {
							if strings.Contains(err.Error(), "message:") {
								t.Error(err)
							}
							return
						}
						saved[kind][place]++
						done()
					}
				})
			}
		}
		begun.Wait()
		for _, c := range servers {
			time.Sleep(time.Duration(rng.IntN(60_000)) * time.Microsecond)
			_ = c.process.Process.Kill()
		}
		writers.Wait()
		for kind, w := range work {
			for place, number := range saved[kind] {
				// One more may be on disk, of which the answer never came.
				if got := w.read(place); number > 0 && got != fmt.Sprint("n", number) && got != fmt.Sprint("n", number+1) {
					t.Fatalf("kind %d, place %d: %d was saved, and %v is there", kind, place, number, got)
				}
			}
		}
	}
	if saved[0][0] < rounds || saved[1][1] < rounds || !slices.Equal(corpus, must(os.ReadFile(path))) {
		t.Errorf("too little was saved (%v), or the corpus has changed", saved)
	}
}
