package workbench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/corrections"
)

// A corpus is one that is open, with what has been worked out of it.
type corpus struct {
	*stages.Corpus
	server *server
	name   string
	input  stages.Input
	folder string // for its sheets and corrections

	// attached has no punctuation at the root, which would cost the oracles false swaps.
	attached func() (*stages.Corpus, error)

	reparsing func() stages.Reparsing

	size    atomic.Pointer[size]
	ranking atomic.Pointer[ranking]
	counted recentCounts
}

func (c *corpus) corrections() corrections.File {
	return corrections.File(filepath.Join(c.folder, "corrections.export"))
}

// startSentences are enough to show what a corpus is like.
const startSentences = 1000

func (c *corpus) first(ctx context.Context, n int) ([]*tree.Sentence, error) {
	return first(ctx, c.Corpus, n)
}

func first(ctx context.Context, c *stages.Corpus, n int) (sentences []*tree.Sentence, err error) {
	for s, err := range c.Sentences(ctx) {
		if err != nil {
			return nil, err
		}
		if sentences = append(sentences, s); len(sentences) == n {
			break
		}
	}
	return sentences, nil
}

// chooseModel names a built-in model that parsed the corpus, which spares each request a search
// for it. The language's fast model stands in for one that would need a download.
func (c *corpus) chooseModel() stages.Reparsing {
	job, with, made := c.server.job, c.server.Reparsing, c.Provenance()
	if with != (stages.Reparsing{}) || made["model_hash"] == "" {
		return with
	}
	load := c.Model
	if slices.Contains(job.ModelNames(), made["model"]) {
		with.Model, load = made["model"], func() (*parser.Model, error) { return job.Model(made["model"]) }
	}
	model, err := load()
	if err != nil {
		return with // whoever needs the model reports it
	}
	info := model.Info()
	if info.Encoder != nil && info.Encoder.NeedsDownload() {
		with.Model = info.Language
		job.Log.Warn().Msgf("the corpus's model needs a download, so %s is taken (-m names another)", with.Model)
	} else if info.Hash != made["model_hash"] {
		job.Log.Warn().Msg("the corpus was parsed by another version of its model, and today's is taken")
	}
	return with
}

// newParser returns one that finds the best trees of the corpus's sentences.
func (c *corpus) newParser(ctx context.Context, labelAll bool) (*parser.Parser, error) {
	model, err := c.ModelFor(ctx, c.reparsing())
	if err != nil {
		return nil, err
	}
	return model.NewParser(parser.Options{KBest: parser.DefaultBeam, LabelAll: labelAll})
}

// describe has what every view needs to know of a corpus.
func describe(r *request, c *corpus) (any, error) {
	start, err := c.first(r.ctx, startSentences)
	if err != nil {
		return nil, err
	}
	all, err := stages.NamedQueries(c.server.Query)
	if err != nil {
		return nil, err
	}
	named, columns := []object{}, []string{}
	for _, q := range all {
		if q.Texts[cmp.Or(c.server.Query.Scheme, c.Scheme())] != "" || q.Texts["query"] != "" {
			named = append(named, object{"name": q.Name, "about": strings.ReplaceAll(q.About, "--by", "by")})
		}
	}
	for _, column := range c.Columns() {
		columns = append(columns, column.Name)
	}
	language := ""
	if c.Language() != "" {
		language = text.LanguageName(c.Language())
	}
	return object{
		"name": c.name, "files": len(c.Files()), "hasTrees": c.HasTrees(), "indexed": c.IsIndexed(), "folder": c.folder,
		"language": language, "code": c.Language(), "scheme": c.Scheme(), "heads": c.Heads(), "provenance": c.Provenance(),
		"columns": columns, "named": named, "inventory": inventory(start),
	}, nil
}

