package cli

import (
	"os"
	"runtime/debug"
)

// These are the sizes at which the garbage collector starts to work harder. None is a hard limit.
const (
	usualMemory = 360 << 20
	scanMemory  = 140 << 20
	serveMemory = 125 << 20 // SQLite's memory comes on top
	teamMemory  = 220 << 20
)

// tuneCollector sets the collector's soft limit and how far the heap may grow between runs, unless the user has set either.
func tuneCollector(limit int64, growthPercent int) {
	if os.Getenv("GOMEMLIMIT")+os.Getenv("GOGC") == "" {
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(growthPercent)
	}
}

// aimAtMemory is for work that keeps little, where a limit is a better guide than growth.
func aimAtMemory(limit int64) { tuneCollector(limit, 600) }
