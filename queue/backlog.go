package queue

import "time"

// Stretch is a part of a repository's list that is still to be read: from the
// page at Next down to the items last updated at Floor.
type Stretch struct {
	ID    int64
	Repo  RepoID
	Next  string
	Floor time.Time
}

// Backlog lists the unread stretches, the longest-waiting first.
func (v View) Backlog() ([]Stretch, error) {
	return all(v, func(s *Stretch) []any { return []any{&s.ID, &s.Repo, &s.Next, (*unix)(&s.Floor)} },
		`SELECT id, repo_id, next, floor FROM backlog ORDER BY read_at, id`)
}

// SaveStretch adds a stretch, moves it on, or drops it when it has no next page.
func (tx Tx) SaveStretch(s Stretch) error {
	if s.Next == "" {
		return tx.exec(`DELETE FROM backlog WHERE id = ?`, s.ID)
	}
	return tx.exec(`REPLACE INTO backlog VALUES (nullif(?, 0), ?, ?, ?, ?)`, s.ID, s.Repo, s.Next, unix(s.Floor), unix(tx.Now))
}
