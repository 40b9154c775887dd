package experiment

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/tree/split"
)

// Validate says what is wrong with the config, short of reading its files.
func (c *Config) Validate() error {
	switch {
	case len(c.Data) == 0:
		return errors.New("there is no [[data]]")
	case c.Score != "dev" && c.Score != "test":
		return fmt.Errorf("score is %q, not dev or test", c.Score)
	case c.Restarts < 1 || c.Beam < 1:
		return errors.New("restarts and beam must be at least 1")
	case c.Folds < 2:
		return errors.New("folds must be at least 2")
	case len(c.Seeds) == 0 || len(slices.Compact(slices.Sorted(slices.Values(c.Seeds)))) < len(c.Seeds):
		return errors.New("seeds must be a list of different numbers")
	case len(c.Measures) == 0:
		return errors.New("the list of measures is empty")
	}
	if err := checkMeasures(c.Measures); err != nil {
		return err
	}
	var dataNames, variantNames []string
	for _, data := range c.Data {
		if err := c.checkData(data); err != nil {
			return fmt.Errorf("data %q: %w", data.Name, err)
		}
		dataNames = append(dataNames, data.Name)
	}
	for _, variant := range c.Variants {
		for _, figures := range variant.Paper {
			if err := checkMeasures(slices.Collect(maps.Keys(figures))); err != nil {
				return fmt.Errorf("variant %q: %w", variant.Name, err)
			}
		}
		variantNames = append(variantNames, variant.Name)
	}
	return errors.Join(checkNames("data", dataNames), checkNames("variant", variantNames))
}

func (c *Config) checkData(d Data) error {
	files := 2
	if c.Score == "test" {
		files++
	}
	switch {
	case d.Split != "" && d.Train+d.Dev+d.Test != "":
		return errors.New("has both a split and files for its parts")
	case d.Split != "" && !slices.Contains(split.Names(), d.Split):
		return fmt.Errorf("split %q is not one of %s", d.Split, strings.Join(split.Names(), ", "))
	case d.Split != "" && d.Path+d.Corpus == "":
		return errors.New("a split needs a path or a corpus")
	case d.Split == "" && slices.Contains([]string{d.Train, d.Dev, d.Test}[:files], ""):
		return fmt.Errorf("needs a split, or else %s", strings.Join(parts[:files], ", "))
	case d.Split == "" && len(d.Exclude) > 0:
		return errors.New("exclude needs a split")
	case len(d.Tags) == 0:
		return nil
	case !c.PredictedTags:
		return errors.New("has files of tags, but the experiment is on gold tags: it lacks predicted_tags = true")
	case d.Split != "" && len(d.Tags) > 1:
		return errors.New("a corpus that is split takes one file of tags, for all its sentences in order")
	case d.Split == "" && len(d.Tags) < files:
		return fmt.Errorf("needs a file of tags for each of %s", strings.Join(parts[:files], ", "))
	}
	return nil
}

func checkMeasures(names []string) error {
	for _, name := range names {
		if _, known := measures[name]; !known {
			return fmt.Errorf("measure %q is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(measures)), ", "))
		}
	}
	return nil
}

func checkNames(kind string, names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		folder := slug(name)
		if folder == "" || seen[folder] {
			return fmt.Errorf("%s %q: each needs a name of its own, which differs from the others in letters or digits", kind, name)
		}
		seen[folder] = true
	}
	return nil
}

// slug makes a folder's name of a name.
func slug(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.Join(words, "-"))
}
