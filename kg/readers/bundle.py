"""A paper's source on the disk: which file is the main one, and which others it uses."""

import io
import lzma
import os
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, NamedTuple

from kg.errors import InputError
from kg.lexicon import words
from kg.parsing.content import MIB, too_large, unpacked

ZIP = b"PK\x03\x04"
UNPACKED_LIMIT = 512 * MIB
TEXT_LIMIT = 128 * MIB
MEMBER_LIMIT = 10_000
_TEXT_FILES = (".tex", ".bbl", ".bib", ".sty", ".ltx", ".txt", ".inc", ".tab")
# What tarfile and zipfile raise for an archive that is cut short, altered or encrypted.
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)
_ARXIV_ID = re.compile(r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?:v(\d{1,3}))?(?!\d)")

Files = Callable[[str], bytes | None]


class ArxivName(NamedTuple):
    """`folder` is the one that bears the ID, or else the one that holds the file that does."""

    id: str
    version: int | None
    folder: str


@lru_cache(maxsize=16384)
def arxiv_name_in(path: str) -> ArxivName | None:
    """The ID in a file's name, or else in that of its folder or the one above."""
    folder, name = os.path.split(path)
    # `kg fetch` saves an ID of before 2007, such as cs/0101001, as cs_0101001.
    if old := re.match(r"([a-z-]+)_([09]\d[01]\d{4})(?:v(\d{1,3}))?\.t", name):
        return ArxivName(f"{old[1]}/{old[2]}", int(old[3]) if old[3] else None, folder)
    for named, holder in (
        (name, folder),
        *((one.name, str(one)) for one in Path(path).parents[:2]),
    ):
        if found := _ARXIV_ID.search(named):
            return ArxivName(found[1], int(found[2]) if found[2] else None, holder)
    return None


def arxiv_id_at(path: str) -> str | None:
    return found.id if (found := arxiv_name_in(path)) else None


def is_main(content: bytes) -> bool:
    if b"\\document" not in content:
        return False
    is_part = re.search(rb"\\documentclass[^{]*\{(?:standalone|subfiles)\}", content)
    return bool(re.search(rb"(?m)^[^%\n]*\\document(?:class|style)", content)) and not is_part


def is_aside(name: str) -> bool:
    return any(word in name.casefold() for word in words("aside-file"))


def likelihood(name: str, content: bytes, has: Callable[[str], bool]) -> tuple[object, ...]:
    """Of several main files, the paper's has a bibliography made, is no supplement, and is long."""
    size = len(content) + 5000 * len(re.findall(rb"(?m)^[^%\n]*\\(?:input|include)\b", content))
    return -name.count("/"), not is_aside(name), has(f"{name.rpartition('.')[0]}.bbl"), size, name


def in_folder(folder: str) -> Files:
    def opened(name: str) -> bytes | None:
        if "\0" in name:
            return None
        path = os.path.realpath(os.path.join(folder, name))
        if os.path.commonpath([folder, path]) != folder or not os.path.isfile(path):
            return None
        if os.path.getsize(path) > TEXT_LIMIT:
            raise too_large(TEXT_LIMIT, name)
        with open(path, "rb") as stream:
            return stream.read()

    return opened


def in_archive(content: bytes) -> tuple[str, bytes, Files]:
    """The main file's name and content, and the other files by their paths from its folder."""
    members = _members(content)
    mains = [
        name for name, text in members.items() if name.endswith((".tex", ".ltx")) and is_main(text)
    ]
    if not mains:
        raise InputError("the archive has no LaTeX file with a \\documentclass.")
    # As in a folder, of several folders that hold a paper the first is read.
    proper = [name for name in mains if not is_aside(name)] or mains
    top = min(map(posixpath.dirname, proper), key=lambda one: (one.count("/"), one))
    mains = [name for name in proper if posixpath.dirname(name) == top]
    main = max(mains, key=lambda name: likelihood(name, members[name], members.__contains__))
    folder, name = posixpath.split(main)
    return (
        name,
        members[main],
        lambda wanted: members.get(posixpath.normpath(posixpath.join(folder, wanted))),
    )


class _Member(NamedTuple):
    """`open` is None for a folder or a link."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None


def _in_tar(content: bytes) -> Iterator[_Member]:
    with (
        unpacked(content) as stream,
        tarfile.open(fileobj=io.BufferedReader(_Limited(stream)), mode="r|") as archive,
    ):
        for member in archive:
            opener = partial(archive.extractfile, member) if member.isfile() else None
            yield _Member(member.name, member.size, opener)


def _in_zip(content: bytes) -> Iterator[_Member]:
    # Listing the members reads them all, so they are counted by their signature first.
    _check_count(content.count(b"PK\x01\x02"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            is_file = not member.is_dir() and not stat.S_ISLNK(member.external_attr >> 16)
            opener = partial(archive.open, member) if is_file else None
            yield _Member(member.filename, member.file_size, opener)


def _check_count(count: int) -> None:
    if count > MEMBER_LIMIT:
        raise InputError(f"the archive has more than the limit of {MEMBER_LIMIT:,} files.")


def _members(content: bytes) -> Mapping[str, bytes]:
    """Nothing is written to the disk, and links are not followed."""
    members, size, texts = {}, 0, 0
    listed = _in_zip(content) if content.startswith(ZIP) else _in_tar(content)
    try:
        for count, member in enumerate(listed, 1):
            _check_count(count)
            if (size := size + member.size) > UNPACKED_LIMIT:
                raise too_large(UNPACKED_LIMIT, "the unpacked archive")
            name = posixpath.normpath(member.name)
            base = posixpath.basename(name)
            is_inside = not name.startswith(("/", "../")) and not base.startswith("._")
            is_text = name.lower().endswith(_TEXT_FILES) or "." not in base
            if member.open and is_inside and is_text and (file := member.open()):
                if (texts := texts + member.size) > TEXT_LIMIT:
                    raise too_large(TEXT_LIMIT, "the text in the archive")
                members[name] = file.read(member.size)
    except _DAMAGE as error:
        raise InputError(f"the archive is damaged ({error}). Download it again.") from error
    return members


class _Limited(io.RawIOBase):
    """An archive's headers can be as long as its files, and tarfile reads them whole."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream, self._left = stream, UNPACKED_LIMIT

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._left -= (count := self._stream.readinto(buffer))
        if self._left < 0:
            raise too_large(UNPACKED_LIMIT, "the unpacked archive")
        return count
