package desk

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"argh-intake/internal/card"
	"argh-intake/queue"
)

const pageSize = 50

// A spot is where a person stands: a list, and a rank in it from 0. Ranks, not
// cards, are carried along, since each decision reorders what is left.
type spot struct {
	queue.CardFilter
	At int
}

func readSpot(query url.Values) spot {
	at, _ := strconv.ParseUint(query.Get("at"), 10, 24) // anything else is the top
	return spot{queue.CardFilter{
		State: card.State(query.Get("state")), Repo: card.Repo(query.Get("repo")), Status: card.Status(query.Get("evidence")),
		Place: card.PlaceID(query.Get("place")), Search: strings.TrimSpace(query.Get("q")), Limit: pageSize,
	}, int(at)}
}

func (s spot) address(path string) string {
	query := url.Values{}
	for name, value := range map[string]string{
		"state": string(s.State), "repo": string(s.Repo), "evidence": string(s.Status), "place": string(s.Place), "q": s.Search,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	query.Set("at", strconv.Itoa(s.At))
	return path + "?" + query.Encode()
}

// List is the address of the list's page, with the cursor on the spot.
func (s spot) List() string { return s.address("/desk") }

// Card is the address of a card, opened from the spot.
func (s spot) Card(id card.ID) string { return s.address(fmt.Sprint("/desk/cards/", id)) }

// Preview is the address of a card as its readers will see it.
func (s spot) Preview(id card.ID, voice card.Voice) string {
	return s.address(fmt.Sprint("/desk/cards/", id, "/preview")) + "&voice=" + string(voice)
}

// In is the top of the same selection in another state.
func (s spot) In(state card.State) spot {
	s.State, s.At = state, 0
	return s
}

// Narrowed reports whether anything but the state selects the cards.
func (s spot) Narrowed() bool {
	return s.Repo != "" || s.Status != "" || s.Place != "" || s.Search != ""
}

func (s spot) to(at int) spot {
	s.At = at
	return s
}

// page lists a page's worth of cards from a rank on.
func (s spot) page(v queue.View, from int) ([]card.ID, error) {
	s.Offset = from
	return v.ListCards(s.CardFilter)
}

// A route is a card's spot, and the addresses of the cards on either side.
type route struct {
	spot
	Previous, Next string
}

func (s spot) around(v queue.View, id card.ID) (route, error) {
	from := max(0, s.At-pageSize/2)
	ids, err := s.page(v, from)
	r, next := route{spot: s}, s.At
	if i := slices.Index(ids, id); i >= 0 {
		r.At, next = from+i, from+i+1
	}
	address := func(at int) string {
		if at < from || at-from >= len(ids) {
			return ""
		}
		return s.to(at).Card(ids[at-from])
	}
	r.Previous, r.Next = address(r.At-1), address(next)
	return r, err
}

// onward is the address of what follows a decision: the next card, or at the end the list.
func (s spot) onward(v queue.View, decided card.ID) (string, error) {
	ids, err := s.page(v, s.At)
	if i := slices.IndexFunc(ids, func(id card.ID) bool { return id != decided }); i >= 0 {
		return s.to(s.At + i).Card(ids[i]), err
	}
	return s.to(0).List(), err
}
