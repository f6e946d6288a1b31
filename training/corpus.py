"""Papers as the product reads them, kept between runs until the readers change."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

import msgspec

from kg import readers
from kg.errors import InputError
from kg.mapping.facts import Listing, PaperText
from kg.mapping.statements import content_hash, mapped
from kg.readers import files
from kg.records import TableOptions
from kg.store.recipe import readers_digest


class Paper(msgspec.Struct, array_like=True):
    arxiv: str
    text: PaperText
    tables: list[tuple[str, Listing]]


def load(path):
    return msgspec.msgpack.decode(path.read_bytes(), type=Paper)


def read_papers(folders, wanted, work, keep_stale=False):
    """The file that holds each wanted paper, by its arXiv ID. Only new ones are read."""
    kept, stamp = work / "papers", work / "papers.readers"
    kept.mkdir(exist_ok=True)
    if not keep_stale and (not stamp.exists() or stamp.read_text() != readers_digest()):
        for path in kept.iterdir():
            path.unlink()
        stamp.write_text(readers_digest())
    given = {
        path.name.split("v")[0]: path for folder in folders for path in sorted(folder.iterdir())
    }
    missing = [
        arxiv
        for arxiv in sorted(wanted, reverse=True)
        if arxiv in given and not (kept / arxiv).exists()
    ]
    with ProcessPoolExecutor() as pool:
        list(
            pool.map(
                _read,
                [given[arxiv] for arxiv in missing],
                [kept / arxiv for arxiv in missing],
                chunksize=8,
            )
        )
    return {
        path.name: path
        for path in sorted(kept.iterdir())
        if path.name in wanted and path.stat().st_size
    }


def _read(path, target):
    """A paper that cannot be read is kept as an empty file."""
    try:
        source = source_at(path)
        facts = [
            filed
            for _, part in mapped(source, content_hash(source), readers.read(source))
            for filed in part
        ]
    except (InputError, ValueError) as error:
        print(f"{path.name} was not read: {error}")
        target.write_bytes(b"")
        return
    text = next(fact for _, fact in facts if isinstance(fact, PaperText))
    tables = sorted(
        (filed for filed in facts if isinstance(filed[1], Listing)), key=lambda filed: filed[0]
    )
    target.write_bytes(msgspec.msgpack.encode(Paper(target.name, text, tables)))


def source_at(path):
    """A bundle's folder may hold other files, and old copies. The longest paper is the one."""
    found = files.find([str(path)], "", TableOptions())
    opened = list(found.sources)
    for file in found.files:
        with suppress(InputError):
            opened += files.open_file(file, TableOptions()).sources
    papers = (each.source for each in opened if each.source.kind == "paper")
    return max(papers, key=lambda source: sum(map(len, (source.content, *source.imports.values()))))
