package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"argh-intake/internal/card"
	"argh-intake/internal/triage"
)

// maxSheet is far above 48 texts of the longest length allowed.
const maxSheet = 2 << 20

var sectionLine = regexp.MustCompile(`^\[([a-z]+(?:\.[a-z]+)*)\]\s*$`)

// sheet is a card as it is offered in an editor.
func sheet(c *card.Card) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "# Card %d, %s, %s: %s\n", c.ID, c.Project, c.Evidence.Status, oneLine(c.Title))
	for _, ref := range c.Items {
		fmt.Fprintf(&b, "# %s\n", ref.URL())
	}
	b.WriteString("#\n# Write under each [name]; a blank line starts a paragraph. Lines that begin with \"# \" are ignored.\n" +
		"# To publish, hero and current must be whole. Other slots go out only when whole.\n")
	for _, field := range card.Fields() {
		fmt.Fprintf(&b, "\n[%s]\n", field)
		text := c.Texts[field]
		if !text.Whole() {
			fmt.Fprintf(&b, "# %s: %s\n", text.Origin, oneLine(text.Value))
		}
		for _, f := range c.Findings {
			if f.Field == field && text.Whole() {
				fmt.Fprintf(&b, "# %s: %s\n", f.Rule, oneLine(f.Message))
			}
		}
		for i, paragraph := range strings.Split(triage.Editable(text), "\n") {
			if i > 0 {
				b.WriteByte('\n')
			}
			if isComment(paragraph) || sectionLine.MatchString(paragraph) {
				b.WriteByte(' ')
			}
			b.WriteString(paragraph + "\n")
		}
	}
	fmt.Fprintf(&b, "\n[place]\n# likeliest: %s; or none\n%s\n", joined(c.Score.Places), c.Place())
	fmt.Fprintf(&b, "\n[slug]\n# by default, from the English expert heading\n%s\n", c.ChosenSlug)
	return b.Bytes()
}

func isComment(line string) bool { return line == "#" || strings.HasPrefix(line, "# ") }

func readSheet(path string) (triage.Edit, error) {
	file, err := os.Open(path)
	if err != nil {
		return triage.Edit{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxSheet+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return triage.Edit{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(text) > maxSheet {
		return triage.Edit{}, fmt.Errorf("%s is larger than %d MiB", path, maxSheet>>20)
	}
	return parseSheet(path, string(text))
}

// parseSheet joins wrapped lines, and leaves one line for each paragraph.
func parseSheet(path, text string) (e triage.Edit, _ error) {
	type section struct {
		name string
		line int
		text strings.Builder
	}
	var sections []*section
	seen := map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimRight(line, " \t\r")
		switch m := sectionLine.FindStringSubmatch(line); {
		case m != nil && seen[m[1]] != 0:
			return e, fmt.Errorf("%s:%d: [%s] is already on line %d", path, i+1, m[1], seen[m[1]])
		case m != nil:
			sections, seen[m[1]] = append(sections, &section{name: m[1], line: i + 1}), i+1
		case isComment(line) || line == "" && sections == nil:
		case sections == nil:
			return e, fmt.Errorf("%s:%d: text before the first [name]", path, i+1)
		case line == "":
			sections[len(sections)-1].text.WriteString("\n")
		default:
			sections[len(sections)-1].text.WriteString(line + " ")
		}
	}
	for _, s := range sections {
		value := strings.TrimSpace(s.text.String())
		if s.name == "slug" && value == "" {
			continue
		}
		if err := assign(&e, s.name, value); err != nil {
			return e, fmt.Errorf("%s:%d: %w", path, s.line, err)
		}
	}
	return e, nil
}
