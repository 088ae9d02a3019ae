package poll

import (
	"context"
	"errors"
	"fmt"

	"argh-intake/internal/card"
	"argh-intake/internal/upstream"
	"argh-intake/queue"
)

// Details reads what the lists do not show, best cards first, until the run's
// budget of requests is spent. The rest waits, and its cards say so.
func (p *Poller) Details(ctx context.Context) error {
	budget := p.scorer.Config.GitHub.DetailRequests
	if budget == 0 {
		return nil
	}
	// A release bumps nothing in the lists. Looking for new ones comes first but
	// may take only a quarter, so that neither kind of work starves the other.
	forReleases := budget / 4
	if quota := p.github.Quota(); quota.Limit > 0 {
		forReleases = min(budget, quota.Remaining) / 4
	}
	sent := p.github.Usage().Requests
	p.github.Allow(upstream.Share{Requests: forReleases})
	if _, err := p.watchReleases(ctx); err != nil {
		return err
	}
	p.github.Allow(upstream.Share{Requests: budget - (p.github.Usage().Requests - sent)})

	stopped, err := p.readCards(ctx)
	if err == nil && stopped == nil {
		stopped, err = p.watchReleases(ctx)
	}
	if err == nil && stopped == nil {
		stopped, err = p.readCards(ctx) // those that a release or a followed link has touched
	}
	if err != nil {
		return err
	}
	if stopped != nil {
		p.report.PutOff = append(p.report.PutOff, "details "+stopped.Error())
	}
	return p.settle(ctx)
}

func (p *Poller) settle(ctx context.Context) error {
	return p.scorer.SettleDue(context.WithoutCancel(ctx), p.queue, nil)
}

// readCards returns as stopped the reason why it left some for later.
func (p *Poller) readCards(ctx context.Context) (stopped, _ error) {
	if err := p.settle(ctx); err != nil {
		return nil, err
	}
	v := p.queue.Read(context.WithoutCancel(ctx))
	readings, err := v.Readings(v.Now.Add(-recheckEvery))
	if err != nil {
		return nil, err
	}
	for _, reading := range readings {
		err := p.readCard(ctx, reading)
		if errors.Is(err, upstream.ErrPutOff) {
			return err, nil
		}
		if err != nil {
			return nil, err
		}
		p.Progress()
	}
	return nil, nil
}

// readCard reads each item of a card once, including those that join it on the way.
func (p *Poller) readCard(ctx context.Context, reading queue.Reading) error {
	v := p.queue.Read(context.WithoutCancel(ctx))
	done := map[card.ItemID]bool{}
	for grew := true; grew; {
		members, err := v.Members(reading.Card)
		if err != nil {
			return err
		}
		records, err := v.Items(members)
		if err != nil {
			return err
		}
		grew = false
		for _, r := range records {
			if done[r.ID] {
				continue
			}
			if failure := p.failed(r.RepoID); failure != nil && !errors.Is(failure, ErrHidden) {
				return nil // the card stays unread
			}
			done[r.ID], grew = true, true
			if err := p.readItem(ctx, r, reading.Recheck); errors.Is(err, upstream.ErrPutOff) {
				return err
			} else if err != nil {
				return p.note(queue.Repo{ID: r.RepoID, Name: r.Ref.Repo}, fmt.Errorf("details of #%d: %w", r.Ref.Number, err))
			}
		}
		if err := p.settle(ctx); err != nil {
			return err
		}
	}
	return p.queue.Write(context.WithoutCancel(ctx), func(tx queue.Tx) error { return tx.MarkRead(reading) })
}
