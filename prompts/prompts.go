// Package prompts holds the briefs and reply schemas of the model writers, as
// text files that an editor can read. See docs/briefs.md.
package prompts

import "embed"

// Files are the built-in briefs (*.md) and schemas (*.schema.json).
//
//go:embed *.md *.schema.json
var Files embed.FS
