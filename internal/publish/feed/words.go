package feed

import (
	"fmt"
	"strconv"
	"sync"
	"time"

	"argh-intake/internal/card"
)

// words are the feed's own texts in one voice.
type words struct {
	Language card.Language
	Register string

	Tagline, Arrivals, About        string
	Places, PlacesAbout             string
	Unplaced, UnplacedAbout         string
	Missing, MissingAbout           string
	Empty, Nearby                   string
	New, Revised, Published         string
	Happened, Evidence, Patterns    string
	Statuses                        map[card.Status]string
	None, One, Many                 string
	Number, Newer, Older, Page      string
	Skip, Voice, Languages          string
	Sections, Follow, EvidenceLimit string
}

var allWords = sync.OnceValue(func() map[card.Voice]*words {
	all := map[card.Voice]*words{}
	for _, v := range card.Voices {
		all[v] = newWords(v)
	}
	return all
})

func wordsIn(v card.Voice) *words { return allWords()[v] }

func newWords(v card.Voice) *words {
	four := func(frKitchen, frExpert, enKitchen, enExpert string) string {
		return card.NewQuad(frKitchen, frExpert, enKitchen, enExpert).In(v)
	}
	two := func(fr, en string) string { return four(fr, fr, en, en) }
	return &words{
		Language: v.Language(),
		Register: four("Cuisine", "Expert", "Kitchen", "Expert"),
		Tagline: four(
			"Les ratés des agents, vus des fourneaux", "Post-mortems des harnais d’agents",
			"Agent mishaps, seen from the stove", "Agent harness post-mortems"),
		Arrivals: two("Vient d’arriver", "Just arrived"),
		About: four(
			"Des incidents vrais, racontés comme en cuisine, avec de quoi éviter le même raté chez soi.",
			"Des incidents réels, leur mécanisme, et ce que les preuves établissent, rien de plus.",
			"True incidents, told as kitchen scenes, with a way to keep the same mishap off your own pass.",
			"Real incidents, how they came about, and what the evidence establishes, no more."),
		Places: four("Les endroits", "Les catégories", "Places", "Categories"),
		PlacesAbout: four(
			"De la mise en place à la fermeture, chaque histoire est rangée là où l’ennui s’est montré.",
			"Un incident est classé à l’étape où l’on peut observer son mécanisme.",
			"From opening up to closing down, each story is shelved where the trouble showed.",
			"An incident is filed under the stage at which its mechanism can be observed."),
		Unplaced:      two("À ranger", "To put away"),
		UnplacedAbout: four("En attente d’une étagère", "En attente de classement", "Waiting for a shelf", "Not filed yet"),
		Missing:       four("Ce plat n’est pas à la carte", "Page introuvable", "That dish is not on the menu", "Page not found"),
		MissingAbout: two(
			"L’adresse est peut-être incomplète, ou la fiche a été retirée.",
			"The address may be incomplete, or the card may have been taken back."),
		Empty: four(
			"Rien n’est encore sorti de la cuisine. Repassez au prochain service.", "Aucun incident n’est encore publié ici.",
			"Nothing has left the kitchen yet. Come back for the next service.", "No incident has been published here yet."),
		Nearby:    four("Sur la même étagère", "Dans la même catégorie", "On the same shelf", "In the same category"),
		New:       four("Nouvelle", "Nouveau", "New", "New"),
		Revised:   four("Mise à jour", "Mis à jour", "Updated", "Updated"),
		Published: four("Publiée", "Publié", "Published", "Published"),
		Happened:  four("Les faits", "Incident", "Happened", "Incident"),
		Evidence:  four("Ce que l’on sait", "Niveau de preuve", "What we know", "Evidence"),
		Patterns:  two("Motifs", "Patterns"),
		Statuses: map[card.Status]string{
			card.Reported:    four("Un récit", "Signalé", "One account", "Reported"),
			card.Proposed:    four("Une proposition", "Proposé", "A proposal", "Proposed"),
			card.Merged:      four("Changement accepté", "Fusionné", "Change accepted", "Merged"),
			card.Released:    four("Changement livré", "Livré", "Change delivered", "Released"),
			card.Reverted:    four("Changement défait", "Annulé", "Change undone", "Reverted"),
			card.Withdrawn:   four("Proposition retirée", "Fermé sans fusion", "Proposal withdrawn", "Closed unmerged"),
			card.Closed:      four("Classé, sans réparation connue", "Fermé, sans correctif connu", "Set aside, no repair known", "Closed, no fix known"),
			card.Unavailable: four("Récit introuvable", "Source indisponible", "Account missing", "Source unavailable"),
			card.Announced:   four("La maison l’annonce", "Annonce officielle", "The house says so", "Announced"),
		},
		None:      four("Aucune fiche", "Aucun incident", "No cards", "No incidents"),
		One:       four("fiche", "incident", "card", "incident"),
		Many:      four("fiches", "incidents", "cards", "incidents"),
		Number:    two("Nº", "No."),
		Newer:     two("Plus récent", "Newer"),
		Older:     two("Plus ancien", "Older"),
		Page:      "Page",
		Skip:      two("Aller au contenu", "Skip to content"),
		Voice:     two("Voix", "Voice"),
		Languages: two("Langue", "Language"),
		Sections:  two("Rubriques", "Sections"),
		Follow:    two("S’abonner", "Subscribe"),
		EvidenceLimit: four(
			"Une réparation acceptée n’est pas encore une réparation servie : chaque fiche dit où l’on en est.",
			"Fusionné ne veut pas dire livré, ni livré vérifié : chaque incident dit ce qui est établi.",
			"A repair accepted is not yet a repair served: each card says how far things have come.",
			"Merged is not released, and released is not verified: each incident says what is established."),
	}
}

func (w *words) count(cards int) string {
	switch cards {
	case 0:
		return w.None
	case 1:
		return "1 " + w.One
	}
	return strconv.Itoa(cards) + " " + w.Many
}

// A date is a day in UTC, for machines and for readers. Both are empty if unknown.
type date struct{ ISO, Text string }

var frenchMonths = [...]string{
	"janvier", "février", "mars", "avril", "mai", "juin",
	"juillet", "août", "septembre", "octobre", "novembre", "décembre",
}

func dateIn(language card.Language, t time.Time) date {
	if t.IsZero() {
		return date{}
	}
	t = t.UTC()
	d := date{t.Format(time.DateOnly), t.Format("2 January 2006")}
	if language == card.French {
		day := strconv.Itoa(t.Day())
		if t.Day() == 1 {
			day = "1er"
		}
		d.Text = fmt.Sprintf("%s %s %d", day, frenchMonths[t.Month()-1], t.Year())
	}
	return d
}
