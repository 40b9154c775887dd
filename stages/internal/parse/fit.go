package parse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A modelFit watches for input that a model was not made for.
type modelFit struct {
	log   zerolog.Logger
	model *parser.Model
	info  parser.Info
	retag bool

	source string // the last sentence's
	advice string // for text in another language

	guesser          text.Guesser
	guessedWords     int64 // what guesser has seen
	warnedOfLanguage bool
	shares           text.Shares

	tags, unknownTags int64
	unknownExamples   []string
	warnedOfTags      bool
}

const (
	// Above this share of unknown tags in the first batches, the tag set is
	// another, which a user should hear of before the night is over.
	alarmingTagShare = 0.25
	maxTagExamples   = 5

	// Below this share, another language is quotations, or sentences that only look so.
	notableShare = 0.05
)

func newModelFit(log zerolog.Logger, chosen choice, language string, retag bool) *modelFit {
	f := &modelFit{log: log, model: chosen.Model, info: chosen.Info(), retag: retag, advice: chosen.advice}
	if f.shares.Expected = f.info.Language; f.isForeign(languageCode(language)) {
		log.Warn().Msgf("--lang says that the text is %s, but the model is for %s%s",
			text.LanguageName(language), text.LanguageName(f.info.Language), f.advice)
		f.advice = ""
	}
	return f
}

func (f *modelFit) isForeign(language string) bool {
	known := func(code string) bool { return code != "" && code != text.Unknown }
	return known(language) && known(f.info.Language) && language != f.info.Language
}

// inspect looks at the next sentences, before they are parsed.
func (f *modelFit) inspect(batch []*tree.Sentence) error {
	for _, s := range batch {
		if s.Source != f.source {
			f.guessLanguage()
			f.source = s.Source
			if !f.info.Tagger && !slices.ContainsFunc(s.Words, func(w tree.Word) bool { return w.Tag != "" }) {
				return usage.Advisef("%s: the text has no tags, and the model has no tagger: give it tagged text or --tags FILE, "+
					"or use a model that tags, as train makes by default", s.Source)
			}
		}
		f.guesser.Add(s)
		f.shares.Add(s)
		f.guessedWords += int64(len(s.Words))
		f.countTags(s)
	}
	f.guessLanguage()
	if f.tags >= step.BatchWords && float64(f.unknownTags) > alarmingTagShare*float64(f.tags) {
		f.warnOfTags()
	}
	return nil
}

// guessLanguage judges the words since the last verdict, if they are enough.
func (f *modelFit) guessLanguage() {
	language := f.guesser.Language()
	if language == text.Unknown && f.guessedWords < step.BatchWords {
		return
	}
	if f.isForeign(language) && !f.warnedOfLanguage {
		f.warnedOfLanguage = true
		f.log.Warn().Msgf("WRONG LANGUAGE? %s: the text looks %s, but the model is for %s: its trees will be poor; -m names another model%s",
			f.source, text.LanguageName(language), text.LanguageName(f.info.Language), f.advice)
	}
	f.guesser, f.guessedWords = text.Guesser{}, 0
}

func (f *modelFit) countTags(s *tree.Sentence) {
	for _, word := range s.Words {
		if f.retag || word.Tag == "" && f.info.Tagger {
			continue
		}
		f.tags++
		if f.model.KnowsTag(word.Tag) {
			continue
		}
		f.unknownTags++
		if len(f.unknownExamples) < maxTagExamples && !slices.Contains(f.unknownExamples, word.Tag) {
			f.unknownExamples = append(f.unknownExamples, word.Tag)
		}
	}
}

func (f *modelFit) warnOfTags() {
	if f.warnedOfTags || f.unknownTags == 0 {
		return
	}
	f.warnedOfTags = true
	advice := ""
	if f.info.Tagger {
		advice = "; --retag replaces them with the model's own"
	}
	f.log.Warn().Msgf("%s of the tags (%d of %d read) are unknown to the model, such as %q%s",
		percent(f.unknownTags, f.tags), f.unknownTags, f.tags, f.unknownExamples, advice)
}

// report adds to the closing summary.
func (f *modelFit) report() {
	f.warnOfTags()
	shares := f.shares.Largest(notableShare)
	if !slices.ContainsFunc(shares, f.isAlarming) {
		return
	}
	var parts []string
	for _, share := range shares {
		parts = append(parts, fmt.Sprintf("%.0f%% %s", 100*share.Part, text.LanguageName(share.Language)))
	}
	f.log.Warn().Msgf("WRONG LANGUAGE? the text looked %s, but the model is for %s", strings.Join(parts, ", "), text.LanguageName(f.info.Language))
}

// isAlarming is not true of a stray sentence among a few others.
func (f *modelFit) isAlarming(share text.Share) bool {
	const fewWords = 20
	return f.isForeign(share.Language) && (share.Words > fewWords || share.Part >= 0.3)
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.3g%%", 100*float64(part)/float64(whole))
}
