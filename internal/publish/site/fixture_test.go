package site

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"argh-intake/internal/card"
)

const (
	theirSlug   card.Slug = "lantern-forgets-its-lease"
	ourSlug     card.Slug = "a-retry-repeats-no-effect"
	projectFile           = "projects/lantern-cli.json"
	patternFile           = "patterns/retry.json"
)

// entityText is in a layout that we would not choose, with keys that we do not know.
func entityText(k kind, slug card.Slug, title, relationships string) string {
	return fmt.Sprintf(`{
  "schema": "argh/public-entity/v1", "id": "%[1]s:%[2]s", "type": "%[1]s", "slug": "%[2]s",
  "route": "/%[1]ss/%[2]s/", "template": "%[1]s", "credit": "caf\u00e9",
  "updated_at": "2026-09-01T10:00:00+02:00", "event_date": "2026-08-30", "date_basis": "incident",
  "relationships": %[4]s,
  "slots": [
    {"id": "hero", "kind": "hero", "heading": {"en": {"specialist": %[3]q}}, "body": [{"en": {"expert": "It went wrong."}}]},
    {"id": "lesson", "kind": "lesson", "heading": {"en": {"expert": "Their lesson"}}, "body": []}
  ]
}
`, k, slug, title, relationships)
}

// A bench is a checkout, an output folder and the history between them.
type bench struct {
	testing.TB
	checkout, out string
	history       []card.Exported
}

func newBench(t testing.TB) *bench {
	b := &bench{TB: t, checkout: filepath.Join(t.TempDir(), "site"), out: filepath.Join(t.TempDir(), "out")}
	for name, raw := range newNavigation(card.BuiltIn) {
		b.write("data/"+name, string(raw))
	}
	b.replace("data/"+taxonomyFile, `"assignments": {}`, "\"assignments\": {\n    \""+string(theirSlug)+"\": \"isolation-concurrence\"\n  }")
	b.write(storeFolder+"/README.md", "The store.\r\n")
	b.add(dossier, theirSlug, "Lantern forgets its lease", `{"projects": [], "patterns": ["ownership"], "dossiers": ["elsewhere"]}`)
	b.add(project, "lantern-cli", "Lantern CLI", "{\n    \"dossiers\": [\n      \"a-first\",\n      \"z-last\"\n    ]\n  }")
	b.add(pattern, "retry", "Retry", `{"dossiers": []}`)
	b.add(pattern, "ownership", "Ownership", `{"dossiers": ["lantern-forgets-its-lease"]}`)
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) write(name, content string) {
	path := filepath.Join(b.checkout, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o777))
	b.must(os.WriteFile(path, []byte(content), 0o666))
}

func (b *bench) replace(name, old, replacement string) {
	b.Helper()
	content := b.tree(b.checkout)[name]
	if !strings.Contains(content, old) {
		b.Fatalf("%s does not hold %q", name, old)
	}
	b.write(name, strings.Replace(content, old, replacement, 1))
}

func (b *bench) add(k kind, slug card.Slug, title, relationships string) {
	b.write(storeFolder+"/"+k.file(slug), entityText(k, slug, title, relationships))
	b.reindex()
}

// edit changes a dossier as the site's editor would.
func (b *bench) edit(slug card.Slug, old, replacement string) {
	b.replace(storeFolder+"/"+dossier.file(slug), old, replacement)
	b.reindex()
}

func (b *bench) reindex() {
	entries := map[string]string{}
	for name, content := range b.store() {
		if k, _ := splitName(name); k != "" {
			entries[name] = blobHash([]byte(content))
		}
	}
	b.write(storeFolder+"/"+indexFile, string(newIndex(entries, time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC))))
}

func (b *bench) tree(dir string) map[string]string {
	b.Helper()
	tree := map[string]string{}
	b.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		tree[name] = string(content)
		return err
	}))
	return tree
}

func (b *bench) store() map[string]string { return b.tree(filepath.Join(b.checkout, storeFolder)) }

// data is the checkout less its index, whose date moves on with every change.
func (b *bench) data() map[string]string {
	tree := b.tree(b.checkout)
	delete(tree, storeFolder+"/"+indexFile)
	return tree
}

func (b *bench) site() *Site {
	b.Helper()
	s, err := Read(b.checkout)
	b.must(err)
	return s
}

func (b *bench) export(cards ...card.Publication) *Plan {
	b.Helper()
	plan, err := b.site().Plan(cards, b.history)
	b.must(err)
	b.history = append(b.history, plan.Records...)
	b.must(plan.Write(b.out))
	return plan
}

// publish exports, then does what the site's sync does.
func (b *bench) publish(cards ...card.Publication) *Plan {
	b.Helper()
	plan := b.export(cards...)
	store := filepath.Join(b.checkout, storeFolder)
	b.must(os.RemoveAll(store))
	b.must(os.CopyFS(store, os.DirFS(filepath.Join(b.out, sourceFolder))))
	for name, content := range b.tree(filepath.Join(b.out, navigationFolder)) {
		b.write("data/"+name, content)
	}
	return plan
}

// expect compares a plan with lines such as "new SLUG" and "conflict SLUG".
func (b *bench) expect(plan *Plan, want ...string) {
	b.Helper()
	var got []string
	for i, slugs := range [][]card.Slug{plan.New, plan.Updated, plan.Removed} {
		for _, slug := range slugs {
			got = append(got, []string{"new ", "updated ", "removed "}[i]+string(slug))
		}
	}
	for _, c := range plan.Conflicts {
		got = append(got, "conflict "+string(c.Slug))
	}
	same(b, want, got)
}

func (b *bench) dossier(slug card.Slug) (d dossierFile) {
	b.Helper()
	b.must(json.Unmarshal([]byte(b.store()[dossier.file(slug)]), &d))
	return d
}

func (b *bench) placeOf(slug card.Slug) card.PlaceID { return b.site().taxonomy.Assignments[slug] }

func same[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func newCard(id card.ID, slug card.Slug) card.Publication {
	at := time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)
	slot := func(id card.SlotID) card.Slot {
		return card.Slot{
			ID:      id,
			Heading: card.NewQuad("Le plat servi deux fois", "Un retry répète l’effet", "The dish served twice", "A retry repeats the effect"),
			Body:    []card.Quad{card.NewQuad("Le bon se perd.", "L’accusé se perd <ici>.", "The ticket is lost.", "The ack is lost & resent.")},
		}
	}
	return card.Publication{
		Card: id, GUID: "0b9f6f0e-1d5c-4c53-9d0e-000000000001", Revision: 1, PublishedAt: at, UpdatedAt: at,
		Content: card.Content{
			Slug: slug, Project: "lantern CLI", Status: card.Merged, EventDate: at.AddDate(0, 0, -3),
			Place: "annulation-recuperation", Patterns: []card.Pattern{"retry"},
			Slots: []card.Slot{slot(card.Hero), slot(card.Current)},
		},
	}
}

func revised(c card.Publication) card.Publication {
	c.Revision++
	c.UpdatedAt = c.UpdatedAt.Add(time.Hour)
	return c
}

func (b *bench) enriching(id card.ID, slug card.Slug) card.Publication {
	c := newCard(id, slug)
	c.Enriches = b.site().index.Entries[dossier.file(slug)]
	return c
}
