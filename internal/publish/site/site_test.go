package site

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"argh-intake/internal/card"
)

func TestHashIsGitsBlobID(t *testing.T) {
	same(t, "ce013625030ba8dba906f756967f9e9ca394464a", blobHash([]byte("hello\n"))) // echo hello | git hash-object --stdin
}

func TestCatalogAndDossiers(t *testing.T) {
	b := newBench(t)
	b.add(project, "claude-code", "A heading that is no name", "{}")
	b.add(project, "wick", "Another such heading", "{}")
	want := card.BuiltIn
	want.Patterns, want.Projects = []card.Pattern{"ownership", "retry"}, []string{"Claude Code", "Lantern CLI", "wick"}
	same(t, want, b.site().Catalog())
	hash := blobHash([]byte(b.store()[dossier.file(theirSlug)]))
	same(t, []card.Dossier{{Slug: theirSlug, Title: "Lantern forgets its lease", Summary: "It went wrong.", Hash: hash}}, b.site().Dossiers())

	b.write(storeFolder+"/"+dossier.file(theirSlug), "not read")
	got, err := ReadCatalog(b.checkout)
	b.must(err)
	same(t, want, got)
	_, err = ReadCatalog(t.TempDir())
	holds(t, fmt.Sprint(err), "not a whole checkout", "data/taxonomy.json")
}

func TestProjectSlugIsTheSitesLink(t *testing.T) {
	for name, want := range map[string]card.Slug{"Gemini CLI": "gemini-cli", " SWE - agent ": "swe-agent", "llama.cpp": "llamacpp", "Café_2": "caf2"} {
		same(t, want, projectSlug(name))
	}
}

func TestBrokenCheckoutIsRefused(t *testing.T) {
	const (
		store    = storeFolder + "/"
		taxonomy = "data/" + taxonomyFile
		visual   = "data/" + visualFile
	)
	file := store + dossier.file(theirSlug)
	replace := func(name, old, replacement string) func(*bench) {
		return func(b *bench) { b.replace(name, old, replacement) }
	}
	write := func(name, content string) func(*bench) { return func(b *bench) { b.write(name, content) } }
	remove := func(name string) func(*bench) {
		return func(b *bench) { b.must(os.Remove(filepath.Join(b.checkout, name))) }
	}
	for want, spoil := range map[string]func(*bench){
		"index.json is missing":            remove(store + indexFile),
		"would unpublish it":               remove(file),
		"visual-taxonomy.json: no such":    remove(visual),
		"would publish it":                 write(store+"dossiers/stray.json", "{}"),
		"over the limit":                   write(file, strings.Repeat(" ", maxFile+1)),
		"left by an interrupted sync":      write("data/.entities-backup/index.json", "{}"),
		"activity.json: event 1":           write("data/activity.json", `{"schema": "argh/public-activity/v1", "events": [{"id": "1"}]}`),
		"meta.json":                        write("data/meta.json", "[]"),
		"lease.json: line 4":               replace(file, `"incident",`, `"incident" "`),
		"invalid UTF-8":                    replace(file, "wrong", "\xff"),
		"which the site refuses":           replace(file, "wrong", "LORIQ"),
		`schema: "argh/public-entity/v2"`:  replace(file, "entity/v1", "entity/v2"),
		`type: "essay"`:                    replace(file, `"type": "dossier"`, `"type": "essay"`),
		"needs a hero":                     replace(file, `"id": "hero"`, `"id": "intro"`),
		`same route "/patterns/retry/"`:    replace(file, "/dossiers/"+theirs, "/patterns/retry"),
		"is not an entity's name":          replace(store+indexFile, "patterns/retry", "patterns/../retry"),
		`unknown phase "rest"`:             replace(taxonomy, `"phase": "learn"`, `"phase": "rest"`),
		`"couts-quotas" is there twice`:    replace(taxonomy, "historique-tracabilite", "couts-quotas"),
		"not fit for an address":           replace(taxonomy, "couts-quotas", "../couts"),
		`assigned to the unknown "cellar"`: replace(taxonomy, `lease": "isolation-concurrence"`, `lease": "cellar"`),
		`has no pattern "gone"`:            replace(visual, `"pattern_assignments": {}`, `"pattern_assignments": {"gone": "x"}`),
		"not a regular file": func(b *bench) {
			b.must(os.Symlink("README.md", filepath.Join(b.checkout, store, "link")))
		},
	} {
		b := newBench(t)
		spoil(b)
		s, err := Read(b.checkout)
		if err == nil {
			_, err = s.Plan(nil, nil)
		}
		holds(t, fmt.Sprint(err), want)
	}
}

func TestNewSiteCanBeReadBack(t *testing.T) {
	b := newBench(t)
	plan, err := New().Plan([]card.Publication{newCard(1, ourSlug)}, nil)
	b.must(err)
	b.expect(plan, "new "+ours)
	b.must(plan.Write(b.out))
	holds(t, plan.SyncCommand(b.out), "python3 scripts/sync_from_argh.py --website . ", "--generated-at 2026-12-01T09:30:00Z")

	b.checkout = t.TempDir()
	b.must(os.Rename(filepath.Join(b.out, navigationFolder), filepath.Join(b.checkout, "data")))
	b.must(os.Rename(filepath.Join(b.out, sourceFolder), filepath.Join(b.checkout, storeFolder)))
	same(t, card.BuiltIn.Places, b.site().Catalog().Places)
	same(t, "annulation-recuperation", b.placeOf(ourSlug))
	same(t, nil, b.site().entities[dossier.file(ourSlug)].pages()) // a new site has no page to link to
}

func TestOutputMayNotOverlapTheSite(t *testing.T) {
	b := newBench(t)
	plan := b.export()
	before := b.tree(b.checkout)
	link := filepath.Join(t.TempDir(), "link")
	b.must(os.Symlink(b.checkout, link))
	for _, out := range []string{b.checkout, filepath.Dir(b.checkout), filepath.Join(b.checkout, "new", "out"), filepath.Join(link, "out")} {
		holds(t, fmt.Sprint(plan.Write(out)), "overlaps the site")
	}
	same(t, before, b.tree(b.checkout))
}

func TestSyncCommandSurvivesTheShell(t *testing.T) {
	b := newBench(t)
	out := filepath.Join(t.TempDir(), `l'été "$HOME"; *`)
	printed, err := exec.Command("sh", "-c", `printf '%s\n' `+b.export().SyncCommand(out)).Output()
	b.must(err)
	words := strings.Split(string(printed), "\n")
	same(t, filepath.Join(out, "source"), words[slices.Index(words, "--source")+1])
	same(t, true, hashForm.MatchString(words[slices.Index(words, "--source-head")+1]))
}

func TestListKeepsItsLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{"k":["a","c"]}`:                       `{"k":["a", "b", "c"]}`,
		`{"j": {"k": []}, "k": []}`:             `{"j": {"k": []}, "k": ["b"]}`,
		"{\n  \"k\": []\n}":                     "{\n  \"k\": [\n    \"b\"\n  ]\n}",
		"{\r\n\t\"k\": [\r\n\t\t\"a\"\r\n\t]}":  "{\r\n\t\"k\": [\r\n\t\t\"a\",\r\n\t\t\"b\"\r\n\t]}",
		`{"k": [ "\u0063" ], "after": ["\/"] }`: `{"k": [ "b", "\u0063" ], "after": ["\/"] }`,
	} {
		l, err := findList([]byte(before), "/k")
		if err != nil {
			t.Fatal(err)
		}
		l.put("b", `"b"`)
		same(t, want, string(l.bytes()))
	}
}

func FuzzList(f *testing.F) {
	f.Add([]byte("{\"k\": [\n  \"a\",\n  \"c\"\n], \"j\": 1}"))
	f.Add([]byte(`{"k": [ ]}`))
	f.Fuzz(func(t *testing.T, document []byte) {
		var before, after struct {
			K     []string       `json:"k"`
			Other jsontext.Value `json:",embed"` //nolint:staticcheck // it knows this option by a former name
		}
		l, err := findList(document, "/k")
		if err != nil || json.Unmarshal(document, &before) != nil {
			return
		}
		l.put("b", `"b"`)
		if err := json.Unmarshal(l.bytes(), &after); err != nil || !slices.Contains(after.K, "b") {
			t.Fatalf("%q became %q: %v", document, l.bytes(), err)
		}
		isAdded := func(key string) bool { return key == "b" }
		before.K, after.K = slices.DeleteFunc(before.K, isAdded), slices.DeleteFunc(after.K, isAdded)
		same(t, before, after)
	})
}

// Enriching any readable dossier gives our hero or an error, never a panic.
func FuzzEnrich(f *testing.F) {
	f.Add([]byte(entityText(dossier, theirSlug, "Title", `{"projects": ["A"], "other": 1}`)))
	s := New()
	f.Fuzz(func(t *testing.T, raw []byte) {
		base, err := parseEntity(dossier.file(theirSlug), raw)
		if err != nil {
			return
		}
		if enriched, err := s.compose(newCard(1, theirSlug), base); err == nil {
			title, _ := enriched.hero()
			same(t, "A retry repeats the effect", title)
		}
	})
}
