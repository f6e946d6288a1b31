"""From sources to hashed statements."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from xxhash import xxh3_64_intdigest

from kg import readers
from kg.claims import DirectionCorrection
from kg.errors import InputError
from kg.formats.content import GZIP_MAGIC
from kg.mapping import statements as mapping
from kg.mapping.facts import Filed
from kg.readers.copies import Marks, marks_of
from kg.records import Document, Input, Page, Remark
from kg.store.facts import Packed, pack
from kg.store.readings import KEPT_KIND, Readings, document_of
from kg.store.workers import Workers

# A worker hands over all of a source's statements at once, so a large one is read in parts here.
_SMALL = 1 << 18
_NO_SOURCE = Input("", "", b"")

Label = TypeVar("Label")


class Batch(NamedTuple):
    """Some of what a source states, each statement under its hash."""

    statements: dict[int, str]
    facts: list[Packed]
    checksum: int

    @classmethod
    def of(cls, texts: Iterable[str], filed: Iterable[Filed]) -> "Batch":
        # Shifted to fit SQLite's signed integers.
        statements = {xxh3_64_intdigest(text.encode()) >> 1: text for text in texts}
        facts = list(map(pack, filed))
        checksum = sum(statements) + sum([xxh3_64_intdigest(fact[2]) for fact in facts])
        return cls(statements, facts, checksum)

    def added_to(self, checksum: int) -> int:
        return (checksum + self.checksum) % (1 << 63)


class ReadSource(NamedTuple):
    """A source that could be read. Its parts are made as they are asked for, and only once."""

    source: Input
    hash: str
    parts: Iterable[Batch]
    benchmarks: set[str]
    page: Page | None
    marks: Marks | None
    remarks: tuple[Remark, ...]
    readings: tuple[Remark, ...]


def read(source: Input, document: Document | None = None) -> ReadSource:
    document, hashed = document or readers.read(source), mapping.content_hash(source)
    parts = (Batch.of(*part) for part in mapping.mapped(source, hashed, document))
    claims = (correction.claim for correction in document.corrections)
    benchmarks = {claim.benchmark for claim in claims if isinstance(claim, DirectionCorrection)}
    benchmarks.update(map(mapping.iri_of, document.benchmarks))
    return ReadSource(
        source=source,
        hash=hashed,
        parts=parts,
        benchmarks=benchmarks,
        page=document.page,
        marks=marks_of(source, hashed, document),
        remarks=document.remarks,
        readings=document.readings,
    )


class _Job(NamedTuple):
    """`kept` is the reading that the store has under `name`."""

    source: Input
    name: str = ""
    kept: bytes | None = None


def read_all(
    sources: Iterable[tuple[Label, Input]], workers: Workers, readings: Readings
) -> Iterator[tuple[Label, ReadSource | InputError]]:
    """Each paper's reading is kept as soon as it is made."""
    labels: deque[Label] = deque()

    def jobs() -> Iterator[_Job]:
        for label, source in sources:
            labels.append(label)
            if source.kind == KEPT_KIND:
                name = readings.name(source.name, mapping.content_hash(source), source.options)
                yield _Job(source, name, readings.get(name))
            else:
                yield _Job(source)

    for job, made in workers.map(_read_if_small, jobs(), _size_of, _if_small):
        outcome: ReadSource | InputError
        if isinstance(made, tuple):
            outcome = made[0]._replace(source=job.source)
            if made[1]:
                readings.keep(job.name, made[1])
        else:
            try:
                outcome = made or read(job.source)
            except InputError as error:
                outcome = error
        yield labels.popleft(), outcome


def _size_of(job: _Job) -> int:
    return len(job.source.content) + sum(map(len, job.source.imports.values()))


def _if_small(job: _Job) -> _Job | None:
    is_small = _size_of(job) <= _SMALL and not job.source.content.startswith(GZIP_MAGIC)
    return job if is_small or job.source.kind == "paper" else None


def _read_if_small(job: _Job) -> tuple[ReadSource, bytes | None] | None:
    """With the reading to keep, if any. The source's bytes are not sent back."""
    if not _if_small(job):
        return None
    document, packed = document_of(job.source, job.kept)
    reading = read(job.source, document)
    return reading._replace(source=_NO_SOURCE, parts=list(reading.parts)), packed
