package feed

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"argh-intake/internal/card"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "assets/*.html"))
})

func asset(name string) []byte {
	content, _ := assets.ReadFile("assets/" + name) // embedded, and named by constants
	return content
}

// Stylesheet is the feed's CSS. Apart from the colour and type tokens that it
// sets on :root, it styles only classes that begin with "feed-", so another
// page can load it for the tokens and for Preview.
func Stylesheet() []byte { return asset("feed.css") }

// A view is the edition as seen from one file, in that file's voice.
type view struct {
	edition *edition
	Voice   card.Voice
	Words   *words
	Root    string // the relative way to the feed's root
	name    string // from the root
	file    string // from the voice's folder

	Title       string
	Description string
}

// Link is the relative address of a file in the same voice.
func (v view) Link(file string) string { return v.Root + voiceFolder(v.Voice) + file }

// Canonical is the page's absolute address, if the feed has one.
func (v view) Canonical() string {
	if v.edition.BaseURL == "" || v.file == "" {
		return ""
	}
	return v.address(v.file)
}

// base is the feed's root, absolute if possible.
func (v view) base() string {
	if v.edition.BaseURL == "" {
		return v.Root
	}
	return strings.TrimRight(v.edition.BaseURL, "/") + "/"
}

// A choice is a link among others, of which one may be the current.
type choice struct {
	Label     string
	URL       string
	Language  card.Language
	IsCurrent bool
}

// Sections are the masthead's links.
func (v view) Sections() []choice {
	return []choice{
		{Label: v.Words.Arrivals, URL: v.Link(homeFile), IsCurrent: v.file == homeFile},
		{Label: v.Words.Places, URL: v.Link(placesFile), IsCurrent: v.file == placesFile},
	}
}

// Registers lead to this page in each voice of the same language.
func (v view) Registers() []choice {
	return v.switches(
		func(other card.Voice) bool { return other.Language() == v.Voice.Language() },
		func(w *words) string { return w.Register })
}

// Languages lead to this page in each language, in the same register.
func (v view) Languages() []choice {
	return v.switches(
		func(other card.Voice) bool { return other.Kitchen() == v.Voice.Kitchen() },
		func(w *words) string { return strings.ToUpper(string(w.Language)) })
}

func (v view) switches(offered func(card.Voice) bool, label func(*words) string) (choices []choice) {
	for _, other := range card.Voices {
		if offered(other) {
			url := v.Root + voiceFolder(other) + cmp.Or(v.file, homeFile)
			choices = append(choices, choice{label(wordsIn(other)), url, other.Language(), other == v.Voice})
		}
	}
	return choices
}

func (v view) place(id card.PlaceID) placeTag {
	tag := tagPlace(id, v.edition.Catalog, v.Voice)
	tag.URL = v.Link(placeStem(tag.ID) + ".html")
	return tag
}

func (v view) story(p *card.Publication) story {
	s := tell(p.Content, v.edition.Catalog, v.Voice)
	s.Place = v.place(p.Place)
	s.Number, s.URL = p.Card, v.Link(cardFile(p.Card))
	s.Arrived, s.IsRevised = dateIn(v.Voice.Language(), p.UpdatedAt), p.Revision > 1 || p.Enriches != ""
	return s
}

func (v view) cardPage(w io.Writer, p *card.Publication) error {
	const neighbours = 3
	page := struct {
		view
		Story  story
		Nearby []story
	}{view: v, Story: v.story(p)}
	page.Title, page.Description = page.Story.Title, page.Story.Summary
	// Older neighbours only, so that a new card changes no other card's page.
	shelf := v.edition.byPlace[page.Story.Place.ID]
	older := shelf[slices.Index(shelf, p)+1:]
	for _, other := range older[:min(neighbours, len(older))] {
		page.Nearby = append(page.Nearby, v.story(other))
	}
	return templates().ExecuteTemplate(w, "card page", page)
}

// A day groups the stories that arrived on it.
type day struct {
	Date    date
	Stories []story
}

func (v view) shelfPage(w io.Writer, s shelf, index int) error {
	files := s.files()
	page := struct {
		view
		Place         *placeTag // nil for the arrivals
		Kicker        string
		Days          []day
		Number, Count int
		Newer, Older  string
	}{view: v, Kicker: v.Words.Tagline, Number: index + 1, Count: len(files)}
	page.Title, page.Description = v.Words.Arrivals, v.Words.About
	if s.stem != arrivalsStem {
		page.Place = new(v.place(s.place))
		page.Title, page.Description, page.Kicker = page.Place.Label, v.Words.count(len(s.cards)), v.phaseOf(s.place)
	}
	if index > 0 {
		page.Newer = v.Link(files[index-1])
	}
	if index+1 < len(files) {
		page.Older = v.Link(files[index+1])
	}
	for _, p := range s.cards[index*pageSize : min((index+1)*pageSize, len(s.cards))] {
		told := v.story(p)
		if len(page.Days) == 0 || page.Days[len(page.Days)-1].Date != told.Arrived {
			page.Days = append(page.Days, day{Date: told.Arrived})
		}
		today := &page.Days[len(page.Days)-1]
		today.Stories = append(today.Stories, told)
	}
	return templates().ExecuteTemplate(w, "shelf page", page)
}

func (v view) phaseOf(id card.PlaceID) string {
	place, _ := v.edition.Catalog.Place(id)
	for _, phase := range v.edition.Catalog.Phases {
		if phase.ID == place.Phase {
			return phase.Label.In(v.Voice)
		}
	}
	return v.Words.UnplacedAbout
}

func (v view) placesPage(w io.Writer) error {
	type row struct {
		placeTag
		Count, Latest string
	}
	type group struct {
		Label string
		Hue   int
		Rows  []row
	}
	rowOf := func(id card.PlaceID) row {
		cards := v.edition.byPlace[id]
		r := row{placeTag: v.place(id), Count: v.Words.count(len(cards))}
		if len(cards) > 0 {
			r.Latest = v.story(cards[0]).Title
		}
		return r
	}
	page := struct {
		view
		Groups []group
	}{view: v}
	page.Title, page.Description = v.Words.Places, v.Words.PlacesAbout
	for i, phase := range v.edition.Catalog.Phases {
		g := group{Label: phase.Label.In(v.Voice), Hue: i%hues + 1}
		for _, place := range v.edition.Catalog.Places {
			if place.Phase == phase.ID {
				g.Rows = append(g.Rows, rowOf(place.ID))
			}
		}
		page.Groups = append(page.Groups, g)
	}
	if len(v.edition.byPlace[""]) > 0 {
		page.Groups = append(page.Groups, group{Label: v.Words.UnplacedAbout, Rows: []row{rowOf("")}})
	}
	return templates().ExecuteTemplate(w, "places page", page)
}

func (v view) missingPage(w io.Writer) error {
	v.file = "" // the switches lead home
	v.Title, v.Description = v.Words.Missing, v.Words.MissingAbout
	return templates().ExecuteTemplate(w, "missing page", v)
}
