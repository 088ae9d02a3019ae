package desk

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"argh-intake/internal/card"
	"argh-intake/internal/triage"
)

// redraftTime replaces the server's write deadline while a model writes.
const redraftTime = 10 * time.Minute

// An order is what the pressed button asks, written "action" or "action:argument".
type order struct {
	action   card.Action
	argument string
	targets  []triage.Target
}

// The orders that are not decisions of their own.
const (
	place    card.Action = "place"
	enrich   card.Action = "enrich"
	overrule card.Action = "overrule"
	preview  card.Action = "preview"
	borrow   card.Action = "borrow" // start a text from its excerpt
)

func (o order) verdict() bool {
	return o.action == card.Keep || o.action == card.Publish || o.action == card.Reject || o.action == card.Snooze
}

// ticket names a card as a person saw it, for a form to send back.
func ticket(c *card.Card) string {
	return strconv.FormatInt(int64(c.ID), 10) + ":" + string(triage.StampOf(c))
}

func readTicket(text string) (triage.Target, error) {
	number, stamp, _ := strings.Cut(text, ":")
	id, ok := readID(number)
	if !ok {
		return triage.Target{}, errBadForm
	}
	return triage.Target{ID: id, Seen: triage.Stamp(stamp)}, nil
}

func readID(text string) (card.ID, bool) {
	id, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 63)
	return card.ID(id), err == nil
}

func (v *visit) readOrder() (o order, _ error) {
	if err := v.readForm(); err != nil {
		return o, err
	}
	action, argument, _ := strings.Cut(v.r.PostForm.Get("do"), ":")
	o.action, o.argument = card.Action(action), argument
	tickets := v.r.PostForm["card"]
	if only := v.r.URL.Query()["only"]; only != nil { // a row's own button
		tickets = only
	}
	for _, text := range tickets {
		target, err := readTicket(text)
		if err != nil {
			return o, err
		}
		o.targets = append(o.targets, target)
	}
	return o, nil
}

// carryOut hands an order to triage, and says what came of it.
func (v *visit) carryOut(o order) (receipt, error) {
	if o.action == card.Undo {
		return v.undo(o)
	}
	decision, err := v.decide(o)
	if err != nil {
		return receipt{}, err
	}
	return receiptOf(o, decision), nil
}

func (v *visit) decide(o order) (none card.Decision, _ error) {
	ctx, t := v.r.Context(), v.triage
	if o.action == card.Promote {
		return withRef(o.argument, func(ref card.Ref) (card.Decision, error) { return t.Promote(ctx, ref) })
	}
	if len(o.targets) == 0 {
		return none, errNoCard
	}
	first := o.targets[0]
	switch o.action {
	case card.Keep:
		return t.Keep(ctx, o.targets...)
	case card.Publish:
		return t.Publish(ctx, o.targets...)
	case card.Unpublish:
		return t.Unpublish(ctx, o.targets...)
	case card.Reject:
		return t.Reject(ctx, cmp.Or(o.argument, v.r.PostForm.Get("reason")), o.targets...)
	case card.Snooze:
		term := triage.DefaultSnooze
		if days, err := strconv.ParseUint(o.argument, 10, 12); err == nil {
			term = time.Duration(days) * day
		}
		return t.Snooze(ctx, v.view.Now.Add(term), o.targets...)
	case card.Merge:
		into, err := readTicket(o.argument)
		if err != nil {
			return none, err
		}
		return t.Merge(ctx, first, into)
	case card.Attach:
		name := cmp.Or(o.argument, v.r.PostForm.Get("item"))
		if id, ok := readID(name); ok {
			return t.Merge(ctx, triage.Target{ID: id}, first)
		}
		return withRef(name, func(ref card.Ref) (card.Decision, error) { return t.Link(ctx, first, ref) })
	case card.Split:
		return withRef(o.argument, func(ref card.Ref) (card.Decision, error) { return t.Split(ctx, ref) })
	case card.Redraft:
		_ = http.NewResponseController(v.w).SetWriteDeadline(time.Now().Add(redraftTime)) // unsupported only where there is none
		return t.Redraft(ctx, first.ID)
	case place:
		return v.editEach(o.targets, triage.Edit{Place: new(card.PlaceID(o.argument))})
	case enrich:
		return t.Edit(ctx, first.ID, triage.Edit{Enrich: new(card.Slug(o.argument))})
	case overrule:
		rule, name, _ := strings.Cut(o.argument, ":")
		field, err := card.ParseField(name)
		if err != nil {
			return none, errBadForm
		}
		return t.Edit(ctx, first.ID, triage.Edit{Overrule: []triage.Objection{{Rule: card.Rule(rule), Field: field}}})
	}
	return none, errBadForm
}

func withRef(name string, decide func(card.Ref) (card.Decision, error)) (card.Decision, error) {
	ref, err := card.ParseRef(name)
	if err != nil {
		return card.Decision{}, &triage.Refusal{Reason: err.Error()}
	}
	return decide(ref)
}

// editEach makes one decision for each card, and sums them up as one.
func (v *visit) editEach(targets []triage.Target, edit triage.Edit) (all card.Decision, _ error) {
	for _, target := range targets {
		decision, err := v.triage.Edit(v.r.Context(), target.ID, edit)
		if err != nil {
			return all, err
		}
		all.ID, all.Cards = max(all.ID, decision.ID), append(all.Cards, decision.Cards...)
	}
	return all, nil
}

// undo reverses the person's last decision, or with an argument that card's.
func (v *visit) undo(o order) (receipt, error) {
	id, _ := readID(o.argument)
	last, _ := v.view.LastBy(v.triage.By) // Undo reports the same failures
	decision, err := v.triage.Undo(v.r.Context(), id)
	if err != nil {
		return receipt{}, err
	}
	restored := decision.Cards[0]
	if last.Action == card.Merge { // the card that had gone is named last
		restored = decision.Cards[len(decision.Cards)-1]
	}
	return receipt{Action: card.Undo, Card: cmp.Or(id, restored)}, nil
}

var errNoCard = errors.New("no card is selected")
