package queue

import "argh-intake/internal/card"

// Edge is a link as seen from one of its two items.
type Edge struct {
	Kind  card.LinkKind
	Quote string
	From  card.Ref // the item that makes the claim
	To    card.Ref

	// The item at the far end.
	Other     card.Ref
	OtherID   card.ItemID // 0 if it is not stored
	OtherCard card.ID
}

func (tx Tx) saveLinks(id card.ItemID, links []card.Link) error {
	if err := tx.exec(`DELETE FROM links WHERE item_id = ?`, id); err != nil {
		return err
	}
	for _, l := range links {
		if err := tx.exec(`REPLACE INTO links VALUES (?, ?, ?, ?, ?)`, id, l.To.Repo, l.To.Number, l.Kind, l.Quote); err != nil {
			return err
		}
	}
	return nil
}

// Edges lists the links from and to an item, under present repository names.
func (v View) Edges(id card.ItemID) ([]Edge, error) {
	type row struct {
		Edge
		here     card.Ref
		outgoing bool
	}
	rows, err := all(v, func(r *row) []any {
		return []any{&r.outgoing, &r.Kind, &r.Quote, &r.Other.Repo, &r.Other.Number, &r.OtherID, &r.OtherCard, &r.here.Repo, &r.here.Number}
	}, `
		SELECT edges.*, repos.name, items.number FROM (
			SELECT TRUE, kind, quote, coalesce(repos.name, to_repo), to_number, coalesce(items.id, 0), coalesce(card_id, 0)
			FROM links
			LEFT JOIN repo_names ON repo_names.name = to_repo
			LEFT JOIN repos ON repos.id = repo_names.repo_id
			LEFT JOIN items ON items.repo_id = repos.id AND number = to_number
			LEFT JOIN card_items ON card_items.item_id = items.id
			WHERE links.item_id = ?1
			UNION ALL
			SELECT FALSE, kind, quote, name, number, from_id, coalesce(card_id, 0)
			FROM stored_links
			JOIN items ON items.id = from_id
			JOIN repos ON repos.id = repo_id
			LEFT JOIN card_items ON item_id = from_id
			WHERE to_id = ?1
		) AS edges, items JOIN repos ON repos.id = repo_id WHERE items.id = ?1`, id)
	edges := make([]Edge, len(rows))
	for i, r := range rows {
		edges[i] = r.Edge
		if edges[i].From, edges[i].To = r.Other, r.here; r.outgoing {
			edges[i].From, edges[i].To = r.here, r.Other
		}
	}
	return edges, err
}
