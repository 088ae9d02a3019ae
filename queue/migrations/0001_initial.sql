-- Times are Unix seconds, with 0 for unknown. Documents are JSON.

CREATE TABLE settings (
	key   TEXT PRIMARY KEY,
	value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE repos (
	id           INTEGER PRIMARY KEY,
	name         TEXT NOT NULL,
	github_id    INTEGER UNIQUE,
	profile      TEXT NOT NULL DEFAULT '{}',
	polling      TEXT NOT NULL DEFAULT '{}',
	release_list TEXT NOT NULL DEFAULT '{}',
	norm         TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- Every name a repository has had, so that old references still resolve.
CREATE TABLE repo_names (
	name    TEXT PRIMARY KEY COLLATE NOCASE,
	repo_id INTEGER NOT NULL REFERENCES repos
) STRICT, WITHOUT ROWID;
CREATE INDEX repo_names_by_repo ON repo_names (repo_id);

-- Stretches of a repository's list that are still to be read.
CREATE TABLE backlog (
	id      INTEGER PRIMARY KEY,
	repo_id INTEGER NOT NULL REFERENCES repos,
	next    TEXT NOT NULL,
	floor   INTEGER NOT NULL,
	read_at INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE releases (
	repo_id      INTEGER NOT NULL REFERENCES repos,
	tag          TEXT NOT NULL,
	published_at INTEGER NOT NULL,
	prerelease   INTEGER NOT NULL,
	PRIMARY KEY (repo_id, tag)
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	repo_id    INTEGER NOT NULL REFERENCES repos,
	number     INTEGER NOT NULL,
	pull       INTEGER NOT NULL,
	state      TEXT NOT NULL,
	reason     TEXT NOT NULL,
	draft      INTEGER NOT NULL,
	merged     INTEGER NOT NULL,
	comments   INTEGER NOT NULL,
	reactions  INTEGER NOT NULL,
	missing    INTEGER NOT NULL,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	closed_at  INTEGER NOT NULL,
	merged_at  INTEGER NOT NULL,
	seen_at    INTEGER NOT NULL,
	stored_at  INTEGER NOT NULL,
	author     TEXT NOT NULL,
	labels     TEXT NOT NULL,
	title      TEXT NOT NULL,
	body       TEXT NOT NULL,
	UNIQUE (repo_id, number)
) STRICT;
CREATE INDEX items_by_storage ON items (stored_at);

-- New items are indexed a page at a time by SaveItems: a trigger would flush
-- the index once for each of them.
CREATE VIRTUAL TABLE item_search USING fts4 (
	title, body, content="items", order=DESC, tokenize=unicode61 "remove_diacritics=2"
);
CREATE TRIGGER item_text_leaves BEFORE UPDATE OF title, body ON items
WHEN old.title != new.title OR old.body != new.body
BEGIN DELETE FROM item_search WHERE docid = old.id; END;
CREATE TRIGGER item_text_arrives AFTER UPDATE OF title, body ON items
WHEN old.title != new.title OR old.body != new.body
BEGIN INSERT INTO item_search (docid, title, body) VALUES (new.id, new.title, new.body); END;
CREATE TRIGGER item_leaves BEFORE DELETE ON items
BEGIN DELETE FROM item_search WHERE docid = old.id; END;

CREATE TABLE ratings (
	item_id   INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
	score     REAL NOT NULL,
	qualifies INTEGER NOT NULL,
	signature BLOB
) STRICT;
CREATE INDEX ratings_by_score ON ratings (score);

CREATE TABLE details (
	item_id   INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
	bookmarks TEXT NOT NULL,
	document  TEXT NOT NULL
) STRICT;

-- A link names its target, which may not be stored yet.
CREATE TABLE links (
	item_id   INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
	to_repo   TEXT NOT NULL COLLATE NOCASE,
	to_number INTEGER NOT NULL,
	kind      TEXT NOT NULL,
	quote     TEXT NOT NULL,
	PRIMARY KEY (item_id, to_repo, to_number, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_target ON links (to_repo, to_number);

CREATE VIEW stored_links AS
SELECT links.item_id AS from_id, items.id AS to_id, kind, quote
FROM links
JOIN repo_names ON repo_names.name = links.to_repo
JOIN items ON items.repo_id = repo_names.repo_id AND items.number = links.to_number;

-- Items whose card must be made or brought up to date.
CREATE TABLE due_items (
	item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE
) STRICT;

-- Closed issues whose comments may mark them as the duplicate of another.
CREATE TABLE unread_closures (
	item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE
) STRICT;

-- What cards are sorted and filtered by, derived from their documents.
CREATE TABLE cards (
	id            INTEGER PRIMARY KEY AUTOINCREMENT,
	repo_id       INTEGER NOT NULL REFERENCES repos,
	created_at    INTEGER NOT NULL,
	state         TEXT NOT NULL DEFAULT '',
	status        TEXT NOT NULL DEFAULT '',
	place         TEXT NOT NULL DEFAULT '',
	score         REAL NOT NULL DEFAULT 0,
	priority      REAL NOT NULL DEFAULT 0,
	waiting_since INTEGER NOT NULL DEFAULT 0,
	snoozed_until INTEGER NOT NULL DEFAULT 0,
	merged_into   INTEGER NOT NULL DEFAULT 0,
	fold          INTEGER NOT NULL DEFAULT 0,
	pending       INTEGER NOT NULL DEFAULT 0,
	grade         INTEGER, -- the judge's
	drafted_at    INTEGER NOT NULL DEFAULT 0,
	public_slug   TEXT UNIQUE,
	-- Not in the document:
	folded        INTEGER NOT NULL DEFAULT 0, -- hidden under a better card of its fold
	unread        INTEGER NOT NULL DEFAULT 1, -- details may be waiting
	stumbled      INTEGER NOT NULL DEFAULT 0, -- and the last try to read them failed
	checked_at    INTEGER NOT NULL DEFAULT 0  -- the last look for silent changes
) STRICT;
CREATE INDEX cards_by_state ON cards (state, folded, repo_id, priority DESC);
CREATE INDEX cards_by_fold ON cards (fold);

CREATE TABLE card_documents (
	card_id     INTEGER PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
	document    TEXT NOT NULL
) STRICT;

CREATE TABLE card_items (
	item_id INTEGER PRIMARY KEY REFERENCES items,
	card_id INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE
) STRICT;
CREATE INDEX card_items_by_card ON card_items (card_id);

CREATE VIRTUAL TABLE card_search USING fts4 (text, order=DESC, tokenize=unicode61 "remove_diacritics=2");

CREATE TABLE decisions (
	id     INTEGER PRIMARY KEY,
	at     INTEGER NOT NULL,
	person TEXT NOT NULL,
	action TEXT NOT NULL,
	note   TEXT NOT NULL,
	undone INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What a decision did to each card, as JSON merge patches (RFC 7396).
CREATE TABLE changes (
	id          INTEGER PRIMARY KEY,
	decision_id INTEGER NOT NULL REFERENCES decisions,
	card_id     INTEGER NOT NULL REFERENCES cards,
	carried     INTEGER NOT NULL, -- along with the card that it was folded under
	verdict     TEXT NOT NULL,
	forward     TEXT NOT NULL,
	backward    TEXT NOT NULL
) STRICT;
CREATE INDEX changes_by_decision ON changes (decision_id);
CREATE INDEX changes_by_card ON changes (card_id, decision_id);

CREATE VIEW standing_changes AS
SELECT changes.*, at FROM changes JOIN decisions ON decisions.id = decision_id
WHERE NOT undone AND action != 'undo';

CREATE TABLE runs (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	started_at INTEGER NOT NULL,
	ended_at   INTEGER NOT NULL DEFAULT 0,
	report     TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX runs_by_start ON runs (started_at);

-- The register outlives the runs and cards that it names.
CREATE TABLE delegations (
	id            INTEGER PRIMARY KEY,
	run_id        INTEGER NOT NULL,
	card_id       INTEGER NOT NULL,
	role          TEXT NOT NULL,
	model         TEXT NOT NULL,
	brief         TEXT NOT NULL,
	started_at    INTEGER NOT NULL,
	ended_at      INTEGER NOT NULL DEFAULT 0,
	input_tokens  INTEGER NOT NULL DEFAULT 0,
	output_tokens INTEGER NOT NULL DEFAULT 0,
	charged       INTEGER NOT NULL,
	outcome       TEXT NOT NULL,
	detail        TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX delegations_by_start ON delegations (started_at);
CREATE INDEX delegations_by_card ON delegations (card_id);

CREATE TABLE payloads (
	delegation_id INTEGER PRIMARY KEY REFERENCES delegations,
	key           TEXT NOT NULL,
	reusable      INTEGER NOT NULL DEFAULT 0,
	reply         TEXT NOT NULL DEFAULT '',
	request       TEXT NOT NULL
) STRICT;
CREATE INDEX payloads_by_key ON payloads (key);

CREATE TABLE exports (
	id       INTEGER PRIMARY KEY,
	slug     TEXT NOT NULL,
	hash     TEXT NOT NULL,
	place    TEXT NOT NULL,
	replaced BLOB,
	UNIQUE (slug, hash, place)
) STRICT;

CREATE TABLE users (
	name       TEXT PRIMARY KEY COLLATE NOCASE,
	link_hash  BLOB NOT NULL UNIQUE,
	created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
	hash       BLOB PRIMARY KEY,
	user       TEXT NOT NULL COLLATE NOCASE REFERENCES users ON DELETE CASCADE,
	expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
