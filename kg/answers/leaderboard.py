"""The ranking of one benchmark on one metric."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from math import inf
from typing import NamedTuple

from kg.advice import Target, see
from kg.answers import settings
from kg.answers.caveats import caveats
from kg.answers.doubts import doubts
from kg.answers.metrics import choose_metric, metrics_of
from kg.errors import NotFoundError
from kg.graph import Graph
from kg.lexicon.trust import is_published
from kg.rows import Note, Row, Rows, Topic
from kg.vocab import ID, KG

COLUMNS = (
    "rank method value unit direction direction_basis role configuration reporting_paper result_id "
    "benchmark metric value_text spread date reporting_paper_title origin_paper origin_paper_title "
    "source line path benchmark_iri metric_iri method_iri result_iri evidence_iri attribution "
    "origin_basis family board board_metric cited_paper matches_origin also_in dataset split "
    "protocol ranking scaled_value measure_reason conditions first_printed_in repeated_by "
    "score_iri repeats_iri task source_iri"
).split()
# The columns that come from the ranking itself, with their terms.
_SHARED = {
    "board": "rankingName",
    "board_metric": "metricName",
    "direction": "better",
    "direction_basis": "betterBasis",
    "dataset": "datasetName",
    "split": "split",
    "protocol": "protocolName",
    "task": "taskName",
}
_MEMBERS_NAMED = 3
_UNBOUNDED = {"least": -1e308, "most": 1e308}


class Selection(NamedTuple):
    """Which rows to rank. `sources` are IRIs, and `as_recorded` joins nothing.

    With `once`, a number that several sources print is one row. `published` keeps the numbers that
    a paper reports, and `ablations` adds the rows that would else stay with their table.
    """

    where: Mapping[str, object] = {}
    references: bool = True
    sources: Collection[str] | None = None
    as_recorded: bool = False
    once: bool = True
    published: bool = False
    ablations: bool = False
    top: int | None = None


def leaderboard(
    graph: Graph, benchmark: str, metric: str | None = None, selection: Selection | None = None
) -> Rows:
    """`benchmark` is the IRI of a benchmark, or that of a ranking."""
    selection = selection or Selection()
    if is_ranking(benchmark):
        return _ranking(graph, benchmark, None, selection)
    metrics = metrics_of(graph, benchmark, selection.as_recorded)
    if not metrics and metric is None:
        return Rows(COLUMNS, notes=["This benchmark has no metric, so nothing is ranked."])
    chosen = choose_metric(graph, benchmark, metrics, metric)
    parts = [row for row in metrics if row["board_metric_iri"] == chosen["board_metric_iri"]]
    parts = [chosen] if selection.as_recorded or chosen["scores"] else parts
    if not (scored := next((part for part in parts if part["scores"]), None)):
        declared = graph.ask("metrics", benchmark=chosen["benchmark_iri"])
        url = next(row["url"] for row in declared if row["metric_iri"] == chosen["metric_iri"])
        note = f"{chosen['metric']} is declared, but no source gives values for it."
        return Rows(COLUMNS, notes=[f"{note} They are at {url}" if url else note])
    first, *others = _likeliest_first(
        graph.ask("rankings-with", recorded=scored["metric_iri"]), selection
    )
    recorded = scored["metric_iri"] if selection.as_recorded else None
    rows = _ranking(graph, first["ranking"], recorded, selection)
    if protocols := sorted({row["protocol"] or "none" for row in others if row["standing"]}):
        said = f"Other rows of this column are ranked under the protocol {', '.join(protocols)}."
        rows.notes += [] if recorded else [Note.on(Topic.OTHER_RANKINGS, said)]
    return rows


def is_ranking(iri: str) -> bool:
    return iri.startswith(f"{ID}ranking/")


def _likeliest_first(rankings: list[Row], selection: Selection) -> list[Row]:
    """A column's rows may be of several protocols. A filter on the shots picks its own."""
    wanted = settings.protocol_in(selection.where)
    return sorted(
        rankings,
        key=lambda row: (bool(wanted) and row["protocol"] != wanted, row["standing"] or inf),
    )


def _ranking(graph: Graph, ranking: str, recorded: str | None, selection: Selection) -> Rows:
    """With `recorded`, the scores of that one metric, whichever rankings they are on."""
    about = described(graph, ranking)
    found = _scores(graph, ranking, recorded, selection, about["direction"])
    every = graph.ask("ranking-members", ranking=ranking)
    members = [row for row in every if recorded in (None, row["metric_iri"])]
    where = settings.beyond_protocol(selection.where, about["protocol"])
    kept, notes = _filtered(_from_sources(graph, found, members, selection.sources), where)
    kept = [row for row in kept if _is_selected(row, selection)]
    counted = _once(kept, selection.once and not recorded)
    ordered = ranked([about | row for row in counted], about["direction"])[: selection.top]
    rows = [
        {c: row[c] for c in COLUMNS}
        for row in ({"conditions": settings.conditions_of(r)} | r for r in ordered)
    ]
    if not rows and not notes:
        notes.append("No row of this ranking passes the filter.")
    boards = sorted({row["benchmark_iri"] for row in members if not row["table_of"]})
    if empty := sum(graph.ask("valueless", benchmark=one)[0]["results"] for one in boards):
        notes.append(f"Results with no value at all are left out ({empty} here).")
    metrics = {row["metric_iri"] for row in members}
    notes += _joined(members) + caveats(about, rows, bool(selection.where))
    notes += doubts(graph, ranking, metrics)
    for member in boards:
        notes += [
            Note.on(Topic.DOUBT, f"Coverage is partial: {row['message']}")
            for row in graph.ask("audit/partial-coverage", benchmark=member)
            if row["subject_iri"] in metrics
        ]
    return Rows(COLUMNS, rows, notes)


