package web_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"argh-intake/internal/assemble"
	"argh-intake/internal/card"
	"argh-intake/internal/config"
	"argh-intake/internal/demo"
	"argh-intake/internal/triage"
	"argh-intake/internal/web"
	"argh-intake/queue"
)

// A fixture is the demo, served on loopback.
type fixture struct {
	testing.TB
	db    *queue.DB
	cards *assemble.Assembler
	url   string
	log   bytes.Buffer
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t testing.TB, configure ...func(*config.Config)) *fixture {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	dir := t.TempDir()
	f := &fixture{TB: t, db: must(queue.Open(t.Context(), filepath.Join(dir, "intake.db"), time.Now))}
	f.cards = must(demo.Fill(t.Context(), f.db, dir))
	for _, change := range configure {
		change(f.cards.Config)
	}
	f.serve()
	return f
}

func (f *fixture) site() web.Site {
	return web.Site{Queue: f.db, Cards: func() *assemble.Assembler { return f.cards }, Log: slog.New(slog.NewTextHandler(&f.log, nil))}
}

func (f *fixture) serve() {
	server := httptest.NewServer(web.Handler(f.site()))
	f.url, f.cards.Config.GitHub.URL = server.URL, server.URL // where any item is not found
	f.Cleanup(func() {
		server.Close()
		f.db.Close()
	})
}

func (f *fixture) view() queue.View { return f.db.Read(context.Background()) }

func (f *fixture) write(change func(queue.Tx) error) {
	f.Helper()
	if err := f.db.Write(context.Background(), change); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) card(id card.ID) *card.Card { return must(f.view().Card(id)) }

func (f *fixture) list(state card.State) []card.ID {
	return must(f.view().ListCards(queue.CardFilter{State: state}))
}

func (f *fixture) wantState(id card.ID, want card.State) {
	f.Helper()
	if got := f.card(id).State; got != want {
		f.Fatalf("card %d is %s, want %s", id, got, want)
	}
}

// colleague decides from outside the desk, as the CLI does.
func (f *fixture) colleague() triage.Triage {
	return triage.Triage{Queue: f.db, Cards: f.cards, By: "colleague"}
}

// readyCard returns a kept card that could be published.
func (f *fixture) readyCard() *card.Card {
	id := f.list(card.StatePublished)[0]
	must(f.colleague().Unpublish(f.Context(), triage.Target{ID: id}))
	return f.card(id)
}

// store adds an item to a repository of the demo.
func (f *fixture) store(title, body string) card.Ref {
	item := card.Item{Ref: card.Ref{Repo: f.cards.Config.Repos[0].Repo, Number: 9001}, Title: title, Body: body, State: card.ItemOpen}
	f.write(must(must(f.cards.LearnedScorer(f.view())).Fetched(f.view(), item.Ref.Repo, []card.Item{item})).Save)
	return item.Ref
}

func (f *fixture) link(name card.Person) (link string) {
	f.write(func(tx queue.Tx) error {
		secret, err := tx.AddUser(name)
		link = web.SignInLink(f.url, secret)
		return err
	})
	return link
}

// A visitor is a browser with no JavaScript.
type visitor struct {
	*fixture
	client *http.Client
	header http.Header
}

func (f *fixture) stranger() *visitor {
	return &visitor{f, &http.Client{Jar: must(cookiejar.New(nil))}, http.Header{}}
}

func (f *fixture) maintainer() *visitor {
	v := f.stranger()
	v.get(f.link("ana")).wantStatus(http.StatusOK)
	return v
}

type page struct {
	*visitor
	status   int
	received http.Header
	address  *url.URL
	body     string
	document *goquery.Document
}

func (v *visitor) get(address string) *page { return v.send(http.MethodGet, address, nil) }

func (v *visitor) send(method, address string, form url.Values) *page {
	v.Helper()
	target := must(must(url.Parse(v.url)).Parse(address))
	request := must(http.NewRequestWithContext(v.Context(), method, target.String(), strings.NewReader(form.Encode())))
	request.Header = v.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	return &page{visitor: v, status: response.StatusCode, received: response.Header, address: response.Request.URL, body: body}
}

func (p *page) all(selector string) *goquery.Selection {
	if p.document == nil {
		p.document = must(goquery.NewDocumentFromReader(strings.NewReader(p.body)))
	}
	return p.document.Find(selector)
}

func (p *page) first(selector string) *goquery.Selection {
	p.Helper()
	found := p.all(selector).First()
	if found.Length() == 0 {
		p.Fatalf("%s has no %s", p.address, selector)
	}
	return found
}

func (p *page) wantStatus(want int) *page {
	p.Helper()
	if p.status != want {
		p.Fatalf("%s answered %d, want %d: %s%s", p.address, p.status, want, p.all(".alert, .halt").Text(), &p.log)
	}
	return p
}

func (p *page) wantText(selector, want string) *page {
	p.Helper()
	if got := p.all(selector).Text(); !strings.Contains(got, want) {
		p.Fatalf("%s of %s says %q, want %q", selector, p.address, got, want)
	}
	return p
}

func (p *page) follow(selector string) *page {
	p.Helper()
	return p.get(p.first(selector).AttrOr("href", ""))
}

func (p *page) fill(name, value string) *page {
	p.Helper()
	if field := p.first(`[name="` + name + `"]`); field.Is("textarea") {
		field.SetText(value)
	} else {
		field.SetAttr("value", value)
	}
	return p
}

func (p *page) tick(selector string) *page {
	p.Helper()
	p.first(selector).SetAttr("checked", "")
	return p
}

// press submits the page's form by the visible button that gives an order.
func (p *page) press(order string) *page {
	p.Helper()
	return p.click(`button[value="` + order + `"]:not([hidden], [formaction])`)
}

func (p *page) click(selector string) *page {
	p.Helper()
	button, sent := p.first(selector), url.Values{}
	form := button.Closest("form")
	for _, field := range form.Find("textarea, input[name]:not([type=checkbox]), input[name][checked]").AddSelection(button).EachIter() {
		value := field.AttrOr("value", "")
		if field.Is("textarea") {
			value = field.Text()
		} else if field.Is("[type=checkbox]:not([value])") {
			value = "on"
		}
		sent.Add(field.AttrOr("name", ""), strings.ReplaceAll(value, "\n", "\r\n"))
	}
	return p.send(http.MethodPost, button.AttrOr("formaction", form.AttrOr("action", "")), sent)
}
