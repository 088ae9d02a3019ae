package score

import (
	"cmp"
	"math"
	"slices"
)

// The similarities from which two texts are worth showing together, and from
// which two items of one repository very likely report the same fault.
const (
	SimilarFrom = 0.25
	FoldFrom    = 0.5
)

// Signature is a text's most distinctive terms, in at most 255 bytes. Each has
// three: two of hash, by which they are sorted, and one of strength.
type Signature []byte

const (
	termBytes = 3
	maxTerms  = 85
)

// strength is a term's weight, in a vector of length unit, and a top bit set if the title has the term.
type strength uint8

const (
	unit    = 127
	inTitle = 128
)

func (s Signature) term(i int) (uint16, strength) {
	return order.Uint16(s[i*termBytes:]), strength(s[i*termBytes+2])
}

func (s Signature) terms() int { return min(len(s)/termBytes, maxTerms) }

// overlap sums the products of the terms that two signatures share.
type overlap struct{ all, titled int32 }

func (o *overlap) add(a, b strength) {
	product := int32(a&unit) * int32(b&unit)
	o.all += product
	if (a|b)&inTitle != 0 {
		o.titled += product
	}
}

// similarity is the cosine, in which terms that neither title has may at most
// double the rest: two bodies from one template are not alike for that.
func (o overlap) similarity() float64 { return min(1, float64(min(o.all, 2*o.titled))/(unit*unit)) }

// Similarity runs from 0, for unrelated texts, to about 1 for identical ones.
func Similarity(a, b Signature) float64 {
	var shared overlap
	for i, j := 0, 0; i < a.terms() && j < b.terms(); {
		hashA, strengthA := a.term(i)
		hashB, strengthB := b.term(j)
		if hashA == hashB {
			shared.add(strengthA, strengthB)
		}
		if hashA <= hashB {
			i++
		}
		if hashB <= hashA {
			j++
		}
	}
	return shared.similarity()
}

// Sign gives the signature that Rate gives for the same title and body.
func (m *Model) Sign(title, body string) Signature {
	r := read(title, body)
	defer r.release()
	return m.sign(r)
}

// weighted is a candidate for a signature.
type weighted struct {
	key          key
	weight       float32
	titled, pair bool
}

var kTitle, kAside, kPair, kConcept, kUnknown, kPow, kHalf, kMaxR float32 = 3, .4, .6, .6, 7, 1, 150, 9

// collectTerms fills r.terms with the words, pairs of words and concepts.
func (r *reading) collectTerms() {
	r.terms = r.terms[:0]
	clear(r.termAt)
	add := func(t weighted) {
		if i, seen := r.termAt[t.key]; seen {
			r.terms[i].weight += t.weight
			return
		}
		r.termAt[t.key] = len(r.terms)
		r.terms = append(r.terms, t)
	}
	addWords := func(words []word, weight float32, titled bool) {
		var previous *word
		for i := range words {
			w := &words[i]
			if isFiller(w.stem) {
				continue
			}
			faded := weight * kHalf / (kHalf + float32(i))
			add(weighted{w.stem, faded, titled, false})
			if previous != nil && previous.sentence == w.sentence {
				add(weighted{previous.stem.then(w.stem), faded, titled, true})
			}
			previous = w
		}
	}
	addWords(r.title.words[r.tagWords():], kTitle, true)
	addWords(r.prose.words, 1, false)
	addWords(r.aside.words, kAside, false)
	for c, at := range r.mentions {
		if c.kind == boundary || c.kind == fault {
			weight := kTitle
			if at.body {
				weight = at.emphasis()
			}
			add(weighted{c.key, weight * kConcept, !at.body, false})
		}
	}
}

// rarityStep is the unit of Model.rarities, which holds log(items / items with the term).
const rarityStep = 1.0 / 16

func (m *Model) sign(r *reading) Signature {
	r.collectTerms()
	terms := r.terms[:0]
	for _, t := range r.terms {
		steps, known := m.rarities[t.key]
		rarity := min(float32(steps)*rarityStep, kMaxR)
		switch {
		case !known && t.pair:
			continue
		case !known:
			rarity = kUnknown
		case t.pair:
			rarity *= kPair
		}
		t.weight = saturate(t.weight) * float32(math.Pow(float64(rarity), float64(kPow)))
		terms = append(terms, t)
	}
	if len(terms) > maxTerms {
		slices.SortFunc(terms, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
		terms = terms[:maxTerms]
	}
	slices.SortFunc(terms, func(a, b weighted) int { return int(a.hash()) - int(b.hash()) })
	return pack(slices.CompactFunc(terms, func(a, b weighted) bool { return a.hash() == b.hash() }))
}

func (t weighted) hash() uint16 { return uint16(t.key ^ t.key>>16) }

func pack(terms []weighted) Signature {
	var squares float32
	for _, t := range terms {
		squares += t.weight * t.weight
	}
	if squares == 0 {
		return nil
	}
	sig := make(Signature, 0, len(terms)*termBytes)
	for _, t := range terms {
		s := byte(t.weight/sqrt(squares)*unit + 0.5)
		if t.titled {
			s |= inTitle
		}
		sig = append(order.AppendUint16(sig, t.hash()), s)
	}
	return sig
}
