package card

import (
	"slices"
	"time"
)

// Content is everything that readers see of a card, and nothing else.
type Content struct {
	Slug      Slug      `json:"slug"`
	Project   string    `json:"project"` // shown in the expert voices only
	Status    Status    `json:"status"`
	EventDate time.Time `json:"event_date,omitzero"`
	Place     PlaceID   `json:"place,omitzero"`
	Patterns  []Pattern `json:"patterns,omitzero"`
	Slots     []Slot    `json:"slots"` // whole ones only; the hero is first
	// Enriches is the hash of the site's dossier of this slug at the time a
	// person chose to enrich it. It is empty for a dossier of our own.
	Enriches string `json:"enriches,omitzero"`
}

// Publication is a frozen revision of a card's content.
type Publication struct {
	Content     `json:"content"`
	Card        ID        `json:"card"`
	GUID        string    `json:"guid"`     // a UUID that never changes
	Revision    int       `json:"revision"` // from 1
	PublishedAt time.Time `json:"published_at"`
	UpdatedAt   time.Time `json:"updated_at"`
}

// Exported records a dossier file that we handed to the site, so that a later
// export can tell our own work from someone else's.
type Exported struct {
	Slug Slug
	Hash string // empty once a card taken back is off the site, or left to it
	// Place is where we filed it. Any other place was chosen on the site.
	Place PlaceID
	// Replaced is the site's own file, when ours enriched it: taking our card
	// back restores it.
	Replaced []byte
}

// Equal reports whether readers would see no difference.
func (c Content) Equal(other Content) bool {
	return c.Slug == other.Slug && c.Project == other.Project && c.Status == other.Status &&
		c.EventDate.Equal(other.EventDate) && c.Place == other.Place && c.Enriches == other.Enriches &&
		slices.Equal(c.Patterns, other.Patterns) &&
		slices.EqualFunc(c.Slots, other.Slots, func(a, b Slot) bool {
			return a.ID == b.ID && a.Heading == b.Heading && slices.Equal(a.Body, b.Body)
		})
}
