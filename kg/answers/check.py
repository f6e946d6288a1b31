"""A draft's tables, put on the graph's rankings and checked there."""

from collections import defaultdict

from kg import readers
from kg.answers import citations, placing, resolve
from kg.answers.leaderboard import Selection, leaderboard
from kg.answers.verdicts import Baseline, verdicts
from kg.derive import benchmarks
from kg.derive.introductions import Claim, Strength
from kg.derive.papers import work_of
from kg.derive.placement import Placement
from kg.errors import InputError, KgError
from kg.lexicon.directions import is_cost
from kg.lexicon.methods import named_by_title, parse, points_nowhere, spelling
from kg.lexicon.papers import month_of
from kg.mapping import statements
from kg.mapping.facts import Listing
from kg.readers.files import find, open_source, without_imports
from kg.records import Benchmark, Document, Input, Result, Score, TableOptions
from kg.rows import Note, Row, Rows, Topic, notes_on
from kg.store.facts import Overlay
from kg.store.head import reading
from kg.store.snapshot import Snapshot

COLUMNS = (
    "line method board metric value verdict recorded recorded_in citation rank "
    "source value_text cited_paper origin_paper origin_paper_title ranked reason"
).split()
_SHOWN = 3


def check(graph: Snapshot, path: str, benchmark: str | None) -> Rows:
    source, document = _read(path, graph.folder.path)
    parts = statements.mapped(source, statements.content_hash(source), document)
    filed = {fact for _, facts in parts for fact in facts}
    with reading(graph.folder) as ledger:
        facts = Overlay(ledger, (one for one in filed if isinstance(one[1], Listing)))
        draft = _Draft(graph, facts, source, document)
        named = resolve.benchmark(graph, benchmark) if benchmark else None
        rows = Rows(COLUMNS)
        for table in document.benchmarks:
            rows += draft.rows(table, named)
    rows.notes += dict.fromkeys(draft.notes)
    if not rows:
        rows.notes.append(Note.on(Topic.UNREAD, f"{path} has no table of results to check."))
    elif not any(row["board"] for row in rows):
        rows.notes.append("No table could be put on a known ranking. Name one with --benchmark.")
    return rows


def _read(path: str, store: str) -> tuple[Input, Document]:
    files = without_imports(find([path], store), TableOptions())
    files = [file for file in files if file.named or file.resolved.endswith(".tex")]
    if len(files) != 1:
        raise KgError(f"{path} holds {len(files)} papers. Name the one file to check.")
    try:
        source = open_source(files[0], TableOptions())
        return source, readers.read(source)
    except InputError as error:
        raise KgError(f"{error.file or files[0].shown}:{error.line or 1}: {error}") from error


