package score

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"argh-intake/internal/card"
)

// Figure is one measurement.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Count string  `json:"count,omitzero"` // what it rests on, such as "16 of 21"
}

func share(name string, hits, of int) Figure {
	return Figure{name, float64(hits) / float64(max(of, 1)), fmt.Sprintf("%d of %d", hits, of)}
}

// Evaluate fits a model without the Dev labels and measures it. A figure whose
// data the dataset lacks is left out.
func Evaluate(d Dataset) ([]Figure, error) {
	train, trainErr := d.examples(d.Train)
	dev, devErr := d.examples(d.Dev)
	if err := cmp.Or(trainErr, devErr, checkSplit(train, dev), d.checkDuplicates()); err != nil {
		return nil, err
	}
	t := newTrainer(train, d.unlabelled())
	m, heldOut := t.fit()
	m.rarities = termRarities(d.byRef())
	norms := d.norms()
	var places placeTally
	for _, e := range dev {
		r := m.read(e.Title, e.Body)
		places.add(m.placeMargins(r), e.place)
		r.release()
	}
	return slices.Concat(
		relevanceFigures(dev, m.scores(dev, norms)),
		pickFigures(d, train, dev, norms),
		places.figures("place"),
		t.dossierFigures(len(d.Dossiers)),
		m.duplicateFigures(d),
		m.corpusFigures(d.Items, norms),
		[]Figure{{"average precision in train, across repositories", averagePrecision(train, heldOut), fmt.Sprintf("%d items", len(train))}},
		m.replayFigures(dev),
	), nil
}

func (m *Model) scores(examples []example, norms map[card.Repo]Norm) []float64 {
	scores := make([]float64, len(examples))
	for i, e := range examples {
		r := m.read(e.Title, e.Body)
		scores[i] = m.value(r, e.Item, norms[e.Ref.Repo])
		r.release()
	}
	return scores
}

func (d Dataset) checkDuplicates() error {
	items := d.byRef()
	for _, pair := range d.Duplicates {
		if items[folded(pair.Ref)].Ref.Repo == "" || items[folded(pair.Of)].Ref.Repo == "" {
			return fmt.Errorf("%s is marked a duplicate of %s, but the item files lack one of them", pair.Ref, pair.Of)
		}
	}
	return nil
}

func checkSplit(train, dev []example) error {
	if !slices.ContainsFunc(dev, func(e example) bool { return e.grade.relevant() }) {
		return errors.New("the dev labels hold no relevant item to measure on")
	}
	for _, e := range dev {
		if _, both := slices.BinarySearchFunc(train, e.Ref, func(t example, ref card.Ref) int { return compareRefs(t.Ref, ref) }); both {
			return fmt.Errorf("%s is labelled in both train and dev", e.Ref)
		}
	}
	return checkEnough(train)
}

func (d Dataset) norms() map[card.Repo]Norm {
	norms := map[card.Repo]Norm{}
	for _, item := range d.Items {
		norm := norms[item.Ref.Repo]
		norm.Observe(item)
		norms[item.Ref.Repo] = norm
	}
	return norms
}

func relevanceFigures(dev []example, scores []float64) []Figure {
	var cards, topCards, queued, queuedRelevant, queuedCards int
	fifth := topFifth(scores)
	for i, e := range dev {
		isCard, isQueued := e.grade == WorthACard, scores[i] >= DefaultThreshold
		tally(&cards, isCard)
		tally(&topCards, isCard && scores[i] >= fifth)
		tally(&queued, isQueued)
		tally(&queuedRelevant, isQueued && e.grade.relevant())
		tally(&queuedCards, isQueued && isCard)
	}
	return []Figure{
		{"average precision, grade 2 and up", averagePrecision(dev, scores), fmt.Sprintf("%d items", len(dev))},
		share("grade 3 within the top fifth", topCards, cards),
		share("precision at the default threshold", queuedRelevant, queued),
		share("grade 3 caught at the default threshold", queuedCards, cards),
		{Name: "calibration error", Value: calibrationError(dev, scores)},
	}
}

func tally(n *int, hit bool) {
	if hit {
		*n++
	}
}

// topFifth is the lowest score within the best fifth.
func topFifth(scores []float64) float64 { return scores[rank(scores)[max(len(scores)/5-1, 0)]] }

func averagePrecision(examples []example, scores []float64) float64 {
	var found, sum float64
	for position, i := range rank(scores) {
		if examples[i].grade.relevant() {
			found++
			sum += found / float64(position+1)
		}
	}
	return sum / found
}

