package documents

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// Subtitles is SubRip or WebVTT. A sentence may run over several cues.
var Subtitles = format(formats.Format{
	Name:       "subtitles",
	Extensions: []string{".srt", ".vtt"},
	Recognise:  regexp.MustCompile(`^\s*(WEBVTT(\s|$)|(\d+\s+)?` + timing + `)`).Match,
}, extractSubtitles)

const (
	stamp  = `(?:(\d+):)?(\d\d?):(\d\d?)[,.](\d{1,3})`
	timing = stamp + ` *--> *` + stamp

	// longPause between two cues ends a sentence that has no full stop.
	longPause = 3 * time.Second

	maxCueLines = 20 // that are looked at together
)

var (
	timingLine = regexp.MustCompile(`^` + timing)
	wholeCue   = regexp.MustCompile(`([^.]\.|[!?♪\])])["'”’»«]*$`)
	vttBlock   = regexp.MustCompile(`^(WEBVTT|NOTE|STYLE|REGION)(\s|$)`)
)

type subtitleReader struct {
	*sink
	end     time.Duration // of the latest cue
	start   string        // of the cue being read
	inCue   bool
	skips   bool   // the block is no cue
	pending string // a line that is text unless a timing follows it
	isWhole bool   // the text so far ends a sentence
	cues    int
	lines   []string // of text, not yet written
	captions
}

func extractSubtitles(in *formats.Input, s *sink) error {
	r, lines := subtitleReader{sink: s}, formats.NewLines(in)
	for !s.stopped && lines.Next() {
		r.add(strings.TrimSpace(lines.Text()))
		if isOver := r.pending == "" && !r.inCue; isOver || len(r.lines) >= maxCueLines {
			if r.flush(); isOver && r.isWhole {
				s.endParagraph()
			}
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	r.add("")
	r.flush()
	if r.cues == 0 && s.offset+int64(s.paragraph.Len()) > 0 {
		return in.Fault(0, errors.New("has no line with two times and --> between them"))
	}
	return nil
}

func (r *subtitleReader) add(line string) {
	if times := timingLine.FindStringSubmatch(line); times != nil {
		r.openCue(times)
		return
	}
	r.addText(r.pending)
	r.pending = ""
	switch {
	case line == "":
		r.inCue, r.skips = false, false
	case r.skips || !r.inCue && vttBlock.MatchString(line):
		r.skips = true
	case !r.inCue || strings.Trim(line, "0123456789") == "":
		r.pending = line // perhaps the next cue's number or name
	default:
		r.addText(line)
	}
}

func (r *subtitleReader) openCue(times []string) {
	r.flush()
	start := duration(times[1:5])
	r.pause, r.length = start-r.end, duration(times[5:9])-start
	if r.isWhole || start-r.end > longPause {
		r.endParagraph()
	}
	r.start, r.end = time.Time{}.Add(start).Format("15:04:05.000"), duration(times[5:9])
	r.pending, r.inCue, r.skips = "", true, false
	r.cues++
}

func duration(parts []string) time.Duration {
	d, _ := time.ParseDuration("0" + parts[0] + "h" + parts[1] + "m" + parts[2] + "." + parts[3] + "s") // 0 if out of range
	return d
}

func (r *subtitleReader) addText(line string) {
	if line != "" {
		r.lines = append(r.lines, line)
	}
}

// flush writes the lines of a cue.
func (r *subtitleReader) flush() {
	lines := r.lines
	if r.lines = nil; r.has(reading.SpeechOnly) {
		for _, line := range r.speech(lines, r.leftOut) {
			r.say(line, attribute{"speaker", r.speakerOf(line)})
		}
		return
	}
	for _, line := range lines {
		if line = unstyled(line); line != "" {
			text, startsTurn := reading.Caption(line)
			r.say(caption{text: text, startsTurn: startsTurn, isWhole: wholeCue.MatchString(text)})
		}
	}
}

func (r *subtitleReader) say(line caption, attributes ...attribute) {
	if line.startsTurn {
		r.endParagraph()
	}
	if r.paragraph.Len() == 0 {
		r.describe(r.fileID(), append([]attribute{{"time", r.start}}, attributes...)...)
	}
	r.write(line.text + " ")
	r.isWhole = line.isWhole
}
