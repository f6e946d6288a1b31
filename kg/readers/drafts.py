"""Reading the drafts and tables that a user names, without building them."""

from collections.abc import Sequence
from typing import NamedTuple

from kg import readers
from kg.errors import InputError, KgError
from kg.readers.files import Found, find, open_source, without_imports
from kg.records import Document, Input, TableOptions


class Draft(NamedTuple):
    file: Found
    source: Input
    document: Document


def drafts_at(paths: Sequence[str], store: str) -> list[Draft]:
    """A folder stands for its papers. A file that another of them includes is not read twice."""
    files = without_imports(find(paths, store), TableOptions())
    if not (files := [file for file in files if file.named or file.resolved.endswith(".tex")]):
        raise KgError(f"{', '.join(paths)} holds no paper. Name the file to check.")
    return [_read(file) for file in files]


def _read(file: Found) -> Draft:
    try:
        source = open_source(file, TableOptions())
        return Draft(file, source, readers.read(source))
    except InputError as error:
        raise KgError(f"{error.file or file.shown}:{error.line or 1}: {error}") from error
