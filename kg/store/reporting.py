"""What a build tells the user of each file, and a rehearsal that only tells."""

import os
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

from kg import readers
from kg.document.locator import Locator
from kg.errors import InputError
from kg.prose import located, some
from kg.readers import UnknownKindError
from kg.readers.files import Contents, Found, Opened, find, open_file
from kg.records import Remark, TableOptions
from kg.reports import BuildReport
from kg.store.workers import Workers

_REMARKS_SHOWN = 5


class Account:
    """Every file under some paths. Each is given out as a source, or is entered in the report."""

    def __init__(self, paths: Sequence[str], options: TableOptions, store: str) -> None:
        self.report = BuildReport()
        self._options = options
        self._skipped: list[tuple[Found, InputError]] = []
        self._imported: set[str] = set()
        self._enter(found := find(paths, store, options))
        self.files = found.files
        # How many of them have turned out to hold no source.
        self.passed_over = 0
        self.archives = found.bulk_tars

    def sources(self, workers: Workers) -> Iterator[Opened]:
        job = partial(open_file, options=self._options)
        for file, contents in workers.map(job, self.files, _size_of, Found.sendable):
            if isinstance(contents, InputError):
                self.refuse(file, contents)
                self.passed_over += 1
                continue
            self._enter(contents)
            inner = (opened.file.resolved for opened in contents.sources)
            if not file.member and all(path.startswith(f"{file.resolved}/") for path in inner):
                self.archives.append(file)
            for opened in contents.sources:
                self._imported.update(() if file.member else opened.imported_paths)
                yield opened

    def _enter(self, contents: Contents) -> None:
        self.report.included += len(contents.parts)
        for file, error in contents.refused:
            self.refuse(file, error)

    def close(self) -> None:
        """Name the skipped files. Those of one folder that share a reason share a line."""
        alike, attached = defaultdict(list), defaultdict(list)
        for file, error in self._skipped:
            if file.resolved in self._imported:
                self.report.included += 1
            elif file.library:
                attached[file.library, str(error)].append(file.shown)
                self.report.skipped += 1
            else:
                folder, name = os.path.split(file.shown)
                alike[folder, str(error)].append(name)
                self.report.skipped += 1
        for (folder, reason), names in sorted(alike.items()):
            listed = os.path.join(folder, ", ".join(sorted(names)))
            self.report.warnings.append(f"{listed}: skipped: {reason}")
        for (library, reason), names in sorted(attached.items()):
            listed = some(sorted(names), _REMARKS_SHOWN)
            self.report.warnings.append(f"{listed} (in {library}): skipped: {reason}")

    def refuse(self, file: Found, error: InputError) -> None:
        # Nobody can mend one paper of a bulk tar, so it never fails the build.
        if file.member or (isinstance(error, UnknownKindError) and not file.named):
            self._skipped.append((file, error))
        else:
            where = _where(file, Locator(error.line, file=error.file))
            insort(self.report.errors, f"{where}: {error}")

    def note(self, file: Found, remarks: Sequence[Remark], readings: Sequence[Remark]) -> None:
        report = self.report
        report.readings += [f"{_where(file, said.place)}: {said.cause}" for said in readings]
        report.dirty_rows += len({remark.place for remark in remarks if remark.dirty})
        for remark in remarks[:_REMARKS_SHOWN]:
            report.warnings.append(f"{_where(file, remark.place)}: {remark.cause}")
        if len(remarks) > _REMARKS_SHOWN:
            more = len(remarks) - _REMARKS_SHOWN
            report.warnings.append(f"{file.shown}: and {more} more warnings")


def _size_of(file: Found) -> int:
    with suppress(OSError):
        return file.member.size if file.member else os.path.getsize(file.resolved)
    return 0


def _where(file: Found, place: Locator) -> str:
    line = None if place.path else place.line
    return located(file.path_of(place.file), line, place.page, place.path)


def rehearse(paths: Sequence[str], options: TableOptions, store: str) -> BuildReport:
    account = Account(paths, options, store)
    with closing(Workers()) as workers:
        for file, source in account.sources(workers):
            try:
                document = readers.read(source)
            except InputError as error:
                account.refuse(file, error)
                continue
            results = [result for table in document.benchmarks for result in table.results]
            scores = sum(len(result.scores) for result in results)
            said = Remark(f"{source.kind}; results: {len(results):,}; values: {scores:,}")
            account.note(file, document.remarks, (said, *document.readings))
    account.close()
    return account.report
