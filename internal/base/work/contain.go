package work

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// stop is what a Budget panics with, to leave a walk from any depth. Contain returns its error.
type stop struct{ err error }

// Panic is a fault in Septet itself.
type Panic struct {
	Cause any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("internal error: ", p.Cause) }

// Contain calls run, and returns a panic in it as a *Panic.
func Contain(run func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			err = cause.err
		default:
			err = &Panic{Cause: cause, Stack: debug.Stack()}
		}
	}()
	return run()
}

// Group is an errgroup whose goroutines cannot end the process.
type Group struct{ group *errgroup.Group }

// NewGroup returns a group that runs at most limit functions at once, or any
// number if limit is negative, and a context that ends when one of them fails.
func NewGroup(ctx context.Context, limit int) (Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	return Group{group}, ctx
}

// Go starts a function, once there is room for it.
func (g Group) Go(run func() error) { g.group.Go(func() error { return Contain(run) }) }

// Wait returns the first error.
func (g Group) Wait() error { return g.group.Wait() }

// Start runs a function on its own goroutine, and returns one that waits for its result.
func Start[T any](run func() (T, error)) (wait func() (T, error)) {
	var result T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = Contain(func() (err error) {
			result, err = run()
			return err
		})
	}()
	return func() (T, error) {
		<-done
		return result, err
	}
}