class _Draft:
    def __init__(self, graph: Snapshot, facts: Overlay, source: Input, document: Document) -> None:
        self.graph, self.facts, self.file = graph, facts, source.name
        self.bibliography = {paper.iri: paper for paper in document.papers}
        own = document.papers[0] if source.kind == "paper" else None
        self.paper = work_of(facts, own.iri).paper if own else None
        self.own_name = spelling(named_by_title(own.title or "") or "") if own else ""
        self.notes: list[str] = []
        for remark in (remark for remark in document.remarks if remark.place.line or remark.dirty):
            said = f"{remark.place.file or self.file}:{remark.place.line or 1}: {remark.cause}"
            self.notes.append(Note.on(Topic.UNREAD, said) if remark.dirty else said)
        self._rankings: dict[str, Rows] = {}

    def _ranking(self, place: Placement) -> Rows:
        """Every number on it but the draft's own, in case the draft has been built."""
        if place.ranking not in self._rankings:
            rows = leaderboard(self.graph, place.board, place.ranking, Selection(once=False))
            own = self.paper
            kept = (
                row
                for row in rows
                if row["value"] is not None
                and not (own and row["reporting_paper"] == own and row["attribution"] == "stated")
            )
            self._rankings[place.ranking] = Rows(rows.columns, kept, rows.notes)
        return self._rankings[place.ranking]

    def _is_own(self, result: Result) -> bool:
        """A published paper's methods may already be known to the graph."""
        stems = {stem.key for stem in parse(result.method).stems}
        if result.is_own or self.own_name in stems or spelling(result.method) == "ours":
            return True
        return not result.cites and any(
            claim.paper == self.paper and claim.strength >= Strength.IN_TITLE
            for stem in stems
            for claim in self.facts(Claim, stem)
        )

    def _row(self, result: Result, score: Score) -> Row:
        return dict.fromkeys(COLUMNS) | {
            "line": score.place.line,
            "source": score.place.path or score.place.file or self.file,
            "method": result.method,
            "metric": score.metric,
            "value": score.value.number,
            "value_text": score.value.text,
            "verdict": "own" if self._is_own(result) else "unknown",
        }

    def rows(self, table: Benchmark, named: str | None) -> list[Row]:
        placed = placing.place(self.graph, self.facts, table, named)
        tasks = {self.facts(benchmarks.Summary, p.board)[0].task or "" for p in placed.values()}
        rows: list[Row] = []
        baselines: list[tuple[Row, Baseline]] = []
        ranked: dict[Placement, list[Row]] = defaultdict(list)
        for result in table.results:
            citation = citations.citation_of(self.facts, result, self.bibliography)
            is_own = self._is_own(result)
            cited = (
                {} if is_own else citations.judged(self.facts, result, citation, self.paper, tasks)
            )
            for score in result.scores:
                rows.append(row := self._row(result, score) | cited)
                place = placed.get(score.metric)
                if not place or row["value"] is None or not (ranking := self._ranking(place)):
                    continue
                row |= {"board": ranking[0]["board"], "metric": ranking[0]["board_metric"]}
                if not is_own:
                    baselines.append((row, Baseline(result, score, citation, ranking)))
                elif ranking[0]["direction"] and not is_cost(row["metric"]):
                    row |= _rank(ranking, row["value"])
                    ranked[place].append(row)
        caption = table.context[0] if table.context else ""
        for (row, _), verdict in zip(
            baselines, verdicts([one for _, one in baselines], caption), strict=True
        ):
            row |= verdict
        _excuse_sources(baselines)
        for place, own in ranked.items():
            self.notes += notes_on(self._ranking(place), Topic.DOUBT)
            self._note_stronger(table, min(own, key=lambda row: row["rank"]), self._ranking(place))
        return rows

    def _note_stronger(self, table: Benchmark, own: Row, ranking: list[Row]) -> None:
        listed = {spelling(result.method) for result in table.results}
        written = month_of(self.paper or "") or "~"
        stronger = {
            row["method"]: row["value_text"]
            for row in reversed(ranking)
            if _beats(row, own["value"])
            and spelling(row["method"]) not in listed
            and not row["role"]
            and not points_nowhere(row["method"])
            and (written == "~" or (row["date"] or "~") < written)
        }
        names = [f"{name} ({value})" for name, value in reversed(stronger.items())]
        if names:
            more = f" and {len(names) - _SHOWN:,} more" * (len(names) > _SHOWN)
            said = f"The table leaves out stronger results on {own['metric']}: "
            said += f"{', '.join(names[:_SHOWN])}{more}."
            self.notes.append(f"{own['source']}:{own['line']}: {said}")


def _excuse_sources(baselines: list[tuple[Row, Baseline]]) -> None:
    """A row may fairly cite the paper that its number comes from."""
    sourced = {
        one.result
        for row, one in baselines
        if row["citation"] == "other" and one.is_from_the_cited_paper()
    }
    for row, one in baselines:
        if row["citation"] == "other" and one.result in sourced:
            row["citation"] = None


def _beats(row: Row, value: float) -> bool:
    return bool(row["value"] > value if row["direction"] == "higher" else row["value"] < value)


def _rank(ranking: list[Row], value: float) -> Row:
    distinct = {
        (spelling(row["method"]), row["value"], row["configuration"]): row for row in ranking
    }
    return {
        "rank": 1 + sum(_beats(row, value) for row in distinct.values()),
        "ranked": len(distinct) + 1,
    }
