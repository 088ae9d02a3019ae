// Package desk is where maintainers triage cards.
package desk

import (
	"log/slog"
	"net/http"
	"net/url"

	"argh-intake/internal/assemble"
	"argh-intake/queue"
)

// SignInPath is where the holder of a link's secret signs in.
func SignInPath(link queue.Secret) string {
	return "/desk/sign-in?" + url.Values{"key": {string(link)}}.Encode()
}

// New returns the handler of /desk and all below it. It has no page yet.
func New(*queue.DB, func() *assemble.Assembler, *slog.Logger, *url.URL) http.Handler {
	return http.NotFoundHandler()
}
