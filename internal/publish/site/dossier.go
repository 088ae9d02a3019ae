package site

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"argh-intake/internal/card"
)

// The values of date_basis.
const (
	datedByEvidence = "incident"
	backfilled      = "backfilled" // the date sorts, but is never shown
)

var slotKinds = map[card.SlotID]string{
	card.Hero: "hero", card.Timeline: "timeline", card.Mechanism: "paragraph",
	card.Response: "paragraph", card.Current: "status", card.Lesson: "lesson",
}

// dossierFile is an entity as we write it. The raw parts carry whatever a
// dossier that we enrich holds beyond our knowledge.
type dossierFile struct {
	Schema        string    `json:"schema"`
	Type          kind      `json:"type"`
	Template      kind      `json:"template"`
	ID            string    `json:"id"`
	Slug          card.Slug `json:"slug"`
	Route         string    `json:"route"`
	EventDate     string    `json:"event_date"`
	DateBasis     string    `json:"date_basis"`
	UpdatedAt     string    `json:"updated_at"`
	Relationships struct {
		relationships
		Other jsontext.Value `json:",embed"` //nolint:staticcheck // it knows this option by a former name
	} `json:"relationships"`
	Slots []jsontext.Value `json:"slots"`
	Other jsontext.Value   `json:",embed"` //nolint:staticcheck // it knows this option by a former name
}

// compose writes a card as a dossier: on a blank page, or over the site's own
// dossier if base is not nil.
func (s *Site) compose(p card.Publication, base *entity) (*entity, error) {
	d := dossierFile{
		Schema: entitySchema, Type: dossier, Template: dossier,
		ID: "dossier:" + string(p.Slug), Slug: p.Slug, Route: "/dossiers/" + string(p.Slug) + "/",
		EventDate: day(p.PublishedAt), DateBasis: backfilled,
	}
	var order []card.SlotID
	if base != nil {
		if err := json.Unmarshal(base.raw, &d); err != nil {
			return nil, err
		}
		for _, slot := range base.Slots {
			order = append(order, slot.ID)
		}
	}
	d.UpdatedAt = timestamp(p.UpdatedAt)
	if d.DateBasis != datedByEvidence && !p.EventDate.IsZero() {
		d.EventDate, d.DateBasis = day(p.EventDate), datedByEvidence
	}
	s.relate(&d.Relationships.relationships, p.Content)
	for _, slot := range p.Slots {
		raw := jsontext.Value(encode(struct {
			card.Slot
			Kind string `json:"kind"`
		}{slot, slotKinds[slot.ID]}))
		if i := slices.Index(order, slot.ID); i >= 0 {
			d.Slots[i] = raw
			continue
		}
		i := readingPosition(order, slot.ID)
		order, d.Slots = slices.Insert(order, i, slot.ID), slices.Insert(d.Slots, i, raw)
	}
	raw := jsontext.Value(encode(d))
	if err := raw.Format(jsontext.ReorderRawObjects(true), jsontext.WithIndent("  ")); err != nil {
		return nil, err
	}
	return parseEntity(dossier.file(p.Slug), append(raw, '\n'))
}

// relate adds the card's project and patterns, if the site has their pages.
func (s *Site) relate(r *relationships, c card.Content) {
	slug := projectSlug(c.Project)
	isLinked := slices.ContainsFunc(r.Projects, func(name string) bool { return projectSlug(name) == slug })
	if s.entities[project.file(slug)] != nil && !isLinked {
		r.Projects = append(r.Projects, s.projectName(slug))
	}
	for _, p := range c.Patterns {
		if s.entities[pattern.file(card.Slug(p))] != nil && !slices.Contains(r.Patterns, p) {
			r.Patterns = append(r.Patterns, p)
		}
	}
}

// readingPosition is where a slot goes: before the first that is read after it.
func readingPosition(order []card.SlotID, id card.SlotID) int {
	for i, other := range order {
		if slices.Index(card.SlotIDs, id) < slices.Index(card.SlotIDs, other) {
			return i
		}
	}
	return len(order)
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }
