package site

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"argh-intake/internal/card"
)

const entitySchema = "argh/public-entity/v1"

// kind is an entity's type.
type kind string

const (
	dossier kind = "dossier"
	project kind = "project"
	pattern kind = "pattern"
)

var kinds = []kind{dossier, project, pattern}

func (k kind) file(slug card.Slug) string { return string(k) + "s/" + string(slug) + ".json" }

// splitName undoes file. The kind is empty if the sync would not take the file
// for an entity; the slug may be invalid.
func splitName(name string) (kind, card.Slug) {
	for _, k := range kinds {
		rest, inFolder := strings.CutPrefix(name, string(k)+"s/")
		if stem, isJSON := strings.CutSuffix(rest, ".json"); inFolder && isJSON && !strings.Contains(stem, "/") {
			return k, card.Slug(stem)
		}
	}
	return "", ""
}

// An entity is what we need to know of a dossier, project or pattern.
type entity struct {
	raw  []byte
	hash string

	Schema        string        `json:"schema"`
	Type          kind          `json:"type"`
	ID            string        `json:"id"`
	Slug          card.Slug     `json:"slug"`
	Route         string        `json:"route"`
	Relationships relationships `json:"relationships"`
	Slots         []slotText    `json:"slots"`
}

type relationships struct {
	Projects []string       `json:"projects"` // display names
	Patterns []card.Pattern `json:"patterns"`
	Dossiers []card.Slug    `json:"dossiers"`
}

type slotText struct {
	ID      card.SlotID   `json:"id"`
	Heading englishText   `json:"heading"`
	Body    []englishText `json:"body"`
}

type englishText struct {
	En struct {
		Expert     string `json:"expert"`
		Specialist string `json:"specialist"` // the older name
	} `json:"en"`
}

func (t englishText) expert() string { return cmp.Or(t.En.Expert, t.En.Specialist) }

func parseEntity(name string, raw []byte) (*entity, error) {
	e := &entity{raw: raw, hash: blobHash(raw)}
	err := decodePublic(raw, e)
	switch {
	case err != nil:
	case e.Schema != entitySchema:
		err = wrongSchema(e.Schema, entitySchema)
	case !slices.Contains(kinds, e.Type):
		err = fmt.Errorf("type: %q is none of %v", e.Type, kinds)
	case e.Slug == "" || e.Route == "":
		err = fmt.Errorf("slug and route: the site's build needs both, but they are %q and %q", e.Slug, e.Route)
	case e.slot(card.Hero) < 0:
		err = fmt.Errorf("slots: the site's build needs a %s", card.Hero)
	}
	if err != nil {
		return nil, fmt.Errorf("%s/%s: %w", storeFolder, name, err)
	}
	return e, nil
}

func (e *entity) slot(id card.SlotID) int {
	return slices.IndexFunc(e.Slots, func(s slotText) bool { return s.ID == id })
}

// hero is the English expert heading and first paragraph.
func (e *entity) hero() (title, summary string) {
	hero := e.Slots[e.slot(card.Hero)]
	if len(hero.Body) > 0 {
		summary = hero.Body[0].expert()
	}
	return hero.Heading.expert(), summary
}

// pages names the files of the projects and patterns that e links to. A nil
// entity links to none.
func (e *entity) pages() (names []string) {
	if e == nil {
		return nil
	}
	for _, name := range e.Relationships.Projects {
		names = append(names, project.file(projectSlug(name)))
	}
	for _, slug := range e.Relationships.Patterns {
		names = append(names, pattern.file(card.Slug(slug)))
	}
	return names
}

var notInLink = regexp.MustCompile(`[^a-z0-9\s-]`)

// projectSlug is where the site sends a project's name. Unlike card.Slugify, it
// drops punctuation and accented letters outright.
func projectSlug(name string) card.Slug {
	kept := notInLink.ReplaceAllString(strings.ToLower(name), "")
	return card.Slug(strings.Join(strings.Fields(strings.ReplaceAll(kept, "-", " ")), "-"))
}

// blobHash is Git's id for a file, which the site's index uses.
func blobHash(raw []byte) string {
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", len(raw))
	h.Write(raw)
	return hex.EncodeToString(h.Sum(nil))
}
