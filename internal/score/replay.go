package score

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"argh-intake/internal/card"
)

const (
	screen  = 10 // cards
	replays = 10
)

// replayFigures plays a maintainer who keeps only relevant cards about cost or
// isolation. The dev items are shuffled and halved: the maintainer decides one
// half, and the first screen is drawn from the other, which they never see.
func (m *Model) replayFigures(dev []example) (figures []Figure) {
	checkpoints := []int{0, 20, 50, 100, 200}
	kept := make([]int, len(checkpoints))
	for seed := range uint64(replays) {
		shuffled := slices.Clone(dev)
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(dev), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		session := replay{model: m, waiting: shuffled[:len(dev)/2]}
		for i, decisions := range checkpoints {
			session.decideUpTo(decisions)
			kept[i] += count(session.best(shuffled[len(dev)/2:])[:min(screen, len(dev)-len(dev)/2)], keeps)
		}
	}
	for i, decisions := range checkpoints {
		figures = append(figures, share(fmt.Sprintf("another taste: first screen kept after %d decisions", decisions), kept[i], replays*screen))
	}
	return figures
}

func keeps(e example) bool {
	return slices.Contains([]card.PlaceID{"couts-quotas", "isolation-concurrence"}, e.place)
}

type replay struct {
	model   *Model
	waiting []example
	lessons []Lesson
}

// decideUpTo decides the best cards waiting, and learns after each screen.
func (r *replay) decideUpTo(decisions int) {
	for len(r.lessons) < decisions && len(r.waiting) >= screen {
		r.waiting = r.best(r.waiting)
		for _, e := range r.waiting[:screen] {
			r.lessons = append(r.lessons, Lesson{Item: e.Item, Judged: true, Wanted: keeps(e), At: time.Unix(int64(len(r.lessons)), 0)})
		}
		r.waiting = r.waiting[screen:]
		taste, _ := r.model.Learn(r.model.taste, r.lessons)
		r.model = r.model.With(taste)
	}
}

// best sorts examples from the highest score down.
func (r *replay) best(examples []example) (sorted []example) {
	for _, i := range rank(r.model.scores(examples, nil)) {
		sorted = append(sorted, examples[i])
	}
	return sorted
}
