"""Help for someone who is writing a paper."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping

from kg.api.building import Building
from kg.api.opening import Path, flat
from kg.atomic import replacing
from kg.errors import require
from kg.rows import Row, Rows


class Writing(Building):
    def cite(self, *names: str) -> Rows:
        """For each name, the papers that introduced a method of that name, the likeliest first."""
        from kg.answers.cite import cite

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
        from kg.answers.check import check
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
    ) -> Rows:
        """A row a method, and a column a metric or dataset. It is written to `latex` and `bib`."""
        from kg.answers.asking import Question
        from kg.display import bibtex, paper_table

        question = Question(self._graph(), protocol, split, where or {}, sources=flat([source]))
        table = question.table(flat([benchmark]), flat([metrics]), flat([methods]), top)
        for path, lines in (
            (latex, paper_table.latex(table)),
            (bib, bibtex.entries(table.references)),
        ):
            if path is not None:
                with replacing(os.fspath(path)) as stream:
                    stream.writelines(f"{line}\n".encode() for line in lines)
        return table
