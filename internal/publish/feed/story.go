package feed

import (
	"fmt"
	"io"
	"slices"

	"argh-intake/internal/card"
)

// Preview writes a card as an HTML fragment, as its page shows it but without
// links. Stylesheet styles it. The content may still lack any slot.
func Preview(w io.Writer, content card.Content, catalog card.Catalog, voice card.Voice) error {
	if !slices.Contains(card.Voices, voice) {
		return fmt.Errorf("no voice is named %q: choose among %v", voice, card.Voices)
	}
	return templates().ExecuteTemplate(w, "story", tell(content, catalog, voice))
}

// A story is a card in one voice. Templates and feeds see nothing else of a
// card, so what tell leaves out cannot leak.
type story struct {
	Words    *words
	Title    string
	Summary  string
	Sections []section
	Place    placeTag
	Status   card.Status
	Happened date
	Project  string         // expert voices only
	Patterns []card.Pattern // likewise: some name a product

	// Only a published card has these.
	Number    card.ID
	URL       string
	Arrived   date
	IsRevised bool
}

type section struct {
	Slot       card.SlotID
	Heading    string
	Paragraphs []string
}

type placeTag struct {
	ID    card.PlaceID // empty for "to put away"
	Label string
	Hue   int // 1 to 4 after its phase; 0 for none
	URL   string
}

const hues = 4

func tagPlace(id card.PlaceID, catalog card.Catalog, voice card.Voice) placeTag {
	place, ok := catalog.Place(id)
	if !ok {
		return placeTag{Label: wordsIn(voice).Unplaced}
	}
	phase := slices.IndexFunc(catalog.Phases, func(p card.Phase) bool { return p.ID == place.Phase })
	return placeTag{ID: id, Label: place.Label.In(voice), Hue: phase%hues + 1}
}

func tell(c card.Content, catalog card.Catalog, voice card.Voice) story {
	s := story{
		Words:    wordsIn(voice),
		Place:    tagPlace(c.Place, catalog, voice),
		Status:   c.Status,
		Happened: dateIn(voice.Language(), c.EventDate),
	}
	if !voice.Kitchen() {
		s.Project, s.Patterns = c.Project, c.Patterns
	}
	for _, slot := range c.Slots {
		told := section{Slot: slot.ID, Heading: slot.Heading.In(voice)}
		for _, paragraph := range slot.Body {
			told.Paragraphs = append(told.Paragraphs, paragraph.In(voice))
		}
		if slot.ID != card.Hero {
			s.Sections = append(s.Sections, told)
		} else if len(told.Paragraphs) > 0 {
			s.Title, s.Summary = told.Heading, told.Paragraphs[0]
		}
	}
	return s
}

// Evidence words the status for the story's readers.
func (s story) Evidence() string { return s.Words.Statuses[s.Status] }
