package stages_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

func TestProgressFollowsASlowStepAndNotTheReader(t *testing.T) {
	// Each sentence is a batch, and all are read long before the first is finished.
	in := inputOf(t, "in.discbracket", strings.Repeat(flatTree(4000), 4))
	slow := stages.Transform("slow", nil, func(*tree.Sentence) error {
		time.Sleep(25 * time.Second)
		return nil
	})
	// Parquet is left out: its pooled compressors cannot pass between bubbles.
	for kind, out := range map[string]stages.Output{
		"a file":          {Path: t.TempDir() + "/out.discbracket"},
		"a file for each": {Path: t.TempDir() + "/out/", To: "alpino"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var log bytes.Buffer
			job := stages.Job{Log: zerolog.New(zerolog.SyncWriter(&log)), Workers: 1}
			must(t, job.Run(t.Context(), in, out, slow))
			if got, want := reportedSentences(t, log.Bytes()), []int{1, 2, 3}; !slices.Equal(got, want) {
				t.Errorf("%s: each half minute reports %v sentences, want %v", kind, got, want)
			}
		})
	}
}

func flatTree(words int) string {
	var line strings.Builder
	for i := range words {
		line.WriteString(" (N " + strconv.Itoa(i) + "=word)")
	}
	return "(ROOT" + line.String() + ")\n"
}

func reportedSentences(t *testing.T, log []byte) (counts []int) {
	for line := range bytes.Lines(log) {
		var event struct {
			Message   string
			Sentences int
		}
		must(t, json.Unmarshal(line, &event))
		if event.Message == "progress" {
			counts = append(counts, event.Sentences)
		}
	}
	return counts
}
