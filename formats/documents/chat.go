package documents

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/tree"
)

// CHAT is a transcript of CHILDES or TalkBank. Each utterance is a sentence.
var CHAT = format(formats.Format{
	Name:       "chat",
	Extensions: []string{".cha"},
	Recognise:  regexp.MustCompile(`^\s*(@(UTF8|PID|Font|Window|Color words)\b[^\r\n]*\s+)*@(Begin\s|Languages:|Participants:)`).Match,
	Likely:     regexp.MustCompile(`^\s*\*[A-Z\d]{3}:\t`).Match,
}, extractChat)

var (
	// chatItem matches a code in square brackets, a time between two U+0015, a linker,
	// either end of a group, or a word.
	chatItem = regexp.MustCompile(`\[[^\]]*\]|\x15[^\x15]*\x15|\+<|[<>]|[^\s<>\[\x15]+`)

	retracing = regexp.MustCompile(`^\[(/+|/-|/\?|e)\]$`)
	chatPause = regexp.MustCompile(`^\([\d:.]+\)$`)

	// inWord matches a word's kind (@s:eng), a stutter, and the marks of length, stress, pitch and overlap.
	inWord   = regexp.MustCompile(`@.*|↫[^↫]*↫|[:^ˈˌ↑↓↗↘→⇗⇘≈≋∆∇°⌈⌉⌊⌋]`)
	unsaid   = regexp.MustCompile(`\([^()]*\)`)
	spelled  = strings.NewReplacer("(", "", ")", "")
	unlinked = strings.NewReplacer("+", "", "_", " ") // ice+cream, thank_you
)

type chatReader struct {
	*sink
	people map[string]person // by code
	isOpen bool              // between @Begin and @End
}

type person struct{ role, age string }

func extractChat(in *formats.Input, s *sink) error {
	r, lines := chatReader{sink: s, people: map[string]person{}}, formats.NewLines(in)
	var tier boundedText
	for !s.stopped && lines.Next() {
		line := lines.Text()
		if strings.IndexAny(line, "@*%") == 0 {
			r.add(tier.take(), lines.Number()-1)
		}
		tier.add(s, strings.ReplaceAll(line, "\u00a0", " ")+" ") // any other line goes on with the one before
	}
	if err := lines.Err(); err != nil {
		return err
	}
	if r.add(tier.take(), lines.Number()); r.isOpen && !s.stopped {
		return in.Fault(lines.Number(), errors.New("the file ends before its @End"))
	}
	return nil
}

func (r *chatReader) add(tier string, line int) {
	name, content, hasColon := strings.Cut(tier, ":")
	switch {
	case tier == "":
	case name == "@Begin" || name == "@End":
		r.isOpen = name == "@Begin"
	case name == "@Participants":
		for entry := range strings.SplitSeq(content, ",") {
			if words := strings.Fields(entry); len(words) > 1 {
				r.people[words[0]] = person{role: words[len(words)-1]}
			}
		}
	case name == "@ID":
		if fields := strings.Split(content, "|"); len(fields) > 7 {
			r.people[fields[2]] = person{role: cmp.Or(fields[7], r.people[fields[2]].role), age: fields[3]}
		}
	case tier[0] == '@':
	case tier[0] == '%':
		r.leftOut["dependent tiers"]++
	case tier[0] == '*' && hasColon:
		who := r.people[name[1:]]
		r.describe(r.fileID(), attribute{"speaker", name[1:]}, attribute{"role", who.role}, attribute{"age", who.age})
		r.utter(content)
	default:
		r.emit(nil, r.in.BadSentence(line, "", errors.New("the line is no header (@), utterance (*CHI:) or dependent tier (%)")))
	}
}

// utter passes on what was said, less fillers and what the speaker took back.
func (r *chatReader) utter(utterance string) {
	var words []tree.Word
	var groups []int // where the open ones start in words
	scope := 0       // where that starts which a code would be about
	for _, item := range chatItem.FindAllString(utterance, -1) {
		switch {
		case item == "<":
			groups = append(groups, len(words))
		case item == ">" && len(groups) > 0:
			scope, groups = min(groups[len(groups)-1], len(words)), groups[:len(groups)-1]
		case retracing.MatchString(item):
			words = words[:scope]
			r.leftOut["retracings"]++
		case strings.HasPrefix(item, "[:"):
			if meant := r.tokenise(strings.Trim(item, "[:]")); len(meant) == len(words)-scope {
				for i, word := range meant {
					words[scope+i].Normal = word.Form
				}
			}
		case strings.ContainsAny(item[:1], "[>\x15"), chatPause.MatchString(item):
		default:
			scope, words = len(words), append(words, r.wordsOf(item)...)
		}
	}
	for _, word := range words {
		if strings.ContainsFunc(word.Form, func(c rune) bool { return !unicode.IsPunct(c) }) {
			r.sentence("", words)
			return
		}
	}
	r.leftOut["utterances with no words"]++
}

func (r *chatReader) wordsOf(item string) []tree.Word {
	switch bare := strings.TrimRight(item, ".,!?"); {
	case item[0] == '&':
		r.leftOut["fillers, fragments and events"]++
		return nil
	case bare == "xxx" || bare == "yyy" || bare == "www":
		r.leftOut["stretches that were not transcribed"]++
		return r.tokenise(item[len(bare):])
	case item[0] == '0': // a word that was not said
		return nil
	case item == "+...":
		return []tree.Word{{Form: "..."}}
	case item[0] == '+' && strings.ContainsAny(item[len(item)-1:], ".!?"):
		return []tree.Word{{Form: item[len(item)-1:]}}
	case item[0] == '+':
		return nil
	case item == "‡" || item == "„":
		return []tree.Word{{Form: ","}}
	}
	item = unlinked.Replace(inWord.ReplaceAllString(item, ""))
	words := r.tokenise(unsaid.ReplaceAllString(item, ""))
	if whole := spelled.Replace(item); whole != item && len(words) == 1 { // (be)cause
		words[0].Normal = whole
	}
	return words
}
