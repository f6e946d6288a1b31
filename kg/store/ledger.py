"""The ledger: each source's bytes, name and options, and how many sources make each statement."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from kg.records import Input, TableOptions
from kg.store.head import Head

_SCHEMA = (
    """head (generation INTEGER, previous INTEGER, touched TEXT, statements INTEGER,
             churn INTEGER, waste INTEGER, stamp TEXT)""",
    """source (id INTEGER PRIMARY KEY, key BLOB UNIQUE, fingerprint TEXT UNIQUE, kind TEXT,
               name TEXT, path BLOB, hash TEXT, updated TEXT, checksum INTEGER, options TEXT)""",
    # The file itself is named '', and each import by its path from the file's folder.
    "file (source INTEGER, name TEXT, content BLOB, UNIQUE (source, name))",
    "statement (hash INTEGER PRIMARY KEY, sources INTEGER)",
)
_ENTRY = "key, fingerprint, kind, name, path, hash, updated, checksum"


class Entry(NamedTuple):
    """A source in the store.

    `key` is what it is known by, and `fingerprint` covers all that its triples depend on.
    `checksum` is over its statements, and shows if another release would read it otherwise.
    """

    key: bytes
    fingerprint: str
    kind: str
    name: str
    path: bytes
    hash: str
    updated: str | None
    checksum: int

    @property
    def shown(self) -> str:
        return os.fsdecode(self.path)


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def begin(self) -> None:
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA cache_size = -200000")
        self._run("PRAGMA journal_size_limit = 0")
        self._run("BEGIN IMMEDIATE")
        for table in _SCHEMA:
            self._run(f"CREATE TABLE IF NOT EXISTS {table}")
        self._run("CREATE INDEX IF NOT EXISTS source_hash ON source (substr(hash, 1, 20))")
        self._run("CREATE TEMP TABLE withdrawn (hash INTEGER PRIMARY KEY, text TEXT)")

    def commit(self, head: Head | None) -> None:
        if head:
            self._run("DELETE FROM head")
            self._run("INSERT INTO head VALUES (?, ?, ?, ?, ?, ?, ?)", head)
        self._run("COMMIT")

    def entries(self) -> list[Entry]:
        return [
            Entry(*row) for row in self._run(f"SELECT {_ENTRY} FROM source ORDER BY name, hash")
        ]

    def _one(self, condition: str, value: object) -> Entry | None:
        row = self._run(f"SELECT {_ENTRY} FROM source WHERE {condition} = ?", (value,)).fetchone()
        return Entry(*row) if row else None

    def by_key(self, key: bytes) -> Entry | None:
        return self._one("key", key)

    def by_fingerprint(self, fingerprint: str) -> Entry | None:
        return self._one("fingerprint", fingerprint)

    def by_hash(self, first_twenty: str) -> Entry | None:
        return self._one("substr(hash, 1, 20)", first_twenty)

    def keep(self, entry: Entry, source: Input) -> None:
        options = json.dumps(asdict(source.options)) if source.kind == "table" else "{}"
        added = self._run(
            f"INSERT INTO source ({_ENTRY}, options) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*entry, options),
        )
        for name, content in {"": source.content, **source.imports}.items():
            self._run("INSERT INTO file VALUES (?, ?, ?)", (added.lastrowid, name, content))

    def kept(self, entry: Entry) -> Input:
        found = self._run("SELECT id, options FROM source WHERE key = ?", (entry.key,))
        number, stored = found.fetchone()
        files = dict(self._run("SELECT name, content FROM file WHERE source = ?", (number,)))
        options: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(stored).items()
        }
        return Input(entry.kind, entry.name, files.pop(""), files, TableOptions(**options))

    def amend(self, entry: Entry) -> None:
        """Record where a source now lies, or its checksum after a rebuild."""
        change = (entry.path, entry.checksum, entry.key)
        self._run("UPDATE source SET path = ?, checksum = ? WHERE key = ?", change)

    def forget(self, entry: Entry) -> None:
        key = (entry.key,)
        self._run("DELETE FROM file WHERE source = (SELECT id FROM source WHERE key = ?)", key)
        self._run("DELETE FROM source WHERE key = ?", key)

    def count(self, hashes: list[int]) -> list[int]:
        """Count one more source for each hash listed. Returns those that the graph already has."""
        # One JSON array is several times faster than a parameter a row.
        batch = (json.dumps(sorted(hashes)),)
        known = self._run(
            "SELECT json_group_array(hash) FROM json_each(?) JOIN statement ON hash = value", batch
        ).fetchone()[0]
        self._run(
            "INSERT INTO statement SELECT value, 1 FROM json_each(?) WHERE true"
            " ON CONFLICT DO UPDATE SET sources = sources + 1",
            batch,
        )
        return list(json.loads(known))

    def discount(self, statements: Mapping[int, str]) -> None:
        """Count one source fewer, and set aside the text of what no source now states."""
        left: Iterable[tuple[int, int]] = self._run(
            "UPDATE statement SET sources = sources - 1"
            " WHERE hash IN (SELECT value FROM json_each(?)) RETURNING hash, sources",
            (json.dumps(list(statements)),),
        ).fetchall()
        for key, sources in left:
            if not sources:
                self._run("REPLACE INTO withdrawn VALUES (?, ?)", (key, statements[key]))

    def unstated(self) -> Iterator[list[str]]:
        """Statements whose count is still zero, in batches. They are forgotten as they go."""
        rows = self._run(
            "SELECT text FROM withdrawn CROSS JOIN statement USING (hash) WHERE sources = 0"
        )
        while batch := rows.fetchmany(20_000):
            yield [text for (text,) in batch]
        self._run(
            "DELETE FROM statement WHERE hash IN (SELECT hash FROM withdrawn) AND sources = 0"
        )

    def clear_counts(self) -> None:
        self._run("DELETE FROM statement")
        self._run("DELETE FROM withdrawn")
