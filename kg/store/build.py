"""Deciding what each file means for the store: new, a replacement, unchanged, outdated or bad."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from math import inf

from kg.errors import InputError, KgError, NotFoundError
from kg.mapping.statements import content_hash, source_iri
from kg.readers import KINDS
from kg.readers.bundle import arxiv_name_in
from kg.readers.files import Found, find, imported_paths, open_source, without_imports
from kg.records import TableOptions
from kg.reports import BuildReport
from kg.store import recipe
from kg.store.folder import Folder
from kg.store.head import current, read_head, reading
from kg.store.intake import ReadSource, read, read_ahead
from kg.store.ledger import KeptSource, file_key, fingerprint
from kg.store.moves import former_selves, possible_twins
from kg.store.rebuild import rebuild
from kg.store.reporting import note, refuse
from kg.store.transaction import Transaction, transaction
from kg.watcher import Watcher


def _up_to_date(
    folder: Folder, on_wait: Callable[[], None] | None, watcher: Watcher
) -> AbstractContextManager[Transaction]:
    """An upgrade is a change of its own, so that `kg diff` shows what the user changed."""
    if folder.exists() and folder.generations():
        with reading(folder) as ledger:
            head = read_head(ledger)
        if head and head.recipe != recipe.digest():
            rebuild(folder, watcher, on_wait)
    return transaction(folder, on_wait, watcher)


def build(
    folder: Folder,
    paths: Sequence[str],
    options: TableOptions,
    keep_going: bool,
    progress: Callable[[int, int], None] | None,
    on_wait: Callable[[], None] | None,
    watcher: Watcher,
) -> BuildReport:
    with _up_to_date(folder, on_wait, watcher) as change:
        report = _Build(change, options, keep_going).run(
            find(paths, folder.path), progress or (lambda done, total: None)
        )
        if report.errors and not keep_going:
            raise KgError(
                "\n".join(report.errors) + f"\nNothing was written, because {len(report.errors)} "
                "of the files cannot be read. To load the others, add --keep-going."
            )
        if not (
            report.errors
            or report.added
            or report.replaced
            or report.unchanged
            or report.superseded
        ):
            cause = f"Found no file that kg reads in {', '.join(paths)} ({report.skipped} skipped)."
            raise KgError("\n".join([*report.warnings, cause]))
    return report


def remove(
    folder: Folder, names: Sequence[str], on_wait: Callable[[], None] | None, watcher: Watcher
) -> list[str]:
    current(folder)
    with _up_to_date(folder, on_wait, watcher) as change:
        entries = change.ledger.entries()
        doomed = {entry.key: entry for name in names for entry in _meant(name, entries)}
        for entry in doomed.values():
            change.drop(entry)
    return [entry.name for entry in doomed.values()]


def _meant(name: str, entries: list[KeptSource]) -> list[KeptSource]:
    """The sources at a path, else the one with that name or ID, else those under a folder."""
    path = os.fsencode(os.path.realpath(name))
    if at_path := [entry for entry in entries if entry.path == path]:
        return at_path
    listed = [
        entry
        for entry in entries
        if entry.name == name or (len(name) >= 8 and entry.hash.startswith(name))
    ]
    if len(listed) > 1:
        choices = "".join(f"\n  {entry.hash[:12]}  {entry.shown}" for entry in listed)
        raise KgError(f'{len(listed)} sources go by "{name}". Give the ID or the path:{choices}')
    below = [entry for entry in entries if name and entry.path.startswith(path + b"/")]
    if not listed and not below:
        raise NotFoundError(f'No source is "{name}", so nothing was removed. See `kg sources`.')
    return listed or below


class _Build:
    def __init__(self, change: Transaction, options: TableOptions, keep_going: bool) -> None:
        self.change, self.options, self.keep_going = change, options, keep_going
        self.report = BuildReport()
        # For each source met in this build: whether it was added, replaced or unchanged.
        self.outcomes: dict[bytes, str] = {}

    def run(self, files: list[Found], progress: Callable[[int, int], None]) -> BuildReport:
        files = without_imports(files, self.options)
        total = len(files)
        # Unchanged pages go first: they count as part of this build when a copy ties with them.
        if self.change.head:
            files = [file for file in files if not self._is_unchanged(file)]
        with closing(read_ahead(files, self.options)) as readings:
            for done, file in enumerate(files, total - len(files)):
                progress(done, total)
                try:
                    self._take(file, next(readings) or read(open_source(file, self.options)))
                except InputError as error:
                    refuse(self.report, file, error)
        progress(total, total)
        if self.change.head:
            added = {key for key, outcome in self.outcomes.items() if outcome == "added"}
            self.report.warnings += possible_twins(self.change.ledger, added)
        outcomes = list(self.outcomes.values())
        self.report.added = outcomes.count("added")
        self.report.replaced = outcomes.count("replaced")
        self.report.unchanged = outcomes.count("unchanged")
        return self.report

    def _is_unchanged(self, file: Found) -> bool:
        try:
            source = open_source(file, self.options)
        except InputError:
            return False
        ledger, path = self.change.ledger, os.fsencode(file.resolved)
        entry = ledger.by_fingerprint(
            fingerprint(source.kind, source.name, content_hash(source), path, source.options)
        )
        if entry is None or entry.key in self.outcomes or ledger.is_unreadable(entry):
            return False
        if ledger.repair(entry, source):
            self.report.warnings.append(f"{file.shown}: repaired the store's damaged copy of it")
        if entry.path != path:
            ledger.amend(entry.key, entry._replace(path=path))
        if entry.is_file:
            self._drop_former_selves(file, {entry.hash}, source.options)
        self.outcomes[entry.key] = "unchanged"
        return True

    def _take(self, file: Found, reading: ReadSource) -> None:
        note(self.report, file, reading.remarks, reading.readings)
        if self.report.errors and not self.keep_going:
            return
        source, page, hashed = reading.source, reading.page, reading.hash
        key = (
            f"page {page.url} {page.number} {page.metric}".encode()
            if page
            else file_key(file.resolved)
        )
        entry = KeptSource(
            key=key,
            fingerprint=fingerprint(
                source.kind, source.name, hashed, os.fsencode(file.resolved), source.options
            ),
            kind=source.kind,
            name=source.name,
            path=os.fsencode(file.resolved),
            hash=hashed,
            updated=page.updated if page else None,
        )
        rival = self.change.ledger.by_key(key)
        if rival and page and not self._beats(entry, rival):
            self._supersede(file.shown, rival.shown)
            return
        if source.kind == "paper" and not self._is_the_latest_version(entry):
            return
        if rival:
            self.change.drop(rival)
            if rival.path != entry.path:
                self._supersede(rival.shown, file.shown, count=key in self.outcomes)
        for path in imported_paths(file, source):
            if absorbed := self.change.ledger.by_key(file_key(path)):
                self.change.drop(absorbed)
                self._supersede(absorbed.shown, file.shown)
        if KINDS[source.kind].reviewed:
            self.report._to_review |= {*reading.benchmarks, source_iri(hashed)}
        hashes = {hashed, rival.hash} if rival else {hashed}
        former = [] if page else self._drop_former_selves(file, hashes, source.options)
        self.change.put(entry, reading)
        if former and not rival:
            is_same = any(old.name == source.name for old in former)
            self.outcomes[key] = "unchanged" if is_same else "replaced"
        else:
            is_new = not rival or self.outcomes.get(key) == "added"
            self.outcomes[key] = "added" if is_new else "replaced"

    def _is_the_latest_version(self, paper: KeptSource) -> bool:
        """Earlier versions of the paper are dropped. A name with no version is of the latest."""
        if not (ours := arxiv_name_in(paper.shown)):
            return True
        for entry in self.change.ledger.papers_under(ours.id.rpartition("/")[2]):
            theirs = arxiv_name_in(entry.shown)
            if not theirs or theirs.id != ours.id or theirs.version == ours.version:
                continue
            if (theirs.version or inf) > (ours.version or inf):
                self._supersede(paper.shown, entry.shown)
                return False
            self.change.drop(entry)
            self._supersede(entry.shown, paper.shown)
            self.outcomes.pop(entry.key, None)
        return True

    def _drop_former_selves(
        self, file: Found, hashes: set[str], options: TableOptions
    ) -> list[KeptSource]:
        former = former_selves(self.change.ledger, hashes, options)
        for entry in former:
            self.change.drop(entry)
            self.report.warnings.append(f"{file.shown}: moved here from {entry.shown}")
        return former

    def _beats(self, page: KeptSource, rival: KeptSource) -> bool:
        if page.updated != rival.updated:
            return (page.updated or "") > (rival.updated or "")
        return page.key not in self.outcomes or (page.hash, page.name) > (rival.hash, rival.name)

    def _supersede(self, loser: str, winner: str, count: bool = True) -> None:
        self.report.superseded += count
        self.report.warnings.append(f"{loser}: superseded by {winner}, and not a source")
