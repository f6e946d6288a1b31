"""Downloading papers, and then the papers that their baselines come from."""

import glob
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg import readers
from kg.errors import InputError, KgError, RemoteError
from kg.fetch.arxiv import Arxiv, id_in
from kg.fetch.outcomes import Outcomes, Progress
from kg.readers.article.baselines import BaselineSources
from kg.readers.drafts import Draft, drafts_at
from kg.readers.files import Found, open_source
from kg.records import Document, Paper, TableOptions

DEFAULT_LIMIT = 50


class Downloaded(NamedTuple):
    """`paths` are what to build: the sources that can be read, and their authors and dates."""

    paths: list[str]
    warnings: list[str]


def for_a_build(
    names: Sequence[str],
    paths: list[str],
    store: str,
    depth: int,
    limit: int | None,
    tell: Progress,
) -> Downloaded:
    """The papers with these IDs, and to `depth` those behind their baselines and `paths`."""
    if bad := [name for name in names if not id_in(name)]:
        raise KgError(f'"{bad[0]}" is no arXiv ID. One looks like arXiv:2302.13971.')
    citing = [draft.document for draft in drafts_at(paths, store)] if depth and paths else []
    found = _download([id_in(name) or "" for name in names], citing, store, depth, limit, tell)
    if not found.paths and not paths:
        raise RemoteError(
            "\n".join([*found.warnings, "No paper could be had, so nothing was built."])
        )
    return found._replace(paths=[*paths, *found.paths])


def for_drafts(
    drafts: Sequence[Draft], store: str, limit: int | None, tell: Progress
) -> Downloaded:
    found = _download([], [draft.document for draft in drafts], store, 1, limit, tell)
    if not found.paths and not os.path.exists(store):
        cause = "No paper that a baseline cites could be had, so there is nothing to check against."
        raise KgError("\n".join([*found.warnings, cause]))
    return found


def _download(
    ids: Sequence[str],
    citing: list[Document],
    store: str,
    depth: int,
    limit: int | None,
    progress: Progress,
) -> Downloaded:
    """It follows to `limit` papers at most, the most used first, and keeps them by the store."""
    folder = f"{os.path.realpath(store)}-papers"
    walk = _Walk(Outcomes(folder, progress), limit or DEFAULT_LIMIT)
    named = (walk.take(paper) for paper in walk.outcomes.until_stopped(ids))
    documents = [*citing, *filter(None, named)]
    for _ in range(depth):
        documents = walk.follow(documents)
    if walk.paths and not walk.outcomes.notes:
        walk.arxiv.describe(walk.paths)
    missed = (row for row in walk.outcomes if row["outcome"] in ("failed", "skipped"))
    warnings = [*(f"{row['url']}: {row['cause']}" for row in missed), *walk.warnings]
    details = sorted(glob.glob(os.path.join(glob.escape(folder), "papers-*.json")))
    paths = [*walk.paths.values(), *details] if walk.paths else []
    return Downloaded(paths, warnings + walk.outcomes.notes[:1])


class _Walk:
    def __init__(self, outcomes: Outcomes, room: int) -> None:
        self.outcomes, self.arxiv, self.room = outcomes, Arxiv(outcomes), room
        self.paths: dict[str, str] = {}
        self.seen: set[str] = set()
        self.warnings: list[str] = []

    def take(self, paper: str) -> Document | None:
        """None for a paper that was met before, or that cannot be had or read."""
        if (bare := paper.partition("v")[0] if paper[0].isdigit() else paper) in self.seen:
            return None
        self.seen.add(bare)
        if not (path := self.arxiv.source(paper)):
            return None
        try:
            document = readers.read(open_source(Found(path, path, True), TableOptions()))
        except InputError as error:
            self.warnings.append(f"arXiv:{paper} is left out: {error}")
            return None
        self.paths[paper] = path
        return document

    def follow(self, documents: Iterable[Document]) -> list[Document]:
        uses: Counter[str] = Counter()
        papers: dict[str, Paper] = {}
        for document in documents:
            for paper, count in BaselineSources(document).counted().items():
                uses[paper.iri] += count
                papers.setdefault(paper.iri, paper)
        found = []
        for at, (iri, _) in enumerate(uses.most_common()):
            if self.outcomes.notes:
                break
            if not self.room:
                left = len(uses) - at
                self.warnings.append(
                    f"The limit leaves out {left} paper{'s' * (left > 1)}. Raise --limit."
                )
                break
            if not (wanted := self.arxiv.id_of(papers[iri])):
                self.warnings.append(f'"{papers[iri].title or iri}" was not found on arXiv.')
            elif taken := self.take(wanted):
                found.append(taken)
                self.room -= 1
        return found
