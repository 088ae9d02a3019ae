package site

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"argh-intake/internal/card"
)

// Plan is an export, whole and valid, that is not yet written.
type Plan struct {
	New, Updated, Removed []card.Slug // compared with the site; Removed includes enrichments undone
	Conflicts             []Conflict
	// Warnings are what a maintainer should know but need not act on.
	Warnings []string
	// Records must be added to the history, in order, before Write: a file that
	// reached the site unrecorded could later be taken for someone else's.
	Records []card.Exported

	result      *Site
	generatedAt time.Time
}

// Conflict is a dossier left as the site has it, although a card asks otherwise.
type Conflict struct {
	Card   card.ID // 0 for a card that was taken back
	Slug   card.Slug
	Reason string
}

func (c Conflict) String() string {
	if c.Card == 0 {
		return fmt.Sprintf("%s: %s", c.Slug, c.Reason)
	}
	return fmt.Sprintf("card %d (%s): %s", c.Card, c.Slug, c.Reason)
}

// Plan works out the export of the cards published now. The history is the
// Records of every earlier plan, oldest first.
func (s *Site) Plan(cards []card.Publication, history []card.Exported) (*Plan, error) {
	cards = slices.SortedFunc(slices.Values(cards), func(a, b card.Publication) int {
		return cmp.Or(cmp.Compare(a.Slug, b.Slug), a.PublishedAt.Compare(b.PublishedAt), cmp.Compare(a.Card, b.Card))
	})
	if err := errors.Join(s.checkReady(), s.checkCards(cards)); err != nil {
		return nil, err
	}
	p := &planner{site: s, Plan: &Plan{generatedAt: epoch}, dossiers: map[card.Slug]*entity{}, places: map[card.Slug]card.PlaceID{}}
	if at, err := time.Parse(time.RFC3339, s.index.GeneratedAt); err == nil {
		p.generatedAt = at
	}
	pasts := map[card.Slug]past{}
	for _, record := range history {
		pasts[record.Slug] = append(pasts[record.Slug], record)
	}
	for i, c := range cards {
		if i > 0 && cards[i-1].Slug == c.Slug {
			p.conflict(c.Card, c.Slug, fmt.Sprintf("card %d has the same slug and was published first", cards[i-1].Card))
		} else if err := p.publish(c, pasts[c.Slug]); err != nil {
			return nil, fmt.Errorf("card %d: %w", c.Card, err)
		}
		delete(pasts, c.Slug)
	}
	for _, slug := range slices.Sorted(maps.Keys(pasts)) {
		if err := p.takeBack(slug, pasts[slug]); err != nil {
			return nil, err
		}
	}
	if err := p.assemble(); err != nil {
		return nil, fmt.Errorf("the export would be refused: %w", err)
	}
	return p.Plan, nil
}

// A planner gathers the changes to a site.
type planner struct {
	*Plan
	site     *Site
	dossiers map[card.Slug]*entity      // nil removes one
	places   map[card.Slug]card.PlaceID // empty removes an assignment
}

func (p *planner) publish(c card.Publication, h past) error {
	current := p.site.entities[dossier.file(c.Slug)]
	theirs, err := h.without(current)
	if err != nil {
		return err
	}
	switch p.standingOf(c, h, current, theirs) {
	case guest:
		return p.write(c, h, current, theirs)
	case owner:
		return p.write(c, h, current, nil)
	case orphaned:
		p.conflict(c.Card, c.Slug, "the dossier that it enriches is no longer on the site")
		return nil
	}
	if c.Enriches != "" && p.makes(c, current, current) {
		return nil // already enriched, with no record of what was there: nothing to do or undo
	}
	p.conflict(c.Card, c.Slug, refusal(c, h))
	if current != theirs { // an earlier card's enrichment
		return p.takeBack(c.Slug, h)
	}
	return nil
}

// write puts the card's dossier in the place of current, over theirs if not nil.
func (p *planner) write(c card.Publication, h past, current, theirs *entity) error {
	ours, err := p.site.compose(c, theirs)
	if err != nil {
		return err
	}
	record := card.Exported{Slug: c.Slug, Hash: ours.hash, Place: c.Place}
	if theirs != nil {
		record.Replaced = theirs.raw
	}
	if !h.isOpen() || h[len(h)-1].Hash != record.Hash || h[len(h)-1].Place != record.Place {
		p.Records = append(p.Records, record)
	}
	p.file(c, h, current == nil, theirs != nil)
	switch {
	case current == nil:
		p.New = append(p.New, c.Slug)
	case current.hash != ours.hash:
		p.Updated = append(p.Updated, c.Slug)
	default:
		return nil
	}
	p.dossiers[c.Slug] = ours
	for _, wanted := range c.Patterns {
		if p.site.dir != "" && !slices.Contains(ours.Relationships.Patterns, wanted) {
			p.warn("card %d (%s) is not linked to the pattern %q, which the site lacks", c.Card, c.Slug, wanted)
		}
	}
	if c.UpdatedAt.After(p.generatedAt) {
		p.generatedAt = c.UpdatedAt
	}
	return nil
}

// file gives the dossier the card's place, unless the site chose one itself.
func (p *planner) file(c card.Publication, h past, isNew, enriches bool) {
	assigned := p.site.taxonomy.Assignments[c.Slug]
	wasOurChoice := !enriches && slices.ContainsFunc(h, func(r card.Exported) bool { return r.Place == assigned })
	switch {
	case assigned == c.Place:
	case assigned == "" || isNew || wasOurChoice:
		p.places[c.Slug] = c.Place
	case c.Place != "":
		p.warn("card %d (%s) stays in %s, where the site filed it, not %s", c.Card, c.Slug, assigned, c.Place)
	}
}

// takeBack undoes our work under a slug that no published card has.
func (p *planner) takeBack(slug card.Slug, h past) error {
	current := p.site.entities[dossier.file(slug)]
	theirs, err := h.without(current)
	if err != nil {
		return err
	}
	if theirs != current {
		p.Removed = append(p.Removed, slug)
		p.dossiers[slug] = theirs
		if theirs == nil && p.site.taxonomy.Assignments[slug] != "" {
			p.places[slug] = ""
		}
		return nil
	}
	if !h.isOpen() {
		return nil
	}
	// The site holds nothing of ours. Close the slug, so that whatever its
	// editors do with it from now on is no conflict.
	p.Records = append(p.Records, card.Exported{Slug: slug})
	if current != nil && !slices.ContainsFunc(h, func(r card.Exported) bool { return blobHash(r.Replaced) == current.hash }) {
		p.conflict(0, slug, "its card was taken back, but the dossier was edited on the site and stays there: remove it on the site if it should go")
	}
	return nil
}

func (p *planner) conflict(id card.ID, slug card.Slug, reason string) {
	p.Conflicts = append(p.Conflicts, Conflict{id, slug, reason})
}

func (p *planner) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}
