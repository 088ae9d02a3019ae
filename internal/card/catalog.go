package card

import "slices"

// PlaceID names one of the site's places, such as "couts-quotas".
type PlaceID string

// PhaseID names one of the four phases that group the places.
type PhaseID string

// Pattern is the slug of one of the site's patterns, such as "false-green".
type Pattern string

// Phase is a stage of a harness's work.
type Phase struct {
	ID    PhaseID `json:"id"`
	Label Quad    `json:"label"`
}

// Place is where an incident's mechanism becomes observable.
type Place struct {
	ID    PlaceID `json:"id"`
	Phase PhaseID `json:"phase"`
	Label Quad    `json:"label"`
}

// Catalog is the site's own vocabulary: built in, or read from a checkout.
type Catalog struct {
	Phases   []Phase
	Places   []Place
	Patterns []Pattern
	Projects []string // display names of the projects that have a page
}

// Place finds a place by its id.
func (c Catalog) Place(id PlaceID) (Place, bool) {
	i := slices.IndexFunc(c.Places, func(p Place) bool { return p.ID == id })
	if i < 0 {
		return Place{}, false
	}
	return c.Places[i], true
}

// Dossier is a card that the site has already published.
type Dossier struct {
	Slug    Slug
	Title   string // the English expert hero
	Summary string
	Hash    string // of its file, as the site's index gives it
}

// BuiltIn is the site's vocabulary as of November 2026.
var BuiltIn = Catalog{
	Phases: []Phase{
		{"prepare", NewQuad("Préparer le service", "Définir et préparer", "Prepare service", "Define and prepare")},
		{"execute", NewQuad("Faire le travail", "Exécuter le travail", "Do the work", "Execute the work")},
		{"deliver", NewQuad("Vérifier et servir", "Valider et livrer", "Check and serve", "Validate and deliver")},
		{"learn", NewQuad("Fermer et apprendre", "Récupérer et capitaliser", "Close and learn", "Recover and retain knowledge")},
	},
	Places: []Place{
		{"objectifs-instructions", "prepare", NewQuad("Le menu et les recettes", "Objectifs et instructions", "The menu and recipes", "Objectives and instructions")},
		{"dependances-externes", "prepare", NewQuad("Les fournisseurs", "Dépendances externes", "The suppliers", "External dependencies")},
		{"entrees-declencheurs", "prepare", NewQuad("La réception des commandes", "Entrées et déclencheurs", "Receiving orders", "Inputs and triggers")},
		{"donnees-memoire-etat", "prepare", NewQuad("La réserve", "Données, mémoire et état", "The pantry", "Data, memory and state")},
		{"configuration-environnement", "prepare", NewQuad("La mise en place", "Configuration et environnement", "The mise en place", "Configuration and environment")},
		{"isolation-concurrence", "execute", NewQuad("Les plans de travail", "Isolation et concurrence", "The worktops", "Isolation and concurrency")},
		{"roles-orchestration", "execute", NewQuad("La brigade", "Rôles et orchestration", "The brigade", "Roles and orchestration")},
		{"outils-infrastructure", "execute", NewQuad("Les ustensiles et les machines", "Outils et infrastructure", "Utensils and machines", "Tools and infrastructure")},
		{"execution-cycle-vie", "execute", NewQuad("La cuisson", "Exécution et cycle de vie", "Cooking", "Execution and lifecycle")},
		{"validation-preuves", "deliver", NewQuad("Vérifier le plat", "Validation et preuves", "Checking the dish", "Validation and evidence")},
		{"publication-resultat", "deliver", NewQuad("La salle et le client", "Publication et résultat utilisateur", "The dining room and guest", "Publication and user outcome")},
		{"couts-quotas", "deliver", NewQuad("La caisse", "Coûts, quotas et consommation", "The till", "Costs, quotas and consumption")},
		{"annulation-recuperation", "learn", NewQuad("La fermeture et la reprise", "Annulation et récupération", "Closing and reopening", "Cancellation and recovery")},
		{"historique-tracabilite", "learn", NewQuad("Le cahier de la maison", "Historique et traçabilité", "The house notebook", "History and traceability")},
	},
	Patterns: []Pattern{
		"acquisition", "atomic-write", "authority-scope", "backlog-fossil", "behavior-drift", "branches", "budget",
		"checkpoint", "compaction", "concurrency", "configuration-drift", "context-budget", "control-files",
		"control-plane", "convergence", "cost-guards", "credential-lifecycle", "cross-harness", "cross-session-state",
		"defaults", "delivery-stages", "deprecation", "destructive-write", "discovery", "documentation-drift",
		"evidence-boundary", "execution-receipts", "fail-open", "failed-fix", "fallback-integrity", "false-green",
		"forward-signals", "headless-contract", "hooks-as-sensors", "hooks-enforcement", "human-gates",
		"initialization-order", "installed-vs-source", "logging", "maintenance-slowdown", "mcp", "mission-state",
		"multiuser-isolation", "observability", "observability-budget", "ownership", "permissions", "pivot",
		"pre-model-redaction", "privacy-auditability", "privacy-boundary", "project-mortality", "protocols",
		"read-only", "regression", "release-state", "repository-identity", "retry", "retry-semantics",
		"rising-project", "routing", "runtime-boundary", "runtime-identity", "runtime-visible-state",
		"schema-capability", "scope-boundary", "second-fix", "semantic-approval", "skills-runtime", "stale-control",
		"state-isolation", "state-split", "subagents", "sunset", "supersession", "testing", "timeout", "tool-truth",
		"trust-boundary", "uncertainty", "verification", "workaround-drift", "worktrees",
	},
	Projects: []string{
		"agent-scripts", "Aider", "Archon", "AutoGen", "Claude Code", "Cline", "CodeGate", "Codex", "Continue",
		"Gemini CLI", "Goose", "gstack", "Hermes", "LangGraph", "MCP ecosystem", "OpenClaw", "OpenHands", "pstack",
		"Roo Code", "Superpowers", "SWE-agent", "TaskWeaver",
	},
}
