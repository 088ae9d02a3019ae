package queue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"argh-intake/internal/card"
)

// LeaseTerm is how long a silent worker keeps its place.
const LeaseTerm = 2 * time.Minute

var (
	// ErrBusy says that another worker is running.
	ErrBusy = errors.New("another run is in progress")
	// ErrLeaseLost refuses a write from a worker that was replaced.
	ErrLeaseLost = errors.New("this run was replaced by another while it was paused")
)

type holder struct {
	Run     card.RunID `json:"run"`
	Host    string     `json:"host"`
	PID     int        `json:"pid"`
	Expires time.Time  `json:"expires"`
}

var leaseHolder = Setting[holder]{"lease"}

// alive is false once the term is over, or at once for a process of this host
// that has gone. A wrong "false" is safe: the old holder can no longer write.
func (h holder) alive(now time.Time, host string) bool {
	return now.Before(h.Expires) && (h.Host != host || !errors.Is(syscall.Kill(h.PID, 0), syscall.ESRCH))
}

// Lease is the right to be the one worker. Each of its transactions checks,
// at the time of writing, that the right still stands.
type Lease struct {
	Writer
	Run card.RunID
}

// BeginRun records the start of a run and takes the lease, or fails with ErrBusy.
func (db *DB) BeginRun(ctx context.Context) (*Lease, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	lease := &Lease{Writer: db.Bulk()}
	return lease, db.Write(ctx, func(tx Tx) error {
		current, err := leaseHolder.Get(tx.View)
		if err != nil {
			return err
		}
		if current.alive(tx.Now, host) {
			return fmt.Errorf("%w (run %d, process %d on %s)", ErrBusy, current.Run, current.PID, current.Host)
		}
		lease.Run, err = one(tx.View, value[card.RunID], `INSERT INTO runs (started_at) VALUES (?) RETURNING id`, unix(tx.Now))
		if err != nil {
			return err
		}
		return leaseHolder.Set(tx, holder{lease.Run, host, os.Getpid(), tx.Now.Add(LeaseTerm)})
	})
}

// Write is DB.Write for the worker. It renews the lease, or fails with ErrLeaseLost.
func (l *Lease) Write(ctx context.Context, change func(Tx) error) error {
	return l.Writer.Write(ctx, func(tx Tx) error {
		current, err := leaseHolder.Get(tx.View)
		if err != nil {
			return err
		}
		if current.Run != l.Run {
			return ErrLeaseLost
		}
		current.Expires = tx.Now.Add(LeaseTerm)
		if err := leaseHolder.Set(tx, current); err != nil {
			return err
		}
		return change(tx)
	})
}

// End records how the run went and gives up the lease.
func (l *Lease) End(ctx context.Context, report Report) error {
	return l.Write(ctx, func(tx Tx) error {
		if err := tx.exec(`UPDATE runs SET ended_at = ?, report = ? WHERE id = ?`, unix(tx.Now), doc(&report), l.Run); err != nil {
			return err
		}
		return leaseHolder.Set(tx, holder{})
	})
}
