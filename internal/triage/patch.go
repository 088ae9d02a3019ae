package triage

import (
	"errors"
	"maps"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"

	"argh-intake/internal/card"
	"argh-intake/queue"
)

const noChange = "{}"

// snapshot is the part of a card that decisions change. What follows from the
// sources is left out, so that an undo never brings back old evidence.
type snapshot struct {
	choices []byte
	texts   card.Texts
}

func snap(c *card.Card) (snapshot, error) {
	choices := card.Card{
		Lead: c.Lead, Pinned: c.Pinned,
		State: c.State, WaitingSince: c.WaitingSince, SnoozedUntil: c.SnoozedUntil, MergedInto: c.MergedInto, Fold: c.Fold, Promoted: c.Promoted,
		Marks: c.Marks, ChosenSlug: c.ChosenSlug, ChosenPlace: c.ChosenPlace, ChosenPatterns: c.ChosenPatterns, Enriches: c.Enriches,
		Draft: c.Draft, Redrafts: c.Redrafts, Overruled: c.Overruled, Publication: c.Publication, Dismissed: c.Dismissed,
	}
	texts := maps.Clone(c.Texts)
	maps.DeleteFunc(texts, func(_ card.Field, t card.Text) bool { return !t.Written() })
	encoded, err := json.Marshal(&choices, queue.Encoding)
	return snapshot{encoded, texts}, err
}

// patch is the merge patch that leads from one snapshot to another.
func patch(from, to snapshot) (string, error) {
	changes, err := jsonpatch.CreateMergePatch(from.choices, to.choices)
	if err != nil || maps.Equal(from.texts, to.texts) {
		return string(changes), err
	}
	texts := map[card.Field]*card.Text{}
	for _, field := range card.Fields() {
		if text, ok := to.texts[field]; text != from.texts[field] {
			if texts[field] = nil; ok {
				texts[field] = &text
			}
		}
	}
	encoded, err := json.Marshal(map[string]map[card.Field]*card.Text{"texts": texts}, queue.Encoding)
	if err == nil {
		changes, err = jsonpatch.MergeMergePatches(changes, encoded)
	}
	return string(changes), err
}

// change says what the sitting did to the card. Any change but an undo restarts its wait.
func (f *file) change(action card.Action, now time.Time) (queue.Change, error) {
	after, err := snap(f.Card)
	if err != nil || string(after.choices) == string(f.before.choices) && maps.Equal(after.texts, f.before.texts) {
		return queue.Change{Card: f.ID, Forward: noChange, Backward: noChange}, err
	}
	if action != card.Undo {
		f.WaitingSince = now
		if after, err = snap(f.Card); err != nil {
			return queue.Change{}, err
		}
	}
	forward, forwardErr := patch(f.before, after)
	backward, err := patch(after, f.before)
	return queue.Change{Card: f.ID, Carried: f.carried, Verdict: f.verdict, Forward: forward, Backward: backward}, errors.Join(forwardErr, err)
}

// apply patches the card in place.
func (f *file) apply(patch string) error {
	document, err := json.Marshal(f.Card, queue.Encoding)
	if err != nil {
		return err
	}
	if document, err = jsonpatch.MergePatch(document, []byte(patch)); err != nil {
		return err
	}
	*f.Card = card.Card{ID: f.ID}
	return json.Unmarshal(document, f.Card)
}
