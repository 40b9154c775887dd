package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

// extensions are by the format's name, where they are another word.
var extensions = map[string]string{"tikz": "tex", "tigerxml": "xml", "alpino": "xml"}

func (r *request) download(stem string) download {
	return download{r, plainName(stem + "." + cmp.Or(extensions[r.Get("to")], r.Get("to")))}
}

// writing returns a job whose standard output is a download, and the output that names it.
func (r *request) writing(c *corpus, stem string) (*stages.Job, stages.Output) {
	job := c.server.job
	return &stages.Job{Log: job.Log, Workers: job.Workers, Stdout: r.download(stem)}, stages.Output{To: r.Get("to")}
}

func downloadHits(r *request, q *question) (any, error) {
	job, out := r.writing(q.corpus, "hits")
	options := stages.SearchOptions{Context: 1, Seed: 1}
	if out.To == "html" {
		counts, err := q.bestCounts(r)
		if err != nil {
			return nil, err
		}
		if options.By = counts.By; len(counts.Rows) > 0 && counts.Rows[0].Corrected != nil {
			options.Checked = q.sheetPath()
		}
	}
	return nil, job.WriteMatches(r.ctx, q.Search, out, options)
}

func downloadCounts(r *request, q *question) (any, error) {
	counts, err := q.bestCounts(r)
	if err != nil {
		return nil, err
	}
	job, out := r.writing(q.corpus, "counts")
	return nil, job.WriteCounts(counts, out)
}

func downloadSheet(r *request, q *question) (any, error) {
	sheet, err := q.ReadSheet(q.sheetPath())
	if err != nil {
		return nil, err
	}
	job, out := r.writing(q.corpus, "sheet")
	return nil, job.WriteSheet(sheet, out)
}

func downloadCorpus(r *request, c *corpus) (any, error) {
	job, out := r.writing(c, "trees")
	out.Metadata = c.Provenance()
	return nil, job.Write(r.ctx, pipeline.From(c.Sentences(r.ctx)), out)
}

func downloadCorrections(r *request, c *corpus) (any, error) {
	if _, err := os.Stat(string(c.corrections())); err != nil {
		return nil, errors.New("no correction has been saved yet")
	}
	job, out := r.writing(c, "corrections")
	return nil, job.Run(r.ctx, stages.Input{Paths: []string{string(c.corrections())}}, out)
}

var media = map[string]func(io.Writer, draw.Options) *draw.Writer{
	"svg": draw.NewSVGWriter, "png": draw.NewPNGWriter, "pdf": draw.NewPDFWriter, "tikz": draw.NewTikZWriter,
}

// downloadTree draws the corpus's tree, or its correction.
func downloadTree(r *request, c *corpus) (any, error) {
	newWriter := media[r.Get("to")]
	if newWriter == nil {
		return nil, fmt.Errorf("a tree is not drawn as %.40q", r.Get("to"))
	}
	passage, err := r.passage(c.Corpus, 0)
	if err != nil {
		return nil, err
	}
	s := passage.Sentence
	w := newWriter(r.download("tree-"+s.ID), draw.Options{HideCaption: true, HideConfidence: true})
	if r.Has("corrected") {
		correction, err := c.corrections().Find(s)
		if err != nil {
			return nil, err
		}
		s = cmp.Or(correction.Tree, s)
	}
	if err := w.WriteMarked(s, slices.DeleteFunc(r.marked(s), func(n *tree.Node) bool { return n == nil })...); err != nil {
		return nil, err
	}
	return nil, w.Close()
}
