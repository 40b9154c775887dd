package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A page's hits take some 10 kB each, so the usual number can still be mailed.
const (
	usualPageHits = 500
	maxPageHits   = 10_000
	maxPageCounts = 1000
)

var (
	//go:embed page.html
	pageLayout string

	//go:embed page.css
	pageStyle string
)

// isPage reports whether an output is one page of HTML.
func isPage(out run.Output) bool {
	return !out.IsFolder() && slices.Contains([]string{"html", ".html", ".htm"}, cmp.Or(out.To, strings.ToLower(filepath.Ext(out.Path))))
}

func (o Options) checkForPage(out run.Output) error {
	switch {
	case o.Check > 0 || o.Sentences || len(out.Columns) > 0:
		return usage.Errorf("a page of HTML does not go with --check, --sentences or --columns")
	case o.Checked != "" && o.Probable:
		return usage.Errorf("--checked does not go with --probable")
	case max(o.Sample, o.Limit) > maxPageHits:
		return usage.Errorf("a page of HTML has at most %d hits", maxPageHits)
	}
	return nil
}

// A page is what page.html shows.
type page struct {
	Asked, Query string
	Where        []string
	Inputs       []string
	Settings     step.Settings

	Counts     *Counts
	Header     []string
	Rows       [][]tree.Field
	Matches    int64 // or candidates
	Names      []string
	Hits       []pageHit
	AreSampled bool

	Style     template.CSS
	StyleHash string
}

type pageHit struct {
	Sentence      *tree.Sentence
	Stretches     []draw.Stretch
	Before, After string
	Fields        []tree.Field
	Tree          template.HTML // empty if it is too large
}

// writePage goes through the corpus once, for the counts and a fair sample of the hits.
func (s *Search) writePage(ctx context.Context, e *env.Env, out run.Output, options Options) error {
	e.Protected.Add(options.Checked)
	c, err := s.newCounter(options.By)
	if err = cmp.Or(err, out.Check(e)); err != nil {
		return err
	}
	correct := func(counts *Counts) (*Counts, error) { return counts, nil }
	if options.Checked != "" {
		sheet, err := s.ReadSheet(e, options.Checked)
		if err != nil {
			return err
		}
		correct = sheet.Correct
	}
	p := page{AreSampled: options.Sample > 0 || options.Limit == 0}
	reservoir := estimate.NewReservoir[queries.Match](cmp.Or(options.Sample, options.Limit, usualPageHits), options.Seed)
	sc := s.seek(e, need{everySentence: true, context: options.Context})
	p.Settings, err = sc.each(ctx, func(f found) error {
		for _, match := range f.matches {
			if p.Matches++; p.AreSampled || p.Matches <= int64(options.Limit) {
				reservoir.Add(match)
			}
		}
		return c.add(f)
	})
	if err != nil {
		return err
	}
	raw := c.result()
	raw.query, raw.ofCandidates, raw.Warnings = s.identity(), s.ranker != nil, append(sc.warnings(), raw.Warnings...)
	if p.Counts, err = correct(raw); err != nil {
		return &formats.Error{Source: options.Checked, Err: err}
	}
	if p.Hits, err = s.pageHits(upTo(reservoir.Items(), options.Limit), options); err != nil {
		return err
	}
	s.describe(&p, options.Seed)
	return out.Create(e, p.write)
}

func (s *Search) pageHits(matches []queries.Match, options Options) (hits []pageHit, err error) {
	names := s.query.OwnColumns()
	for _, kept := range s.corpus.Columns() {
		names = append(names, kept.Name)
	}
	columns, err := s.Columns(names)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		var nodes []*tree.Node
		for _, shown := range s.query.Shown() {
			nodes = append(nodes, match.Nodes[shown.Place].Node)
		}
		svg, err := draw.Inline(match.Sentence, draw.Options{HideFunctions: options.HideFunctions, HideConfidence: options.HideConfidence}, nodes...)
		if err != nil && !errors.Is(err, draw.ErrTooLarge) {
			return nil, err
		}
		neighbours := func(side int) string { return queries.FieldOf(match.Sentence, corpus.ContextColumns()[side]).Value }
		hit := pageHit{Sentence: match.Sentence, Stretches: draw.Stretches(match.Sentence, nodes...), Before: neighbours(0), After: neighbours(1), Tree: template.HTML(svg)}
		for _, column := range columns {
			hit.Fields = append(hit.Fields, column.Field(match.Sentence, match.Nodes))
		}
		if s.ranker != nil {
			hit.Fields = append(hit.Fields, tree.Field{Name: "probability", Value: strconv.FormatFloat(match.Probability, 'f', 2, 64)})
		}
		hits = append(hits, hit)
	}
	return hits, nil
}

// describe adds what was asked, of which corpus, and the counts as a table.
func (s *Search) describe(p *page, seed uint64) {
	p.Asked, p.Query = s.asked(), strings.TrimSpace(s.query.String())
	p.Settings = p.Settings.With(step.Settings{"program_version": version.String(), "seed": strconv.FormatUint(seed, 10)})
	delete(p.Settings, "query")
	for _, c := range s.where {
		p.Where = append(p.Where, c.column+" = "+c.value)
	}
	for _, path := range s.corpus.Input().Paths {
		p.Inputs = append(p.Inputs, spell.Bytes(path))
	}
	for _, shown := range s.query.Shown() {
		p.Names = append(p.Names, shown.Name)
	}
	columns, rows := p.Counts.Table()
	for _, column := range columns {
		p.Header = append(p.Header, column.Name)
	}
	p.Rows = upTo(rows, maxPageCounts)
}

func (p page) write(w io.Writer) error {
	hash := sha256.Sum256([]byte(pageStyle))
	p.Style, p.StyleHash = template.CSS(pageStyle), base64.StdEncoding.EncodeToString(hash[:])
	layout, err := template.New("page").Funcs(template.FuncMap{"join": strings.Join, "base": filepath.Base}).Parse(pageLayout)
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}
