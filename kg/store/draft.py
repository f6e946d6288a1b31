"""The next generation of the graph, while it is being written and before any reader knows of it."""

import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import filterfalse
from typing import IO

from pyoxigraph import DefaultGraph, RdfFormat, Store

from kg.watcher import Advance

_BULK_FROM = 1 << 20
# Sizes of text. The engine takes six times as much memory as it is given to load at once.
_LOADED_AT_ONCE = 48 << 20
# A graph that is loaded in one go needs no compacting, and so stays compressed: the engine does
# not compress what it compacts until that is over 500 MB.
_LOADED_WHOLE = 140 << 20
_MOST_WAITING = 2 << 30
_REMOVED_AT_ONCE = 4 << 20
_MOST_CHANGES_LISTED = 32 << 20


class NextGeneration:
    """The engine works on a thread of its own, without the GIL, while the caller goes on.

    Lines of N-Triples that are added wait on the disk, and those that are removed overtake them.
    The engine merges its files whenever it has time, so it costs least if it is fed in a few
    bursts, each as large as all those before it.

    `added` and `removed` count the lines. `changes` has their text, or is None if there is no base
    or too much of it.
    """

    def __init__(self, path: str, base: str | None) -> None:
        self._path, self._base = path, base
        if base:
            # Hard links, so this costs nothing like the store's size.
            Store.read_only(base).backup(path)
        else:
            os.mkdir(path)
        # Only the thread touches the engine, so no traceback in the caller can keep it open.
        self._opened: list[Store] = []
        self._thread, self._is_closed = ThreadPoolExecutor(1), False
        self._running: Future[None] | None = None
        self._waiting = self._new_file()
        self._bursts: list[IO[bytes]] = []
        self._outdated: list[str] = []
        self._waiting_bytes = self._sent_bytes = self._loaded_bytes = self._outdated_bytes = 0
        self.added = self.removed = self._changed_bytes = 0
        self.changes: list[str] | None = [] if base else None

    def _new_file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(buffering=1 << 20, dir=os.path.dirname(self._path))

    def _engine(self) -> Store:
        if not self._opened:
            self._opened.append(Store(self._path))
        return self._opened[0]

    def add(self, lines: str) -> None:
        self.added += self._noted(lines)
        self._waiting_bytes += self._waiting.write(lines.encode())
        is_due = self._waiting_bytes > min(_MOST_WAITING, max(_LOADED_WHOLE, self._sent_bytes))
        if is_due and not self._base:
            self._send()

    def remove(self, lines: str) -> None:
        self.removed += self._noted(lines)
        self._outdated.append(lines)
        self._outdated_bytes += len(lines)
        if self._outdated_bytes >= _REMOVED_AT_ONCE:
            self._send_removals()

    def withdraw(self, lines: str) -> None:
        """Remove lines that this very generation may have been given."""
        if self._base or self._sent_bytes:
            self._send()
            self.remove(lines)
            return
        gone = set(lines.encode().splitlines(keepends=True))
        with self._waiting as every:
            every.seek(0)
            self._waiting = self._new_file()
            self._waiting.writelines(filterfalse(gone.__contains__, every))
        self._waiting_bytes = self._waiting.tell()
        self.added -= len(gone)

    def _noted(self, lines: str) -> int:
        if self.changes is not None and lines:
            self.changes.append(lines)
            self._changed_bytes += len(lines)
            if self._changed_bytes > _MOST_CHANGES_LISTED:
                self.changes = None
        return lines.count("\n")

    def _send_removals(self) -> None:
        if self._outdated_bytes:
            update = f"DELETE DATA {{\n{''.join(self._outdated)}}}"
            self._do(lambda: self._engine().update(update))
        self._outdated, self._outdated_bytes = [], 0

    def _send(self) -> None:
        self._send_removals()
        if self._waiting_bytes:
            triples, is_whole = self._waiting, not self._sent_bytes and not self._base
            triples.flush()
            self._bursts.append(triples)
            self._do(lambda: self._load(triples, is_whole))
            self._sent_bytes += self._waiting_bytes
            self._waiting, self._waiting_bytes = self._new_file(), 0

    def _load(self, triples: IO[bytes], may_be_whole: bool) -> None:
        with triples:
            size = triples.tell()
            step = size if may_be_whole and size <= _LOADED_WHOLE else _LOADED_AT_ONCE
            triples.seek(0)
            while not self._is_closed and (text := triples.read(step) + triples.readline()):
                load = Store.load if size < _BULK_FROM else Store.bulk_load
                # Lenient: kg.identity has already checked every IRI.
                load(self._engine(), text, RdfFormat.N_TRIPLES, lenient=True)
                self._loaded_bytes += len(text)

    def _do(self, work: Callable[[], None]) -> None:
        self._wait()
        self._running = self._thread.submit(work)

    def _wait(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        while self._running and wait([self._running], 0.5).not_done:
            meanwhile()
        if self._running:
            self._running.result()

    def complete(self, tell: Advance) -> None:
        """Wait until the engine has all that it was given."""
        start, total = self._loaded_bytes, self._sent_bytes + self._waiting_bytes

        def meanwhile() -> None:
            tell(1000 * (self._loaded_bytes - start) // max(1, total - start), 1000)

        self._wait(meanwhile)
        self._send()
        self._wait(meanwhile)

    def start_afresh(self, tell: Advance) -> None:
        """Put the triples into a new engine, which then holds no other text."""
        self._rewrite(self._copy, tell)
        self.changes = None

    def _copy(self) -> None:
        with self._new_file() as triples:
            self._engine().dump(triples, RdfFormat.N_TRIPLES, from_graph=DefaultGraph())
            self._opened.clear()
            shutil.rmtree(self._path)
            self._load(triples, may_be_whole=True)

    def _rewrite(self, work: Callable[[], None], tell: Advance) -> None:
        """The engine says nothing of how far it is, so we watch its new files replace the old."""
        old = self._sizes()

        def meanwhile() -> None:
            written = sum(size for file, size in self._sizes().items() if file not in old)
            tell(min(999, 1000 * written // max(1, sum(old.values()))), 1000)

        self._do(work)
        self._wait(meanwhile)

    def _sizes(self) -> dict[tuple[str, int], int]:
        sizes = {}
        with suppress(FileNotFoundError):
            for entry in os.scandir(self._path):
                with suppress(FileNotFoundError):
                    sizes[entry.name, entry.inode()] = entry.stat().st_size
        return sizes

    def files(self) -> int:
        """Those that are small. A compacted graph has few, however large it is."""
        return sum(size < 8 << 20 for size in self._sizes().values())

    def finish(self, compact: bool, tell: Advance) -> None:
        # Without a flush, every reader would replay the engine's log when it opens the folder.
        self._do(lambda: self._engine().flush())
        if compact:
            self._rewrite(lambda: self._engine().optimize(), tell)
        self._wait()
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._thread.shutdown(cancel_futures=True)
        self._opened.clear()
        for file in (self._waiting, *self._bursts):
            # On a full disk, closing fails to write what nobody needs any more.
            with suppress(OSError):
                file.close()
