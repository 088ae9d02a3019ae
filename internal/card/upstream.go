package card

import "time"

// ETag is the mark by which GitHub knows that we already have a reply.
type ETag string

// Profile is what GitHub says of a repository.
type Profile struct {
	GitHubID      int64  `json:"github_id,omitzero"`
	Name          Repo   `json:"name,omitzero"`
	Public        bool   `json:"public,omitzero"`
	Archived      bool   `json:"archived,omitzero"`
	DefaultBranch string `json:"default_branch,omitzero"`
	ETag          ETag   `json:"etag,omitzero"`
	// CheckedAt is zero for a repository that GitHub was never asked about.
	CheckedAt time.Time `json:"checked_at,omitzero"`
}

// Private reports whether the repository is known to exist, and not to be public.
func (p Profile) Private() bool { return p.GitHubID != 0 && !p.Public }

// Quota is GitHub's rate limit as last seen. It outlives a run, so that the
// next one keeps to a wait.
type Quota struct {
	Caller    string    `json:"caller"` // a digest of the address and token it applies to
	Anonymous bool      `json:"anonymous,omitzero"`
	Limit     int       `json:"limit"`
	Remaining int       `json:"remaining"`
	Reset     time.Time `json:"reset,omitzero"`
	WaitUntil time.Time `json:"wait_until,omitzero"` // after a secondary limit
}
