package site

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// forbiddenName may appear in no public file, in any case, even inside a word.
const forbiddenName = "loriq"

func isForbidden(text []byte) bool { return bytes.Contains(bytes.ToLower(text), []byte(forbiddenName)) }

// decodePublic reads a file that the site will serve.
func decodePublic[T any](raw []byte, into *T) error {
	if len(raw) > maxFile {
		return fmt.Errorf("it is over the limit of %d MiB", maxFile>>20)
	}
	if isForbidden(raw) {
		return fmt.Errorf("it contains %q, which the site refuses", forbiddenName)
	}
	err := json.Unmarshal(raw, into)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(raw[:min(int(syntax.ByteOffset), len(raw))], []byte("\n")), err)
	}
	return err
}

func wrongSchema(got, want string) error { return fmt.Errorf("schema: %q, not %q", got, want) }

// parse reads the site's files, and holds them to the rules of its sync and its
// build. It judges a checkout and an export alike.
func (s *Site) parse() (err error) {
	if s.store[indexFile] == nil {
		return fmt.Errorf("not a whole checkout of the ARGH site: %s/%s is missing", storeFolder, indexFile)
	}
	if s.index, err = parseIndex(s.store[indexFile]); err != nil {
		return err
	}
	if s.taxonomy, err = parseTaxonomy(s.navigation[taxonomyFile]); err != nil {
		return err
	}
	if err := s.parseEntities(); err != nil {
		return err
	}
	if err := s.checkVisualTaxonomy(); err != nil {
		return fmt.Errorf("data/%s: %w", visualFile, err)
	}
	return nil
}

func (s *Site) parseEntities() error {
	for _, name := range slices.Sorted(maps.Keys(s.index.Entries)) {
		if s.store[name] == nil {
			return fmt.Errorf("%s/%s is in the index but missing: an export would unpublish it", storeFolder, name)
		}
	}
	s.entities = map[string]*entity{}
	owners := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.store)) {
		if k, _ := splitName(name); k == "" {
			continue
		}
		if _, ok := s.index.Entries[name]; !ok {
			return fmt.Errorf("%s/%s is not in the index: an export would publish it", storeFolder, name)
		}
		e, err := parseEntity(name, s.store[name])
		if err != nil {
			return err
		}
		for _, identity := range []string{fmt.Sprintf("id %q", e.ID), fmt.Sprintf("route %q", e.Route)} {
			if other, taken := owners[identity]; taken {
				return fmt.Errorf("%s and %s have the same %s", other, name, identity)
			}
			owners[identity] = name
		}
		s.entities[name] = e
	}
	return nil
}

// checkReady looks for what would stop the sync in the checkout itself, some of
// it only after the store was replaced.
func (s *Site) checkReady() error {
	if s.dir == "" {
		return nil
	}
	for _, leftover := range []string{".entities-sync", ".entities-backup", ".navigation-sync"} {
		name := filepath.Join(s.dir, "data", leftover)
		if _, err := os.Stat(name); err == nil {
			return fmt.Errorf("%s was left by an interrupted sync, and the next would refuse to run", name)
		}
	}
	for _, file := range []struct {
		name  string
		check func([]byte) error
	}{{"data/activity.json", checkActivity}, {"data/meta.json", checkMeta}} {
		raw, err := readFile(os.DirFS(s.dir), file.name)
		if err == nil {
			err = file.check(raw)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w", filepath.Join(s.dir, file.name), err)
		}
	}
	return nil
}

func checkMeta(raw []byte) error { return json.Unmarshal(raw, new(struct{})) }

var hashForm = regexp.MustCompile(`^[0-9a-f]{40}$`)

func checkActivity(raw []byte) error {
	const schema = "argh/public-activity/v1"
	var activity struct {
		Schema string `json:"schema"`
		Events []struct {
			ID         string `json:"id"`
			Kind       string `json:"kind"`
			Path       string `json:"entity_path"`
			Hash       string `json:"entity_hash"`
			DetectedAt string `json:"detected_at"`
			SourceHead string `json:"source_head"`
		} `json:"events"`
	}
	if err := json.Unmarshal(raw, &activity, json.RejectUnknownMembers(true)); err != nil {
		return err
	}
	if activity.Schema != schema {
		return wrongSchema(activity.Schema, schema)
	}
	if activity.Events == nil {
		return errors.New("events is missing")
	}
	for i, e := range activity.Events {
		_, slug := splitName(e.Path)
		if e.ID == "" || e.DetectedAt == "" || e.Kind != "new" && e.Kind != "updated" ||
			!slug.Valid() || !hashForm.MatchString(e.Hash) || !hashForm.MatchString(e.SourceHead) {
			return fmt.Errorf("event %d has a missing or malformed field", i+1)
		}
	}
	return nil
}
