package score

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"argh-intake/internal/card"
)

// Lesson is a maintainer's decision on a card.
type Lesson struct {
	Item   card.Item
	Norm   Norm
	Judged bool         // kept, published, promoted or rejected
	Wanted bool         // if Judged: anything but rejected
	Place  card.PlaceID // a correction, or empty
	At     time.Time
}

const (
	maxLessons = 2000 // the latest
	maxTraits  = 400  // the commonest
	// The latest fifth of the lessons, within these bounds, is held back for the trial.
	fewestTried, mostTried = 4, 100
)

const tastePenalty, filingPenalty = 1, 8

// studied is a lesson as the base model reads it.
type studied struct {
	Lesson
	traits  []trait
	logOdds float64
	margins perPlace
}

// Learn fits a taste to the older lessons, which come oldest first, and tries it
// against current on the latest, which neither has seen. Scores and places are
// tried apart, and each is adopted only if it does no worse.
func (m *Model) Learn(current Taste, lessons []Lesson) (next Taste, adopted bool) {
	var judged, filed []studied
	for _, lesson := range lessons[max(0, len(lessons)-maxLessons):] {
		r := m.read(lesson.Item.Title, lesson.Item.Body)
		s := studied{lesson, m.traits(r), m.baseLogOdds(r, lesson.Item, lesson.Norm), m.basePlaceMargins(r.vector)}
		r.release()
		if lesson.Judged {
			judged = append(judged, s)
		}
		if placeIndex(lesson.Place) >= 0 {
			filed = append(filed, s)
		}
	}
	relevance, newRelevance := contest(current.Relevance, judged, fitPreference)
	places, newPlaces := contest(current.Places, filed, fitFiling)
	return Taste{relevance, places}, newRelevance || newPlaces
}

// adjustment is a half of a Taste.
type adjustment interface {
	seen() Seen
	// loss is how badly it foretells the lessons, if they can show that.
	loss([]studied) (loss float64, telling bool)
}

func contest[A adjustment](current A, lessons []studied, fit func([]studied) (A, bool)) (winner A, changed bool) {
	seen := current.seen()
	unseen := len(lessons)
	if seen.Lessons > 0 {
		unseen = count(lessons, func(s studied) bool { return s.At.After(seen.Through) })
	}
	if older := lessons[:len(lessons)-unseen]; seen.undone(older) {
		current, _ = fit(older)
		changed = true
	}
	// The trial reaches further back while it cannot tell the two apart.
	for tried := max(fewestTried, min(len(lessons)/5, mostTried, unseen)); tried <= unseen; tried++ {
		older, trial := lessons[:len(lessons)-tried], lessons[len(lessons)-tried:]
		toBeat, telling := current.loss(trial)
		if !telling {
			continue
		}
		if len(older) <= current.seen().Lessons && tried == unseen {
			break
		}
		if challenger, ok := fit(older); ok {
			if loss, _ := challenger.loss(trial); loss <= toBeat {
				return challenger, true
			}
		}
		break
	}
	return current, changed
}

func seenIn(lessons []studied) Seen {
	return Seen{len(lessons), lessons[len(lessons)-1].At}
}

// undone reports whether some of the lessons seen are gone.
func (s Seen) undone(older []studied) bool { return len(older) < s.Lessons }

func (p Preference) seen() Seen { return p.Seen }
func (f Filing) seen() Seen     { return f.Seen }

// loss is the logistic loss over each pair of a wanted and a rejected item: only the order matters.
func (p Preference) loss(lessons []studied) (loss float64, telling bool) {
	logOdds := map[bool][]float64{}
	for _, s := range lessons {
		logOdds[s.Wanted] = append(logOdds[s.Wanted], s.logOdds+p.effect(s.traits, s.logOdds))
	}
	for _, wanted := range logOdds[true] {
		for _, rejected := range logOdds[false] {
			loss -= math.Log(sigmoid(wanted - rejected))
		}
	}
	return loss, len(logOdds) == 2
}

func (f Filing) loss(lessons []studied) (loss float64, telling bool) {
	for _, s := range lessons {
		loss -= math.Log(float64(f.adjust(s.margins, s.traits).chances()[placeIndex(s.Place)]))
	}
	return loss, true
}

// fitPreference learns which cards are wanted, never how many: the bias keeps
// the lessons' median effect at zero, so rejections cannot empty the queue.
func fitPreference(lessons []studied) (Preference, bool) {
	wanted := count(lessons, func(s studied) bool { return s.Wanted })
	if min(wanted, len(lessons)-wanted) < 1 {
		return Preference{}, false
	}
	names, rows := tabulate(lessons)
	outcomes, offsets := make([]bool, len(lessons)), make([]float64, len(lessons))
	for i, s := range lessons {
		outcomes[i], offsets[i] = s.Wanted, s.logOdds
		rows[i] = append(rows[i], entry{int32(len(names)), float32(confidence(s.logOdds))})
	}
	weights := newProblem(rows, len(names)+1, tastePenalty).logistic(outcomes, offsets)
	p := Preference{Seen: seenIn(lessons), Weights: map[Trait]float64{}, Doubt: brief(max(0, min(-weights[len(names)], 0.8)))}
	for i, name := range names {
		p.Weights[name] = brief(weights[i])
	}
	effects := make([]float64, len(lessons))
	for i, s := range lessons {
		effects[i] = p.effect(s.traits, 0)
	}
	slices.Sort(effects)
	p.Bias = brief(-effects[len(effects)/2])
	return p, true
}

// fitFiling regresses what the base margins lack for each corrected place.
func fitFiling(lessons []studied) (Filing, bool) {
	if len(lessons) == 0 {
		return Filing{}, false
	}
	names, rows := tabulate(lessons)
	p := problem{rows, slices.Repeat([]float64{filingPenalty}, len(names))}
	f := Filing{seenIn(lessons), map[Trait]map[card.PlaceID]float64{}}
	targets, importance := make([]float64, len(lessons)), slices.Repeat([]float64{1}, len(lessons))
	for index, place := range card.BuiltIn.Places {
		for i, s := range lessons {
			targets[i] = indicator(s.Place == place.ID) - float64(s.margins[index])
		}
		for i, weight := range p.ridge(targets, importance) {
			if math.Abs(weight) < 0.01 {
				continue
			}
			if f.Weights[names[i]] == nil {
				f.Weights[names[i]] = map[card.PlaceID]float64{}
			}
			f.Weights[names[i]][place.ID] = brief(weight)
		}
	}
	return f, true
}

// tabulate gives a column to each of the commonest traits that recur, and a row to each lesson.
func tabulate(lessons []studied) (names []Trait, rows [][]entry) {
	counts := map[Trait]int{}
	for _, s := range lessons {
		for _, t := range s.traits {
			counts[t.name]++
		}
	}
	maps.DeleteFunc(counts, func(_ Trait, n int) bool { return n < 2 })
	names = slices.SortedFunc(maps.Keys(counts), func(a, b Trait) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	names = names[:min(len(names), maxTraits)]
	columns := make(map[Trait]int32, len(names))
	for i, name := range names {
		columns[name] = int32(i)
	}
	rows = make([][]entry, len(lessons))
	for i, s := range lessons {
		for _, t := range s.traits {
			if c, ok := columns[t.name]; ok {
				rows[i] = append(rows[i], entry{c, float32(t.value)})
			}
		}
	}
	return names, rows
}

// brief rounds a weight so that it takes few digits to store.
func brief(weight float64) float64 { return math.Round(weight*1000) / 1000 }
