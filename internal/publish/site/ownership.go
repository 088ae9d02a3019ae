package site

import (
	"fmt"
	"slices"

	"argh-intake/internal/card"
)

// A past is what we exported under one slug, oldest first.
type past []card.Exported

// wrote finds the latest record of a file with that hash.
func (h past) wrote(hash string) (card.Exported, bool) {
	for _, record := range slices.Backward(h) {
		if record.Hash == hash && hash != "" {
			return record, true
		}
	}
	return card.Exported{}, false
}

// isOpen reports whether we still claim the slug.
func (h past) isOpen() bool { return len(h) > 0 && h[len(h)-1].Hash != "" }

// without is what the site would hold had we never exported: nil for nothing.
func (h past) without(current *entity) (*entity, error) {
	if current == nil {
		return nil, nil
	}
	record, isOurs := h.wrote(current.hash)
	switch {
	case !isOurs:
		return current, nil
	case len(record.Replaced) == 0:
		return nil, nil
	}
	return parseEntity(dossier.file(record.Slug), record.Replaced)
}

// standing is what a card may do with its slug.
type standing int

const (
	barred   standing = iota // the site has its own dossier there
	orphaned                 // the dossier to enrich is gone
	owner                    // the dossier is, or will be, the card's alone
	guest                    // the card is laid over the site's own dossier
)

// standingOf weighs the site's current file against theirs, the one it would have without us.
func (p *planner) standingOf(c card.Publication, h past, current, theirs *entity) standing {
	_, enrichesOurs := h.wrote(c.Enriches)
	switch isOurs := current != theirs; {
	case theirs == nil && (c.Enriches == "" || enrichesOurs):
		return owner
	case theirs == nil:
		return orphaned
	case c.Enriches == theirs.hash, enrichesOurs && isOurs:
		return guest
	case c.Enriches == "" && !isOurs && p.makes(c, nil, current):
		return owner // although the history has lost it
	}
	return barred
}

// makes reports whether the card, laid over base, gives exactly that file.
func (p *planner) makes(c card.Publication, base, file *entity) bool {
	made, err := p.site.compose(c, base)
	return err == nil && made.hash == file.hash
}

// refusal says why a card is barred, and what to do about it.
func refusal(c card.Publication, h past) string {
	remedy := fmt.Sprintf("; to write over it, run `edit %d --enrich %s` and publish again", c.Card, c.Slug)
	switch {
	case c.Enriches != "":
		return "the dossier changed on the site after it was chosen for enrichment" + remedy
	case h.isOpen():
		return "the dossier was edited on the site after we exported it" + remedy
	}
	return "the site already uses this slug for another dossier" + remedy
}
