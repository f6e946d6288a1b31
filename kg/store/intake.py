"""From sources to hashed statements."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from xxhash import xxh3_64_intdigest

from kg import readers
from kg.claims import DirectionCorrection
from kg.errors import InputError
from kg.formats.content import GZIP_MAGIC
from kg.mapping import statements as mapping
from kg.readers.copies import Marks, marks_of
from kg.records import Input, Page, Remark
from kg.store.facts import Packed, pack
from kg.store.workers import Workers

# A worker hands over all of a source's statements at once, so a large one is read in parts here.
_SMALL = 1 << 18

Label = TypeVar("Label")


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
    marks: Marks | None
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
        source=source,
        hash=hashed,
        parts=parts,
        benchmarks=benchmarks,
        page=document.page,
        marks=marks_of(source, hashed, document),
        remarks=document.remarks,
        readings=document.readings,
    )


def read_all(
    sources: Iterable[tuple[Label, Input]], workers: Workers
) -> Iterator[tuple[Label, ReadSource | InputError]]:
    for (label, source), reading in workers.map(_read_if_small, sources, _size_of):
        try:
            outcome = reading or read(source)
        except InputError as error:
            outcome = error
        yield label, outcome


def _size_of(item: tuple[object, Input]) -> int:
    _, source = item
    return len(source.content) + sum(map(len, source.imports.values()))


def _read_if_small(item: tuple[object, Input]) -> ReadSource | None:
    _, source = item
    is_small = _size_of(item) <= _SMALL and not source.content.startswith(GZIP_MAGIC)
    if not is_small and source.kind != "paper":
        return None
    reading = read(source)
    return reading._replace(parts=list(reading.parts))
