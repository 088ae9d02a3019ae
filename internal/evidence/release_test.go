package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"argh-intake/internal/card"
	"argh-intake/internal/evidence"
)

func TestFamilyOf(t *testing.T) {
	for want, tags := range map[card.Family]string{
		"v":            "v1.2.3 1.2.3 V2 2026.1.29-1 v1.0.0-rc.1 1.0.0a1 v1.2.3-hotfix v0.4.0-nightly.20260101.gabc v1.0.0+linux-arm 2026-01-05",
		"python":       "python-1.2.0 Python-v1.2.0b3 python/v1.2.0 python==1.2.0 python_1.2 python@1.2.0",
		"cli":          "cli-v3.0.1 1.0.2-cli v1.0.2-cli-beta.1",
		"sdk/core":     "sdk/core/v0.0.9",
		"@acme/config": "@acme/config@1.2.0",
		"hosting-a2a":  "hosting-a2a-1.0.0",
		"dev":          "dev1.2",
		"b":            "b4021",
		"nightly":      "nightly nightly-20260105",
	} {
		for tag := range strings.FieldsSeq(tags) {
			if got := evidence.FamilyOf(card.Tag(tag)); got != want {
				t.Errorf("FamilyOf(%s) = %q, want %q", tag, got, want)
			}
		}
	}
}

func FuzzFamilyOf(f *testing.F) {
	f.Add("@acme/config@1.2.0-cli-beta.1+x")
	f.Fuzz(func(t *testing.T, tag string) {
		if evidence.FamilyOf(card.Tag(tag)) == "" {
			t.Error("no family")
		}
	})
}

func TestNextComparison(t *testing.T) {
	for _, c := range []struct {
		name           string
		source         card.Source
		holding, asked string
	}{
		{"the first after the merge", pull(5, merged, releases("v1.0 1, v1.1-rc 6 pre, v1.1 7, v1.2 8")), "v1.1-rc v1.1 v1.2", "v1.1"},
		{"a maintenance branch", pull(5, merged, releases("v1.1 6, v2.0 7, v1.2 8, v1.3 9, v2.1 10")), "v2.0 v2.1", "v1.1 v2.0"},
		{"each family", pull(5, merged, releases("a-1.0 6, b-1.0 7, a-1.1 8, b-1.1 9")), "a-1.0 a-1.1 b-1.1", "a-1.0 b-1.0 b-1.1"},
		{"only the new release", pull(5, merged, releases("v1.1 6 lacks, v1.2 7 lacks, v1.3 8")), "", "v1.3"},
		{"an earlier release seen late", pull(5, merged, releases("v1.1 6, v1.2 7 holds, v1.3 8")), "v1.1", "v1.1"},
		{"one second, two versions", pull(5, merged, releases("v1.10 6, v1.9 6")), "v1.9 v1.10", "v1.9"},
		{"not merged", pull(5, releases("v1.1 6"), func(s *card.Source) { s.MergeCommit = "trial" }), "", ""},
		{"merge commit unread", pull(5, merged, releases("v1.1 6"), func(s *card.Source) { s.MergeCommit = "" }), "", ""},
		{"gone", pull(5, merged, gone, releases("v1.1 6")), "", ""},
	} {
		var asked []string
		for tag, ok := evidence.NextComparison(c.source); ok && len(asked) < 10; tag, ok = evidence.NextComparison(c.source) {
			asked = append(asked, string(tag))
			c.source.Holds[tag] = slices.Contains(strings.Fields(c.holding), string(tag))
		}
		if got := strings.Join(asked, " "); got != c.asked {
			t.Errorf("%s: asked %q, want %q", c.name, got, c.asked)
		}
	}
}
