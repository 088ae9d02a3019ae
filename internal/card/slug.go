package card

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Slug is a card's name in addresses: lower-case words joined by hyphens.
type Slug string

// MaxSlug is the length of the site's longest slug.
const MaxSlug = 70

var (
	slugForm = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	slugWord = regexp.MustCompile(`[a-z0-9]+`)
)

// Valid reports whether the site would accept the slug.
func (s Slug) Valid() bool { return slugForm.MatchString(string(s)) }

// Slugify makes a slug from as many whole words as fit. It may be empty.
func Slugify(heading string) Slug {
	unaccented := transform.Chain(norm.NFD, runes.Remove(runes.Predicate(func(r rune) bool {
		return unicode.Is(unicode.Mn, r) || r == '\'' || r == '’'
	})))
	plain, _, _ := transform.String(unaccented, strings.ToLower(heading)) // these transformers never fail
	slug := ""
	for _, word := range slugWord.FindAllString(plain, MaxSlug) {
		if len(slug)+len(word) > MaxSlug {
			break
		}
		slug += word + "-"
	}
	return Slug(strings.TrimSuffix(slug, "-"))
}
