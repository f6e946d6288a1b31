"""The one row that says which generation is current. Committing it publishes a build."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import quote

from kg.errors import StoreError
from kg.store.folder import Folder


class Head(NamedTuple):
    """`touched` lists the benchmarks of the last change a line each; None means too many to list.

    `stamp` is never used twice, so it tells a store from one that was deleted and built again at
    the same path. `recipe` is the digest of the code that made the graph; format 1 has none.
    """

    generation: int
    previous: int | None
    touched: str | None
    triples: int
    edits_since_compaction: int
    removals_since_rebuild: int
    stamp: str
    recipe: str | None = None


def has_tables(ledger: sqlite3.Connection) -> bool:
    return bool(ledger.execute("SELECT 1 FROM sqlite_master WHERE name = 'head'").fetchone())


def read_head(ledger: sqlite3.Connection) -> Head | None:
    row = has_tables(ledger) and ledger.execute("SELECT * FROM head").fetchone()
    return Head(*row) if row else None


def _connect(folder: Folder, mode: str) -> sqlite3.Connection:
    ledger = sqlite3.connect(f"file:{quote(os.fsencode(folder.ledger))}?{mode}", 60, uri=True)
    try:
        if not has_tables(ledger):
            raise folder.lost_ledger("it is empty") if folder.generations() else folder.missing()
    except BaseException:
        ledger.close()
        raise
    return ledger


@contextmanager
def reading(folder: Folder) -> Iterator[sqlite3.Connection]:
    """The ledger as last committed. A writer does not hold this up."""
    if not folder.exists() or not os.path.exists(folder.ledger):
        raise folder.lost_ledger("the file is gone") if folder.generations() else folder.missing()
    try:
        try:
            ledger = _connect(folder, "mode=rw")
        except sqlite3.OperationalError:
            # SQLite needs files of its own beside the database, which a read-only or full disk
            # denies. No writer can be at work there either, so it is read as it stands.
            ledger = _connect(folder, "immutable=1")
        with closing(ledger):
            yield ledger
    except sqlite3.OperationalError as error:
        raise StoreError(f"The store at {folder.shown} cannot be read: {error}.") from error
    except sqlite3.Error as error:
        raise folder.lost_ledger(error) from error


def current(folder: Folder) -> Head:
    with reading(folder) as ledger:
        if head := read_head(ledger):
            return head
    raise folder.missing()


def unreadable_sources(folder: Folder) -> list[str]:
    """A sentence for each kept source that this release cannot read, or has set aside."""
    with reading(folder) as ledger:
        found = ledger.execute("SELECT name, cause FROM unreadable JOIN source USING (key)")
        return [
            f"The kept source {name} {cause} It is not in the graph, but stays in the store until "
            "you build it again or remove it."
            for name, cause in sorted(found)
        ]


def paths_of_sources(folder: Folder) -> dict[str, str]:
    """Where each source was built from, by its ID. The graph itself holds no path."""
    with reading(folder) as ledger:
        found = ledger.execute("SELECT substr(hash, 1, 12), path FROM source")
        return {source: os.fsdecode(path) for source, path in found}
