package project

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
)

var timeUnits = map[byte]time.Duration{'m': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// Window parses the values of --since and --until. A bare date is in UTC, and the window includes that day.
func (p *Project) Window(since, until string) (from, to time.Time, err error) {
	now := p.Now().UTC()
	if from, err = parseBound("--since", since, now); err != nil {
		return from, to, err
	}
	to, err = parseBound("--until", until, now)
	if len(until) == len(time.DateOnly) && strings.Contains(until, "-") {
		to = to.AddDate(0, 0, 1)
	}
	if err == nil && !to.IsZero() && !from.Before(to) {
		err = problem.New("the window ends before it starts", "give an earlier --since, or --since all")
	}
	return from, to, err
}

func parseBound(flag, value string, now time.Time) (time.Time, error) {
	if value == "" || value == "all" {
		return time.Time{}, nil
	}
	if n, err := strconv.ParseUint(value[:len(value)-1], 10, 32); err == nil && timeUnits[value[len(value)-1]] > 0 {
		const century = 100 * 365 * 24 * time.Hour // a Duration cannot hold three
		unit := timeUnits[value[len(value)-1]]
		return now.Add(-min(time.Duration(n), century/unit) * unit).Truncate(time.Second), nil
	}
	layouts := []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, value); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, problem.New(
		fmt.Sprintf("%s %q is not a time", flag, value),
		"write 90m, 24h, 7d, 2w, 2031-01-31, 2031-01-31T09:00:00Z or all",
	)
}