def described(graph: Graph, ranking: str) -> Row:
    """The columns that all of a ranking's rows share."""
    said = {
        row["property"].removeprefix(KG): row["value"]
        for row in graph.ask("describe", node=ranking)
    }
    if not said:
        raise NotFoundError(see(f"No ranking has the IRI {ranking}.", Target.TEMPLATE, "rankings"))
    return {column: said.get(term) for column, term in _SHARED.items()}


def _scores(
    graph: Graph, ranking: str, recorded: str | None, selection: Selection, direction: str | None
) -> list[Row]:
    if recorded:
        return _standing_on(graph, "metric", recorded)
    is_unfiltered = selection == Selection(top=selection.top, references=selection.references)
    bounds = _bounds(graph, ranking, selection.top, direction) if is_unfiltered else {}
    rows = _standing_on(graph, "ranking", ranking, **bounds)
    return [
        *rows,
        *(_standing_on(graph, "ablationOf", ranking) if selection.ablations else ()),
    ]


def _standing_on(graph: Graph, term: str, iri: str, **bounds: float) -> list[Row]:
    return graph.ask_often("ranked", by=f"{KG}{term}", of=iri, **_UNBOUNDED | bounds)


def _bounds(graph: Graph, ranking: str, top: int | None, direction: str | None) -> dict[str, float]:
    """The value that the last of the best few has, so that the rest need not be fetched."""
    if not top:
        return {}
    rows = graph.ask_often("standings", ranking=ranking)
    values = [row["scaled_value"] for row in rows if not row["repeats_iri"] and not row["role"]]
    values.sort(reverse=direction != "lower")
    return (
        {"most" if direction == "lower" else "least": values[top - 1]} if len(values) > top else {}
    )


def _is_selected(row: Row, selection: Selection) -> bool:
    is_yardstick = row["role"] not in (None, "ablation")
    return (is_published(row) or not selection.published) and (
        selection.references or not is_yardstick
    )


def _from_sources(
    graph: Graph, rows: list[Row], members: list[Row], sources: Collection[str] | None
) -> list[Row]:
    if sources is None:
        return rows
    places = {
        place["score_iri"]: place
        for member in members
        for source in sorted(sources)
        for place in graph.ask("scores-from", recorded=member["metric_iri"], source=source)
    }
    return [row | places[row["score_iri"]] for row in rows if row["score_iri"] in places]


def _once(rows: list[Row], hides_repeats: bool) -> list[Row]:
    """A number is shown at its first printing, with the sources and papers that repeat it."""
    shown = {row["score_iri"] for row in rows} if hides_repeats else set()
    repeats: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        repeats[row["repeats_iri"]].append(row)
    counted = []
    for row in (row for row in rows if row["repeats_iri"] not in shown):
        later = repeats.get(row["score_iri"], [])
        papers = {one["reporting_paper"] for one in later if is_published(one)}
        also_in = ", ".join(sorted({one["source"] for one in later})) if hides_repeats else ""
        count = len(papers - {row["reporting_paper"]})
        counted.append(row | {"also_in": also_in or None, "repeated_by": count})
    return counted


def _joined(members: list[Row]) -> list[str]:
    """Papers' columns have long names, so two or more of them are only counted."""
    if len(members) < 2:
        return []
    tables = [row for row in members if row["table_of"]]
    named = members if len(tables) < 2 else [row for row in members if not row["table_of"]]
    names = [f"{row['metric']} on {row['benchmark']} ({row['scores']:,})" for row in named]
    if len(names) > _MEMBERS_NAMED:
        names[_MEMBERS_NAMED:] = [f"and {len(names) - _MEMBERS_NAMED} more"]
    if len(tables) > 1:
        names.append(f"{len(tables)} columns of papers' tables")
    return [f"This ranking joins {'; '.join(names)}."]


def ranked(rows: list[Row], direction: str | None) -> list[Row]:
    """Best first, with ties sharing a rank. "Human", and what is no number, come last with none."""
    sign = 1 if direction == "lower" else -1

    def is_unranked(row: Row) -> bool:
        return row["scaled_value"] is None or row["role"] == "reference"

    ordered = sorted(
        rows,
        key=lambda row: (is_unranked(row), row["value"] is None, sign * (row["scaled_value"] or 0)),
    )
    ranks: dict[float, int] = {}
    for place, row in enumerate(ordered, 1):
        has_rank = direction and not is_unranked(row)
        row["rank"] = ranks.setdefault(row["scaled_value"], place) if has_rank else None
    return ordered


def _filtered(rows: list[Row], where: Mapping[str, object]) -> tuple[list[Row], list[str]]:
    if not where:
        return rows, []
    wanted = {
        settings.key_of(name): settings.value_key(str(value)) for name, value in where.items()
    }
    kept = [row for row in rows if wanted.items() <= settings.keyed(row["configuration"]).items()]
    if kept:
        return kept, []
    known = {f"{k}={v}" for row in rows for k, v in settings.named(row["configuration"]).items()}
    listed = ", ".join(sorted(known, key=str.casefold)[:20])
    return [], [f"No result has those settings. Recorded here: {listed or 'none'}."]
