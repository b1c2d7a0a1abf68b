package team

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/lessons"
)

// maxMeasured bounds the scopes whose measurements are kept.
const maxMeasured = 1000

// effectCache holds each scope's last measurement, since one reads all the logs.
type effectCache struct {
	sync.Mutex
	byScope map[string]*Measured
	// running is closed when the measurement under way ends. It is nil with none.
	running chan struct{}
}

// Measured is MeasureEffect's result, which may be a little behind the logs.
type Measured struct {
	*lessons.Effects
	Fault error
	// inputs identifies the logs and the lessons that it was measured on.
	inputs string
}

// Effects returns a scope's latest measurement, or nil while its first is under
// way. It starts another if the logs or the lessons have changed.
func (m *Mirror) Effects(ctx context.Context, live *lessons.LessonList) *Measured {
	logs, cache := m.Status(), &m.effects
	inputs := fmt.Sprint(logs.Passes)
	for _, l := range live.Lessons {
		inputs += l.Entry()
	}
	cache.Lock()
	if last := cache.byScope[live.Scope]; cache.running == nil && (last == nil || last.inputs != inputs) {
		cache.running = make(chan struct{})
		go func() {
			request := lessons.EffectRequest{InScope: lessons.InScope{Scope: live.Scope}, Logs: logs.Paths}
			effects, err := work.Start(func() (*lessons.Effects, error) {
				return lessons.MeasureEffect(context.WithoutCancel(ctx), m.proj, request)
			})()
			cache.Lock()
			defer cache.Unlock()
			if len(cache.byScope) > maxMeasured || cache.byScope == nil {
				cache.byScope = map[string]*Measured{}
			}
			close(cache.running)
			cache.byScope[live.Scope], cache.running = &Measured{effects, err, inputs}, nil
		}()
	}
	running, isFirst := cache.running, cache.byScope[live.Scope] == nil
	cache.Unlock()
	if running != nil && isFirst {
		select {
		case <-running:
		case <-time.After(60 * time.Millisecond): // small logs take less
		}
	}
	cache.Lock()
	defer cache.Unlock()
	return cache.byScope[live.Scope]
}