// calibrationError is the mean gap between scores and the share of relevant items, over ten bands of score.
func calibrationError(examples []example, scores []float64) (mean float64) {
	var gaps [10]float64
	for i, e := range examples {
		gaps[min(int(scores[i]*10), 9)] += scores[i] - indicator(e.grade.relevant())
	}
	for _, gap := range gaps {
		mean += math.Abs(gap) / float64(len(examples))
	}
	return mean
}

// pickFigures ranks the picks among the dev items, by a model that has seen
// neither their dossiers nor the written examples, which echo dossiers.
func pickFigures(d Dataset, train, dev []example, norms map[card.Repo]Norm) []Figure {
	if len(d.Picks) == 0 {
		return nil
	}
	unrelated := slices.DeleteFunc(slices.Clone(d.Dossiers), func(dossier Dossier) bool {
		return slices.ContainsFunc(d.Picks, func(p Pick) bool { return p.Dossier == dossier.Slug })
	})
	m, _ := newTrainer(train, dossierExamples(unrelated)).fit()
	fifth := topFifth(m.scores(dev, norms))
	within := count(d.Picks, func(p Pick) bool {
		value, _ := m.Rate(card.Item{Title: p.Title, Body: p.Body}, Norm{})
		return value >= fifth
	})
	return []Figure{share("editor's picks within the top fifth", within, len(d.Picks))}
}

// placeTally counts how suggestions fare against the right places.
type placeTally struct{ all, first, amongThree, sure, sureAndRight int }

func (t *placeTally) add(margins perPlace, right card.PlaceID) {
	if right == "" {
		return
	}
	sure, likeliest := suggestPlaces(margins)
	t.all++
	tally(&t.first, likeliest[0] == right)
	tally(&t.amongThree, slices.Contains(likeliest, right))
	tally(&t.sure, sure != "")
	tally(&t.sureAndRight, sure == right)
}

func (t placeTally) figures(name string) []Figure {
	if t.all == 0 {
		return nil
	}
	return []Figure{
		share(name+", first", t.first, t.all),
		share(name+", among three", t.amongThree, t.all),
		share(name+", right when suggested", t.sureAndRight, t.sure),
	}
}

// dossierFigures places each fifth of the dossiers by a model fitted to the rest
// and to the labels, but not to the written examples, which echo dossiers.
func (t *trainer) dossierFigures(dossiers int) []Figure {
	var places placeTally
	end := t.labelled + dossiers
	for fold := range min(folds, dossiers) {
		m := Model{placeWeights: t.fitPlaces(func(i int) bool { return i >= end || i >= t.labelled && (i-t.labelled)%folds == fold })}
		for i := t.labelled + fold; i < end; i += folds {
			places.add(m.basePlaceMargins(t.vectors[i]), t.examples[i].place)
		}
	}
	return places.figures("place of dossiers")
}

// duplicateFigures searches each duplicate's repository. Reading drops references such as "#12".
func (m *Model) duplicateFigures(d Dataset) []Figure {
	const shown = 5
	if len(d.Duplicates) == 0 {
		return nil
	}
	items, indexes, found := d.byRef(), map[card.Repo]*Index{}, 0
	for _, pair := range d.Duplicates {
		ref, of := folded(pair.Ref), folded(pair.Of)
		if indexes[of.Repo] == nil {
			indexes[of.Repo] = m.indexOf(d.Items, of.Repo)
		}
		nearest := indexes[of.Repo].Nearest(m.Sign(items[ref].Title, items[ref].Body), shown+1)
		nearest = slices.DeleteFunc(nearest, func(n Neighbour) bool { return ref == card.Ref{Repo: of.Repo, Number: int(n.ID)} })
		tally(&found, slices.ContainsFunc(nearest[:min(shown, len(nearest))], func(n Neighbour) bool { return int(n.ID) == of.Number }))
	}
	return []Figure{share("marked duplicate among the five most similar", found, len(d.Duplicates))}
}

// indexOf holds a repository's items under their numbers.
func (m *Model) indexOf(items []card.Item, repo card.Repo) *Index {
	index := NewIndex()
	for _, item := range items {
		if item.Ref.Repo.Is(repo) {
			index.Add(int64(item.Ref.Number), m.Sign(item.Title, item.Body))
		}
	}
	return index
}

func (m *Model) corpusFigures(items []card.Item, norms map[card.Repo]Norm) []Figure {
	start := time.Now()
	queued := count(items, func(item card.Item) bool {
		value, _ := m.Rate(item, norms[item.Ref.Repo])
		return value >= DefaultThreshold
	})
	return []Figure{
		share("all items reaching the default threshold", queued, len(items)),
		{"items scored a second, one core", math.Round(float64(len(items)) / time.Since(start).Seconds()), fmt.Sprintf("%d items", len(items))},
	}
}
