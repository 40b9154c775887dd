package text_test

import (
	"fmt"

	"github.com/crossbranch/crossbranch/formats/text"
)

func ExampleSplit() {
	for _, sentence := range text.Split("Dr. Roth kam am 3. Mai. „Schön!“", "de") {
		for _, word := range sentence.Words {
			fmt.Printf("[%s %d]", word.Form, word.Start)
		}
		fmt.Println()
	}
	// Output:
	// [Dr. 0][Roth 4][kam 9][am 13][3. 16][Mai 19][. 22]
	// [„ 24][Schön 25][! 30][“ 31]
}
