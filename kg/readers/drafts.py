"""Reading the drafts and tables that a user names, without building them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from kg import readers
from kg.document.article import Article
from kg.errors import InputError, KgError
from kg.formats.latex.source import is_document, uncommented
from kg.prose import located
from kg.readers.copies import is_typeset
from kg.readers.files import Found, find, papers_or_source
from kg.readers.paper import read_with_article
from kg.records import Document, Input, TableOptions

_LEVELS_UP = 3


class Draft(NamedTuple):
    """A table that is no paper has no `article`."""

    file: Found
    source: Input
    document: Document
    article: Article | None = None

    def line(self, path: str, number: int | None) -> str:
        """A line as it was typed, with its comment. `path` is that of any of the draft's files."""
        parts = {self.file.path_of(name): data for name, data in self.source.imports.items()}
        lines = parts.get(path, self.source.content).splitlines()
        return lines[number - 1].decode(errors="replace") if number and number <= len(lines) else ""


def drafts_at(paths: Sequence[str], store: str) -> list[Draft]:
    """A folder stands for its LaTeX papers, or else for its PDFs, which may be others' papers."""
    wholes = [whole for path in paths for whole in _papers_that_include(path) or [path]]
    found = find(wholes, store, TableOptions()).files
    if any(file.resolved.endswith(".tex") and not file.named for file in found):
        files = [file for file in found if file.named or file.resolved.endswith(".tex")]
    else:
        files = [file for file in found if file.named or is_typeset(file.resolved)]
    if not (drafts := list(_read(files))):
        raise KgError(f"{', '.join(paths)} holds no paper. Name the file to check.")
    return drafts


def _papers_that_include(path: str) -> list[str]:
    """A section or a bibliography stands for its paper, whose main file is beside it or above."""
    part = Path(path)
    if part.suffix.lower() not in (".tex", ".bib") or not part.is_file() or _is_a_main_file(part):
        return []
    for folder in (part.parent.joinpath(*[os.pardir] * up) for up in range(_LEVELS_UP + 1)):
        near = sorted((*folder.glob("*.tex"), *folder.glob("*/*.tex")))
        mains = (os.path.normpath(main) for main in near if _is_a_main_file(main))
        if including := [main for main in mains if os.path.realpath(part) in _parts_of(main)]:
            return including
        if (folder / ".git").exists():
            break
    return []


def _is_a_main_file(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and is_document(uncommented(path.read_text(errors="replace")))
    return False


def _parts_of(main: str) -> set[str]:
    with suppress(InputError):
        opened = papers_or_source(Found(main, os.path.realpath(main), True), TableOptions())
        return {os.path.realpath(path) for paper in opened for path in paper.imported_paths}
    return set()


def papers_at(paths: Sequence[str], store: str) -> list[Document]:
    """What a build would read of them. It is for the build to say why a file cannot be read."""
    documents = []
    for file in find(paths, store, TableOptions()).files:
        if file.named or file.resolved.endswith(".tex") or is_typeset(file.resolved):
            with suppress(KgError):
                documents += [draft.document for draft in _read([file])]
    return documents


def _read(files: list[Found]) -> Iterator[Draft]:
    for file in files:
        sources = []
        with _located(file):
            sources = papers_or_source(file, TableOptions())
        for main, source in sources:
            with _located(main):
                is_a_paper = source.kind == "paper"
                read = read_with_article(source) if is_a_paper else (readers.read(source), None)
                yield Draft(main, source, *read)


@contextmanager
def _located(file: Found) -> Iterator[None]:
    """A file that was only found, and is no source, is passed over."""
    try:
        yield
    except InputError as error:
        if file.named or not isinstance(error, readers.UnknownKindError):
            raise KgError(f"{located(file.path_of(error.file), error.line)}: {error}") from error
