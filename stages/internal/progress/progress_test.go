package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
)

func TestTimeLeftIgnoresWhatAResumeSkips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log, terminal strings.Builder
		meter := New(1000)
		meter.AddBytes(500)
		meter.AddSentence(300)
		meter.AddBytes(100)
		stopLog, stopBar := meter.Show(nil, zerolog.New(&log)), meter.Show(&terminal, zerolog.Nop())
		time.Sleep(logInterval + time.Millisecond)
		stopLog()
		stopBar()

		want := `{"level":"info","sentences":1,"words":300,"words_per_second":10,"percent":60,"left":"2m0s","message":"progress"}` + "\n"
		if log.String() != want {
			t.Errorf("the log is %s", &log)
		}
		if got := terminal.String(); !strings.Contains(got, "60%") || !strings.Contains(got, "10 words/s, 2m0s left") {
			t.Errorf("the bar is %q", got[max(0, len(got)-300):])
		}
	})
}
