"""Reading every kept source again, as this release would have built it."""

import os
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from dataclasses import replace

from kg.errors import InputError
from kg.identity import paper_iri, text
from kg.mapping.statements import content_hash
from kg.readers.copies import Marks, Precedence, precedence
from kg.records import Input
from kg.store.intake import ReadSource, read_all
from kg.store.ledger import KeptSource, Ledger
from kg.store.readings import Readings
from kg.store.workers import Workers

# In older stores a paper from an archive has the archive's name, and this names its main file.
_MAIN_FILE = "(main file)"


def read_again(
    ledger: Ledger, readings: Readings, given: Workers | None
) -> Iterator[tuple[KeptSource, ReadSource]]:
    """One that no longer reads, or is a second copy of a paper, is noted and left out."""
    with nullcontext(given) if given else closing(Workers()) as workers:
        for entry, reading in read_all(_kept(ledger), workers, readings):
            if isinstance(reading, InputError):
                ledger.set_unreadable(entry, f"no longer reads: {reading}")
                continue
            if reading.marks:
                copies = ledger.copies_of(reading.marks)
                ledger.set_marks(entry, reading.marks)
                if read := [copy for copy in copies if not ledger.is_unreadable(copy)]:
                    cause = f"({entry.shown}) is a second copy of the paper in {read[0].shown}."
                    ledger.set_unreadable(entry, text(cause))
                    continue
            yield entry, reading


def _kept(ledger: Ledger) -> Iterator[tuple[KeptSource, Input]]:
    """The copy of a paper that wins comes before the others."""
    papers: dict[bytes, Precedence] = {}
    for entry in ledger.entries():
        with suppress(InputError):
            if entry.kind == "paper":
                entry, source = _named_after_its_main_file(ledger, entry, ledger.kept(entry))
                named = paper_iri(source.options.paper or source.options.subject or "")
                papers[entry.key] = precedence(entry.shown, source, Marks(named, None, entry.hash))
    entries = {entry.key: entry for entry in ledger.entries()}
    others = [key for key in entries if key not in papers]
    for key in [*others, *sorted(papers, key=papers.__getitem__, reverse=True)]:
        try:
            yield entries[key], ledger.kept(entries[key])
        except InputError as error:
            ledger.set_unreadable(entries[key], f"no longer reads: {error}")


def _named_after_its_main_file(
    ledger: Ledger, entry: KeptSource, source: Input
) -> tuple[KeptSource, Input]:
    imports = dict(source.imports)
    if not (main := imports.pop(_MAIN_FILE, None)):
        return entry, source
    ledger.forget(entry)
    source = replace(source, name=main.decode(), imports=imports)
    entry = entry._replace(name=source.name, hash=content_hash(source))
    entry = entry.at(os.path.join(entry.path, main), source.options)
    ledger.keep(entry, source)
    return entry, source
