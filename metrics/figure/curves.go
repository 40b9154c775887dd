package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
)

// A panel is one pair of axes.
type panel struct {
	title  string
	curves []curve
}

// A curve is one oracle on one corpus.
type curve struct {
	name           string
	means, outline plotter.XYs // the outline is the band's, or nil
	line           draw.LineStyle
	marker         draw.GlyphDrawer   // or nil
	thumbnails     []plot.Thumbnailer // once it is plotted
}

// marked returns the points that get a marker, which are few enough to stand apart.
func (c *curve) marked() (points plotter.XYs) {
	for i := 0; i < len(c.means); i += 1 + len(c.means)/16 {
		points = append(points, c.means[i])
	}
	return points
}

// The lines differ in lightness and in dashes, so they can do without colour.
var oracleLines = map[oracle.Oracle]draw.LineStyle{
	oracle.Eager:   {Color: color.NRGBA{230, 140, 0, 255}, Width: 1.2, Dashes: []vg.Length{4, 1.5}},
	oracle.Lazy:    {Color: color.NRGBA{0, 114, 178, 255}, Width: 1.2, Dashes: []vg.Length{1.2, 1.2}},
	oracle.Lazier:  {Color: color.NRGBA{0, 0, 0, 255}, Width: 1},
	oracle.Minimal: {Color: color.NRGBA{0, 158, 115, 255}, Width: 1.2, Dashes: []vg.Length{5, 1.2, 1.2, 1.2}},
}

// Corpora have Okabe and Ito's colours, and markers to tell them apart in grey.
// The two counts have no common factor, so no pair comes twice in 56 corpora.
var (
	corpusColors = []color.NRGBA{
		{0, 0, 0, 255}, {230, 159, 0, 255}, {0, 114, 178, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {213, 94, 0, 255}, {86, 180, 233, 255},
	}
	corpusMarkers = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{},
	}
)

func (o Options) panels(measure Measure, corpora []*stats.Corpus) []panel {
	oracles := append(oracle.All(), oracle.Minimal)
	byCorpus, byOracle := make([]panel, len(corpora)), make([]panel, len(oracles))
	for i, corpus := range corpora {
		rows := corpus.Lengths()
		byCorpus[i].title = spell.Controls(corpus.Summary().Title())
		for j, oracle := range oracles {
			means, outline := o.series(measure, oracle, rows)
			if len(means) == 0 {
				continue
			}
			byCorpus[i].curves = append(byCorpus[i].curves, curve{name: oracle.String(), means: means, outline: outline, line: oracleLines[oracle]})
			byOracle[j].title = oracle.String()
			byOracle[j].curves = append(byOracle[j].curves, curve{
				name: byCorpus[i].title, means: means,
				line: draw.LineStyle{Color: corpusColors[i%len(corpusColors)], Width: 0.8}, marker: corpusMarkers[i%len(corpusMarkers)],
			})
		}
	}
	if !o.Overlay {
		return byCorpus
	}
	if byOracle = slices.DeleteFunc(byOracle, func(p panel) bool { return p.curves == nil }); len(byOracle) == 0 {
		return []panel{{}}
	}
	return byOracle
}

// A bin pools the sentences of some lengths, as sums.
type bin struct{ sentences, words, values, squares float64 }

// series returns an oracle's line, and the outline of the band around it. A
// point stands at the mean length of its sentences.
func (o Options) series(measure Measure, of oracle.Oracle, rows []stats.LengthRow) (means, outline plotter.XYs) {
	var bins [MaxLength]bin
	for _, row := range rows {
		if row.Oracle != of.String() || row.Words < 1 || row.Words > MaxLength {
			continue
		}
		mean, sd := measure.of(row)
		b, n := &bins[int(row.Words-1)/max(o.Bin, 1)], float64(row.Discontinuous)
		b.sentences, b.words = b.sentences+n, b.words+n*float64(row.Words)
		b.values, b.squares = b.values+n*mean, b.squares+n*(sd*sd+mean*mean)
	}
	floor := 0.0
	if o.Log {
		floor = 1
	}
	for _, b := range bins {
		if b.sentences < float64(max(o.MinCount, 1)) {
			continue
		}
		x, mean := b.words/b.sentences, max(b.values/b.sentences, floor)
		sd := math.Sqrt(max(b.squares/b.sentences-mean*mean, 0))
		means = append(means, plotter.XY{X: x, Y: mean})
		outline = append(append(plotter.XYs{{X: x, Y: max(mean-sd, floor)}}, outline...), plotter.XY{X: x, Y: mean + sd})
	}
	return means, outline
}
