package feed

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"
)

var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
	".atom": "application/atom+xml; charset=utf-8",
	".json": "application/feed+json; charset=utf-8",
}

// Handler serves the files that WriteDir would write, rendering only the one
// asked for. It calls load for each request.
func Handler(load func(context.Context) (Feed, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, http.StatusText(http.StatusMethodNotAllowed), http.StatusMethodNotAllowed)
			return
		}
		f, err := load(r.Context())
		if err == nil {
			err = f.edition().serve(w, r)
		}
		if err != nil {
			slog.ErrorContext(r.Context(), "cannot serve the feed", "path", r.URL.Path, "error", err)
			http.Error(w, http.StatusText(http.StatusInternalServerError), http.StatusInternalServerError)
		}
	})
}

func (e *edition) serve(w http.ResponseWriter, r *http.Request) error {
	name := strings.TrimPrefix(r.URL.EscapedPath(), "/")
	if v, inFolder := e.viewAt(name + "/"); inFolder && v.file == "" {
		w.Header().Set("Location", name+"/") // http.Redirect would drop a proxy's path prefix
		w.WriteHeader(http.StatusMovedPermanently)
		return nil
	}
	if name == "" || strings.HasSuffix(name, "/") {
		name += homeFile
	}
	// A card can be taken back at any time, so caches must ask again; and no
	// date records that, so the ETag is the only validator.
	w.Header().Set("Cache-Control", "no-cache")
	var content bytes.Buffer
	if err := e.render(&content, name); errors.Is(err, fs.ErrNotExist) {
		v, _ := e.viewAt(name)
		w.Header().Set("Content-Type", mediaTypes[".html"])
		w.WriteHeader(http.StatusNotFound)
		return v.missingPage(w)
	} else if err != nil {
		return err
	}
	digest := sha256.Sum256(content.Bytes())
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, digest[:16]))
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content.Bytes()))
	return nil
}
