package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// These are the sizes at which the garbage collector starts to work harder. None is a hard limit.
const (
	usualMemory  = 360 << 20
	changeMemory = 135 << 20
	scanMemory   = 140 << 20
	serveMemory  = 110 << 20 // SQLite's memory comes on top
	teamMemory   = 220 << 20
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

// stayNear is aimAtMemory for work that now and then must keep much more. The limit then gives way, or the collector would never rest.
func stayNear(limit int64) {
	tuneCollector(limit, 400)
	runtime.AddCleanup(new([32]byte), func(struct{}) { // which runs after the next collection
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		stayNear(max(limit, int64(live[0].Value.Uint64())*8/5))
	}, struct{}{})
}
