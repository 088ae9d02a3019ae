package site

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"argh-intake/internal/card"
)

const ours, theirs = string(ourSlug), string(theirSlug)

func TestNoCardsExportsTheSiteByteForByte(t *testing.T) {
	b := newBench(t)
	before := b.tree(b.checkout)
	b.expect(b.export())
	same(t, before, b.tree(b.checkout))
	b.publish()
	same(t, before, b.tree(b.checkout))
}

func TestNewCardBecomesADossier(t *testing.T) {
	b := newBench(t)
	before := b.store()
	c := newCard(1, ourSlug)
	c.Patterns = append(c.Patterns, "no-such-page")
	plan := b.publish(c)
	b.expect(plan, "new "+ours)
	holds(t, strings.Join(plan.Warnings, "\n"), "card 1", "no-such-page")

	after := b.store()
	want, err := os.ReadFile("testdata/dossier.json")
	b.must(err)
	same(t, string(want), after[dossier.file(ourSlug)])
	same(t, blobHash(want), b.site().index.Entries[dossier.file(ourSlug)])
	same(t, c.Place, b.placeOf(ourSlug))
	same(t, before[dossier.file(theirSlug)], after[dossier.file(theirSlug)])
	same(t, strings.Replace(before[projectFile], `"a-first",`, "\"a-first\",\n      \""+ours+`",`, 1), after[projectFile])
	same(t, []card.Slug{ourSlug}, b.site().entities[patternFile].Relationships.Dossiers)
}

func TestUndatedCardShowsNoDate(t *testing.T) {
	b := newBench(t)
	c := newCard(1, ourSlug)
	c.EventDate = card.Content{}.EventDate
	b.publish(c)
	d := b.dossier(ourSlug)
	same(t, []string{"2026-12-01", "backfilled"}, []string{d.EventDate, d.DateBasis})
}

func TestExportingAgainGivesTheSameBytes(t *testing.T) {
	b := newBench(t)
	cards := []card.Publication{newCard(1, ourSlug), newCard(2, "another-one"), b.enriching(3, theirSlug)}
	command := b.export(cards...).SyncCommand(b.out)
	first := b.tree(b.out)
	slices.Reverse(cards)
	for range 2 { // before the site has taken it, and after
		plan := b.publish(cards...)
		same(t, first, b.tree(b.out))
		same(t, command, plan.SyncCommand(b.out))
		same(t, nil, plan.Records)
	}
	b.expect(b.export(cards...))
}

func TestRevisionMovesLinksAndPlace(t *testing.T) {
	b := newBench(t)
	c := newCard(1, ourSlug)
	first := b.publish(c).SyncCommand(b.out)
	c = revised(c)
	c.Patterns, c.Place = []card.Pattern{"ownership"}, "couts-quotas"
	plan := b.publish(c)
	b.expect(plan, "updated "+ours)
	same(t, nil, b.site().entities[patternFile].Relationships.Dossiers)
	same(t, []card.Slug{ourSlug, theirSlug}, b.site().entities["patterns/ownership.json"].Relationships.Dossiers)
	same(t, c.Place, b.placeOf(ourSlug))
	if plan.SyncCommand(b.out) == first {
		t.Error("a revision has the same source head, so its event would replace the first")
	}
	c = revised(c)
	c.Place = ""
	b.publish(c)
	same(t, "", b.placeOf(ourSlug))
}

func TestPlaceChosenOnTheSiteStays(t *testing.T) {
	b := newBench(t)
	c := newCard(1, ourSlug)
	b.publish(c)
	b.replace("data/"+taxonomyFile, `: "annulation-recuperation"`+",\n    \""+theirs, `: "couts-quotas"`+",\n    \""+theirs)
	plan := b.publish(revised(c))
	same(t, "couts-quotas", b.placeOf(ourSlug))
	holds(t, strings.Join(plan.Warnings, "\n"), "card 1", "couts-quotas")
}

func TestTakingBackLeavesNoTrace(t *testing.T) {
	b := newBench(t)
	before := b.data()
	b.publish(newCard(1, ourSlug))
	b.export(revised(newCard(1, ourSlug))) // the site never takes this one
	b.expect(b.publish(), "removed "+ours)
	same(t, before, b.data())
	b.expect(b.publish())

	b.add(dossier, ourSlug, "The site's own use of the slug", "{}")
	b.expect(b.publish())
}

