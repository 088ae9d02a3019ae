package queue

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/google/uuid"
)

// Migrations are append-only: a released file is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// applicationID marks a SQLite file as ours. It spells "ARGH".
const applicationID = 0x41524748

func (db *DB) migrate(ctx context.Context, scripts fs.FS) error {
	names, err := fs.Glob(scripts, "migrations/*.sql")
	if err != nil {
		return err
	}
	version, err := db.Read(ctx).version(len(names))
	if err != nil || version == len(names) {
		return err
	}
	return db.Write(ctx, func(tx Tx) error {
		version, err := tx.version(len(names)) // another process may have got here first
		if err != nil || version == len(names) {
			return err
		}
		if version > 0 {
			if err := db.copyTo(ctx, fmt.Sprintf("%s.v%d.bak", db.path, version)); err != nil {
				return fmt.Errorf("back up before migrating: %w", err)
			}
		}
		for _, name := range names[version:] {
			script, err := fs.ReadFile(scripts, name)
			if err == nil {
				err = tx.exec(string(script))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		if version == 0 {
			if err := errors.Join(Installation.Set(tx, uuid.NewString()), CreatedAt.Set(tx, tx.Now)); err != nil {
				return err
			}
		}
		return tx.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(names)))
	})
}

// version returns the file's format version, if this program can read it.
func (v View) version(latest int) (int, error) {
	type header struct{ application, version, tables int }
	h, err := one(v, func(h *header) []any { return []any{&h.application, &h.version, &h.tables} },
		`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`)
	switch {
	case err != nil:
		return 0, err
	case h.tables > 0 && h.application != applicationID:
		return 0, errors.New("this database belongs to another program")
	case h.version > latest:
		return 0, fmt.Errorf("this database has format %d, from a newer argh-intake; this one reads up to %d: upgrade it, or restore a backup", h.version, latest)
	}
	return h.version, nil
}
