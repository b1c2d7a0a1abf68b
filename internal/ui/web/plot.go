package web

import (
	"fmt"
	"math"
)

// plot is a chart's geometry in percent of its box, so that it fits any width and its text keeps its size.
type plot struct {
	// Says is the chart in words.
	Says  string
	Boxes []box
	Lines []segment
	Dots  []dot
	Ticks []tick
	// First and Last name the ends of the horizontal axis.
	First, Last string

	// top is the value at the top of the box.
	top float64
}

// share is a position or a length, in percent of the chart's box.
type share float64

func (s share) String() string { return fmt.Sprintf("%.2f%%", float64(s)) }

type (
	box struct {
		X, Y, Width, Height share
		Class, Says         string
	}
	segment struct{ X1, Y1, X2, Y2 share }
	dot     struct {
		X, Y        share
		Class, Says string
	}
	tick struct {
		Y    share
		Says string
	}
)

// point is a value at a place from 0 to 1.
type point struct {
	at, value   float64
	class, says string
}

// ceiling is the first round number that is at least n.
func ceiling(n float64) float64 {
	if n <= 0 {
		return 1
	}
	unit := math.Pow(10, math.Floor(math.Log10(n)))
	for _, step := range []float64{1, 2, 3, 4, 6, 8} {
		if step*unit >= n {
			return step * unit
		}
	}
	return 10 * unit
}

// slot returns the middle of one of several equal columns.
func slot(i, count int) float64 { return (float64(i) + 0.5) / float64(count) }

// heightOf returns where a value lies, or the top for one that is above it.
func (p *plot) heightOf(value float64) share { return share(100 - 100*min(value, p.top)/p.top) }

// addInterval draws a range behind one of the dots.
func (p *plot) addInterval(dot int, low, high float64) {
	const width = 1.2
	p.Boxes = append(p.Boxes, box{
		X: p.Dots[dot].X - width/2, Y: p.heightOf(high), Width: width, Height: p.heightOf(low) - p.heightOf(high),
		Class: "interval", Says: fmt.Sprintf("%.3g%% to %.3g%%", low, high),
	})
}

// linePlot joins points, over a band if there is one.
func linePlot(points []point, band []float64, unit string) *plot {
	if unit == "%" {
		return linePlotUpTo(10, points, band, unit)
	}
	return linePlotUpTo(0, points, band, unit)
}

// linePlotUpTo is linePlot with an axis that reaches at least top.
func linePlotUpTo(top float64, points []point, band []float64, unit string) *plot {
	p := &plot{}
	for _, point := range points {
		top = max(top, point.value)
	}
	if band != nil {
		top = max(top, band[1]*1.2)
	}
	top = ceiling(top)
	if unit == "%" {
		top = min(top, 100)
	}
	p.top = top
	y := p.heightOf
	if band != nil {
		low, high := band[0], band[1]
		p.Boxes = []box{{
			Y:      y(high),
			Width:  100,
			Height: y(low) - y(high),
			Class:  "band",
			Says:   fmt.Sprintf("band: %v to %v%s", low, high, unit),
		}}
	}
	for _, value := range []float64{0, top / 2, top} {
		p.Ticks = append(p.Ticks, tick{y(value), fmt.Sprintf("%.3g%s", value, unit)})
	}
	for i, point := range points {
		p.Dots = append(p.Dots, dot{share(100 * point.at), y(point.value), point.class, point.says})
		if i > 0 {
			p.Lines = append(p.Lines, segment{p.Dots[i-1].X, p.Dots[i-1].Y, p.Dots[i].X, p.Dots[i].Y})
		}
	}
	return p
}
