package documents

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A caption is what is said in one line of a cue.
type caption struct {
	text       string
	speaker    string // if the line names one
	startsTurn bool
	isWhole    bool // it ends a sentence
}

// captions tells speech from what else the cues of one file have.
type captions struct {
	pause, length time.Duration // before the current cue, and of it

	shown     []string // the lines of the cue before
	rolls     bool     // a cue has repeated the one before
	timesEach bool     // new words come with their times
	speaker   string
}

const (
	instant  = 50 * time.Millisecond  // less than anyone can read in
	frameGap = 200 * time.Millisecond // the few frames that subtitlers leave between two cues
)

const speakerName = `(?:Ma?c)?\p{Lu}[\p{Lu}.'-]+(?: (?:Ma?c)?[\p{Lu}\d.'#-]+){0,2}`

var (
	styling  = regexp.MustCompile(`</?(?i:[biucv]|font|lang|ruby|rt)([\s.][^<>]*)?>|<\d[\d:.]+>|\{\\[^}]*\}`)
	wordTime = regexp.MustCompile(`<\d[\d:.]+>`)
	voice    = regexp.MustCompile(`<v(?:\.\S+)?\s+([^<>]+)>`)

	// subStationCodes are left in by converters.
	subStationCodes = strings.NewReplacer(`\N`, "\n", `\n`, "\n", `\h`, " ")

	// sound matches square brackets, round ones in capitals, and round ones or stars at the start of a turn.
	sound = regexp.MustCompile(`(?m)\[[^\[\]]*\]|\([^()\p{Ll}]*\p{Lu}{3}[^()\p{Ll}]*\)|(^[-–—]? *)(?:\([^()]*\)|\*[^*]+\*) *($|\p{Lu})`)

	// laterName matches where a second speaker starts within a line.
	laterName = regexp.MustCompile(`([\p{Ll}\d][.!?…]+) (` + speakerName + `: )`)

	turnMark = regexp.MustCompile(`^([-–—]|>>+) *`)
	minus    = regexp.MustCompile(`^[-–]\d`)
	nameTag  = regexp.MustCompile(`^(` + speakerName + `) *:(?: +|$)`)
	notes    = strings.NewReplacer("♪", "", "♫", "")
)

func unstyled(line string) string {
	return strings.TrimSpace(html.UnescapeString(styling.ReplaceAllString(line, "")))
}

// speech returns what is newly said in the lines of a cue, and counts the rest.
func (c *captions) speech(lines []string, leftOut map[string]int) (said []caption) {
	if len(lines) == 0 {
		return nil
	}
	cue := subStationCodes.Replace(strings.Join(lines, "\n"))
	lines = nil
	for line := range strings.SplitSeq(voice.ReplaceAllString(cue, "\n\x00$1\x00"), "\n") {
		if line = strings.Join(strings.Fields(unstyled(line)), " "); line != "" {
			lines = append(lines, line)
		}
	}
	repeated := c.repeated(lines, wordTime.MatchString(cue))
	leftOut["lines that rolling captions repeat"] += repeated
	cue = strings.Join(lines[repeated:], "\n")
	leftOut["sounds"] += len(sound.FindAllStringIndex(cue, -1))
	lines = strings.Split(laterName.ReplaceAllString(sound.ReplaceAllString(cue, "$1$2"), "$1\n$2"), "\n")

	// In a dialogue, "-5" is a dash and a number.
	isDialogue := slices.ContainsFunc(lines, func(line string) bool { return turnMark.MatchString(line) && !minus.MatchString(line) })
	for _, line := range lines {
		next := caption{text: strings.TrimSpace(line)}
		if rest, hasVoice := strings.CutPrefix(next.text, "\x00"); hasVoice {
			next.speaker, next.text, _ = strings.Cut(rest, "\x00")
			next.startsTurn = next.speaker != c.speaker
		}
		if mark := turnMark.FindString(next.text); mark != "" && (isDialogue || !minus.MatchString(next.text)) {
			next.text, next.startsTurn = next.text[len(mark):], true
		}
		if name := nameTag.FindStringSubmatch(next.text); name != nil {
			next.text, next.speaker, next.startsTurn = next.text[len(name[0]):], name[1], true
			leftOut["speakers' names"]++
		}
		next.isWhole = wholeCue.MatchString(next.text)
		if next.text = notes.Replace(next.text); next.text != "" || next.startsTurn || next.isWhole {
			said = append(said, next)
		}
	}
	return said
}

// repeated counts the first lines of a cue that are only still on the screen.
func (c *captions) repeated(lines []string, hasTimes bool) int {
	shown := c.shown
	c.shown, c.timesEach = lines, c.timesEach || hasTimes
	if c.pause > frameGap {
		return 0
	}
	for n := min(len(shown), len(lines), maxCueLines); n > 0; n-- {
		if !slices.Equal(shown[len(shown)-n:], lines[:n]) {
			continue
		}
		// A cue with nothing new, or one after a whole sentence, may well say it again.
		isEcho := c.length <= instant || c.timesEach && !hasTimes && c.rolls && len(shown) > 1
		if n == len(lines) && isEcho || n < len(lines) && (c.rolls || hasTimes || len(shown) > 1 || !wholeCue.MatchString(lines[n-1])) {
			c.rolls = true
			return n
		}
	}
	return 0
}

// speakerOf returns the latest name, until a turn starts without one.
func (c *captions) speakerOf(line caption) string {
	if line.startsTurn || line.speaker != "" {
		c.speaker = line.speaker
	}
	return c.speaker
}
