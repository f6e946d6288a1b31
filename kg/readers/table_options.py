"""Checking what a user says of their tables, before any file is opened."""

from kg.errors import KgError
from kg.identity import unshort
from kg.records import TableOptions


def checked(
    task: str | None,
    dataset: str | None,
    benchmark: str | None,
    method_column: str | None,
    metric_columns: tuple[str, ...],
    setting_columns: tuple[str, ...],
    encoding: str | None,
) -> TableOptions:
    try:
        b"kg".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError) as error:
        raise KgError(
            f'"{encoding}" is no text encoding. Try cp1252, latin-1 or utf-16.'
        ) from error
    benchmark = benchmark and unshort(benchmark, "sota")
    return TableOptions(
        task, dataset, benchmark, method_column, metric_columns, setting_columns, encoding
    )
