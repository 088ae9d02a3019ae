package feed

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"argh-intake/internal/card"
)

// The files of a voice's folder that have a fixed name.
const (
	homeFile   = "index.html"
	placesFile = "places.html"
	atomFile   = "feed.atom"
	jsonFile   = "feed.json"
)

const (
	frontVoice = card.FrKitchen // the voice at the root, as on the site
	pageSize   = 24
	feedSize   = 100
)

var (
	assetFiles = []string{"feed.css", "icon.svg"}
	frontFiles = []string{homeFile, atomFile, jsonFile}
)

func voiceFolder(v card.Voice) string { return strings.Replace(string(v), ".", "-", 1) + "/" }

const cardFormat = "cards/%d.html"

func cardFile(id card.ID) string { return fmt.Sprintf(cardFormat, id) }

// A shelf is a list of cards that runs over as many pages as it needs.
type shelf struct {
	stem  string // its first page's name, less ".html"
	place card.PlaceID
	cards []*card.Publication
}

const arrivalsStem = "index"

func placeStem(id card.PlaceID) string {
	if id == "" {
		return "to-put-away"
	}
	return "places/" + string(id)
}

func (e *edition) shelf(id card.PlaceID) shelf { return shelf{placeStem(id), id, e.byPlace[id]} }

func (e *edition) shelves() []shelf {
	shelves := []shelf{{stem: arrivalsStem, cards: e.arrivals}, e.shelf("")}
	for _, place := range e.Catalog.Places {
		shelves = append(shelves, e.shelf(place.ID))
	}
	return shelves
}

// files names the shelf's pages. Even an empty shelf has one.
func (s shelf) files() []string {
	files := []string{s.stem + ".html"}
	for len(files)*pageSize < len(s.cards) {
		files = append(files, fmt.Sprintf("%s.%d.html", s.stem, len(files)+1))
	}
	return files
}

// files names everything that render knows.
func (e *edition) files() []string {
	perVoice := []string{placesFile, atomFile, jsonFile}
	for _, s := range e.shelves() {
		perVoice = append(perVoice, s.files()...)
	}
	for _, p := range e.arrivals {
		perVoice = append(perVoice, cardFile(p.Card))
	}
	files := slices.Concat(assetFiles, frontFiles)
	for _, v := range card.Voices {
		for _, file := range perVoice {
			files = append(files, voiceFolder(v)+file)
		}
	}
	return files
}

// render writes one file, or fails with fs.ErrNotExist.
func (e *edition) render(w io.Writer, name string) error {
	if slices.Contains(assetFiles, name) {
		_, err := w.Write(asset(name))
		return err
	}
	v, inFolder := e.viewAt(name)
	switch {
	case !inFolder && !slices.Contains(frontFiles, name):
		return fs.ErrNotExist
	case v.file == atomFile:
		return v.atom(w)
	case v.file == jsonFile:
		return v.jsonFeed(w)
	case v.file == placesFile:
		return v.placesPage(w)
	}
	var id card.ID
	if _, err := fmt.Sscanf(v.file, cardFormat, &id); err == nil && v.file == cardFile(id) && e.byNumber[id] != nil {
		return v.cardPage(w, e.byNumber[id])
	}
	for _, s := range e.shelves() {
		if page := slices.Index(s.files(), v.file); page >= 0 {
			return v.shelfPage(w, s, page)
		}
	}
	return fs.ErrNotExist
}

// viewAt takes the point of view of the named file, and reports whether it lies
// in a voice's folder.
func (e *edition) viewAt(name string) (v view, inFolder bool) {
	voice, file := frontVoice, name
	for _, candidate := range card.Voices {
		if rest, ok := strings.CutPrefix(name, voiceFolder(candidate)); ok {
			voice, file, inFolder = candidate, rest, true
		}
	}
	root := strings.Repeat("../", strings.Count(name, "/"))
	return view{edition: e, Voice: voice, Words: wordsIn(voice), Root: root, name: name, file: file}, inFolder
}
