package outline

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOutlineKeepsOrderAndNesting(t *testing.T) {
	value := json.RawMessage(`{"z":"<a>","big":12345678901234567,"list":["x","y"],"in":{"on":true,"text":"a\nb\n"},"rows":[{"a":1,"b":2},{"a":3}]}`)
	want := "z     <a>\nbig   12345678901234567\nlist  x, y\nin\n  on    true\n  text\n    a\n    b\nrows\n  a 1, b 2\n  a 3\n"
	var got strings.Builder
	if err := Write(&got, value, false); err != nil || got.String() != want {
		t.Errorf("got\n%s%v", &got, err)
	}
}
