package draw_test

import (
	"fmt"
	"log"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/draw"
)

func ExampleText() {
	sentence, err := discbracket.Parse("(ROOT (S (VP (PROAV 0=Darüber) (VVPP 2=nachgedacht)) (VAFIN 1=wird)))")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(draw.Text(sentence))
	// Output:
	// sentence
	//                   ROOT
	//                    │
	//                    S
	//           ┌────────┤
	//           │        VP
	//    ┌──────│────────┤
	//  PROAV  VAFIN     VVPP
	// Darüber  wird nachgedacht
}
