// Package progress tells a user how far a job has come: with a bar on a
// terminal, and with a log line now and then elsewhere.
package progress

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
)

const (
	barInterval = 400 * time.Millisecond
	logInterval = 30 * time.Second
	barSteps    = 1000
)

// A Display is a terminal that draws progress itself. A share of 0 is unknown.
type Display interface {
	io.Writer
	ShowReading(Reading)
	ShowDownload(file string, share float64)
}

// Show reports what is finished until stop is called: on terminal, or to log if terminal
// is nil. A job that ends quickly shows nothing.
func (m *Meter) Show(terminal io.Writer, log zerolog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	switch terminal := terminal.(type) {
	case nil:
		running.Go(func() { every(ctx, logInterval, func() { m.log(log) }) })
	case Display:
		running.Go(func() { every(ctx, barInterval, func() { terminal.ShowReading(m.Finished()) }) })
	default:
		running.Go(func() { m.draw(ctx, terminal) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func (m *Meter) log(log zerolog.Logger) {
	r := m.Finished()
	event := log.Info().Int64("sentences", r.Sentences).Int64("words", r.Words).Int("words_per_second", int(r.Rate))
	if r.Share > 0 {
		event.Int("percent", int(100*r.Share))
	}
	if r.Left > 0 {
		event.Stringer("left", r.Left)
	}
	event.Msg("progress")
}

func (m *Meter) draw(ctx context.Context, terminal io.Writer) {
	steps := barSteps
	if m.total == 0 {
		steps = -1 // a spinner
	}
	bar := progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(terminal), progressbar.OptionSetWidth(16), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd())
	// A bar that cannot be drawn is no reason to stop a job.
	every(ctx, barInterval, func() {
		r := m.Finished()
		if r.Sentences == 0 && m.total == 0 {
			return // perhaps waiting for the keyboard
		}
		text := fmt.Sprintf("%d sentences, %.0f words/s", r.Sentences, r.Rate)
		if r.Left > 0 {
			text += fmt.Sprintf(", %s left", r.Left)
		}
		_ = bar.Set(min(int(r.Share*barSteps), barSteps-1))
		bar.Describe(text)
	})
	_ = bar.Clear()
}

func every(ctx context.Context, interval time.Duration, f func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			f()
		case <-ctx.Done():
			return
		}
	}
}
