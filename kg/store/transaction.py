"""One change to a store: sources put and dropped, then published all at once or not at all."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from kg.errors import InputError, StoreError
from kg.store.draft import Draft
from kg.store.folder import Folder
from kg.store.head import Head, read_head
from kg.store.intake import Reading, read
from kg.store.ledger import Entry, Ledger

# Statements held before they go to the engine: about 400,000 triples.
BATCH = 240_000
_TOUCHED_LIMIT = 100
_WASTE_ALLOWED = 300
_FILES_BEFORE_COMPACTING = 400


@contextmanager
def transaction(folder: Folder, on_wait: Callable[[], None] | None) -> Iterator["Transaction"]:
    try:
        with (
            folder.writing(on_wait or (lambda: None)),
            closing(sqlite3.connect(folder.ledger, 60, isolation_level=None)) as connection,
        ):
            ledger = Ledger(connection)
            ledger.begin()
            change = Transaction(folder, ledger, read_head(connection))
            try:
                change.sweep()
                yield change
                change.publish()
            finally:
                change.close()
                # An interrupt may land just after the commit, so ask the ledger what is current.
                connection.rollback()
                change.head = read_head(connection)
                change.sweep()
    except (OSError, sqlite3.Error) as error:
        raise StoreError(
            f"The store at {folder.shown} cannot be written, and is as it was: {error}."
        ) from error


class Transaction:
    def __init__(self, folder: Folder, ledger: Ledger, head: Head | None) -> None:
        self.ledger = ledger
        self.head = head
        self._folder = folder
        self._number = head.generation + 1 if head else 1
        self._base = folder.generation(head.generation) if head else None
        self._draft: Draft | None = None
        self._hashes: list[int] = []
        self._texts: dict[int, str] = {}
        self._unsent: set[bytes] = set()
        self._touched: set[str] = set()
        self._size = head.statements if head else 0
        self._churn = head.churn if head else 0
        self._waste = head.waste if head else 0
        self._changed = False
        # Set when the counts cannot be trusted, and the graph must be made again from the sources.
        self._stale = self._base is not None and not os.path.isdir(self._base)

    def put(self, entry: Entry, reading: Reading) -> None:
        self.ledger.keep(entry, reading.source)
        self._touch(reading.benchmarks)
        if not self._stale:
            self._unsent.add(entry.key)
            self._state(reading.statements)

    def drop(self, entry: Entry) -> None:
        source = self.ledger.kept(entry)
        self.ledger.forget(entry)
        try:
            reading = read(source)
        except InputError:
            reading = None
        self._touch(reading.benchmarks if reading else set())
        # Another release, or another version of a parser, may have read these bytes otherwise.
        if reading is None or reading.checksum != entry.checksum:
            self._stale = True
        elif not self._stale:
            # Its statements must have been counted before they can be discounted.
            if entry.key in self._unsent:
                self._send()
            self.ledger.discount(reading.statements)

    def _touch(self, benchmarks: set[str]) -> None:
        self._changed = True
        if len(self._touched) <= _TOUCHED_LIMIT:
            self._touched |= benchmarks

    def _state(self, statements: dict[int, str]) -> None:
        self._hashes += statements
        self._texts |= statements
        # Small batches at first set the engine to work early; large ones cost it less merging.
        smallest = BATCH // 8
        if len(self._texts) >= min(BATCH, max(smallest, self._churn // 3)):
            # While many small files are read, the workers keep the cores busy.
            self._send(threads=2 if len(statements) >= smallest else 1)

    def _opened(self) -> Draft:
        self._draft = self._draft or Draft(self._folder.generation(self._number), self._base)
        return self._draft

    def _send(self, threads: int = 2) -> None:
        for known in self.ledger.count(self._hashes):
            self._texts.pop(known, None)
        fresh = list(self._texts.values())
        self._hashes, self._texts, self._unsent = [], {}, set()
        self._size += len(fresh)
        self._churn += len(fresh)
        for start in range(0, len(fresh), BATCH):
            self._opened().add(fresh[start : start + BATCH], threads)

    def _rebuild(self) -> None:
        self.close()
        self.sweep()
        self._base, self._size, self._waste, self._hashes, self._texts = None, 0, 0, [], {}
        self.ledger.clear_counts()
        for entry in self.ledger.entries():
            try:
                reading = read(self.ledger.kept(entry))
            except InputError as error:
                raise StoreError(
                    f"The kept source {entry.name} can no longer be read: {error} Remove it."
                ) from error
            self.ledger.amend(entry._replace(checksum=reading.checksum))
            self._state(reading.statements)

    def publish(self) -> None:
        if not self._changed and not self._stale:
            if self.head:
                self.ledger.commit(None)
            return
        # The engine never forgets a text. Starting afresh frees those that nothing uses any more.
        if self._stale or self._waste > self._size + _WASTE_ALLOWED:
            self._rebuild()
        self._send()
        draft = self._opened()
        for batch in self.ledger.unstated():
            draft.remove(batch)
            self._size -= len(batch)
            self._churn += len(batch)
            self._waste += len(batch)
        # Compacting costs the store's size, so it waits until edits add up to a share of that.
        compact = self._churn * 4 >= self._size or draft.files() > _FILES_BEFORE_COMPACTING
        draft.finish(compact)
        few = len(self._touched) <= _TOUCHED_LIMIT
        self.ledger.commit(
            Head(
                generation=self._number,
                previous=self.head.generation if self.head else None,
                touched="\n".join(sorted(self._touched)) if few else None,
                statements=self._size,
                churn=0 if compact else self._churn,
                waste=self._waste,
                stamp=os.urandom(8).hex(),
            )
        )

    def close(self) -> None:
        if self._draft:
            self._draft.close()
            self._draft = None

    def sweep(self) -> None:
        self._folder.sweep((self.head.generation, self.head.previous) if self.head else ())
