"""Deciding what each source means for the store: new, a replacement, unchanged or superseded."""

import os
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable
from typing import IO

from kg.errors import InputError
from kg.mapping.statements import content_hash, source_iri
from kg.readers import KINDS
from kg.readers.copies import Marks, precedence
from kg.readers.files import Found, Opened
from kg.records import Input, TableOptions
from kg.store.intake import ReadSource, read_all
from kg.store.ledger import KeptSource, file_key, fingerprint
from kg.store.moves import former_selves, is_gone, possible_twins
from kg.store.reporting import Account
from kg.store.transaction import Transaction
from kg.store.workers import Workers
from kg.watcher import Advance, Watcher


class Admission:
    def __init__(self, change: Transaction, account: Account, keep_going: bool) -> None:
        self.change, self.ledger = change, change.ledger
        self.account, self.report, self.keep_going = account, account.report, keep_going
        # For each source met in this build: whether it was added, replaced or unchanged.
        self.outcomes: dict[bytes, str] = {}
        # The titles and hashes of the papers with an identifier, even of those that lose.
        self.identified: dict[str, tuple[int, str]] = {}

    def run(self, workers: Workers, watcher: Watcher, progress: Advance | None) -> None:
        sources: Iterable[Opened] = self.account.sources(workers)
        total = len(self.account.files)
        with tempfile.TemporaryFile(dir=self.change.scratch) as waiting:
            # Unchanged sources go first: they count as part of this build when a copy ties with
            # them. The others wait on the disk.
            if self.change.head:
                with watcher.progress("Comparing", "files") as advance:
                    count = self._set_aside_the_changed(sources, waiting, advance)
                sources = (pickle.load(waiting) for _ in range(count))
                total = len(self.outcomes) + count + self.account.passed_over
            with watcher.progress("Reading", "files") as advance:
                outcomes = read_all(sources, workers, self.change.readings)
                for done, (file, outcome) in enumerate(outcomes, len(self.outcomes)):
                    for tell in filter(None, (advance, progress)):
                        tell(min(done + self.account.passed_over, total), total)
                    try:
                        if isinstance(outcome, InputError):
                            raise outcome
                        self._take(file, outcome)
                    except InputError as error:
                        self.account.refuse(file, error)
        if progress:
            progress(total, total)
        self.account.close()
        if self.change.head:
            self._drop_former_members()
            added = {key for key, outcome in self.outcomes.items() if outcome == "added"}
            self.report.warnings += possible_twins(self.ledger, added)
        counts = Counter(self.outcomes.values())
        self.report.added, self.report.replaced = counts["added"], counts["replaced"]
        self.report.unchanged = counts["unchanged"]

    def _set_aside_the_changed(
        self, sources: Iterable[Opened], waiting: IO[bytes], advance: Advance
    ) -> int:
        count, total = 0, len(self.account.files)
        for done, opened in enumerate(sources):
            advance(min(done + self.account.passed_over, total), total)
            if not self._is_unchanged(*opened):
                pickle.dump(opened, waiting)
                count += 1
        waiting.seek(0)
        return count

    def _is_unchanged(self, file: Found, source: Input) -> bool:
        path = os.fsencode(file.resolved)
        entry = self.ledger.by_fingerprint(
            fingerprint(source.kind, source.name, content_hash(source), path, source.options)
        )
        if entry is None or entry.key in self.outcomes or self.ledger.is_unreadable(entry):
            return False
        if self.ledger.repair(entry, source):
            self.report.warnings.append(f"{file.shown}: repaired the store's damaged copy of it")
        if entry.path != path:
            self.ledger.amend(entry.key, entry._replace(path=path))
        if entry.is_file:
            self._drop_former_selves(file, {entry.hash}, source.options)
        self.outcomes[entry.key] = "unchanged"
        return True

    def _take(self, file: Found, reading: ReadSource) -> None:
        if self.report.errors and not self.keep_going:
            return
        source, entry = reading.source, KeptSource.of(file.resolved, reading)
        former: list[KeptSource] = []
        if reading.page:
            winner, beaten = self._against_other_pages(entry)
        else:
            beaten = list(filter(None, [self.ledger.by_key(entry.key)]))
            hashes = {entry.hash, *(earlier.hash for earlier in beaten)}
            former = self._drop_former_selves(file, hashes, source.options)
            winner = None
            if reading.marks:
                winner, copies = self._against_other_copies(entry, source, reading.marks)
                beaten += copies
        is_new = all(self.outcomes.get(loser.key) == "added" for loser in [*beaten, *former])
        for loser in beaten:
            self._drop(loser, file)
        if winner:
            self.report.superseded += 1
            self.report.warnings.append(f"{file.shown}: superseded by {winner}, and not a source")
            return
        for path in Opened(file, source).imported_paths:
            if absorbed := self.ledger.by_key(file_key(path)):
                self._drop(absorbed, file)
        self.account.note(file, reading.remarks, reading.readings)
        if KINDS[source.kind].reviewed:
            self.report._to_review |= {*reading.benchmarks, source_iri(entry.hash)}
        self.change.put(entry, reading)
        if not beaten and any(old.name == source.name for old in former):
            self.outcomes[entry.key] = "unchanged"
        else:
            self.outcomes[entry.key] = "added" if is_new else "replaced"

    def _against_other_pages(self, page: KeptSource) -> tuple[str | None, list[KeptSource]]:
        """The copy that beats this one, or else the one that it beats."""
        if not (rival := self.ledger.by_key(page.key)):
            return None, []
        if page.updated != rival.updated:
            wins = (page.updated or "") > (rival.updated or "")
        else:
            is_later = page.key not in self.outcomes
            wins = is_later or (page.hash, page.name) > (rival.hash, rival.name)
        return (None, [rival]) if wins else (rival.shown, [])

    def _against_other_copies(
        self, paper: KeptSource, source: Input, marks: Marks
    ) -> tuple[str | None, list[KeptSource]]:
        """A copy that beats this one, if any, and those that it beats."""
        signs = [sign for sign in (marks.title, marks.hash) if sign]
        winner, beaten = None, []
        for sign in signs:
            standing, shown = self.identified.get(sign, (0, ""))
            if standing > marks.standing:
                winner = shown
            elif marks.identifier:
                self.identified[sign] = marks.standing, paper.shown
        for rival in self.ledger.copies_of(marks):
            if rival.key == paper.key:
                continue
            if self._beats(paper, source, marks, rival):
                beaten.append(rival)
            else:
                winner = rival.shown
        return winner, beaten

    def _beats(self, paper: KeptSource, source: Input, marks: Marks, rival: KeptSource) -> bool:
        if self.ledger.is_unreadable(rival) or not (its_marks := self.ledger.marks(rival)):
            return True
        try:
            theirs = precedence(rival.shown, self.ledger.kept(rival), its_marks)
        except InputError:
            return True
        ours = precedence(paper.shown, source, marks)
        is_an_edit = rival.key not in self.outcomes and (
            rival.hash != paper.hash or is_gone(rival.path)
        )
        return ours.edition >= theirs.edition if is_an_edit else ours > theirs

    def _drop(self, loser: KeptSource, winner: Found) -> None:
        self.change.drop(loser)
        if self.outcomes.pop(loser.key, None):
            self.report.superseded += 1
        if loser.shown != winner.resolved:
            self.report.warnings.append(
                f"{loser.shown}: superseded by {winner.shown}, and not a source"
            )

    def _drop_former_selves(
        self, file: Found, hashes: set[str], options: TableOptions
    ) -> list[KeptSource]:
        former = former_selves(self.ledger, hashes, options)
        for entry in former:
            self.change.drop(entry)
            self.report.warnings.append(f"{file.shown}: moved here from {entry.shown}")
        return former

    def _drop_former_members(self) -> None:
        """An archive that is built again replaces all that it held."""
        for archive in () if self.report.errors else self.account.archives:
            for entry in self.ledger.within(archive.resolved):
                if entry.key not in self.outcomes:
                    self.change.drop(entry)
                    self.report.warnings.append(f"{entry.shown}: no longer a source of its archive")
