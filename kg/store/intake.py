"""From files to hashed statements: here, or for a large build in worker processes.

A worker is a plain subprocess. A fork would inherit the store's locks, and multiprocessing's
other ways run the caller's script again.
"""

import gc
import os
import pickle
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, suppress
from queue import Queue
from threading import Thread
from typing import IO, NamedTuple

from xxhash import xxh3_64_intdigest

from kg import readers
from kg.errors import InputError
from kg.mapping import statements as mapping
from kg.readers.files import Found, open_source
from kg.records import DirectionCorrection, Input, Page, Remark, TableOptions
from kg.store.facts import Packed, pack

WORKERS_FROM = 200
# A paper takes as long to read as this many pages.
_PAGES_A_PAPER = 25
# Workers read only small files, and only so far ahead, which bounds what waits in memory.
_SMALL = 1 << 18
_CHUNK, _CHUNKS_AHEAD = 10, 30


class Batch(NamedTuple):
    """Some of what a source states, each statement under its hash."""

    statements: dict[int, str]
    facts: list[Packed]

    def added_to(self, checksum: int) -> int:
        return (checksum + sum(self.statements) + sum(fact[2] for fact in self.facts)) % (1 << 63)


class ReadSource(NamedTuple):
    """A source that could be read. Its parts are made as they are asked for, and only once."""

    source: Input
    hash: str
    parts: Iterable[Batch]
    benchmarks: set[str]
    page: Page | None
    remarks: tuple[Remark, ...]
    readings: tuple[Remark, ...]


def read(source: Input) -> ReadSource:
    document, hashed = readers.read(source), mapping.content_hash(source)
    parts = (
        # Shifted to fit SQLite's signed integers.
        Batch({xxh3_64_intdigest(t.encode()) >> 1: t for t in texts}, list(map(pack, facts)))
        for texts, facts in mapping.mapped(source, hashed, document)
    )
    claims = (correction.claim for correction in document.corrections)
    benchmarks = {claim.benchmark for claim in claims if isinstance(claim, DirectionCorrection)}
    benchmarks.update(map(mapping.iri_of, document.benchmarks))
    return ReadSource(
        source, hashed, parts, benchmarks, document.page, document.remarks, document.readings
    )


def read_ahead(
    files: Sequence[Found], options: TableOptions
) -> Generator[ReadSource | None, None, None]:
    """For each file in turn its reading, or None where the caller must read it for itself."""
    cores = os.cpu_count() or 1
    work = sum(_PAGES_A_PAPER if file.resolved.endswith(".tex") else 1 for file in files)
    count = min(4, cores) if work >= WORKERS_FROM and cores > 1 else 0
    chunks = [files[start : start + _CHUNK] for start in range(0, len(files), _CHUNK)]
    with ExitStack() as stack:
        pipes = [_start(chunks[number::count], options, stack) for number in range(count)]
        for number, chunk in enumerate(chunks):
            readings = [None] * len(chunk)
            if pipes:
                try:
                    readings = pickle.load(pipes[number % count])
                except (EOFError, pickle.UnpicklingError):
                    pipes = []
            yield from readings


def _start(chunks: object, options: TableOptions, stack: ExitStack) -> IO[bytes]:
    import subprocess

    # With our own path, so that it runs this copy of kg whatever the working folder holds.
    script = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _work; _work()"
    worker = subprocess.Popen(
        [sys.executable, "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        pipesize=1 << 20,
    )
    stack.callback(worker.communicate)
    stack.callback(worker.kill)
    assert worker.stdin and worker.stdout
    with suppress(BrokenPipeError):
        pickle.dump((chunks, options), worker.stdin)
        worker.stdin.flush()
    return worker.stdout


def _work() -> None:
    gc.set_threshold(100_000, 50, 100)
    chunks, options = pickle.load(sys.stdin.buffer)
    ready: Queue[bytes] = Queue(_CHUNKS_AHEAD)

    def send() -> None:
        try:
            # With PYTHONUNBUFFERED, sys.stdout may write only a part when a signal comes.
            with open(sys.stdout.fileno(), "wb") as pipe:
                for _ in chunks:
                    pipe.write(ready.get())
                    pipe.flush()
        finally:
            # Also when the build has died and nobody reads any more.
            os._exit(0)

    # This thread must get its turns quickly, or the pipe runs dry.
    sys.setswitchinterval(0.001)
    (sender := Thread(target=send, daemon=True)).start()
    for chunk in chunks:
        ready.put(pickle.dumps([_if_plain(file, options) for file in chunk]))
    sender.join()


def _if_plain(file: Found, options: TableOptions) -> ReadSource | None:
    with suppress(InputError, OSError):
        if os.path.getsize(file.resolved) <= _SMALL and not file.resolved.endswith(".gz"):
            reading = read(open_source(file, options))
            return reading._replace(parts=list(reading.parts))
    return None
