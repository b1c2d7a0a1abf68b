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

// linePlot joins points, over a band if there is one.
func linePlot(points []point, band []float64, unit string) *plot {
	p := &plot{}
	top := 0.0
	for _, point := range points {
		top = max(top, point.value)
	}
	if band != nil {
		top = max(top, band[1]*1.2)
	}
	top = ceiling(top)
	if unit == "%" {
		top = min(max(top, 10), 100)
	}
	y := func(value float64) share { return share(100 - 100*value/top) }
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
