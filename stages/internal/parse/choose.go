package parse

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/step"
)

// A choice is a model, and how it came to be used.
type choice struct {
	*parser.Model
	name, reason string // empty for a model's file
	file         string // and else this is
	advice       string // if the corpus's language has no model
}

// notes are recorded with the output. They are no settings, since it is the
// model's hash that a resume has to compare.
func (c choice) notes() step.Settings {
	return step.Settings{}.With(step.Settings{"model": c.name, "model_chosen_by": c.reason, "model_file": c.file})
}

// chooseModel loads the model of that name, or else the one for the corpus's language.
func chooseModel(e *env.Env, input *corpus.Corpus, name string, shelf models.Shelf) (c choice, err error) {
	if name != "" {
		if shelf.Set.Means(name) {
			c.name = name
		} else {
			c.file = name
		}
		e.Protected.Add(name)
		c.Model, err = shelf.Load(name)
		return c, err
	}
	c.name, c.reason = byLanguage(input, shelf.Set)
	if language := cmp.Or(languageCode(input.Input().Language), input.ApparentLanguage()); language != "" && shelf.Set[language] == nil {
		c.advice = fmt.Sprintf("; there is no %s model: \"crossbranch train TREEBANK --dev DEV -o %s.model\" makes one, even of Universal Dependencies",
			text.LanguageName(language), language)
	}
	if c.name != shelf.Set.Fallback() {
		e.Log.Info().Str("model", c.name).Msgf("the text is taken for %s (-m names another model)", text.LanguageName(c.name))
	} else if c.reason == "default" && len(shelf.Set) > 1 && showsNoLanguage(input, c.name) {
		e.Log.Info().Str("model", c.name).Msgf("the text does not show its language, and is taken for %s (-m names another model)", text.LanguageName(c.name))
	}
	c.Model, err = shelf.Decode(c.name)
	return c, err
}

func byLanguage(c *corpus.Corpus, set models.Set) (name, reason string) {
	if language := languageCode(c.Input().Language); set[language] != nil {
		return language, "lang"
	}
	if len(set) > 1 {
		if language := cmp.Or(c.ApparentLanguage(), likeliestLanguage(c, set.Fallback())); set[language] != nil {
			return language, "text"
		}
	}
	return set.Fallback(), "default"
}

// likeliestLanguage is that of most of the corpus's start, however short or mixed that is.
func likeliestLanguage(c *corpus.Corpus, fallback string) string {
	if largest := languagesAtStart(c, fallback); len(largest) > 0 && largest[0].Language != fallback && c.Input().Reading.Has(reading.LanguageShares) {
		return largest[0].Language
	}
	return ""
}

func showsNoLanguage(c *corpus.Corpus, fallback string) bool {
	return len(c.Start()) > 0 && c.Input().Language == "" && len(languagesAtStart(c, fallback)) == 0
}

func languagesAtStart(c *corpus.Corpus, expected string) []text.Share {
	shares := text.Shares{Expected: expected}
	for _, s := range c.Start() {
		shares.Add(s)
	}
	return shares.Largest(0)
}

// languageCode makes de of DE, de-AT and de_AT.
func languageCode(language string) string {
	code, _, _ := strings.Cut(strings.ReplaceAll(language, "_", "-"), "-")
	return strings.ToLower(code)
}
