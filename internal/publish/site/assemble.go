package site

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"argh-intake/internal/card"
)

// assemble applies the changes to a copy of the site, and checks the result as
// it would a checkout.
func (p *planner) assemble() error {
	p.result = &Site{dir: p.site.dir, store: maps.Clone(p.site.store), navigation: maps.Clone(p.site.navigation)}
	for slug, e := range p.dossiers {
		if e == nil {
			delete(p.result.store, dossier.file(slug))
		} else {
			p.result.store[dossier.file(slug)] = e.raw
		}
	}
	if err := p.assign(); err != nil {
		return fmt.Errorf("data/%s: %w", taxonomyFile, err)
	}
	p.linkBack()
	p.reindex()
	return p.result.parse()
}

func (p *planner) assign() error {
	if len(p.places) == 0 {
		return nil
	}
	assignments, err := findList(p.site.navigation[taxonomyFile], "/assignments")
	if err != nil {
		return err
	}
	for _, slug := range slices.Sorted(maps.Keys(p.places)) {
		if place := p.places[slug]; place == "" {
			assignments.remove(string(slug))
		} else {
			assignments.put(string(slug), fmt.Sprintf("%q: %q", slug, place)) // slugs quote alike in Go and JSON
		}
	}
	p.result.navigation[taxonomyFile] = assignments.bytes()
	return nil
}

// linkBack keeps the lists of dossiers on project and pattern pages in step,
// which the site does not do for itself.
func (p *planner) linkBack() {
	added, dropped := map[string][]card.Slug{}, map[string][]card.Slug{}
	for _, slug := range slices.Sorted(maps.Keys(p.dossiers)) {
		before, after := p.site.entities[dossier.file(slug)].pages(), p.dossiers[slug].pages()
		for _, page := range slices.Concat(before, after) {
			if !slices.Contains(before, page) {
				added[page] = append(added[page], slug)
			} else if !slices.Contains(after, page) {
				dropped[page] = append(dropped[page], slug)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.site.entities)) {
		e := p.site.entities[name]
		// A dossier's own links stay: to edit it would announce it as updated.
		if k, _ := splitName(name); k == dossier {
			continue
		}
		add := slices.DeleteFunc(added[name], func(slug card.Slug) bool { return slices.Contains(e.Relationships.Dossiers, slug) })
		drop := slices.DeleteFunc(slices.Clone(e.Relationships.Dossiers), func(slug card.Slug) bool {
			replacement, changed := p.dossiers[slug]
			return !changed || replacement != nil && !slices.Contains(dropped[name], slug)
		})
		if len(add)+len(drop) == 0 {
			continue
		}
		links, err := findList(e.raw, "/relationships/dossiers")
		if err != nil {
			p.warn("%s gets no link to %v: %v", name, add, err)
			continue
		}
		for _, slug := range drop {
			links.remove(string(slug))
		}
		for _, slug := range add {
			links.put(string(slug), strconv.Quote(string(slug)))
		}
		p.result.store[name] = links.bytes()
	}
}

func (p *planner) reindex() {
	entries := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(p.result.store)) {
		if k, _ := splitName(name); k == "" {
			continue
		}
		entries[name] = blobHash(p.result.store[name])
		if e := p.site.entities[name]; e != nil && e.hash != p.site.index.Entries[name] {
			p.warn("%s was changed on the site without its index: the sync will count it as changed", name)
		}
	}
	if !maps.Equal(entries, p.site.index.Entries) {
		p.result.store[indexFile] = newIndex(entries, p.generatedAt)
	}
}
