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

    `churn` counts statements edited since the last compaction, and `waste` those removed since
    the graph was last made afresh. `stamp` is never used twice, so it tells a store from one that
    was deleted and built again at the same path.
    """

    generation: int
    previous: int | None
    touched: str | None
    statements: int
    churn: int
    waste: int
    stamp: str


def read_head(ledger: sqlite3.Connection) -> Head | None:
    if not ledger.execute("SELECT 1 FROM sqlite_master WHERE name = 'head'").fetchone():
        return None
    row = ledger.execute("SELECT * FROM head").fetchone()
    return Head(*row) if row else None


@contextmanager
def reading(folder: Folder) -> Iterator[sqlite3.Connection]:
    """The ledger as last committed. A writer does not hold this up."""
    if not folder.exists() or not os.path.exists(folder.ledger):
        raise folder.missing()
    uri = f"file:{quote(os.fsencode(folder.ledger))}"
    # SQLite needs files of its own beside a WAL database, which a read-only or full disk denies.
    # If it has no log, no writer is at work, and the database can be read as it stands.
    disk = os.statvfs(folder.path)
    confined = not os.access(folder.path, os.W_OK) or disk.f_bavail * disk.f_frsize < 1 << 16
    idle = confined and not os.path.exists(f"{folder.ledger}-wal")
    try:
        with closing(
            sqlite3.connect(uri + ("?immutable=1" if idle else "?mode=rw"), 60, uri=True)
        ) as ledger:
            yield ledger
    except sqlite3.Error as error:
        raise StoreError(f"The store at {folder.shown} cannot be read: {error}.") from error


def current(folder: Folder) -> Head:
    with reading(folder) as ledger:
        if head := read_head(ledger):
            return head
    raise folder.missing()
