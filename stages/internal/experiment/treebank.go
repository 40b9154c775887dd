package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/recipe"
	"github.com/crossbranch/crossbranch/parser/train"
	traincmd "github.com/crossbranch/crossbranch/stages/internal/train"
	"github.com/crossbranch/crossbranch/tree"
)

// A treebank is one of an experiment's data sets, read.
type treebank struct {
	*Data
	heads, language string

	gold      treebankParts
	predicted *treebankParts // the same trees with predicted tags, once they are known
}

// treebankParts are the trees to learn from, to choose a model by, and to score.
type treebankParts struct{ train, dev, scored []*tree.Sentence }

func (p treebankParts) all() []*tree.Sentence { return slices.Concat(p.train, p.dev, p.scored) }

func (g *grid) load(ctx context.Context, data *Data) (t *treebank, err error) {
	t = &treebank{Data: data, language: data.Language}
	if t.gold, t.heads, err = g.readParts(ctx, data, false); err != nil {
		return nil, err
	}
	if t.language == "" {
		t.language = traincmd.GuessLanguage(g.env.Log, t.gold.train)
	}
	if len(data.Tags) > 0 {
		predicted, _, err := g.readParts(ctx, data, true)
		if err != nil {
			return nil, err
		}
		t.predicted = &predicted
	}
	return t, nil
}

func (g *grid) readParts(ctx context.Context, data *Data, withTags bool) (parts treebankParts, headScheme string, err error) {
	trees := map[string][]*tree.Sentence{}
	for _, name := range slices.Compact([]string{"train", "dev", g.config.Score}) {
		part, in := data.Part(name), g.in
		in.Paths, in.Split, in.Exclude, in.Heads = []string{part.Path}, part.Split, data.Exclude, data.Heads
		if withTags {
			in.Tags = part.Tags
		}
		if trees[name], headScheme, err = traincmd.ReadTreebank(ctx, g.env, in); err != nil {
			return parts, "", fmt.Errorf("the %s part: %w", name, err)
		}
	}
	return treebankParts{trees["train"], trees["dev"], trees[g.config.Score]}, headScheme, nil
}

// describe gives a data set's size, which tells a stand-in from the real corpus.
func (t *treebank) describe() string {
	return fmt.Sprintf("%s: %d sentences to train on, and %d to score.", t.Name, len(t.gold.train), len(t.gold.scored))
}

// needsTaggers reports whether a model's tags have yet to be predicted.
func (g *grid) needsTaggers(data *treebank, config train.Config) bool {
	return g.config.PredictedTags && !config.Tagger() && data.predicted == nil
}

// partsFor returns the trees with the tags that a model gets.
func (g *grid) partsFor(ctx context.Context, data *treebank, config train.Config) (treebankParts, error) {
	if g.needsTaggers(data, config) {
		if err := g.predictTags(ctx, data); err != nil {
			return treebankParts{}, err
		}
	}
	if data.predicted == nil || config.Tagger() {
		return data.gold, nil
	}
	return *data.predicted, nil
}

