package workbench

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/brackets"
	"github.com/crossbranch/crossbranch/workbench/internal/edit"
)

// A drawn draft is all that the editor holds. The server keeps none.
type drawn struct {
	Tree *edit.Draft `json:"tree"`
	SVG  string      `json:"svg"`
}

func drawDraft(d *edit.Draft) (drawn, error) {
	svg, err := draw.Inline(d.Sentence, draw.Options{HideConfidence: true})
	return drawn{d, svg}, err
}

// openDraft has the corpus's tree, and its correction if there is one.
func openDraft(r *request, c *corpus) (any, error) {
	passage, err := r.passage(c.Corpus, 1)
	if err != nil {
		return nil, err
	}
	s := passage.Sentence
	correction, err := c.corrections().Find(s)
	if err != nil {
		return nil, err
	}
	original, err := drawDraft(edit.New(s))
	latest, latestErr := drawDraft(edit.New(cmp.Or(correction.Tree, s)))
	return object{
		"place": placeOf(s), "before": textOf(passage.Before...), "after": textOf(passage.After...),
		"original": original, "latest": latest, "revision": correction.Revision(),
	}, cmp.Or(err, latestErr)
}

// An editorRequest is the body of whatever the editor asks.
type editorRequest struct {
	Tree     *edit.Draft `json:"tree"`
	Change   edit.Change `json:"change"`
	Revision string      `json:"revision"` // of the correction that the page began with
	Remove   bool        `json:"remove"`
}

func (r *request) fromEditor() (asked editorRequest, err error) {
	if err = r.decode(&asked); err == nil && asked.Tree == nil {
		err = errors.New("the request has no tree")
	}
	return asked, err
}

func editDraft(r *request) (any, error) {
	asked, err := r.fromEditor()
	if err != nil {
		return nil, err
	}
	selected, err := asked.Tree.Apply(asked.Change)
	if err != nil {
		return nil, err
	}
	draft, err := drawDraft(asked.Tree)
	return object{"draft": draft, "selected": selected}, err
}

const suggestions = 8

// suggest parses a draft's words again around its fixed phrases. It has the best trees, and
// how far they support each of the draft's nodes.
func suggest(r *request, c *corpus) (any, error) {
	asked, err := r.fromEditor()
	if err != nil {
		return nil, err
	}
	p, err := c.newParser(r.ctx, true)
	if err != nil {
		return nil, err
	}
	d, s := asked.Tree, asked.Tree.Unparsed()
	p.Parse([]*tree.Sentence{s})
	best := bestTrees(s)
	describe := func(phrases []*tree.Node) []string {
		texts := []string{}
		for _, phrase := range phrases {
			texts = append(texts, phrase.Label+" "+wordsOf(s, phrase))
		}
		return texts
	}
	var alternatives []object
	for i, share := range brackets.Shares(best)[:min(len(best), suggestions)] {
		draft, err := drawDraft(d.With(best[i].Root))
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, object{
			"draft": draft, "share": share,
			"gains": describe(brackets.Lacking(best[i].Root, d.Root, d.Words)), "loses": describe(brackets.Lacking(d.Root, best[i].Root, d.Words)),
		})
	}
	support, nodes := map[int]float64{}, d.Nodes()
	for phrase, share := range brackets.Support(d.Sentence, best) {
		support[slices.Index(nodes, phrase)] = share
	}
	return object{"alternatives": alternatives, "support": support}, nil
}

// bestTrees has just the one for a sentence that was parsed in pieces.
func bestTrees(parsed *tree.Sentence) []tree.Alternative {
	if len(parsed.Parse.Alternatives) == 0 {
		return []tree.Alternative{{Root: parsed.Root}}
	}
	return parsed.Parse.Alternatives
}

// wordsOf shows a gap as _, and a long run of words by its ends.
func wordsOf(s *tree.Sentence, phrase *tree.Node) string {
	var runs []string
	for _, stretch := range draw.Stretches(s, phrase) {
		if words := stretch.Words; stretch.Mark == 0 && len(words) > 4 {
			runs = append(runs, words[0]+" "+words[1]+" … "+words[len(words)-1])
		} else if stretch.Mark == 0 {
			runs = append(runs, strings.Join(words, " "))
		}
	}
	return strings.Join(runs, " _ ")
}

func saveCorrection(r *request, c *corpus) (any, error) {
	asked, err := r.fromEditor()
	if err != nil {
		return nil, err
	}
	passage, err := r.passage(c.Corpus, 0)
	if err != nil {
		return nil, err
	}
	corrected := asked.Tree.Sentence
	if asked.Remove {
		corrected = nil
	}
	saved, err := c.corrections().Save(r.ctx, passage.Sentence, corrected, asked.Revision)
	return object{"revision": saved.Revision()}, err
}

// listCorrections has the newest first.
func listCorrections(_ *request, c *corpus) (any, error) {
	list, err := c.corrections().Read()
	if err != nil {
		return nil, err
	}
	sentences := []object{}
	for _, correction := range slices.Backward(list) {
		if from := correction.Origin; from.Version > 0 {
			sentences = append(sentences, object{"place": place{Source: c.sourceLike(from.Source), Sentence: from.Number, ID: from.ID}, "text": textOf(correction.Tree)})
		}
	}
	model := cmp.Or(c.server.Model, c.Provenance()["model"], c.Provenance()["model_file"], c.Language(), "MODEL")
	return object{"sentences": sentences, "path": c.corrections(), "model": model}, nil
}

// sourceLike finds a treebank's file again, which today may be named from another folder.
func (c *corpus) sourceLike(source string) string {
	files := c.Files()
	i := slices.IndexFunc(files, func(path string) bool { return filepath.Base(path) == filepath.Base(source) })
	if i < 0 || slices.Contains(files, source) {
		return source
	}
	return files[i]
}
