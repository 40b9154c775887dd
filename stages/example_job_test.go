package stages_test

import (
	"context"
	"log"

	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

// A stage of one's own stands between reading and writing. This one keeps the
// discontinuous trees.
func ExampleJob() {
	var job stages.Job
	trees, err := job.Read(stages.Input{Paths: []string{"testdata/two.discbracket"}})
	if err != nil {
		log.Fatal(err)
	}
	hasGap := pipeline.Filter(func(s *tree.Sentence) bool { return s.GapDegree() > 0 })

	if err := job.Write(context.Background(), pipeline.Through(trees, hasGap), stages.Output{To: "tokens"}); err != nil {
		log.Fatal(err)
	}
	// Output: Darüber wird nachgedacht
}
