package queue

import (
	"context"
	"sync"
	"time"
)

// breather is the least time between two bulk transactions.
const breather = 2 * time.Millisecond

// Bulk returns a Writer for long work. It pauses between transactions, so that
// a person's decision in another process gets the lock at once.
func (db *DB) Bulk() Writer { return &bulk{DB: db} }

type bulk struct {
	*DB
	mu        sync.Mutex
	lastWrite time.Time
}

func (b *bulk) Write(ctx context.Context, change func(Tx) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	time.Sleep(breather - time.Since(b.lastWrite))
	defer func() { b.lastWrite = time.Now() }()
	return b.DB.Write(ctx, change)
}
