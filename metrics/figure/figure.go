// Package figure draws Figure 3 of Stanojević and Alhama (2017): how the swaps
// of each oracle grow with the length of a sentence.
package figure

import (
	"errors"
	"fmt"
	"image/color"
	"io"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
)

// MaxLength is the longest sentence that a figure shows, as in the paper.
const MaxLength = 80

// A Measure is what a figure plots against length.
type Measure uint8

// The measures of the paper's two figures.
const (
	Swaps Measure = iota // Figure 3 (a)
	Jump                 // Figure 3 (b)
)

func (m Measure) of(row stats.LengthRow) (mean, sd float64) {
	if m == Jump {
		return row.JumpMean, row.JumpSD
	}
	return row.SwapsMean, row.SwapsSD
}

func (m Measure) label() string {
	if m == Jump {
		return "Mean jump size (words)"
	}
	return "Mean number of swaps"
}

// A panel is as wide as a column of a paper.
const (
	panelWidth, panelHeight = 3.4 * vg.Inch, 2.6 * vg.Inch
	panelsPerRow            = 3
	margin                  = 2 * vg.Millimeter
	dotsPerInch             = 300
)

// The lines differ in lightness and in dashes, so they can do without colour.
var styles = map[oracle.Oracle]draw.LineStyle{
	oracle.Eager:  {Color: color.NRGBA{230, 140, 0, 255}, Width: 1.2, Dashes: []vg.Length{4, 1.5}},
	oracle.Lazy:   {Color: color.NRGBA{0, 114, 178, 255}, Width: 1.2, Dashes: []vg.Length{1.2, 1.2}},
	oracle.Lazier: {Color: color.NRGBA{0, 0, 0, 255}, Width: 1},
}

// Write draws a measure as svg, png or pdf: for each oracle the mean over the
// sentences that need a swap, in a band of one standard deviation. Each corpus
// gets a panel, and all panels have the same axes.
func Write(w io.Writer, format string, measure Measure, corpora ...*stats.Corpus) error {
	if len(corpora) == 0 {
		return errors.New("a figure needs a corpus")
	}
	tiles := draw.Tiles{
		Cols: min(len(corpora), panelsPerRow), Rows: (len(corpora) + panelsPerRow - 1) / panelsPerRow,
		PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin, PadX: 2 * margin, PadY: 2 * margin,
	}
	canvas, err := newCanvas(format, vg.Length(tiles.Cols)*panelWidth, vg.Length(tiles.Rows)*panelHeight)
	if err != nil {
		return err
	}
	panels := make([]*plot.Plot, len(corpora))
	right, top := 10.0, 2.0
	for i, corpus := range corpora {
		if panels[i], err = newPanel(measure, corpus); err != nil {
			return err
		}
		right, top = max(right, panels[i].X.Max), max(top, panels[i].Y.Max)
	}
	for i, panel := range panels {
		fit(&panel.X, right)
		fit(&panel.Y, top)
		panel.Draw(tiles.At(draw.New(canvas), i%tiles.Cols, i/tiles.Cols))
	}
	_, err = canvas.WriteTo(w)
	return err
}

func newCanvas(format string, width, height vg.Length) (vg.CanvasWriterTo, error) {
	switch format {
	case "svg":
		return vgsvg.New(width, height), nil
	case "png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}, nil
	case "pdf":
		return pdfCanvas{vgpdf.New(width, height)}, nil
	}
	return nil, fmt.Errorf("unknown picture format %q: want svg, png or pdf", format)
}

// A pdfCanvas puts text into Windows-1252, the encoding that vgpdf gives its
// fonts but not its strings.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var encoded []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(face, at, string(encoded))
}

func newPanel(measure Measure, corpus *stats.Corpus) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = corpus.Summary().Title(), "Sentence length (words)", measure.label()
	p.Title.TextStyle.Font.Size, p.Title.Padding = 9, 3
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.YOffs = true, true, 5, -3
	p.Legend.TextStyle.Font.Size, p.Legend.ThumbnailWidth, p.Legend.Padding = 8, 20, 1.5
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = 9, 8
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 3, 0, 3
	}
	var lines []plot.Plotter
	rows := corpus.Lengths()
	for _, o := range oracle.All() {
		means, outline := series(measure, o, rows)
		if len(means) == 0 {
			continue
		}
		band, err := plotter.NewPolygon(outline)
		if err != nil {
			return nil, err
		}
		tint := color.NRGBAModel.Convert(styles[o].Color).(color.NRGBA)
		tint.A = 45
		band.Color, band.LineStyle = tint, draw.LineStyle{}
		line := &plotter.Line{XYs: means, LineStyle: styles[o]}
		p.Add(band)
		p.Legend.Add(o.String(), band, line)
		lines = append(lines, line)
		if len(means) == 1 { // a line through one point is invisible
			dot := draw.GlyphStyle{Color: styles[o].Color, Radius: 1.5, Shape: draw.CircleGlyph{}}
			lines = append(lines, &plotter.Scatter{XYs: means, GlyphStyle: dot})
		}
	}
	if len(lines) == 0 {
		p.Legend.Add(fmt.Sprintf("No sentence of up to %d words needs a swap", MaxLength))
	}
	p.Add(lines...)
	return p, nil
}

// series returns an oracle's line, and the outline of the band around it.
func series(measure Measure, o oracle.Oracle, rows []stats.LengthRow) (means, outline plotter.XYs) {
	for _, row := range rows {
		if row.Oracle != o.String() || row.Discontinuous == 0 || row.Words > MaxLength {
			continue
		}
		x := float64(row.Words)
		mean, sd := measure.of(row)
		means = append(means, plotter.XY{X: x, Y: mean})
		outline = append(append(plotter.XYs{{X: x, Y: max(mean-sd, 0)}}, outline...), plotter.XY{X: x, Y: mean + sd})
	}
	return means, outline
}

// fit makes an axis run from 0 to a round number that is at least top.
func fit(axis *plot.Axis, top float64) {
	step := 1
	for i := 0; float64(8*step) < top; i++ {
		step = step * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20, …
	}
	ticks := plot.ConstantTicks{{Label: "0"}}
	axis.Min, axis.Max = 0, 0
	for axis.Max < top {
		axis.Max += float64(step)
		ticks = append(ticks, plot.Tick{Value: axis.Max, Label: fmt.Sprint(axis.Max)})
	}
	axis.Tick.Marker = ticks
}
