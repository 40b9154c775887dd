package models

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/retired"
)

// Maker returns the model that parsed a corpus, by its provenance. If that one is not
// to be had, it returns the nearest, and says so in doubt.
func (s Shelf) Maker(provenance map[string]string, language string) (model *parser.Model, doubt string, err error) {
	first := func(key string) string {
		value, _, _ := strings.Cut(provenance[key], ",")
		if value == corpus.Unrecorded {
			return ""
		}
		return value
	}
	hash, name, file := first("model_hash"), first("model"), first("model_file")
	if hash != provenance["model_hash"] {
		doubt = "the corpus was not all parsed by one model, and the first is taken (-m names another)"
	}
	if hash != "" {
		for _, candidate := range slices.Concat([]string{name, file}, s.Set.Names()) {
			if model, err := s.Load(candidate); err == nil && model.Info().Hash == hash {
				return model, doubt, nil
			}
		}
	}
	advice, isRetired := retired.Advice(hash)
	switch {
	case isRetired && file == "" && s.Set[cmp.Or(name, language)] != nil:
		name = cmp.Or(name, language) // the first release recorded none
		doubt = fmt.Sprintf("the corpus was parsed by an earlier version of the model %s, and today's is taken; %s takes the earlier one", name, advice)
	case s.Set[name] != nil:
		doubt = fmt.Sprintf("the corpus was parsed by another version of the model %s, and this program's is taken (-m names another)", name)
	case file != "":
		return nil, "", usage.Advisef("the corpus was parsed by the model in %s, which is gone or has changed: -m names its file", file)
	case name != "":
		return nil, "", usage.Advisef("the corpus was parsed by the model %s, which is not built into this program: -m names its file, or another model", name)
	case s.Set[language] != nil:
		name, doubt = language, fmt.Sprintf("nothing tells which model parsed the corpus, and %s is taken (-m names another)", language)
	default:
		return nil, "", usage.Errorf("nothing tells which model parsed the corpus: -m names it")
	}
	model, err = s.Decode(name)
	return model, doubt, err
}
