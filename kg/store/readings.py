"""What the readers made of each paper, which a stopped build or an upgrade need not read again.

A reading is a file that is named after all that decides it. It is no part of any change: it is
written at once, and one that is lost or torn only costs the time to read its paper again.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from functools import cache

from msgspec import MsgspecError, defstruct, msgpack, structs
from xxhash import xxh3_128_hexdigest

from kg import readers
from kg.records import Document, Input, TableOptions
from kg.store.compression import ZstdError, compressed, decompressed

# Other kinds are read about as quickly as a kept reading is.
KEPT_KIND = "paper"


@cache
def _decoder() -> msgpack.Decoder:  # type: ignore[type-arg]
    """A store may come from anyone, so this is no pickle. No paper holds corrections."""
    typed = [(field.name, field.type) for field in fields(Document) if field.name != "corrections"]
    return msgpack.Decoder(defstruct("Reading", typed))


def _unpacked(packed: bytes) -> Document:
    return Document(**structs.asdict(_decoder().decode(decompressed(packed))))


def document_of(source: Input, kept: bytes | None) -> tuple[Document, bytes | None]:
    """What the source says, and a reading to keep if `kept` would not do."""
    with suppress(MsgspecError, ZstdError):
        if kept:
            return _unpacked(kept), None
    document = readers.read(source)
    with suppress(MsgspecError, UnicodeError):
        if source.kind == KEPT_KIND:
            # Unpacked at once, so that a build that goes on from it gives the very same graph.
            packed = compressed(msgpack.encode(document), 6)
            return _unpacked(packed), packed
    return document, None


class Readings:
    """`used` has the names of those that this change has asked for."""

    def __init__(self, folder: str, readers_digest: str) -> None:
        self._folder, self._readers = folder, readers_digest
        self.used: set[str] = set()
        self.found = self.written = 0

    def name(self, file_name: str, hashed: str, options: TableOptions) -> str:
        return f"{self._readers}-{xxh3_128_hexdigest(ascii((file_name, hashed, options)).encode())}"

    def get(self, name: str) -> bytes | None:
        self.used.add(name)
        with suppress(OSError), open(os.path.join(self._folder, name), "rb") as stream:
            self.found += 1
            return stream.read()
        return None

    def keep(self, name: str, packed: bytes) -> None:
        os.makedirs(self._folder, exist_ok=True)
        # It may be a hard link into a backup.
        self._delete([name])
        with open(os.path.join(self._folder, name), "wb") as stream:
            stream.write(packed)
        self.written += 1

    def names(self) -> set[str]:
        return set(os.listdir(self._folder)) if os.path.isdir(self._folder) else set()

    def keep_only(self, names: Iterable[str]) -> None:
        self._delete(self.names().difference(names))

    def drop_those_of_other_readers(self) -> None:
        self._delete(name for name in self.names() if not name.startswith(self._readers))

    def _delete(self, names: Iterable[str]) -> None:
        for name in names:
            with suppress(FileNotFoundError):
                os.remove(os.path.join(self._folder, name))
