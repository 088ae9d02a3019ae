package assemble

import (
	"cmp"
	"slices"

	"argh-intake/internal/card"
	"argh-intake/internal/draft/skeleton"
	"argh-intake/internal/evidence"
	"argh-intake/queue"
)

// Refresh brings what follows from a card's sources up to date: its evidence,
// the texts that no model or person wrote, and its findings. It saves nothing.
func (a *Assembler) Refresh(v queue.View, c *card.Card) error {
	records, err := v.CardItems(c)
	if err != nil {
		return err
	}
	return a.refresh(v, c, records)
}

func (a *Assembler) refresh(v queue.View, c *card.Card, records []queue.Record) error {
	sources := queue.Sources(records)
	c.Items = nil
	for _, s := range sources {
		c.Items = append(c.Items, s.Ref)
	}
	if len(sources) > 0 {
		c.Repo, c.Title = sources[0].Ref.Repo, sources[0].Title
	}
	repo, err := v.Repo(c.Repo)
	if err != nil {
		return err
	}
	settings, _ := a.Settings(repo)
	c.Project = settings.Name
	c.Similar = slices.DeleteFunc(c.Similar, func(m card.Match) bool { return slices.ContainsFunc(c.Items, m.Item.Is) })

	marks := c.Marks
	marks.Family = cmp.Or(marks.Family, settings.Family)
	found := evidence.Assess(sources, c.Notice, marks)
	asleep := c.State == card.StateSnoozed || c.State == card.StateLapsed
	if asleep && c.Evidence.Status != "" && found.Status != c.Evidence.Status {
		c.Wake(v.Now)
	}
	// A later date or a comment read is no news for readers, and must cause no revision.
	if c.State != card.StatePublished || !evidence.SameClaim(found, c.Evidence) {
		c.Evidence = found
	}

	texts := skeleton.Write(c, sources)
	for field, text := range c.Texts {
		if text.Written() {
			texts[field] = text
		}
	}
	c.Texts = texts
	c.Findings = a.Checker.Card(c, sources)
	return nil
}

// noticeScore puts a repository's own news near the top of the inbox.
const noticeScore = 0.95

// Announce makes a card of a repository's archiving or move.
func (a *Assembler) Announce(tx queue.Tx, notice card.Notice) error {
	c, err := tx.NewCard(notice.Repo)
	if err != nil {
		return err
	}
	c.Notice, c.Title = &notice, string(notice.Repo)+" was archived"
	if notice.From != "" {
		c.Title = string(notice.From) + " moved to " + string(notice.Repo)
	}
	c.Score = card.Score{Value: noticeScore, Reasons: []card.Reason{{Text: "news of the repository itself", Effect: ruleEffect}}}
	if place, ok := a.Catalog.Place("dependances-externes"); ok {
		c.Score.Place = place.ID
	}
	if err := a.refresh(tx.View, c, nil); err != nil {
		return err
	}
	return tx.SaveCard(c)
}
