package health

import (
	"slices"
	"time"

	"argh-intake/internal/card"
	"argh-intake/internal/config"
	"argh-intake/queue"
)

const (
	// usualPeriod stands in until a crontab has shown its own.
	usualPeriod = 15 * time.Minute
	// missedRuns without a successful poll make the intake unhealthy.
	missedRuns = 4
	runsSeen   = 6
)

// Pace is how often runs come: by the schedule, or by a crontab that we can only observe.
type Pace struct {
	schedule config.Schedule
	period   time.Duration // the usual gap between recent runs
	first    time.Time     // when the queue was created
	last     *queue.Run
}

// ReadPace looks at the recent runs.
func ReadPace(v queue.View, schedule config.Schedule) (Pace, error) {
	runs, err := v.Runs(runsSeen)
	if err != nil {
		return Pace{}, err
	}
	p := Pace{schedule: schedule}
	var gaps []time.Duration
	for i := 1; i < len(runs); i++ {
		gaps = append(gaps, runs[i-1].StartedAt.Sub(runs[i].StartedAt))
	}
	// The lower median of at least two, so that one outage sets no pace.
	if slices.Sort(gaps); len(gaps) >= 2 {
		p.period = gaps[(len(gaps)-1)/2]
	}
	if schedule.Off() && p.period < time.Minute {
		p.period = usualPeriod
	}
	if len(runs) > 0 {
		p.last = &runs[0]
	}
	p.first, err = queue.CreatedAt.Get(v)
	return p, err
}

// Next is when the run after a time can be expected.
func (p Pace) Next(after time.Time) time.Time {
	observed := after.Add(p.period)
	if scheduled := p.schedule.Next(after.Local()); scheduled.After(observed) {
		return scheduled
	}
	return observed
}

// overdue is when a success is too old.
func (p Pace) overdue(success time.Time, quota card.Quota) time.Time {
	if quota.Anonymous {
		success = success.Add(time.Hour) // one run can spend the hour's quota
	}
	for range missedRuns {
		success = p.Next(success)
	}
	return success
}
