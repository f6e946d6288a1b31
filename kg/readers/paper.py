"""A paper's LaTeX source: an arXiv bundle, or a .tex file with what it includes."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path

from kg.errors import InputError
from kg.identity import paper_iri
from kg.lexicon.papers import title_key
from kg.parsing.article import Article
from kg.parsing.content import read_text, unpacked
from kg.parsing.latex.article import article_of, bibliographies_of, title_in
from kg.parsing.latex.source import TEXT_LIMIT
from kg.readers import Gathered, Opening, bundle
from kg.readers.article.document import document_of
from kg.readers.bibtex import paper_titled
from kg.records import Document, Input

# Among the kept files, these hold the typeset bibliography and the name of an archive's main file.
BBL, MAIN = "(bibliography)", "(main file)"


def _is_archive(start: bytes) -> bool:
    if start.startswith(bundle.ZIP):
        return True
    with unpacked(start) as stream:
        return stream.read(262)[257:] == b"ustar"


def recognise(opening: Opening) -> bool:
    head = opening.text
    if opening.start.startswith(bundle.ZIP):
        is_workbook = opening.suffix in ("xlsx", "xlsm") or b"xl/" in opening.start
        has_latex = b".tex" in opening.start or (opening.named and opening.suffix == "zip")
        return has_latex and not is_workbook
    if "ustar" in head[:1000] and _is_archive(opening.start):
        return opening.named or bool(re.search(r"\.tex\0", head)) or opening.is_arxiv
    is_whole = opening.suffix != "md" and bundle.is_main(head.encode(errors="replace"))
    if opening.suffix == "tex" and opening.named:
        return True
    return is_whole and (opening.suffix in ("tex", "ltx") or opening.named or opening.is_arxiv)


def main_files(paths: list[str]) -> set[str]:
    """One for each arXiv ID and version, or else for each title.

    What lies below a paper is an old copy. Of several folders under one ID, the first is read.
    """
    rivals: dict[tuple[str, str | None], list[tuple[str, tuple[object, ...]]]] = defaultdict(list)
    for path in paths:
        folder, name = os.path.split(path)
        with suppress(OSError, InputError):
            if (content := bundle.in_folder(folder)(name)) and bundle.is_main(content):
                title = title_key(title_in(_decoded(content)) or "") or None
                is_aside = bundle.is_aside(name)
                rank = bundle.likelihood(name, content, partial(_is_in, folder))
                rivals[_paper_at(path, None if is_aside else title)].append((path, rank))
    folders = {folder for folder, _ in rivals}
    titled = {folder for folder, identity in rivals if identity}
    chosen = set()
    for (folder, identity), found in rivals.items():
        top = min(
            (os.path.dirname(path) for path, _ in found), key=lambda one: (one.count("/"), one)
        )
        _, path = max((rank, path) for path, rank in found if os.path.dirname(path) == top)
        is_below = not folders.isdisjoint(map(str, Path(folder).parents))
        if (identity or folder not in titled) and (bundle.arxiv_id_at(path) or not is_below):
            chosen.add(path)
    return chosen


def _paper_at(path: str, title: str | None) -> tuple[str, str | None]:
    """The folder of the paper that a main file belongs to, and what tells it from others there."""
    if not (found := bundle.arxiv_name_in(path)):
        return os.path.dirname(path), title
    return found.folder, f"{found.id} {found.version}"


def _is_in(folder: str, name: str) -> bool:
    return os.path.exists(os.path.join(folder, name))


def _decoded(content: bytes) -> str:
    # Old papers are often in Latin-1, which matters only for the odd accent.
    return read_text(content, bundle.TEXT_LIMIT, errors="replace")


def gather(path: str, content: bytes) -> Gathered:
    """Only the text that the paper uses is kept, and of a .bib file only what it cites."""
    kept: dict[str, bytes] = {}
    if _is_archive(content):
        name, content, files = bundle.in_archive(content)
        kept[MAIN] = name.encode(errors="replace")
    else:
        name, files = os.path.basename(path), bundle.in_folder(os.path.dirname(path))

    def opened(wanted: str) -> str | None:
        if (found := files(wanted)) is None:
            return None
        kept[wanted] = found
        return _decoded(found)

    stems, cited_in = bibliographies_of(_decoded(content), opened)
    typeset = (files(f"{stem}.bbl") for stem in (name.rpartition(".")[0], *stems))
    if found := next(filter(None, typeset), None):
        kept[BBL] = found
    for stem in stems:
        if bib := files(f"{stem}.bib"):
            kept[f"{stem}.bib"] = cited_in(_decoded(bib)).encode()
    return Gathered(content, kept, bundle.arxiv_id_at(path))


def article_in(source: Input) -> Article:
    kept = source.imports
    return article_of(
        read_text(source.content, TEXT_LIMIT, errors="replace"),
        lambda name: _decoded(kept[name]) if name in kept else None,
        kept.get(MAIN, b"").decode() or None,
        _decoded(kept.get(BBL, b"")),
        {name: _decoded(content) for name, content in kept.items() if name.endswith(".bib")},
    )


def read(source: Input) -> Document:
    article = article_in(source)
    iri = source.options.paper or paper_iri(source.options.subject or "")
    if not (iri := iri or (article.title and paper_titled(article.title, source.name))):
        # A draft's table may come with nothing around it.
        iri = paper_titled(source.name, _decoded(source.content))
    return document_of(article, iri, source.name)
