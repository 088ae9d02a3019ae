package score

import "strings"

// block is a family of features, scaled together.
type block uint8

const (
	titleWords block = iota
	titlePairs
	titleLetters
	titleForm
	titleConcepts
	titleConjunctions
	bodyWords
	bodyPairs
	bodyConcepts
	bodyConjunctions
	allWords
	allConcepts
	placeVotes
	tallies
	blockCount
)

// span is a run of words, in the title or in the prose.
type span struct {
	from, to int16
	body     bool
}

// emphasis is 1 in the title and fades along the body, whose opening says the most.
func (s span) emphasis() float32 {
	const halfway = 60 // words
	if !s.body {
		return 1
	}
	return halfway / (halfway + float32(s.from))
}

// feature is one occurrence of something that a model may have a weight for.
type feature struct {
	key   key
	block block
	at    span
}

// reach is how many words apart two concepts may stand and be said of each other.
const reach = 12

func (r *reading) emit(b block, k key, at span) {
	r.features = append(r.features, feature{key(b).then(k), b, at})
}

// extract lists the features. None depends on the repository, the author, or
// whether the item is an issue or a pull request, open or merged.
func (r *reading) extract() {
	r.features = r.features[:0]
	r.extractWords(&r.title, false, titleWords, titlePairs)
	r.extractWords(&r.prose, true, bodyWords, bodyPairs)
	r.extractLetters()
	r.extractForm()
	r.extractConcepts(&r.title, false, titleConcepts, titleConjunctions)
	r.extractConcepts(&r.prose, true, bodyConcepts, bodyConjunctions)
}

func (r *reading) extractWords(p *passage, body bool, words, pairs block) {
	for i, w := range p.words {
		if w.name {
			continue
		}
		at := span{int16(i), int16(i + 1), body}
		r.emit(words, w.stem, at)
		r.emit(allWords, w.stem, at)
		if i > 0 && !p.words[i-1].name && p.words[i-1].sentence == w.sentence {
			r.emit(pairs, p.words[i-1].stem.then(w.stem), span{at.from - 1, at.to, body})
		}
	}
}

// extractLetters gives runs of four letters, which relate words that stemming does not.
func (r *reading) extractLetters() {
	for i, w := range r.title.words {
		if w.name {
			continue
		}
		window := key(' ')
		for j := w.start; j <= w.end; j++ {
			window = window<<8 | ' '
			if j < w.end {
				window |= key(r.title.text[j])
			}
			if j >= w.start+2 {
				r.emit(titleLetters, window, span{from: int16(i), to: int16(i + 1)})
			}
		}
	}
}

// extractForm gives the title's tag, its opening verb, and marks of intent.
func (r *reading) extractForm() {
	words, tagged := r.title.words, r.tagWords()
	for i, w := range words[:min(tagged+1, len(words))] {
		role := keyOf("tag")
		if i == tagged {
			role = keyOf("opening")
		}
		if !w.name {
			r.emit(titleForm, role.then(w.stem), span{from: int16(i), to: int16(i + 1)})
		}
	}
	if tagged > 0 && strings.Contains(r.tag, "!") {
		r.emit(titleForm, keyOf("tag").then(stemOf("breaking")), span{to: int16(tagged)})
	}
}

func (r *reading) extractConcepts(p *passage, body bool, concepts, conjunctions block) {
	for i, m := range p.mentions {
		at := span{int16(m.from), int16(m.to), body}
		r.emit(concepts, m.key, at)
		r.emit(allConcepts, m.key, at)
		if m.place != "" {
			r.emit(placeVotes, key(concepts).then(keyOf(string(m.place))), at)
		}
		r.emit(tallies, key(concepts).then(key(m.kind)), at)
		for j := i - 1; j >= 0; j-- {
			other := p.mentions[j]
			if m.from-other.to > reach || body && p.words[other.from].sentence != p.words[m.from].sentence {
				break
			}
			if other.concept == m.concept {
				continue
			}
			both := span{int16(other.from), at.to, body}
			r.emit(tallies, key(conjunctions).then(key(min(m.kind, other.kind))).then(key(max(m.kind, other.kind))), both)
			if m.kind != noise && other.kind != noise {
				r.emit(conjunctions, min(m.key, other.key).then(max(m.key, other.key)), both)
				r.emit(conjunctions, m.key.then(key(other.kind)), both)
				r.emit(conjunctions, other.key.then(key(m.kind)), both)
			}
		}
	}
}
