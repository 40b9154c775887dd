package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/crossbranch/crossbranch/pipeline"
)

func Example() {
	lines := pipeline.Values([]string{"darüber muss nachgedacht werden", "", "wat is er gebeurd"})
	notBlank := pipeline.Filter(func(line string) bool { return line != "" })
	split := pipeline.Parallel(4, func() (func(string) ([]string, error), error) {
		// What is made here belongs to one worker.
		return func(line string) ([]string, error) { return strings.Fields(line), nil }, nil
	})
	show := pipeline.ForEach(func(words []string) error {
		_, err := fmt.Println(len(words), words[0])
		return err
	})

	err := pipeline.Run(context.Background(), pipeline.Through(lines, pipeline.Chain(notBlank, split)), show)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 4 darüber
	// 4 wat
}

// A stage of one's own is a function. This one numbers its items.
func ExampleStage() {
	var number pipeline.Stage[string, string] = func(ctx context.Context, in <-chan string, out chan<- string) error {
		n := 0
		return pipeline.Each(ctx, in, func(word string) error {
			n++
			return pipeline.Send(ctx, out, fmt.Sprint(n, "=", word))
		})
	}
	words := pipeline.Values([]string{"wat", "nu"})
	fmt.Println(pipeline.Collect(context.Background(), pipeline.Through(words, number)))
	// Output: [1=wat 2=nu] <nil>
}
