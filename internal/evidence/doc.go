// Package evidence says what stored facts establish: which items claim to be
// linked, and how far an incident has come from report to release.
//
// Its functions are pure. They read no clock and make no request, so the same
// facts give the same answer in whatever order they arrived. The rules are
// described in docs/evidence.md.
package evidence