func TestTheSitesWorkIsNeverOverwritten(t *testing.T) {
	for name, test := range map[string]struct {
		arrange func(*bench) []card.Publication
		reason  string
	}{
		"slug in use": {func(*bench) []card.Publication { return []card.Publication{newCard(7, theirSlug)} }, "card 7 (" + theirs + "): the site already uses"},
		"ours, edited": {func(b *bench) []card.Publication {
			b.publish(newCard(7, ourSlug))
			b.edit(ourSlug, "twice", "thrice")
			return []card.Publication{revised(newCard(7, ourSlug))}
		}, "edited on the site"},
		"ours, edited without the index": {func(b *bench) []card.Publication {
			b.publish(newCard(7, ourSlug))
			b.replace(storeFolder+"/"+dossier.file(ourSlug), "twice", "thrice")
			return []card.Publication{newCard(7, ourSlug)}
		}, "edited on the site"},
		"ours, edited, then taken back": {func(b *bench) []card.Publication {
			b.publish(newCard(7, ourSlug))
			b.edit(ourSlug, "twice", "thrice")
			return nil
		}, "taken back"},
		"changed before enrichment": {func(b *bench) []card.Publication {
			c := b.enriching(7, theirSlug)
			b.edit(theirSlug, "wrong", "badly")
			return []card.Publication{c}
		}, "changed on the site"},
		"changed after enrichment": {func(b *bench) []card.Publication {
			c := b.enriching(7, theirSlug)
			b.publish(c)
			b.edit(theirSlug, "twice", "thrice")
			return []card.Publication{revised(c)}
		}, "changed on the site"},
		"enriched dossier gone": {func(b *bench) []card.Publication {
			c := b.enriching(7, theirSlug)
			b.must(os.Remove(filepath.Join(b.checkout, storeFolder, dossier.file(theirSlug))))
			b.reindex()
			return []card.Publication{c}
		}, "no longer on the site"},
		"two cards, one slug": {func(b *bench) []card.Publication {
			b.publish(newCard(7, ourSlug))
			return []card.Publication{revised(newCard(8, ourSlug)), newCard(7, ourSlug)}
		}, "card 8 (" + ours + "): card 7 has the same slug"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			cards := test.arrange(b)
			before := b.data()
			holds(t, fmt.Sprint(b.publish(cards...).Conflicts), test.reason)
			same(t, before, b.data())
		})
	}
}

func TestConflictStopsNoOtherCard(t *testing.T) {
	b := newBench(t)
	b.expect(b.publish(newCard(1, theirSlug), newCard(2, ourSlug)), "new "+ours, "conflict "+theirs)
}

func TestEnrichingSettlesAConflict(t *testing.T) {
	b := newBench(t)
	b.publish(newCard(1, ourSlug))
	b.edit(ourSlug, "twice", "thrice")
	edited := b.data()
	b.expect(b.publish(revised(b.enriching(1, ourSlug))), "updated "+ours)
	b.expect(b.publish(), "removed "+ours)
	same(t, edited, b.data())
}

func TestEnrichmentKeepsTheRestAndCanBeUndone(t *testing.T) {
	b := newBench(t)
	before := b.data()
	c := b.enriching(1, theirSlug)
	b.expect(b.publish(c), "updated "+theirs)
	b.expect(b.publish(revised(c)), "updated "+theirs)

	e := b.site().entities[dossier.file(theirSlug)]
	var headings []string
	for _, slot := range e.Slots {
		headings = append(headings, string(slot.ID)+": "+slot.Heading.expert())
	}
	same(t, []string{"hero: A retry repeats the effect", "current: A retry repeats the effect", "lesson: Their lesson"}, headings)
	same(t, relationships{[]string{"Lantern CLI"}, []card.Pattern{"ownership", "retry"}, []card.Slug{"elsewhere"}}, e.Relationships)
	holds(t, string(e.raw), `"credit": "café"`, `"event_date": "2026-08-30"`)
	same(t, "isolation-concurrence", b.placeOf(theirSlug))

	b.expect(b.publish(), "removed "+theirs)
	same(t, before, b.data())
	b.expect(b.publish())
}

