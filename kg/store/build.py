"""The two changes that a user can ask for: building files, and removing sources."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing

from kg.errors import KgError, NotFoundError
from kg.readers.archives import ENDINGS as ARCHIVES
from kg.records import TableOptions
from kg.reports import BuildReport
from kg.store import recipe
from kg.store.admission import Admission
from kg.store.folder import Folder
from kg.store.head import current, read_head, reading
from kg.store.ledger import KeptSource
from kg.store.rebuild import rebuild
from kg.store.reporting import Account
from kg.store.transaction import Transaction, transaction
from kg.store.workers import Workers
from kg.watcher import Watcher


def _up_to_date(
    folder: Folder,
    on_wait: Callable[[], None] | None,
    watcher: Watcher,
    workers: Workers | None = None,
) -> AbstractContextManager[Transaction]:
    """An upgrade is a change of its own, so that `kg diff` shows what the user changed."""
    if folder.exists() and folder.generations():
        with reading(folder) as ledger:
            head = read_head(ledger)
        if head and not recipe.is_current(head.recipe):
            rebuild(folder, watcher, on_wait, workers)
    return transaction(folder, on_wait, watcher, workers)


def build(
    folder: Folder,
    paths: Sequence[str],
    options: TableOptions,
    keep_going: bool,
    progress: Callable[[int, int], None] | None,
    on_wait: Callable[[], None] | None,
    watcher: Watcher,
    cluster: str | None,
) -> BuildReport:
    with (
        closing(Workers(cluster)) as workers,
        _up_to_date(folder, on_wait, watcher, workers) as change,
    ):
        account = Account(paths, options, folder.path)
        Admission(change, account, keep_going).run(workers, watcher, progress)
        # Their memory is wanted for deriving.
        workers.close()
        report = account.report
        if report.errors and not keep_going:
            raise KgError(
                "\n".join(report.errors) + f"\nNothing was written, because {len(report.errors)} "
                "of the files cannot be read. To load the others, add --keep-going."
            )
        if report.files == report.skipped + report.included:
            cause = f"Found no file that kg reads in {', '.join(paths)} ({report.skipped} skipped)."
            raise KgError("\n".join([*report.warnings, cause]))
    return report


def remove(
    folder: Folder,
    names: Sequence[str],
    purge: bool,
    on_wait: Callable[[], None] | None,
    watcher: Watcher,
) -> list[str]:
    current(folder)
    with _up_to_date(folder, on_wait, watcher) as change:
        entries = change.ledger.entries()
        doomed = {entry.key: entry for name in names for entry in _meant(name, entries)}
        for entry in list(doomed.values()):
            doomed |= {copy.key: copy for copy in change.ledger.copies_set_aside_for(entry)}
        for entry in doomed.values():
            change.drop(entry)
        change.erase(purge)
    if purge and len(folder.generations()) > 1:
        watcher.tell(
            "Another program still reads the old graph, so its files remain. "
            "Run `kg remove --purge` again when it has finished."
        )
    return [entry.name for entry in doomed.values()]


def _meant(name: str, entries: list[KeptSource]) -> list[KeptSource]:
    """The sources at a path, else the one with that name or ID, else those within it."""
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
    if not listed and not below and "/" not in name and name.lower().endswith(ARCHIVES):
        below = [entry for entry in entries if f"/{name}/" in entry.shown]
    if not listed and not below:
        raise NotFoundError(f'No source is "{name}", so nothing was removed. See `kg sources`.')
    return listed or below
