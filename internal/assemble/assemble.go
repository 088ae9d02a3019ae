// Package assemble turns items into cards: it rates and stores items, joins
// those that link to each other, and keeps each card true to its sources.
//
// The worker and the people share it, so that a card is the same whether a
// run, an import or a decision last touched it. It makes no request. Storing
// an item leaves it due in the queue, so a crash between the two steps loses
// nothing.
package assemble

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"argh-intake/internal/card"
	"argh-intake/internal/config"
	"argh-intake/internal/draft/check"
	"argh-intake/internal/publish/site"
	"argh-intake/internal/score"
	"argh-intake/queue"
)

// Assembler applies one configuration. It is safe for concurrent use.
type Assembler struct {
	Config  *config.Config
	Catalog card.Catalog
	Checker *check.Checker

	weights func() (*score.Model, error)
}

// New reads the site's vocabulary, if the config names a site.
func New(cfg *config.Config) (*Assembler, error) {
	a := &Assembler{Config: cfg, Catalog: card.BuiltIn}
	if cfg.Site != "" {
		var err error
		if a.Catalog, err = site.ReadCatalog(cfg.Site); err != nil {
			return nil, fmt.Errorf("site: %w", err)
		}
	}
	a.Checker = check.New(append(cfg.Names(), a.Catalog.Projects...))
	a.weights = sync.OnceValues(a.loadWeights)
	return a, nil
}

func (a *Assembler) loadWeights() (*score.Model, error) {
	if a.Config.Score.Weights == "" {
		return score.Default(), nil
	}
	file, err := os.Open(a.Config.Score.Weights)
	if err != nil {
		return nil, fmt.Errorf("score.weights: %w", err)
	}
	defer file.Close()
	return score.Load(file)
}

// Dossiers lists what the configured site has published. It reads the checkout
// each time, since the operator pulls it while we run.
func (a *Assembler) Dossiers() ([]card.Dossier, error) {
	if a.Config.Site == "" {
		return nil, nil
	}
	checkout, err := site.Read(a.Config.Site)
	if err != nil {
		return nil, fmt.Errorf("site: %w", err)
	}
	return checkout.Dossiers(), nil
}

// Settings returns a repository's entry in the config, which may still use a
// former name, and whether it has one.
func (a *Assembler) Settings(repo queue.Repo) (_ config.Repo, watched bool) {
	if i := slices.IndexFunc(repo.Names, a.Config.Watches); i >= 0 {
		return a.Config.Repo(repo.Names[i]), true
	}
	return a.Config.Repo(repo.Name), false
}
