"""Help for someone who is writing a paper."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from kg.api.building import Building
from kg.api.opening import Path, flat
from kg.atomic import replacing
from kg.errors import require
from kg.rows import Row, Rows

if TYPE_CHECKING:
    from kg.answers.ranking.table import BaselineTable


class Writing(Building):
    def cite(self, *names: str) -> Rows:
        """For each name, the papers that introduced a method of that name, the likeliest first."""
        from kg.answers.provenance.cite import cite

        return cite(self._graph(), names)

    def check(
        self,
        path: Path | Iterable[Path],
        *,
        benchmark: str | None = None,
        fetch: bool = False,
        limit: int | None = None,
        on_download: Callable[[Row], None] | None = None,
    ) -> Rows:
        """Set each number in drafts or tables against the graph, which is left as it is.

        `benchmark` says where a table belongs if its caption and values do not. With `fetch`, at
        most `limit` papers that the baselines cite are first downloaded and built.
        """
        from kg.answers.check.findings import check
        from kg.readers.drafts import drafts_at

        drafts = drafts_at(flat([path]), self._folder.path)
        missed: list[str] = []
        if fetch:
            require("fetch", "protego")
            from kg.fetch.following import for_drafts

            paths, missed = for_drafts(drafts, self._local().path, limit, on_download)
            if paths:
                self.build(paths)
        rows = check(self._snapshot(), drafts, benchmark)
        rows.notes[:0] = missed
        return rows

    def baselines(
        self,
        dataset: str,
        *,
        draft: Path | None = None,
        metric: str | None = None,
        protocol: str | None = None,
        split: str | None = None,
        top: int = 10,
    ) -> Rows:
        """The `top` methods that recent papers compare against on a ranking, and its leaders.

        With `draft`, the column in_draft says whether one of the draft's tables has each.
        """
        from kg.answers.ranking.baselines import baselines
        from kg.answers.search.datasets import RankingChoice

        drafted = None
        if draft is not None:
            from kg.readers.drafts import drafts_at

            drafts = drafts_at([os.fspath(draft)], self._folder.path)
            tables = (table for found in drafts for table in found.document.benchmarks)
            drafted = {row.method for table in tables for row in table.results}
        choice = RankingChoice(metric, protocol, split)
        return baselines(self._graph(), dataset, choice, top, drafted)

    def table(
        self,
        benchmark: str | Iterable[str],
        *,
        metrics: Iterable[str] = (),
        methods: Iterable[str] = (),
        top: int | None = None,
        source: Path | Iterable[Path] = (),
        latex: Path | None = None,
        bib: Path | None = None,
        where: Mapping[str, object] | None = None,
        protocol: str | None = None,
        split: str | None = None,
        all: bool = False,
        parts: bool = False,
    ) -> BaselineTable:
        """A row a method, and a column a metric or dataset. It is written to `latex` and `bib`.

        With `parts`, each of a dataset's parts has a column. With `all`, every report has a row.
        """
        from kg.answers.ranking.leaderboard import Selection
        from kg.answers.ranking.table import baselines
        from kg.answers.search.datasets import RankingChoice
        from kg.display import bibtex, paper_table

        choices = [RankingChoice(name or None, protocol, split) for name in flat([metrics]) or [""]]
        wanted = Selection(
            where or {}, sources=tuple(flat([source])), top=top, all=all, parts=parts
        )
        table = baselines(self._graph(), flat([benchmark]), choices, wanted, flat([methods]))
        texts = (latex, paper_table.latex(table)), (bib, bibtex.entries(table.references))
        for path, lines in texts:
            if path is not None:
                with replacing(os.fspath(path)) as stream:
                    stream.writelines(f"{line}\n".encode() for line in lines)
        return table
