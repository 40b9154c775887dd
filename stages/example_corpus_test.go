package stages_test

import (
	"context"
	"fmt"

	"github.com/crossbranch/crossbranch/stages"
)

// A corpus is opened once. Its counts are values, and a match leads to its neighbours.
func ExampleCorpus() {
	ctx, job := context.Background(), stages.Job{}
	treebank, err := job.Open(ctx, stages.Input{Paths: []string{"testdata/two.discbracket"}})
	check(err)
	fmt.Println(treebank.Scheme(), treebank.Heads())

	verbs, err := treebank.Search(stages.Query{Text: `#phrase > #verb:[pos=/V.*/]`})
	check(err)
	counts, err := verbs.Count(ctx, "phrase.cat")
	check(err)
	for _, row := range counts.Rows {
		fmt.Println(row.Values[0].Value, row.Matches, "in", row.Words, "words")
	}

	inVP, err := verbs.Where("phrase.cat", "VP")
	check(err)
	for match, err := range inVP.Matches(ctx) {
		check(err)
		passage, err := treebank.Passage(ctx, match.Sentence.Source, match.Sentence.Number, 1)
		check(err)
		fmt.Println(passage.Sentence.Words[0].Form, "comes after", passage.Before[0].Words[1].Form)
	}
	// Output:
	// negra negra
	// S 2 in 5 words
	// VP 1 in 5 words
	// Darüber comes after denkt
}
