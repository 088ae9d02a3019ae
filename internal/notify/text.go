package notify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"argh-intake/internal/card"
)

// A message lists this much at most, and counts the rest.
const (
	maxCards    = 10
	maxFailures = 5
	maxQuoted   = 160 // characters of one upstream text
)

// entry is one line of a message. Its text is inert; its link is ours.
type entry struct{ text, link string }

func (d Digest) headline() string {
	var parts []string
	if n := len(d.Cards); n > 0 {
		parts = append(parts, counted(n, "strong new card"))
	}
	if n := len(d.Failures); n > 0 {
		parts = append(parts, counted(n, "lasting failure"))
	}
	return "ARGH intake: " + strings.Join(parts, ", ")
}

func counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// entries are the failures, then the best cards, as many as fit in room when
// each costs size. A last entry counts those left out.
func (d Digest) entries(room int, size func(entry) int) []entry {
	var all []entry
	for _, f := range d.Failures[:min(len(d.Failures), maxFailures)] {
		who := cmp.Or(inert(string(f.Repo)), "The worker")
		all = append(all, entry{text: fmt.Sprintf("%s has been failing since %s: %s", who, f.Since.UTC().Format("2 Jan 15:04 UTC"), inert(f.Cause))})
	}
	for _, c := range d.best()[:min(len(d.Cards), maxCards)] {
		text := fmt.Sprintf("Card %d, %s (%s, %.2f): %s", c.ID, inert(c.Project), c.Evidence.Status, c.Score.Value, inert(c.Title))
		all = append(all, entry{text, d.page(c)})
	}
	total := len(d.Cards) + len(d.Failures)
	rest := func(n int) entry { return entry{fmt.Sprintf("And %d more.", n), d.DeskURL} }
	room -= size(rest(total))
	shown := 0
	for ; shown < len(all) && size(all[shown]) <= room; shown++ {
		room -= size(all[shown])
	}
	if shown == total {
		return all
	}
	return append(all[:shown], rest(total-shown))
}

func (d Digest) best() []*card.Card {
	return slices.SortedStableFunc(slices.Values(d.Cards), func(a, b *card.Card) int { return cmp.Compare(b.Score.Value, a.Score.Value) })
}

func (d Digest) page(c *card.Card) string {
	if d.DeskURL == "" {
		return ""
	}
	return fmt.Sprintf("%s/cards/%d", d.DeskURL, c.ID)
}

// linkOrPing is a sign that, with what follows it, a chat client would turn
// into a mention, a channel or a link, bare host names included.
var linkOrPing = regexp.MustCompile(`[@#.:][^\s@#.:]`)

// inert makes upstream text one short line that links nowhere and pings no
// one. It reads the same: a zero-width space does the work.
func inert(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '<': // Slack's and Discord's markup for links and mentions
			return '‹'
		case r == '>':
			return '›'
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return ' '
		}
		return r
	}, text)
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > maxQuoted {
		text = string(runes[:maxQuoted-1]) + "…"
	}
	return linkOrPing.ReplaceAllStringFunc(text, func(pair string) string { return pair[:1] + "\u200b" + pair[1:] })
}
