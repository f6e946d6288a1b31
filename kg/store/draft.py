"""The next generation of the graph, while it is being written and before any reader knows of it."""

import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

from pyoxigraph import DefaultGraph, RdfFormat, Store

_BULK_FROM = 1 << 20
# About 250,000 triples. The engine takes over a kilobyte of memory for each that it loads at once.
LOADED_AT_ONCE = 40 << 20
_REMOVED_AT_ONCE = 4 << 20
_MOST_CHANGES_LISTED = 32 << 20


class NextGeneration:
    """The engine works on a thread of its own, without the GIL, while the caller reads on.

    Lines of N-Triples are added and removed in the order given, and `added` and `removed` count
    them. `changes` has their text, or is None if there is no base or too much of it.
    """

    def __init__(self, path: str, base: str | None) -> None:
        self._path = path
        if base:
            # Hard links, so this costs nothing like the store's size.
            Store.read_only(base).backup(path)
        # Only the thread touches the engine, so no traceback in the caller can keep it open.
        self._engine = [Store(path)]
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[None] | None = None
        self._waiting: list[bytes] = []
        self._waiting_bytes = self._sent_bytes = 0
        self._is_adding = True
        self.added = self.removed = 0
        self.changes: list[str] | None = [] if base else None

    def add(self, lines: str) -> None:
        self.added += lines.count("\n")
        # Small batches at first set the engine to work early; large ones cost it less merging.
        self._hold(lines, True, min(LOADED_AT_ONCE, LOADED_AT_ONCE // 4 + self._sent_bytes))

    def remove(self, lines: str) -> None:
        self.removed += lines.count("\n")
        self._hold(lines, False, _REMOVED_AT_ONCE)

    def _hold(self, lines: str, is_adding: bool, limit: int) -> None:
        if not lines:
            return
        if is_adding != self._is_adding:
            self._send()
            self._is_adding = is_adding
        self._waiting.append(lines.encode())
        self._waiting_bytes += len(lines)
        if self.changes is not None:
            self.changes.append(lines)
            if self._sent_bytes + self._waiting_bytes > _MOST_CHANGES_LISTED:
                self.changes = None
        if self._waiting_bytes >= limit:
            self._send()

    def _send(self) -> None:
        text, self._waiting, self._waiting_bytes = b"".join(self._waiting), [], 0
        self._sent_bytes += len(text)
        if text and self._is_adding:
            # Lenient: kg.identity has already checked every IRI.
            load = Store.load if len(text) < _BULK_FROM else Store.bulk_load
            self._do(lambda: load(self._engine[0], text, RdfFormat.N_TRIPLES, lenient=True))
        elif text:
            self._do(lambda: self._engine[0].update(f"DELETE DATA {{\n{text.decode()}}}"))

    def _do(self, work: Callable[[], None]) -> None:
        # Waiting here bounds the text that is held in memory.
        self._wait()
        self._running = self._thread.submit(work)

    def _wait(self) -> None:
        if self._running:
            self._running.result()

    def start_afresh(self, tell: Callable[[int, int], None]) -> None:
        """Put the triples into a new engine, which then holds no other text."""
        self._send()
        self._rewrite(self._copy, tell)
        self.changes = None

    def _copy(self) -> None:
        with tempfile.TemporaryFile(dir=os.path.dirname(self._path)) as triples:
            self._engine[0].dump(triples, RdfFormat.N_TRIPLES, from_graph=DefaultGraph())
            self._engine.clear()
            shutil.rmtree(self._path)
            self._engine.append(Store(self._path))
            triples.seek(0)
            while text := triples.read(LOADED_AT_ONCE) + triples.readline():
                self._engine[0].bulk_load(text, RdfFormat.N_TRIPLES, lenient=True)

    def _rewrite(self, work: Callable[[], None], tell: Callable[[int, int], None]) -> None:
        """The engine says nothing of how far it is, so we watch its new files replace the old."""
        self._wait()
        old = self._sizes()
        self._do(work)
        while self._running and wait([self._running], 0.5).not_done:
            written = sum(size for file, size in self._sizes().items() if file not in old)
            tell(min(999, 1000 * written // max(1, sum(old.values()))), 1000)
        self._wait()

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

    def finish(self, compact: bool, tell: Callable[[int, int], None]) -> None:
        self._send()
        # Without a flush, every reader would replay the engine's log when it opens the folder.
        self._do(lambda: self._engine[0].flush())
        if compact:
            self._rewrite(lambda: self._engine[0].optimize(), tell)
        self._wait()
        self.close()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._engine.clear()
