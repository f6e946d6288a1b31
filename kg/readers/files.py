"""Finding the files under the paths that a user gave, and opening each as one source."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from kg.errors import InputError
from kg.identity import text
from kg.parsing.content import HEAD, MIB, too_large
from kg.readers import KINDS, Gathered, UnknownKindError, kind_of, options_for, reader
from kg.records import Input, TableOptions

SAMPLE = os.path.join(import_module("kg.data").__path__[0], "sample")
FILE_LIMIT = 512 * MIB


class Found(NamedTuple):
    """`shown` is the path as the user would write it; `named` is false inside a folder."""

    shown: str
    resolved: str
    named: bool

    def path_of(self, part: str | None) -> str:
        """A file that this one includes: beside it, or else inside it if it is an archive."""
        if not part:
            return self.shown
        is_an_archive = self.shown.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz"))
        return os.path.join(self.shown if is_an_archive else os.path.dirname(self.shown), part)


def find(paths: Iterable[str], store: str) -> list[Found]:
    """Each file once, in a fixed order. Hidden entries and stores are not looked into."""
    found: dict[str, Found] = {}
    for path in paths:
        real = os.path.realpath(path)
        if os.path.isdir(real):
            for file in _walk(path, real, os.path.realpath(store)):
                found.setdefault(file.resolved, file)
        else:
            found[real] = Found(path, real, True)
    return list(found.values())


def _walk(shown: str, real: str, store: str) -> Iterator[Found]:
    if real == store:
        return
    try:
        entries = sorted(os.scandir(real), key=lambda entry: entry.name)
    except OSError:
        # Opening it as a file will give the user the cause.
        yield Found(shown, real, True)
        return
    for entry in entries:
        if entry.name.startswith(".") and entry.name != ".eval_results":
            continue
        path = os.path.join(shown, entry.name)
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(path, entry.path, store)
        else:
            yield Found(path, os.path.realpath(entry) if entry.is_symlink() else entry.path, False)


def open_source(file: Found, options: TableOptions) -> Input:
    name = text(os.path.basename(file.shown))
    try:
        if os.path.isdir(file.resolved) and file.named:
            os.listdir(file.resolved)
        if not os.path.isfile(file.resolved):
            os.stat(file.resolved)
            raise UnknownKindError("this is not a regular file.")
        with open(file.resolved, "rb", buffering=0) as stream:
            size = os.fstat(stream.fileno()).st_size
            content = stream.read(min(size, HEAD))
            kind = kind_of(name, content, options, file.named)
            if size > FILE_LIMIT:
                raise too_large(FILE_LIMIT)
            content += stream.readall()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from error
    kept = reader(kind).gather(file.resolved, content) if KINDS[kind].gathers else Gathered(content)
    options = replace(options_for(kind, options), subject=kept.subject and text(kept.subject))
    return Input(kind, name, kept.content, kept.imports, options)


def without_imports(files: list[Found], options: TableOptions) -> list[Found]:
    """An index and its imports are one source, so the imports are not sources too."""
    endings = tuple(ending for kind in KINDS.values() for ending in kind.indexes)
    imports: dict[str, list[str]] = {}
    for file in files if len(files) > 1 else ():
        if file.resolved.lower().endswith(endings):
            with suppress(InputError):
                imports[file.resolved] = imported_paths(file, open_source(file, options))
    covered: set[str] = set()
    # Largest first, so that of two files that import each other one stays.
    for index in sorted(imports, key=lambda path: -len(imports[path])):
        if index not in covered:
            covered.update(imports[index])
    for name, kind in KINDS.items():
        parts = [f.resolved for f in files if not f.named and f.resolved.endswith(kind.has_parts)]
        covered |= {*parts} - reader(name).main_files(parts) if parts else set()
    return [file for file in files if file.resolved not in covered]


def imported_paths(file: Found, source: Input) -> list[str]:
    folder = os.path.dirname(file.resolved)
    return [os.path.join(folder, name) for name in source.imports]
