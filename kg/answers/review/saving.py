"""Adding to a curator's file. Every byte that it held stays, and it is never half written."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from kg.atomic import replacing
from kg.claims import Correction
from kg.errors import InputError, KgError
from kg.formats.content import GZIP_MAGIC
from kg.prose import located
from kg.readers import corrections
from kg.records import Input
from kg.store.folder import lock
from kg.store.head import reading
from kg.store.ledger import Ledger
from kg.store.snapshot import Snapshot


def entries_in(content: bytes, name: str) -> tuple[Correction, ...]:
    try:
        return corrections.read(Input("corrections", name, content)).corrections
    except InputError as error:
        raise KgError(f"{located(name, error.line, None, None)}: {error}") from error


@contextmanager
def _held(path: str) -> Iterator[bytes]:
    """The file's content, which another review cannot change until the block ends."""
    folder, is_there = os.path.dirname(os.path.realpath(path)), os.path.exists(path)
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise KgError(f"{path} cannot be written, since its folder is missing or read-only.")
    if is_there and not (os.path.isfile(path) and os.access(path, os.R_OK | os.W_OK)):
        raise KgError(f"{path} is no file that can be written. Name another for the corrections.")
    descriptor = lock(folder, fcntl.LOCK_EX)
    try:
        content = b""
        if os.path.exists(path):
            with open(path, "rb") as stream:
                content = stream.read(corrections.LIMIT + 1)
        if content.startswith(GZIP_MAGIC):
            raise KgError(f"{path} is compressed, so nothing can be added to it.")
        yield content
    finally:
        os.close(descriptor)


def has_entries(path: str) -> bool:
    """It refuses a file that holds anything but corrections and comments."""
    with _held(path) as content:
        return bool(entries_in(content, path))


def append(path: str, text: str) -> bytes:
    """Returns what was added, with the file's own line ends."""
    if not entries_in(text.encode(errors="replace"), "The correction"):
        raise KgError("The text holds no correction.")
    with _held(path) as content:
        entries_in(content, path)
        gap = "" if not content else "\n" if content.endswith(b"\n") else "\n\n"
        added = f"{gap}{text.strip()}\n".replace("\r\n", "\n").encode(errors="replace")
        added = added.replace(b"\n", b"\r\n") if b"\r\n" in content else added
        # A list that is written inline, as in `role = [{...}]`, cannot be added to.
        entries_in(content + added, f"{path} with the new entry")
        with replacing(path) as stream:
            stream.write(content + added)
    return added


def take_back(path: str, added: bytes) -> None:
    with _held(path) as content:
        if not content.endswith(added):
            raise KgError(f"{path} has been edited since. Delete the entry there, and build it.")
        with replacing(path) as stream:
            stream.write(content.removesuffix(added))


def is_a_source(graph: Snapshot, path: str) -> bool:
    with reading(graph.folder) as connection:
        kept = {entry.path for entry in Ledger(connection).entries()}
    return os.fsencode(os.path.realpath(path)) in kept
