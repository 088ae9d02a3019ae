package card

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Repo is a repository's name, "owner/name". GitHub ignores its letter case.
type Repo string

// Ref names an issue or pull request. Number 0 stands for the repository itself.
type Ref struct {
	Repo   Repo
	Number int
}

const repoPattern = `([A-Za-z0-9][\w-]{0,38})/([\w.-]{1,100}?)`

var (
	hostPrefix = regexp.MustCompile(`(?i)^(?:[a-z+]+://[^/]+/(?:(?:api/v3/)?repos/)?|(?:[\w.-]+@)?[\w-]+(?:\.[\w-]+)+[:/])`)
	repoForm   = regexp.MustCompile(`^` + repoPattern + `(?:\.git)?(?:[/?#].*)?$`)
	refForm    = regexp.MustCompile(`^` + repoPattern + `(?:#(\d{1,9})|/(?:issues|pulls?)/(\d{1,9})(?:[/?#].*)?)$`)
)

// ParseRepo reads owner/name, or any address of a repository as people paste it.
func ParseRepo(s string) (Repo, error) {
	m := repoForm.FindStringSubmatch(withoutHost(s))
	if m == nil || strings.Trim(m[2], ".") == "" {
		return "", fmt.Errorf("%q is not a repository: write owner/name or its GitHub address", s)
	}
	return Repo(m[1] + "/" + m[2]), nil
}

// ParseRef reads owner/name#N, or the web or API address of an item.
func ParseRef(s string) (Ref, error) {
	m := refForm.FindStringSubmatch(withoutHost(s))
	if m == nil || strings.Trim(m[2], ".") == "" {
		return Ref{}, fmt.Errorf("%q is not an issue or pull request: write owner/name#N or its GitHub address", s)
	}
	number, err := strconv.Atoi(cmp.Or(m[3], m[4]))
	return Ref{Repo(m[1] + "/" + m[2]), number}, err
}

func withoutHost(s string) string { return hostPrefix.ReplaceAllString(strings.TrimSpace(s), "") }

// Owner is the part before the slash.
func (r Repo) Owner() string {
	owner, _, _ := strings.Cut(string(r), "/")
	return owner
}

// Name is the part after the slash.
func (r Repo) Name() string {
	_, name, _ := strings.Cut(string(r), "/")
	return name
}

// Is reports whether both names mean the same repository.
func (r Repo) Is(other Repo) bool { return strings.EqualFold(string(r), string(other)) }

// SameOwner reports whether one user or organisation owns both repositories.
func (r Repo) SameOwner(other Repo) bool { return strings.EqualFold(r.Owner(), other.Owner()) }

// Is reports whether both references mean the same item.
func (r Ref) Is(other Ref) bool { return r.Number == other.Number && r.Repo.Is(other.Repo) }

func (r Ref) String() string { return string(r.Repo) + "#" + strconv.Itoa(r.Number) }

// URL is the page on GitHub, which redirects to the right one for a pull request.
func (r Ref) URL() string {
	if r.Number == 0 {
		return "https://github.com/" + string(r.Repo)
	}
	return fmt.Sprintf("https://github.com/%s/issues/%d", r.Repo, r.Number)
}

// MarshalText writes owner/name#N.
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what ParseRef reads.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRef(string(text))
	return err
}
