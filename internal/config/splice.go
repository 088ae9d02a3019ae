package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/token"

	"argh-intake/internal/card"
)

// The list of repositories is edited as text: printing a YAML tree again would
// lose the blank lines and alignment that make a pull request's diff one line.

var (
	plainName  = regexp.MustCompile(`^\pL[\pL\pN ._/-]*$`)
	emptyRepos = regexp.MustCompile(`:[ \t]*(?:\[[ \t]*\]|~|null)`)
)

func quoteName(name string) string {
	if plainName.MatchString(name) && !strings.EqualFold(name, "null") {
		return name
	}
	return strconv.Quote(name)
}

func blockEntry(indent string, repo card.Repo, name string) string {
	if name == "" {
		return fmt.Sprintf("%s- %s\n", indent, repo)
	}
	return fmt.Sprintf("%s- repo: %s\n%[1]s  name: %[3]s\n", indent, repo, quoteName(name))
}

func flowEntry(repo card.Repo, name string) string {
	if name == "" {
		return string(repo)
	}
	return fmt.Sprintf("{repo: %s, name: %s}", repo, quoteName(name))
}

// withRepo is the document's text with one more repository.
func (d *document) withRepo(repo card.Repo, name string) string {
	list, lines := d.repos(), d.lines()
	inBraces := list != nil && d.root.start.Type == token.MappingStartType
	switch {
	case list == nil:
		lines = append(lines, reposKey+":\n", blockEntry("  ", repo, name))
	case list.kind == nullNode, list.children == nil && emptyRepos.MatchString(lines[list.line-1]) && !inBraces:
		key := lines[list.line-1]
		if empty := emptyRepos.FindString(key); empty != "" {
			key = strings.Replace(key, empty, ":", 1)
		}
		lines[list.line-1] = key + blockEntry(indentOf(key)+"  ", repo, name)
	case list.start.Type == token.SequenceStartType:
		return d.flowList(list).with(flowEntry(repo, name))
	default:
		first, end := blockSpan(lines, list, len(list.children)-1)
		lines = slices.Insert(lines, end, blockEntry(indentOf(lines[first]), repo, name))
	}
	return strings.Join(lines, "")
}

// withoutRepo is the document's text less its i-th repository.
func (d *document) withoutRepo(i int) string {
	list, lines := d.repos(), d.lines()
	if list.start.Type == token.SequenceStartType {
		return d.flowList(list).without(i)
	}
	first, end := blockSpan(lines, list, i)
	return strings.Join(slices.Delete(lines, first, end), "")
}

// lines each end with a line feed, even if the file does not.
func (d *document) lines() []string {
	return slices.Collect(strings.Lines(strings.TrimSuffix(d.text, "\n") + "\n"))
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

// blockSpan finds the lines of a block list's i-th entry: from its dash to the
// last line indented beyond the dash that is not a comment.
func blockSpan(lines []string, list *node, i int) (first, end int) {
	first = min(list.children[i].line, len(lines)) - 1
	for first > 0 && !strings.HasPrefix(strings.TrimSpace(lines[first]), "-") {
		first--
	}
	end = first + 1
	for next := end; next < len(lines); next++ {
		if content := strings.TrimSpace(lines[next]); content == "" || content[0] == '#' {
			continue
		}
		if len(indentOf(lines[next])) <= len(indentOf(lines[first])) {
			break
		}
		end = next + 1
	}
	return first, end
}

// flowList is a list in brackets, as offsets into the text.
type flowList struct {
	text    string
	open    int // just after the bracket
	entries []flowSpan
}

type flowSpan struct {
	start, end int
	comma      int // 0 if none follows
}

// flowList finds each token by its text, since the library's offsets drift.
func (d *document) flowList(list *node) flowList {
	flow := flowList{text: d.text}
	end, depth := 0, 0
	for _, t := range d.tokens {
		typed := strings.TrimSpace(t.Origin)
		found := strings.Index(d.text[end:], typed)
		if found < 0 {
			continue
		}
		start := end + found
		end = start + len(typed)
		last := len(flow.entries) - 1
		switch {
		case t == list.start:
			flow.open, depth = end, 1
		case depth == 0 || t.Type == token.CommentType:
		case depth == 1 && t.Type == token.SequenceEndType:
			return flow
		case depth == 1 && t.Type == token.CollectEntryType && last >= 0:
			flow.entries[last].comma = start
		default:
			if last < 0 || flow.entries[last].comma > 0 {
				flow.entries = append(flow.entries, flowSpan{start: start})
			}
			flow.entries[len(flow.entries)-1].end = end
			switch t.Type {
			case token.SequenceStartType, token.MappingStartType:
				depth++
			case token.SequenceEndType, token.MappingEndType:
				depth--
			}
		}
	}
	return flow
}

// with puts the entry on a line of its own if the last entry has one.
func (f flowList) with(entry string) string {
	if f.entries == nil {
		return f.text[:f.open] + entry + f.text[f.open:]
	}
	last := f.entries[len(f.entries)-1]
	end, added, trailing := last.end, ",", ""
	if last.comma > 0 {
		end, added, trailing = last.comma+1, "", ","
	}
	before, rest := f.text[:end]+added, f.text[end:]
	indent := f.text[strings.LastIndex(f.text[:last.start], "\n")+1 : last.start]
	restOfLine, below, _ := strings.Cut(rest, "\n")
	if strings.TrimSpace(indent) != "" || strings.HasPrefix(strings.TrimSpace(restOfLine), "]") {
		return before + " " + entry + trailing + rest
	}
	return before + restOfLine + "\n" + indent + entry + trailing + "\n" + below
}

// without also removes a comma, and the entry's line if that leaves it blank.
func (f flowList) without(i int) string {
	if i >= len(f.entries) {
		return f.text
	}
	entry := f.entries[i]
	before, after := f.text[:entry.start], f.text[entry.end:]
	if entry.comma > 0 {
		after = f.text[entry.end:entry.comma] + strings.TrimLeft(f.text[entry.comma+1:], " ")
	} else if i > 0 {
		comma := f.entries[i-1].comma
		before = f.text[:comma] + strings.TrimRight(f.text[comma+1:entry.start], " ")
		if strings.HasSuffix(before, "\n") {
			before = f.text[:comma] + f.text[comma+1:entry.start]
		}
	}
	if line := strings.TrimRight(before, " "); strings.HasSuffix(line, "\n") && strings.HasPrefix(after, "\n") {
		return line + after[1:]
	}
	return before + after
}
