package site

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"argh-intake/internal/card"
)

const (
	taxonomyFile   = "taxonomy.json"
	taxonomySchema = "argh/public-navigation/v1"
	visualFile     = "visual-taxonomy.json"
	visualSchema   = "argh/visual-taxonomy/v1"
)

type taxonomy struct {
	Schema      string                     `json:"schema"`
	Phases      []card.Phase               `json:"phases"`
	Places      []card.Place               `json:"places"`
	Assignments map[card.Slug]card.PlaceID `json:"assignments"`
}

func parseTaxonomy(raw []byte) (t taxonomy, err error) {
	if err = decodePublic(raw, &t); err == nil {
		err = t.check()
	}
	if err != nil {
		return t, fmt.Errorf("data/%s: %w", taxonomyFile, err)
	}
	return t, nil
}

func (t taxonomy) check() error {
	if t.Schema != taxonomySchema {
		return wrongSchema(t.Schema, taxonomySchema)
	}
	if t.Phases == nil || t.Places == nil || t.Assignments == nil {
		return errors.New("phases, places or assignments is missing")
	}
	phases, phaseErr := idSet("phases", t.Phases, func(p card.Phase) card.PhaseID { return p.ID })
	places, err := idSet("places", t.Places, func(p card.Place) card.PlaceID { return p.ID })
	for _, p := range t.Places {
		if !card.Slug(p.ID).Valid() {
			err = errors.Join(err, fmt.Errorf("places: %q is not fit for an address", p.ID))
		}
		if !phases[p.Phase] {
			err = errors.Join(err, fmt.Errorf("places: %q is in the unknown phase %q", p.ID, p.Phase))
		}
	}
	return errors.Join(phaseErr, err, checkTargets("assignments", t.Assignments, places))
}

type visualTaxonomy struct {
	Schema   string               `json:"schema"`
	Families []group              `json:"families"`
	States   []group              `json:"project_states"`
	Patterns map[card.Slug]string `json:"pattern_assignments"`
	Projects map[card.Slug]string `json:"project_state_assignments"`
}

type group struct {
	ID string `json:"id"`
}

func (s *Site) checkVisualTaxonomy() error {
	var v visualTaxonomy
	if err := decodePublic(s.navigation[visualFile], &v); err != nil {
		return err
	}
	if v.Schema != visualSchema {
		return wrongSchema(v.Schema, visualSchema)
	}
	return errors.Join(
		s.checkGroups(pattern, "families", v.Families, "pattern_assignments", v.Patterns),
		s.checkGroups(project, "project_states", v.States, "project_state_assignments", v.Projects))
}

func (s *Site) checkGroups(k kind, groupsKey string, groups []group, key string, assigned map[card.Slug]string) error {
	if groups == nil || assigned == nil {
		return fmt.Errorf("%s or %s is missing", groupsKey, key)
	}
	known, err := idSet(groupsKey, groups, func(g group) string { return g.ID })
	for _, slug := range slices.Sorted(maps.Keys(assigned)) {
		if s.store[k.file(slug)] == nil {
			err = errors.Join(err, fmt.Errorf("%s: the site has no %s %q", key, k, slug))
		}
	}
	return errors.Join(err, checkTargets(key, assigned, known))
}

func idSet[T any, ID ~string](key string, items []T, id func(T) ID) (set map[ID]bool, err error) {
	set = map[ID]bool{}
	for _, item := range items {
		if set[id(item)] {
			err = fmt.Errorf("%s: %q is there twice", key, id(item))
		}
		set[id(item)] = true
	}
	return set, err
}

func checkTargets[ID ~string](key string, assigned map[card.Slug]ID, known map[ID]bool) error {
	for _, slug := range slices.Sorted(maps.Keys(assigned)) {
		if !known[assigned[slug]] {
			return fmt.Errorf("%s: %q is assigned to the unknown %q", key, slug, assigned[slug])
		}
	}
	return nil
}

// newNavigation writes a new site's taxonomies. The site's build needs a
// description and a meaning for each heading; the label stands in for both.
func newNavigation(c card.Catalog) files {
	type heading struct {
		ID          string       `json:"id"`
		Phase       card.PhaseID `json:"phase,omitzero"`
		Label       card.Quad    `json:"label"`
		Description card.Quad    `json:"description"`
		Meaning     card.Quad    `json:"meaning,omitzero"`
	}
	t := struct {
		Schema      string    `json:"schema"`
		Policy      string    `json:"policy"`
		Phases      []heading `json:"phases"`
		Places      []heading `json:"places"`
		Assignments struct{}  `json:"assignments"`
	}{Schema: taxonomySchema, Policy: "A dossier has at most one place."}
	for _, p := range c.Phases {
		t.Phases = append(t.Phases, heading{ID: string(p.ID), Label: p.Label, Description: p.Label})
	}
	for _, p := range c.Places {
		t.Places = append(t.Places, heading{string(p.ID), p.Phase, p.Label, p.Label, p.Label})
	}
	return files{taxonomyFile: encode(t), visualFile: encode(visualTaxonomy{Schema: visualSchema})}
}