// inventory lists the labels, tags and functions of some trees, the commonest first.
func inventory(sentences []*tree.Sentence) object {
	labels, tags, functions := map[string]int{}, map[string]int{}, map[string]int{}
	for _, s := range sentences {
		if s.Root == nil {
			continue
		}
		for node := range s.Root.Preorder() {
			if functions[node.Function]++; node.IsWord() {
				tags[s.Words[node.Position].Tag]++
			} else if node != s.Root {
				labels[node.Label]++
			}
		}
	}
	commonest := func(counts map[string]int) []string {
		delete(counts, "")
		names := slices.AppendSeq([]string{}, maps.Keys(counts))
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
		return names
	}
	return object{"labels": commonest(labels), "tags": commonest(tags), "functions": commonest(functions)}
}

type size struct {
	Sentences int64         `json:"sentences"`
	Words     int64         `json:"words"`
	Swaps     stats.Summary `json:"swaps"`
}

// overview reports the figures as they grow.
func overview(r *request, c *corpus) (any, error) {
	if known := c.size.Load(); known != nil {
		return known, nil
	}
	attached, err := c.attached()
	if err != nil {
		return nil, err
	}
	var sofar size
	totals, analyser := stats.NewCorpus(c.name), stats.Analyser{Oracles: oracle.All()}
	for s, err := range attached.Sentences(r.ctx) {
		if err != nil {
			return nil, err
		}
		analysis, err := analyser.Analyse(s)
		if err = cmp.Or(err, totals.Add(analysis)); err != nil {
			return nil, fmt.Errorf("%s: sentence %s: %w", s.Source, s.ID, err)
		}
		if sofar.Sentences, sofar.Words = sofar.Sentences+1, sofar.Words+int64(len(s.Words)); r.isDue() {
			sofar.Swaps = totals.Summary()
			r.report(sofar)
		}
	}
	sofar.Swaps = totals.Summary()
	c.size.Store(&sofar)
	return sofar, nil
}

func index(r *request, c *corpus) (any, error) { return true, c.Index(r.ctx) }

// A place is where a sentence is in its corpus.
type place struct {
	Source   string `json:"source"`
	Sentence int64  `json:"sentence"`
	ID       string `json:"id"`
	Document string `json:"document"`
}

func placeOf(s *tree.Sentence) place { return place{s.Source, s.Number, s.ID, s.DocID} }

func textOf(sentences ...*tree.Sentence) string {
	var parts []string
	for _, s := range sentences {
		parts = append(parts, cmp.Or(s.Text, strings.Join(draw.Stretches(s)[0].Words, " ")))
	}
	return strings.Join(parts, " ")
}

// passage fetches the sentence that a request names.
func (r *request) passage(c *stages.Corpus, around int) (stages.Passage, error) {
	number, err := r.number("sentence")
	if err != nil {
		return stages.Passage{}, err
	}
	passage, err := c.Passage(r.ctx, r.Get("source"), number, around)
	if err == nil && passage.Sentence.Root == nil {
		err = fmt.Errorf("sentence %s has no tree", passage.Sentence.ID)
	}
	return passage, err
}

// marked returns the nodes that a request names by their places in preorder.
func (r *request) marked(s *tree.Sentence) []*tree.Node {
	nodes, marked := slices.Collect(s.Root.Preorder()), make([]*tree.Node, len(r.Values["mark"]))
	for i, text := range r.Values["mark"] {
		if place, err := strconv.Atoi(text); err == nil && place >= 0 && place < len(nodes) {
			marked[i] = nodes[place]
		}
	}
	return marked
}

func showSentence(r *request, c *corpus) (any, error) {
	passage, err := r.passage(c.Corpus, 2)
	if err != nil {
		return nil, err
	}
	s, fields := passage.Sentence, [][2]string{}
	for _, field := range s.Fields {
		if !field.Null {
			fields = append(fields, [2]string{field.Name, field.Value})
		}
	}
	svg, err := draw.Inline(s, draw.Options{}, r.marked(s)...)
	return object{"before": textOf(passage.Before...), "after": textOf(passage.After...), "fields": fields, "svg": svg}, err
}
