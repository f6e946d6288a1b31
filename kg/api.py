"""KnowledgeGraph. It imports each part when it is used, so that a quick question starts quickly."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Mapping
from typing import IO, TYPE_CHECKING, Any

from kg import templates
from kg.atomic import replacing
from kg.errors import KgError, LostLedgerError, StaleGraphError, require
from kg.graph import Graph
from kg.identity import page_iri, unshort
from kg.rows import Row, Rows
from kg.store.folder import Folder
from kg.store.head import current, unreadable_sources
from kg.store.snapshot import Snapshot, last_change, latest, salvaged
from kg.watcher import Watcher

if TYPE_CHECKING:
    import networkx
    import rdflib

    from kg.analysis.network import Network
    from kg.reports import BuildReport

Path = str | os.PathLike[str]


class KnowledgeGraph:
    """A store on disk, or with `endpoint` a graph on an outside SPARQL server.

    `store` defaults to $KG_STORE, then ./kg-store. Nothing is opened until it is needed, and each
    call sees the latest build. Every failure that a caller can mend is a `KgError`.
    """

    def __init__(
        self, store: Path | None = None, *, endpoint: str | None = None, graph: str | None = None
    ) -> None:
        self._folder = Folder(os.fspath(store or os.environ.get("KG_STORE") or "kg-store"))
        self._held: Snapshot | None = None
        # For a stale store that cannot be written: its stamp, and a rebuilt copy.
        self._copy: tuple[str, Snapshot] | None = None
        self._watcher = Watcher()
        self._remote: Graph | None = None
        if endpoint is not None:
            from kg.remote.endpoint import Endpoint

            self._remote = Endpoint(endpoint, graph)
        elif graph is not None:
            raise KgError("A graph's IRI is only for an endpoint; a local store has one graph.")

    def _local(self) -> Folder:
        if self._remote:
            raise KgError("This needs a local store, and cannot be done at an endpoint.")
        return self._folder

    def _snapshot(self) -> Snapshot:
        if self._copy and self._copy[0] == current(self._folder).stamp:
            return self._copy[1]
        try:
            self._held = latest(self._local(), self._held)
        except StaleGraphError:
            from kg.store.rebuild import readable

            self._held, stamp = None, current(self._folder).stamp
            self._held = latest(readable(self._folder, self._watcher))
            if self._held.folder is not self._folder:
                self._copy = stamp, self._held
        return self._held

    def _graph(self) -> Graph:
        return self._remote or self._snapshot()

    def build(
        self,
        *paths: Path | Iterable[Path],
        sample: bool = False,
        keep_going: bool = False,
        task: str | None = None,
        dataset: str | None = None,
        benchmark: str | None = None,
        method_column: str | None = None,
        metric_columns: Iterable[str] = (),
        setting_columns: Iterable[str] = (),
        encoding: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        on_wait: Callable[[], None] | None = None,
        higher: Iterable[str] = (),
        lower: Iterable[str] = (),
        method: str | None = None,
        paper: str | None = None,
        dry_run: bool = False,
        follow: int = 0,
        limit: int | None = None,
        on_download: Callable[[Row], None] | None = None,
    ) -> BuildReport:
        """Add or replace sources, all or nothing. `task` to `encoding` say how to read tables.

        `progress` is told the files done and their total. `on_wait` is called if another writer
        holds the store. `higher` and `lower` name columns on which that way is better. `method`
        names the model of an evaluation run, and `paper` is the ID of a paper's LaTeX source.
        With `dry_run`, the report says how the files would be read, and nothing is written.

        "arXiv:ID" in place of a path downloads that paper. `follow` goes on, to that depth, to at
        most `limit` papers that its baselines come from. `on_download` is told of each.
        """
        from kg.readers.files import SAMPLE
        from kg.readers.table_options import checked
        from kg.records import TableOptions
        from kg.store.build import build
        from kg.store.reporting import rehearse

        if not (named := _flat(paths) + [SAMPLE] * sample):
            raise KgError("Name a file or folder to build from, or ask for the sample.")
        named, missed = self._with_downloads(named, follow, limit, on_download)
        columns = (tuple(_flat([metric_columns])), tuple(_flat([setting_columns])))
        ways = (tuple(_flat([higher])), tuple(_flat([lower])))
        if benchmark and not page_iri(unshort(benchmark, "sota")):
            from kg.answers import resolve

            benchmark = resolve.benchmark(self._graph(), benchmark)
        options = checked(
            TableOptions(
                task, dataset, benchmark, method_column, *columns, encoding, *ways, method, paper
            )
        )
        if dry_run:
            return rehearse(named, options, self._folder.path)
        self._held = None
        report = build(self._local(), named, options, keep_going, progress, on_wait, self._watcher)
        report.warnings += missed
        if report._to_review:
            from kg.answers.links import review

            report.notes, warnings = review(self._snapshot(), report._to_review)
            report.warnings += warnings
            self._held = None
        return report

    def _with_downloads(
        self, named: list[str], follow: int, limit: int | None, tell: Callable[[Row], None] | None
    ) -> tuple[list[str], list[str]]:
        """The paths to build, with a warning for each paper that could not be had."""
        papers = [
            name for name in named if name.lower().startswith("arxiv:") and not os.path.exists(name)
        ]
        if not papers and not follow:
            return named, []
        require("fetch", "protego")
        from kg.fetch.following import for_a_build

        paths = [name for name in named if name not in papers]
        return for_a_build(papers, paths, self._local().path, follow, limit, tell)

    def remove(
        self, *sources: Path | Iterable[Path], on_wait: Callable[[], None] | None = None
    ) -> list[str]:
        """Take sources out, by path or by the name or ID in `sources()`. Returns their names."""
        from kg.store.build import remove

        self._held = None
        return remove(self._local(), _flat(sources), on_wait, self._watcher)

    @staticmethod
    def fetch(
        *urls: str,
        into: Path,
        match: str | None = None,
        limit: int | None = None,
        delay: float = 1.0,
        timeout: float = 30.0,
        progress: Callable[[Row], None] | None = None,
    ) -> Rows:
        """Download pages for `build`. A row says how each went, and `progress` gets each too.

        In place of a URL, "arXiv:ID" asks for a paper's source, and "archive" for the last Papers
        with Code tables and methods.
        """
        require("fetch", "protego")
        from kg.fetch.downloads import fetch

        return fetch(urls, os.fspath(into), match, limit, delay, timeout, progress)

    def fetch_papers(
        self,
        *,
        into: Path,
        limit: int | None = None,
        delay: float = 1.0,
        timeout: float = 30.0,
        progress: Callable[[Row], None] | None = None,
    ) -> Rows:
        """Download the authors, venues and identifiers of the graph's papers, for `build`."""
        require("fetch", "protego")
        from kg.fetch.paper_details import fetch

        papers = [row["paper"] for row in self._graph().ask("papers")]
        return fetch(papers, os.fspath(into), limit, delay, timeout, progress)

    def sources(self) -> Rows:
        """The files that the graph is made from."""
        rows = self._graph().ask("sources")
        rows.notes += [] if self._remote else unreadable_sources(self._snapshot().folder)
        return rows

    def stats(self) -> Rows:
        """One row of counts."""
        return self._graph().ask("stats")

    def query(self, name: Path, /, **parameters: object) -> Rows:
        """Run a bundled template by its name, or your own by its path."""
        from kg.answers.resolve import ask

        return ask(self._graph(), templates.load(os.fspath(name)), parameters)

    def sparql(self, text: str, *, allow_service: bool = False) -> Rows:
        """Run a query. ASK gives a column `ask`; a graph, `subject`, `predicate` and `object`."""
        from kg.sparql import check

        check(text, allow_service)
        return self._graph().run(text)

    def provenance(
        self, method: str, *, variants: bool = False, benchmark: str | None = None
    ) -> Rows:
        """Every score of every method that bears the name, with its papers and evidence.

        With `variants`, those of the other sizes and spellings in its family too.
        `benchmark` keeps those on one dataset or benchmark.
        """
        from kg.answers.provenance import provenance

        return provenance(self._graph(), method, variants, benchmark)

    def search(self, text: str, *, limit: int = 20) -> Rows:
        """Methods, benchmarks, tasks and papers that bear the `limit` nearest names."""
        from kg.answers.search import Index

        return Index.of(self._graph()).search(text, limit)

    def leaderboard(
        self,
        benchmark: str,
        *,
        metric: str | None = None,
        where: Mapping[str, object] | None = None,
        references: bool = True,
        plot: Path | None = None,
        source: Path | Iterable[Path] = (),
        as_recorded: bool = False,
        protocol: str | None = None,
        split: str | None = None,
        published: bool = False,
        ablations: bool = False,
        top: int | None = None,
    ) -> Rows:
        """Rank the rows that have the settings in `where`, and draw them to `plot` if given.

        `source` keeps the rows of some sources. `as_recorded` joins no other benchmark or metric.
        A dataset's name gives its main ranking, or that of another `protocol` or `split`.
        `published` keeps the numbers that papers report, and `top` the best so many.
        """
        from kg.answers.asking import Question

        wanted = (where or {}, references, _flat([source]), as_recorded, published, ablations, top)
        rows = Question(self._graph(), protocol, split, *wanted).leaderboard(benchmark, metric)
        if plot is not None:
            from kg.analysis.chart import save

            save(rows, os.fspath(plot))
        return rows

    def compare(self, a: str, b: str, *, variants: bool = False) -> Rows:
        """Every pair of two methods' scores on a shared metric, the most comparable first."""
        from kg.answers.compare import compare

        return compare(self._graph(), a, b, variants)

    def audit(self, *rules: str) -> Rows:
        """The findings of the named rules, or of all."""
        from kg.answers.audit import audit

        return audit(self._graph(), rules)

    def links(self, *, suggest: bool = False) -> Rows:
        """What the rules joined, and why. With `suggest`, near misses, each with a correction."""
        from kg.answers.links import suggestions

        return suggestions(self._graph()) if suggest else self._graph().ask("links")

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

        drafts = drafts_at(_flat([path]), self._folder.path)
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

        question = Question(self._graph(), protocol, split, where or {}, sources=_flat([source]))
        table = question.table(_flat([benchmark]), _flat([metrics]), _flat([methods]), top)
        for path, lines in (
            (latex, paper_table.latex(table)),
            (bib, bibtex.entries(table.references)),
        ):
            if path is not None:
                with replacing(os.fspath(path)) as stream:
                    stream.writelines(f"{line}\n".encode() for line in lines)
        return table

    def diff(self) -> Rows:
        """What the last change to the store did."""
        from kg.answers.diff import diff

        before, after = last_change(self._snapshot().folder)
        touched = after.head.touched
        return diff(before, after, [None] if touched is None else touched.split())

    def validate(self) -> Rows:
        """The graph's violations of the SHACL shapes. No rows means that it conforms."""
        from kg.export.validation import violations

        return violations(self._snapshot().engine)

    def export(
        self,
        target: Path | IO[bytes],
        *,
        format: str | None = None,
        task: str | None = None,
        benchmark: str | None = None,
        base: str | None = None,
        ontology: bool = False,
        void: bool = False,
        implied: bool = False,
        recorded: bool = False,
    ) -> None:
        """Write RDF to a path or a binary stream: turtle, ntriples, jsonld or rdfxml.

        With `recorded`, what the rules derived is left out.
        """
        from kg.answers.scopes import scope_of
        from kg.export.dump import Options, export

        try:
            snapshot = self._snapshot()
        except LostLedgerError:
            snapshot = salvaged(self._folder)
        scope = scope_of(snapshot, task, benchmark)
        options = Options(scope and scope.nodes(recorded), base, ontology, void, implied, recorded)
        where = os.fspath(target) if isinstance(target, os.PathLike) else target
        export(snapshot.engine, where, format, options)

    def to_rdflib(self) -> rdflib.Graph:
        """The whole graph, in memory."""
        import rdflib

        from kg.vocab import PREFIXES

        self.export(data := io.BytesIO(), format="ntriples")
        graph = rdflib.Graph(bind_namespaces="none")
        for prefix, namespace in PREFIXES.items():
            graph.bind(prefix, namespace)
        return graph.parse(data=data.getvalue(), format="nt")

    def push(
        self,
        url: str,
        *,
        graph: str | None = None,
        replace: bool = False,
        query_url: str | None = None,
    ) -> int:
        """Publish by the Graph Store Protocol. Returns the number of triples counted there."""
        from kg.export.push import push

        return push(self._snapshot().engine, url, graph, replace, query_url)

    def _network(
        self, task: str | None, benchmark: str | None, join_names: bool, recorded: bool
    ) -> Network:
        from kg.analysis.network import Network
        from kg.answers.scopes import scope_of

        graph = self._graph()
        scope = scope_of(graph, task, benchmark)
        return Network(graph, scope and scope.with_tables(graph), join_names, recorded)

    def to_networkx(
        self,
        view: str = "paper-method",
        *,
        task: str | None = None,
        benchmark: str | None = None,
        join_names: bool = False,
        around: str | None = None,
        depth: int = 2,
        recorded: bool = False,
    ) -> networkx.Graph[Any]:
        """The view paper-method, papers, methods or numbers; with `around`, what is near."""
        from kg.analysis.views import view_of

        return view_of(self._network(task, benchmark, join_names, recorded), view, around, depth)

    def analyze(
        self,
        measure: str,
        /,
        *names: str,
        task: str | None = None,
        benchmark: str | None = None,
        join_names: bool = False,
        depth: int = 2,
        members: bool = False,
        recorded: bool = False,
    ) -> Rows:
        """influence, lineage (a name, to `depth`), path (two), communities, bridges or progress.

        With `members`, communities gives a row for each member instead of for each community.
        """
        if measure == "progress":
            from kg.answers.progress import progress
            from kg.answers.scopes import scope_of

            return progress(graph := self._graph(), scope_of(graph, task, benchmark))
        from kg.analysis.measures import analyze

        return analyze(
            self._network(task, benchmark, join_names, recorded), measure, names, depth, members
        )


def _flat(items: Iterable[Path | Iterable[Path]]) -> list[str]:
    groups = ([item] if isinstance(item, str | os.PathLike) else item for item in items)
    return [os.fspath(item) for group in groups for item in group]
