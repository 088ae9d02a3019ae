package queue

import (
	"math"
	"time"

	"argh-intake/internal/card"
)

// The inbox is ordered by the logarithm of the score, less two penalties.
const (
	// agePenalty is lost for each day of waiting: a week-old 0.95 stands below today's 0.5.
	agePenalty = 0.1
	// crowdPenalty is lost for each better card of the same repository: a
	// quiet one's 0.65 comes before a busy one's seventh 0.95.
	crowdPenalty = 0.07
)

// gradeCredit lets the judge's grade outweigh the gaps between good scores.
var gradeCredit = map[int]float64{0: -1, 1: -0.6, 2: -0.1, 3: 0.3}

// priority credits a late arrival instead of debiting age, which gives the
// same order and never needs updating.
func priority(c *card.Card) float64 {
	p := agePenalty * float64(c.WaitingSince.Unix()) / (24 * time.Hour).Seconds()
	if c.Promoted {
		return p + gradeCredit[3]
	}
	p += math.Log(max(c.Score.Value, 0.05))
	if c.Judgement != nil {
		p += gradeCredit[c.Judgement.Grade]
	}
	return p
}

// AnyState lets cards of every state through a filter.
const AnyState card.State = "all"

// Unplaced makes a filter select the cards that have no place.
const Unplaced card.PlaceID = "none"

// CardFilter narrows a list of cards. Its zero value is the inbox: pending
// revisions, then new cards with their close matches folded away.
type CardFilter struct {
	State  card.State
	Repo   card.Repo
	Status card.Status
	Place  card.PlaceID
	Search string
	Limit  int
	Offset int
}

func (f CardFilter) conditions() (where conditions) {
	switch f.State {
	case "":
		where.add(`state = 'new' AND folded = 0 OR state = 'published' AND pending`)
	case AnyState:
	default:
		where.add(`state = ?`, f.State)
	}
	if f.Repo != "" {
		where.add(`repo_id = `+repoNamed, f.Repo)
	}
	if f.Status != "" {
		where.add(`status = ?`, f.Status)
	}
	if f.Place != "" {
		where.add(`place = coalesce(nullif(?, ?), '')`, f.Place, Unplaced)
	}
	if f.Search != "" {
		query := matchQuery(f.Search)
		where.add(`id IN (
			SELECT docid FROM card_search WHERE card_search MATCH ?
			UNION ALL SELECT * FROM (
				SELECT card_id FROM item_search CROSS JOIN card_items ON item_id = docid WHERE item_search MATCH ? LIMIT ?))`,
			query, query, searchDepth(f.Limit))
	}
	return where
}

// ListCards returns the cards that pass the filter, best first.
func (v View) ListCards(f CardFilter) ([]card.ID, error) {
	where := f.conditions()
	return all(v, value[card.ID], `SELECT id FROM cards `+where.String()+`
		ORDER BY pending DESC, priority - ? * row_number() OVER (PARTITION BY repo_id ORDER BY priority DESC, id) DESC, id
		LIMIT ? OFFSET ?`, append(where.args, crowdPenalty, limitOrAll(f.Limit), f.Offset)...)
}

// CountCards counts the cards that pass the filter, whatever its limit.
func (v View) CountCards(f CardFilter) (int, error) {
	where := f.conditions()
	return one(v, value[int], `SELECT count(*) FROM cards `+where.String(), where.args...)
}
