"""Reading the drafts and tables that a user names, without building them."""

import os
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

    def path_of(self, part: str | None) -> str:
        """A file of the draft, as its user would open it. One inside an archive has no folder."""
        if not part:
            return self.file.shown
        is_loose = self.file.shown.endswith(".tex")
        return os.path.join(os.path.dirname(self.file.shown), part) if is_loose else part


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
