package transcript

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/format"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// pipeline is one call of Read. The producer reads files and submits tasks, the workers do them in any order, and the
// collector takes them in the order in which they were submitted.
type pipeline struct {
	*assemble.Producer
	source Source
	// assembler belongs to the collector until the last file has been collected, and then to the producer.
	assembler *assemble.Assembler

	// room is taken for each task's bytes until it has been collected.
	room *semaphore.Weighted
	// Each task goes to both channels.
	toWorkers, toCollector chan *task
	// position counts the bytes on disk that the producer has read.
	position int64
}

// task is an output on its way through a worker to the collector.
type task struct {
	out *assemble.Output
	// fill, if set, is what the worker does first.
	fill func(*assemble.Output)
	// deliver is what the worker leaves for the collector to do.
	deliver          func() error
	weight, position int64
	// done is closed by the worker.
	done chan struct{}
}

// batchWorker does the caller's work on a batch, and returns what the collector is to do with the result.
type batchWorker func(Batch) (deliver func() error)

func read(ctx context.Context, source Source, limits assemble.Limits, worker batchWorker) (Coverage, error) {
	files, err := logfile.List(source.Paths, cmp.Or(source.Name, logfile.StdinName))
	if err != nil {
		return Coverage{}, err
	}
	workers := runtime.GOMAXPROCS(0)
	group, ctx := work.NewGroup(ctx, -1)
	p := &pipeline{
		source: source, room: semaphore.NewWeighted(int64(limits.InFlight)),
		toWorkers: make(chan *task, 8*workers), toCollector: make(chan *task, 8*workers),
	}
	p.Producer = &assemble.Producer{Context: ctx, Limits: limits, Files: files, Submit: p.submit}
	p.assembler = assemble.New(p.Producer)
	defer p.assembler.Close()
	group.Go(p.produce)
	for range workers {
		group.Go(func() error {
			for t := range p.toWorkers {
				if ctx.Err() == nil {
					t.do(worker)
				}
				close(t.done)
			}
			return nil
		})
	}
	var counter coverageCounter
	group.Go(func() error { return p.collect(&counter) })
	if err := group.Wait(); err != nil {
		return counter.Coverage, err
	}
	return counter.Coverage, counter.errIfNoLog(source.Paths)
}

func (p *pipeline) produce() error {
	defer close(p.toWorkers)
	defer close(p.toCollector)
	reader := &format.Reader{Producer: p.Producer, OnlyScope: p.source.Family}
	reader.SetMappings(p.source.Mappings)
	for _, file := range p.Files {
		p.Out = assemble.NewOutput(file)
		p.readFile(reader, file)
		p.Out.IsLast = true
		p.Flush()
		if p.Stopped() {
			return p.Context.Err()
		}
	}
	if err := p.waitForCollector(); err != nil {
		return err
	}
	p.Out = assemble.NewOutput(nil)
	if err := p.assembler.Join(); err != nil {
		return err
	}
	p.Flush()
	return p.Context.Err()
}

// waitForCollector returns once every task has been collected, which is when all the room is free.
func (p *pipeline) waitForCollector() error {
	all := int64(p.Limits.InFlight)
	err := p.room.Acquire(p.Context, all)
	if err == nil {
		p.room.Release(all)
	}
	return err
}

// submit waits for room, and drops the task if the run is stopped meanwhile.
func (p *pipeline) submit(out *assemble.Output, size int, fill func(*assemble.Output)) {
	t := &task{out: out, fill: fill, weight: int64(min(size+1, p.Limits.InFlight)), position: p.position, done: make(chan struct{})}
	if p.room.Acquire(p.Context, t.weight) != nil {
		return
	}
	p.toWorkers <- t
	select {
	case p.toCollector <- t:
	case <-p.Context.Done():
	}
	if size >= p.Limits.InFlight { // a huge record is finished before the next is read, or two would be in memory
		_ = p.waitForCollector() // the producer sees for itself that the run has stopped
	}
}

func (t *task) do(worker batchWorker) {
	out := t.out
	err := work.Contain(func() error {
		if t.fill != nil {
			t.fill(out)
		}
		if len(out.Conversations)+len(out.Signals) > 0 {
			t.deliver = worker(Batch{Conversations: out.Conversations, Signals: out.Signals})
		}
		return nil
	})
	if err != nil && out.File != nil {
		out.Fault(0, "Septet failed on part of this file: "+err.Error(), "please report it")
	} else if err != nil {
		t.deliver = func() error { return err }
	}
	// The records need not stay in memory while the task waits for the collector.
	t.fill, out.Conversations, out.Signals = nil, nil, nil
}

func (p *pipeline) collect(counter *coverageCounter) error {
	var total int64
	for _, file := range p.Files {
		total += file.Size
	}
	for t := range p.toCollector {
		<-t.done
		if err := cmp.Or(p.Context.Err(), t.out.Fatal); err != nil {
			return err
		}
		if err := p.assembler.Add(t.out); err != nil {
			return err
		}
		if t.deliver != nil {
			if err := t.deliver(); err != nil {
				return err
			}
		}
		if err := counter.add(t.out); err != nil {
			return err
		}
		if p.source.Progress != nil {
			p.source.Progress(min(t.position, total), total)
		}
		p.room.Release(t.weight)
	}
	return nil
}