func TestLostHistoryNeverCostsTheSiteADossier(t *testing.T) {
	b := newBench(t)
	own, enriching := newCard(1, ourSlug), b.enriching(2, theirSlug)
	b.publish(own, enriching)
	b.history = nil
	b.expect(b.publish(own, enriching))
	b.expect(b.publish(), "removed "+ours)
}

// Whatever is published, revised, taken back or left unsynced, taking
// everything back restores the site.
func TestAnyHistoryCanBeUndone(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		b := newBench(t)
		before := b.data()
		cards := []card.Publication{newCard(1, ourSlug), newCard(2, "another-one"), b.enriching(3, theirSlug)}
		public := map[int]card.Publication{}
		for range 12 {
			i := random.IntN(len(cards))
			cards[i] = revised(cards[i])
			cards[i].Patterns = [][]card.Pattern{nil, {"retry"}, {"ownership", "retry"}}[random.IntN(3)]
			cards[i].Place = []card.PlaceID{"", "couts-quotas", "validation-preuves"}[random.IntN(3)]
			if public[i] = cards[i]; random.IntN(3) == 0 {
				delete(public, i)
			}
			step := []func(...card.Publication) *Plan{b.export, b.publish}[random.IntN(2)]
			same(t, nil, step(slices.Collect(maps.Values(public))...).Conflicts)
		}
		b.publish()
		same(t, before, b.data())
	}
}

func TestFaultsNameCardAndField(t *testing.T) {
	text := func(value string) func(*card.Publication) {
		return func(c *card.Publication) { c.Slots[1].Body[0].En.Kitchen = value }
	}
	const field = "current.body.en.kitchen: "
	s := newBench(t).site()
	for _, test := range []struct {
		spoil func(*card.Publication)
		want  string
	}{
		{text(" "), field + "this text is empty"},
		{text("See https://forge.example/lantern/pull/4"), field + "url"},
		{text("Thanks to @someone for it."), field + "handle"},
		{text("A gLoRiQuous dish."), field + "forbidden-name"},
		{text("Red \x1b[31m"), field + "this text holds a control"},
		{text("Broken \xff"), field + "this text holds a control"},
		{text(strings.Repeat("é", maxText+1)), field + "this text is over"},
		{text("The cook at Lantern CLI drops it."), field + "a kitchen voice must not name"},
		{func(c *card.Publication) { c.Slots[0].Heading.Fr.Expert = "" }, "hero.heading.fr.expert"},
		{func(c *card.Publication) { c.Slots[0].Body = nil }, "hero.body.fr.cuisine"},
		{func(c *card.Publication) { c.Slots = c.Slots[:1] }, "current: this slot is missing"},
		{func(c *card.Publication) { slices.Reverse(c.Slots) }, "slots"},
		{func(c *card.Publication) { c.Slug = "../index" }, "slug"},
		{func(c *card.Publication) { c.Slug = "about-loriq" }, "slug: forbidden-name"},
		{func(c *card.Publication) { c.Place = "unclassified-dossiers" }, "place"},
		{func(c *card.Publication) { c.EventDate = c.EventDate.AddDate(9000, 0, 0) }, "event_date"},
	} {
		c := newCard(12, ourSlug)
		test.spoil(&c)
		_, err := s.Plan([]card.Publication{c}, nil)
		holds(t, fmt.Sprint(err), "card 12: "+test.want)
	}

	c := newCard(12, ourSlug)
	c.Project = "Goose"
	text("The goose is cooked.")(&c)
	if _, err := s.Plan([]card.Publication{c}, nil); err != nil {
		t.Errorf("an ordinary word was taken for the project: %v", err)
	}
}

func BenchmarkExport(b *testing.B) {
	for _, count := range []int{200, 4000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			bench := newBench(b)
			var cards []card.Publication
			for i := range count {
				cards = append(cards, newCard(card.ID(i+1), card.Slug(fmt.Sprint("card-", i))))
			}
			bench.publish(cards...)
			for b.Loop() {
				cards[0] = revised(cards[0])
				bench.export(cards...)
			}
		})
	}
}
