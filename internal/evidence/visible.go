package evidence

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// omitted stands for words that do not count, so that their neighbours do not meet.
const omitted = "…"

var markdown = sync.OnceValue(func() goldmark.Markdown {
	// The HTML is only read back, never shown.
	return goldmark.New(goldmark.WithExtensions(extension.Strikethrough), goldmark.WithRendererOptions(markup.WithUnsafe()))
})

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// ownWords is what a Markdown text says in its author's name: all but code,
// quotations, comments and what is struck out. A link becomes its address when
// its label is a reference, since "[#12](elsewhere)" does not mean our #12.
func ownWords(source string) string {
	var page bytes.Buffer
	_ = markdown().Convert(fold(source), &page) // only the writer can fail, and a buffer does not

	var words strings.Builder
	var address string
	muted := 0
	for tokens := html.NewTokenizer(&page); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return words.String()
		case html.TextToken:
			if text := tokens.Text(); muted == 0 && address != "" && bytes.ContainsAny(text, "#0123456789") {
				words.WriteString(address)
			} else if muted == 0 {
				words.Write(text)
			}
		case html.StartTagToken, html.EndTagToken:
			tokens.NextIsNotRawText() // a stray <title> is a placeholder, not the start of one
			switch tag := tokens.Token(); tag.DataAtom {
			case atom.Code, atom.Pre, atom.Tt, atom.Blockquote, atom.Del, atom.S, atom.Strike:
				if kind == html.StartTagToken {
					muted++
					words.WriteString(omitted)
				} else {
					muted = max(muted-1, 0)
				}
			case atom.A:
				address = href(tag)
			case atom.P, atom.Li, atom.Td, atom.Br, atom.Div, atom.Summary:
				words.WriteByte('\n')
			}
		}
	}
}

// maxLine bounds the parser's work, which can grow with the square of a line's length.
const maxLine = 1 << 10

// fold breaks very long lines, after a sentence if it can. The pieces keep the
// line's indentation, and with it their meaning in Markdown.
func fold(source string) []byte {
	folded := make([]byte, 0, len(source))
	for line := range strings.Lines(source) {
		indent := line[:min(len(line)-len(strings.TrimLeft(line, " \t")), len("        "))]
		for len(line) > maxLine {
			end := strings.LastIndex(line[:maxLine], ". ")
			if end < maxLine/2 {
				end = strings.LastIndexByte(line[:maxLine], ' ')
			}
			if end < maxLine/2 {
				end = maxLine
			}
			folded = append(append(append(folded, line[:end+1]...), '\n'), indent...)
			line = line[end+1:]
		}
		folded = append(folded, line...)
	}
	return folded
}

func href(tag html.Token) string {
	for _, a := range tag.Attr {
		if a.Key == "href" {
			return a.Val
		}
	}
	return ""
}
