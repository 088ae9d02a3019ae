package site

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	indexFile   = "index.json"
	indexSchema = "argh/public-entity-index/v2"
)

// epoch dates a store that has never held anything.
var epoch = time.Unix(0, 0)

type index struct {
	Schema      string            `json:"schema"`
	GeneratedAt string            `json:"generated_at"`
	Entries     map[string]string `json:"entries"` // each entity's hash, by name
}

func newIndex(entries map[string]string, at time.Time) []byte {
	return encode(index{indexSchema, timestamp(at), entries})
}

func parseIndex(raw []byte) (index, error) {
	var ix index
	err := json.Unmarshal(raw, &ix, json.RejectUnknownMembers(true))
	switch {
	case err != nil:
	case ix.Schema != indexSchema:
		err = wrongSchema(ix.Schema, indexSchema)
	case ix.Entries == nil || ix.GeneratedAt == "":
		err = errors.New("entries or generated_at is missing")
	}
	for name := range ix.Entries {
		if _, slug := splitName(name); !slug.Valid() {
			err = errors.Join(err, fmt.Errorf("entries: %q is not an entity's name", name))
		}
	}
	if err != nil {
		return ix, fmt.Errorf("%s/%s: %w", storeFolder, indexFile, err)
	}
	return ix, nil
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
