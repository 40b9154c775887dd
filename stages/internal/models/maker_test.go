package models

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/configs/dutch"
)

func TestAModelThatIsNotAtHandComesWithAdvice(t *testing.T) {
	const firstDutch = "e43e7320f4ca35c38a97a44cef56c9c864b3a8027ff79cc1d7ecde18fa04b11d"
	const secondGerman = "6be8068ca8c52f70000be0f98811f8ca3650d0ec209b2e5c2d9573a38400b6a0"
	shelf := Shelf{Set: Set{"nl": dutch.Model}, Cache: new(Cache)}
	for _, c := range []struct {
		name, file, hash, want string
		goesOn                 bool
	}{
		{"nl", "", secondGerman, `"git show 3965989:configs/german/german.model >earlier.model" gets it`, true},
		{"", "", firstDutch, "-m configs/dutch/first.model", true},
		{"nl", "", "01", "another version of the model nl", true},
		{"de", "", "01", "the model de, which is not built into", false},
		{"", "gone.model", "01", "gone.model, which is gone", false},
		{"unknown,de", "unknown,gone.model", "unknown,01", "nothing tells", true},
	} {
		model, doubt, err := shelf.Maker(map[string]string{"model": c.name, "model_file": c.file, "model_hash": c.hash}, "nl")
		if said := fmt.Sprint(doubt, err); !strings.Contains(said, c.want) || (model != nil) != c.goesOn {
			t.Errorf("%+v: %s", c, said)
		}
	}
}
