// Package commission chooses the cards worth a model's time, hands them to the
// writers, and stores what comes back.
//
// A card counts as drafted only once its texts are stored. Replies are kept in
// the register as they arrive, so a crash in between pays for nothing twice.
package commission

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"argh-intake/internal/assemble"
	"argh-intake/internal/card"
	"argh-intake/internal/config"
	"argh-intake/internal/draft"
	"argh-intake/queue"
)

var (
	// ErrNoModel says that drafting is off.
	ErrNoModel = errors.New("no model is configured: set model.name")
	// ErrNotPublic keeps text that may be private from a model.
	ErrNotPublic = errors.New("it has no source known to be public, or one that is not, so no model may see it")
)

// Office commissions drafts for one run, or for a person.
type Office struct {
	cards  *assemble.Assembler
	queue  queue.Writer
	writer *draft.Writer
}

// Options are the config's settings for the model, as the writers take them.
func Options(m config.Model) draft.Options {
	return draft.Options{
		Name: m.Name, URL: m.URL, Key: m.Key.Reveal(), Briefs: m.Briefs,
		Timeout: m.Timeout, TokenField: m.TokenField, Effort: m.Effort,
	}
}

// New reads the briefs, and sends nothing. Outside a run, run is 0.
func New(cards *assemble.Assembler, w queue.Writer, run card.RunID) (*Office, error) {
	model := cards.Config.Model
	if model.Name == "" {
		return nil, ErrNoModel
	}
	writer, err := draft.New(Options(model), queue.Register{Queue: w, Run: run, DailyTokens: model.DailyTokens}, cards.Checker)
	return &Office{cards, w, writer}, err
}

// CheckBriefs reads the briefs as New would, even while the model is off.
func CheckBriefs(cards *assemble.Assembler) error {
	_, err := draft.New(Options(cards.Config.Model), nil, cards.Checker)
	return err
}

// Write has a card drafted, and stores nothing but the register.
func (o *Office) Write(ctx context.Context, c *card.Card, attempt int) (card.Texts, card.Draft, error) {
	records, err := o.queue.Read(ctx).CardItems(c)
	if err != nil {
		return nil, card.Draft{}, err
	}
	if len(records) == 0 || slices.ContainsFunc(records, func(r queue.Record) bool { return !r.Public }) {
		return nil, card.Draft{}, ErrNotPublic
	}
	place, _ := o.cards.Catalog.Place(c.Place())
	texts, result, err := o.writer.Write(ctx, c, queue.Sources(records), place.Label, attempt)
	result.At = o.queue.Read(ctx).Now
	return texts, result, err
}

// Due drafts the kept cards, then as many of the best new ones as the day
// allows until the next run. A model that is down fails the run in part; a
// ceiling reached only puts work off.
func (o *Office) Due(ctx context.Context, nextRun time.Time, step func()) (queue.Report, error) {
	ids, err := o.choose(o.queue.Read(ctx), nextRun)
	if err != nil {
		return queue.Report{}, err
	}
	var (
		mu     sync.Mutex
		report queue.Report
		halt   error // drafts under way are paid for, so they finish; no other starts
		group  errgroup.Group
	)
	group.SetLimit(o.cards.Config.Model.Concurrency)
	for _, id := range ids {
		group.Go(func() error {
			mu.Lock()
			halted := halt != nil
			mu.Unlock()
			if halted {
				return nil
			}
			err := o.draft(ctx, id)
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err == nil:
				report.Drafted++
				step()
			case ctx.Err() != nil:
				halt = context.Cause(ctx)
			case errors.Is(err, card.ErrOverBudget), errors.Is(err, draft.ErrUnavailable), errors.Is(err, queue.ErrLeaseLost):
				halt = err
			default:
				report.Failures = append(report.Failures, fmt.Sprintf("draft of card %d: %v", id, err))
			}
			return nil
		})
	}
	_ = group.Wait() // each goroutine files its own error
	switch {
	case errors.Is(halt, draft.ErrUnavailable):
		report.Failures = append(report.Failures, halt.Error())
	case errors.Is(halt, card.ErrOverBudget), errors.Is(halt, context.DeadlineExceeded):
		report.PutOff = append(report.PutOff, "drafting put off: "+halt.Error())
	default:
		return report, halt
	}
	return report, nil
}

// choose spreads the day's cards over the day, so that a strong late arrival is drafted too.
func (o *Office) choose(v queue.View, nextRun time.Time) ([]card.ID, error) {
	kept, err := v.KeptUndrafted()
	if err != nil {
		return nil, err
	}
	drafted, err := v.CountDraftedUnasked(v.Today())
	if err != nil {
		return nil, err
	}
	elapsed := min(1, nextRun.Sub(v.Today()).Hours()/24)
	allowance := int(math.Ceil(float64(o.cards.Config.Model.DailyCards)*elapsed)) - drafted
	if allowance <= 0 {
		return kept, nil
	}
	best, err := v.BestUndrafted(o.cards.Config.Score.Threshold, allowance)
	return append(kept, best...), err
}

func (o *Office) draft(ctx context.Context, id card.ID) error {
	c, err := o.queue.Read(ctx).Card(id)
	if err != nil {
		return err
	}
	texts, result, err := o.Write(ctx, c, c.Redrafts)
	if err != nil {
		return err
	}
	return o.queue.Write(context.WithoutCancel(ctx), func(tx queue.Tx) error {
		// A person may have edited, redrafted or published it while the model wrote.
		c, err := tx.Card(id)
		if err != nil || c.Draft != nil || c.State == card.StatePublished || c.State == card.StateMerged {
			return err
		}
		c.TakeDraft(texts, result)
		if err := o.cards.Refresh(tx.View, c); err != nil {
			return err
		}
		return tx.SaveCard(c)
	})
}
