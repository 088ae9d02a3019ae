package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robfig/cron/v3"

	"argh-intake/internal/assemble"
	"argh-intake/internal/config"
	"argh-intake/queue"
)

// Worker runs the pipeline on the config's schedule, and rereads the config before each run.
type Worker struct {
	db      *queue.DB
	log     *slog.Logger
	current atomic.Pointer[assemble.Assembler]
}

// NewWorker starts from a config that is known to be good.
func NewWorker(db *queue.DB, cards *assemble.Assembler, log *slog.Logger) *Worker {
	w := &Worker{db: db, log: log}
	w.current.Store(cards)
	return w
}

// Cards applies the last good config.
func (w *Worker) Cards() *assemble.Assembler { return w.current.Load() }

// Serve runs on schedule until ctx ends, then waits for the run under way to stop.
func (w *Worker) Serve(ctx context.Context) {
	w.serve(ctx, w.cycle)
}

func (w *Worker) serve(ctx context.Context, cycle func(context.Context)) {
	log := cronLog{w.log}
	// In this order: reversed, one panic would make every later run look like an overlap.
	job := cron.NewChain(cron.SkipIfStillRunning(log), cron.Recover(log)).Then(cron.FuncJob(func() { cycle(ctx) }))
	scheduler := cron.New(cron.WithLogger(cron.DiscardLogger))
	scheduler.Schedule(currentSchedule{w}, job)
	scheduler.Start()

	var catchUp sync.WaitGroup
	if w.missedRun(ctx) {
		catchUp.Go(job.Run)
	}
	<-ctx.Done()
	<-scheduler.Stop().Done()
	catchUp.Wait()
}

// currentSchedule follows the config as it is reread.
type currentSchedule struct{ *Worker }

// Next wakes even a worker whose schedule is off, to see whether it still is.
func (s currentSchedule) Next(t time.Time) time.Time {
	if schedule := s.Cards().Config.Schedule; !schedule.Off() {
		return schedule.Next(t)
	}
	return t.Add(time.Minute)
}

func (w *Worker) missedRun(ctx context.Context) bool {
	v, schedule := w.db.Read(ctx), w.Cards().Config.Schedule
	runs, err := v.Runs(1)
	if schedule.Off() || err != nil || len(runs) == 0 {
		return !schedule.Off()
	}
	return runs[0].EndedAt.IsZero() || !schedule.Next(runs[0].StartedAt.Local()).After(v.Now)
}

func (w *Worker) cycle(ctx context.Context) {
	w.reload()
	cards := w.Cards()
	if cards.Config.Schedule.Off() {
		return
	}
	report, err := Run(ctx, w.db, cards, nil)
	for _, failure := range report.Failures {
		w.log.Warn("part of the run failed", "cause", failure)
	}
	switch {
	case errors.Is(err, queue.ErrBusy):
		w.log.Info("stepping aside", "cause", err)
	case ctx.Err() != nil:
		w.log.Info("run stopped; the next one resumes it")
	case err != nil:
		w.log.Error("run failed", "cause", err)
	default:
		w.log.Info("run done", "items", report.Items, "cards", report.Cards, "drafted", report.Drafted,
			"requests", report.Requests, "points", report.Points, "put_off", report.PutOff)
	}
}

func (w *Worker) reload() {
	before := w.Cards().Config
	cfg, err := config.Load(before.Path)
	var cards *assemble.Assembler
	if err == nil {
		cards, err = assemble.New(cfg)
	}
	if err != nil {
		w.log.Error("the config is bad; keeping the last good one", "cause", err)
		return
	}
	if cfg.Database != before.Database || cfg.Listen != before.Listen {
		w.log.Warn("a change of database or listen takes a restart")
	}
	w.current.Store(cards)
}

// cronLog carries the two things that cron's wrappers say: a skip, and a panic.
type cronLog struct{ log *slog.Logger }

func (l cronLog) Info(string, ...any) {
	l.log.Info("stepping aside", "cause", "the last run is still going")
}

func (l cronLog) Error(err error, _ string, details ...any) {
	l.log.Error("run panicked", append([]any{"cause", err}, details...)...)
}