// predictTags jackknifes the data once, and keeps the tags for later runs.
func (g *grid) predictTags(ctx context.Context, data *treebank) (err error) {
	tags := g.storedTags(data)
	if tags == nil {
		if tags, err = g.jackknife(ctx, data); err != nil {
			return err
		}
		if err := os.MkdirAll(data.Folder(g.options.Folder), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Write(g.tagsPath(data), func(w io.Writer) error { return json.NewEncoder(w).Encode(tags) }); err != nil {
			return err
		}
	}
	data.predicted = new(data.gold.ownWords())
	for _, s := range data.predicted.all() {
		for i := range s.Words {
			s.Words[i].Tag, tags = tags[0], tags[1:]
		}
	}
	return nil
}

// jackknife returns a predicted tag for each word of all parts.
func (g *grid) jackknife(ctx context.Context, data *treebank) (tags []string, err error) {
	g.env.Log.Info().Int("taggers", g.config.Folds+1).Msgf("%s: predicting tags", data.Name)
	parts := data.gold.ownWords()
	if err := train.Jackknife(ctx, g.trainingJob(data, parts, g.tagger), g.config.Folds, parts.scored); err != nil {
		return nil, err
	}
	for _, s := range parts.all() {
		for _, word := range s.Words {
			tags = append(tags, word.Tag)
		}
	}
	return tags, nil
}

func (g *grid) tagsPath(data *treebank) string {
	recipe := digest(func(w io.Writer) { fmt.Fprint(w, Version, g.sharedRecipe(data)) })
	return filepath.Join(data.Folder(g.options.Folder), "tags-"+recipe+".json")
}

// storedTags returns nil unless an earlier run left a whole set of tags.
func (g *grid) storedTags(data *treebank) (tags []string) {
	stored, err := os.ReadFile(g.tagsPath(data))
	if err != nil || json.Unmarshal(stored, &tags) != nil || len(tags) != countWords(data.gold.all()) {
		return nil
	}
	return tags
}

func (p treebankParts) ownWords() treebankParts {
	return treebankParts{ownWords(p.train), ownWords(p.dev), ownWords(p.scored)}
}

// ownWords returns sentences that share their trees with the given ones, but not
// their words.
func ownWords(sentences []*tree.Sentence) []*tree.Sentence {
	copies := make([]*tree.Sentence, len(sentences))
	for i, s := range sentences {
		copies[i] = new(*s)
		copies[i].Words = slices.Clone(s.Words)
	}
	return copies
}

func countWords(sentences []*tree.Sentence) (words int) {
	for _, s := range sentences {
		words += len(s.Words)
	}
	return words
}

// sharedRecipe is what shapes every run on a data set. Files count by their
// content, so they may move.
func (g *grid) sharedRecipe(data *treebank) map[string]string {
	recipe := map[string]string{
		"trees": digestTrees(data.gold), "tags": "gold", "vectors": "none",
		"engine": g.options.Engine.Name(), "score": g.config.Score, "scoring beam": strconv.Itoa(g.config.Beam),
		"params": digest(func(w io.Writer) { fmt.Fprint(w, g.params.Identity()) }),
	}
	if len(data.Tags) > 0 {
		recipe["tags"] = digestTrees(*data.predicted)
	} else if g.config.PredictedTags {
		recipe["tags"] = fmt.Sprintf("%d folds of %s", g.config.Folds, digestTagger(g.tagger))
	}
	if g.vectors != nil {
		recipe["vectors"] = digest(func(w io.Writer) {
			fmt.Fprint(w, g.vectors.Words)
			_ = binary.Write(w, binary.LittleEndian, g.vectors.Values) // a hash takes everything
		})
	}
	return recipe
}

// digestTagger leaves out the later settings that are off, so that a tagger has
// the digest that it always had.
func digestTagger(config train.Config) string {
	text := config.String()
	for _, off := range recipe.AsBegun(func(string) bool { return false }) {
		text = strings.Replace(text, strings.Replace(off, "=", " = ", 1)+"\n", "", 1)
	}
	return digest(func(w io.Writer) { fmt.Fprint(w, text) })
}

func withSettings(recipe map[string]string, config train.Config) map[string]string {
	recipe = maps.Clone(recipe)
	for line := range strings.Lines(config.String()) {
		if key, value, ok := strings.Cut(line, "="); ok {
			recipe[strings.TrimSpace(key)] = strings.Trim(value, " \"\n")
		}
	}
	return recipe
}

func digestTrees(parts treebankParts) string {
	return digest(func(w io.Writer) {
		fmt.Fprintln(w, len(parts.train), len(parts.dev))
		for _, s := range parts.all() {
			for _, word := range s.Words {
				fmt.Fprintln(w, word.Form, word.Tag, word.Morph)
			}
			if s.Root == nil {
				continue // training says what is wrong
			}
			for node := range s.Root.Preorder() {
				fmt.Fprintln(w, node.Label, node.Function, node.Position, len(node.Children), node.Head)
			}
		}
	})
}

func digest(write func(io.Writer)) string {
	hash := sha256.New()
	write(hash)
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
