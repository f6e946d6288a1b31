"""What a build tells the user of each file, and a rehearsal that only tells."""

import os
from collections.abc import Sequence

from kg import readers
from kg.errors import InputError
from kg.readers import UnknownKindError, mteb
from kg.readers.files import Found, find, open_source, without_imports
from kg.records import Place, Remark, TableOptions
from kg.reports import BuildReport

_REMARKS_SHOWN = 5
_DATA_SUFFIXES = (".csv", ".tsv", ".json", ".gz", ".toml", ".yml", ".yaml", ".xlsx")


def _where(file: Found, place: Place) -> str:
    shown = file.path_of(place.file)
    if place.path:
        return f"{shown} at {place.path}"
    return f"{shown}:{place.line}" if place.line else shown


def note(
    report: BuildReport, file: Found, remarks: Sequence[Remark], readings: Sequence[Remark]
) -> None:
    report.readings += [f"{_where(file, one.place)}: {one.cause}" for one in readings]
    report.dirty_rows += len({remark.place for remark in remarks if remark.dirty})
    for remark in remarks[:_REMARKS_SHOWN]:
        report.warnings.append(f"{_where(file, remark.place)}: {remark.cause}")
    if len(remarks) > _REMARKS_SHOWN:
        more = len(remarks) - _REMARKS_SHOWN
        report.warnings.append(f"{file.shown}: and {more} more warnings")


def refuse(report: BuildReport, file: Found, error: InputError) -> None:
    where = _where(file, Place(error.line, file=error.file))
    if file.named or not isinstance(error, UnknownKindError):
        report.errors.append(f"{where}: {error}")
        return
    report.skipped += 1
    if os.path.basename(file.shown) == mteb.META:
        return
    # Nobody expects a licence to load, but they may well expect it of a table.
    if file.shown.lower().endswith(_DATA_SUFFIXES) or (
        "UTF-8" in str(error) and file.shown.endswith(".md")
    ):
        report.warnings.append(f"{where}: skipped: {error}")


def rehearse(paths: Sequence[str], options: TableOptions, store: str) -> BuildReport:
    report = BuildReport()
    for file in without_imports(find(paths, store), options):
        try:
            document = readers.read(source := open_source(file, options))
        except InputError as error:
            refuse(report, file, error)
            continue
        results = [result for one in document.benchmarks for result in one.results]
        scores = sum(len(result.scores) for result in results)
        said = Remark(f"{source.kind}; results: {len(results):,}; values: {scores:,}")
        note(report, file, document.remarks, (said, *document.readings))
    return report
