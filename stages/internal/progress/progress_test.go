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
		meter.AddSentences(1, 300)
		meter.AddBytes(100)
		meter.Finish(1, 300)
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

func TestWhatIsReadAheadIsNotFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		meter := New(1000)
		for range 4 {
			meter.AddSentences(1, 50)
			meter.AddBytes(250)
		}
		time.Sleep(10 * time.Second)
		meter.Finish(1, 50)
		if got, want := meter.Finished(), (Reading{Sentences: 1, Words: 50, Rate: 5, Share: 0.25, Left: 30 * time.Second}); got != want {
			t.Errorf("finished is %+v, want %+v", got, want)
		}
		if got, want := meter.Read(), (Reading{Sentences: 4, Words: 200, Rate: 20, Share: 1}); got != want {
			t.Errorf("read is %+v, want %+v", got, want)
		}
	})
}
