package assemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"argh-intake/internal/card"
	"argh-intake/queue"
)

// slice is how long one transaction of the worker goes on, so that a person's
// decision never waits much longer.
const slice = 15 * time.Millisecond

// SettleDue makes or updates the card of each due item. It calls step, if not
// nil, after each transaction.
func (s *Scorer) SettleDue(ctx context.Context, w queue.Writer, step func()) error {
	for {
		if _, err := w.Read(ctx).NextDue(); errors.Is(err, queue.ErrNotFound) {
			return nil
		}
		if err := s.LoadNeighbors(w.Read(ctx)); err != nil {
			return err
		}
		if err := w.Write(ctx, s.settleSome); err != nil {
			return fmt.Errorf("make cards: %w", err)
		}
		if step != nil {
			step()
		}
	}
}

func (s *Scorer) settleSome(tx queue.Tx) error {
	for start := time.Now(); time.Since(start) < slice; {
		id, err := tx.NextDue()
		if errors.Is(err, queue.ErrNotFound) {
			return nil
		}
		if err == nil {
			err = s.settle(tx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settle gives a due item's chain to the card with the best claim on it: one
// that a person has touched, else the oldest, else a new one if it is deserved.
func (s *Scorer) settle(tx queue.Tx, id card.ItemID) error {
	own, touched, err := tx.CardOf(id)
	if err := errors.Join(err, tx.Settle(id)); err != nil {
		return err
	}
	if touched {
		return s.update(tx, own)
	}
	ch, err := s.walk(tx.View, own, id)
	if err != nil {
		return err
	}
	if own != 0 {
		ch.untouched = append(ch.untouched, own)
	}
	for _, claimants := range [][]card.ID{ch.borders, ch.untouched} {
		if len(claimants) > 0 {
			return s.update(tx, slices.Min(claimants))
		}
	}
	records, err := tx.Items(ch.items)
	if records = slices.DeleteFunc(records, func(r queue.Record) bool { return !r.Qualifies }); err != nil || len(records) == 0 {
		return err
	}
	c, err := s.NewCard(tx, best(records))
	if err != nil {
		return err
	}
	return s.Regroup(tx, c)
}

func (s *Scorer) update(tx queue.Tx, id card.ID) error {
	c, err := tx.Card(id)
	if err != nil {
		return err
	}
	return s.Regroup(tx, c)
}

func best(records []queue.Record) queue.Record {
	return slices.MaxFunc(records, func(a, b queue.Record) int { return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(b.ID, a.ID)) })
}

// NewCard starts a card for an item. Regroup completes and saves it.
func (s *Scorer) NewCard(tx queue.Tx, lead queue.Record) (*card.Card, error) {
	c, err := tx.NewCard(lead.Ref.Repo)
	if err != nil {
		return nil, err
	}
	c.Lead = lead.ID
	return c, s.findSimilar(tx.View, c, lead)
}

// Regroup works out which items a card holds, takes in the untouched cards
// that it now reaches, brings it up to date and saves it.
func (s *Scorer) Regroup(tx queue.Tx, c *card.Card) error {
	ch, err := s.walk(tx.View, c.ID, c.Anchors()...)
	if err != nil {
		return err
	}
	if err := errors.Join(tx.SetMembers(c.ID, ch.items), tx.Settle(ch.items...), tx.MarkUnread(c.ID)); err != nil {
		return err
	}
	for _, id := range ch.untouched {
		if err := absorb(tx, c, id, ch.items); err != nil {
			return err
		}
	}
	records, err := tx.CardItems(c)
	if err != nil {
		return err
	}
	// Once a person has picked a card, its suggested place no longer moves under them.
	picked := c.State == card.StateKept || c.State == card.StatePublished
	if len(records) > 0 && (!picked || c.Score.Places == nil) {
		top := best(records)
		repo, err := tx.Repo(top.Ref.Repo)
		if err != nil {
			return err
		}
		c.Score = s.Explain(top.Item, repo)
		c.Score.Value = top.Score
	}
	if err := s.refresh(tx.View, c, records); err != nil {
		return err
	}
	return tx.SaveCard(c)
}

// absorb retires a card whose lead has joined c. One that has only lost other items stays.
func absorb(tx queue.Tx, c *card.Card, id card.ID, taken []card.ItemID) error {
	other, err := tx.Card(id)
	if err != nil {
		return err
	}
	if !slices.Contains(taken, other.Lead) {
		return tx.MarkDue(other.Lead)
	}
	if c.State == card.StateLapsed && other.State == card.StateNew {
		c.Wake(tx.Now)
	}
	other.MergeInto(c.ID)
	return errors.Join(tx.SetMembers(id, nil), tx.SaveCard(other))
}
