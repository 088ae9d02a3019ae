package queue

import "argh-intake/internal/card"

// refold hides all of a group's new cards but the best, and those that a person has touched.
func (tx Tx) refold(fold card.ID) error {
	return tx.exec(`
		UPDATE cards SET folded = NOT folded WHERE fold = +?1 AND folded != (
			+state = 'new' AND NOT `+touched+` AND id != (
				SELECT id FROM cards WHERE fold = +?1 AND +state = 'new' ORDER BY `+touched+` DESC, score DESC, id LIMIT 1))`, fold)
}

// FoldOf returns the group of close matches that a card belongs to.
func (v View) FoldOf(id card.ID) (card.ID, error) {
	return one(v, value[card.ID], `SELECT fold FROM cards WHERE id = ?`, id)
}

// FoldedUnder lists the cards that the inbox hides under this one.
func (v View) FoldedUnder(id card.ID) ([]card.ID, error) {
	return all(v, value[card.ID], `
		SELECT other.id FROM cards AS head JOIN cards AS other ON other.fold = head.fold
		WHERE head.id = +? AND head.state = 'new' AND NOT head.folded AND other.folded
		ORDER BY other.score DESC, other.id`, id)
}

// Precedent returns the last verdict that a person gave on a close match of
// the card, or ErrNotFound.
func (v View) Precedent(c *card.Card) (card.Decision, error) {
	return one(v, decisionColumns, selectDecisions+`WHERE id = (
		SELECT max(decision_id) FROM cards JOIN standing_changes ON card_id = cards.id
		WHERE fold = +? AND cards.id != ? AND state IN ('kept', 'published', 'rejected', 'snoozed')
		AND forward ->> 'state' NOTNULL)`, c.Fold, c.ID)
}

// Title is a card in a short list.
type Title struct {
	ID   card.ID
	Text string
}

// Titles reads only the titles of cards, in the order given.
func (v View) Titles(ids []card.ID) ([]Title, error) {
	return all(v, func(t *Title) []any { return []any{&t.ID, &t.Text} }, `
		SELECT card_id, document ->> 'title' FROM json_each(?) AS wanted JOIN card_documents ON card_id = wanted.value ORDER BY wanted.key`, doc(&ids))
}
