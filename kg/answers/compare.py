"""Two methods, score against score."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from kg.advice import Target, see
from kg.answers import settings
from kg.answers.doubts import doubts
from kg.answers.provenance import rows_of
from kg.graph import Graph
from kg.rows import Row, Rows

COLUMNS = (
    "benchmark metric value_a value_b ahead comparability direction method_a method_b "
    "configuration_a configuration_b reporting_paper_a reporting_paper_b benchmark_iri metric_iri "
    "attribution_a attribution_b ranking protocol scaled_value_a scaled_value_b "
    "source_a source_b line_a line_b"
).split()
# Past this many pairs on one ranking, only those with the same settings are listed.
MOST_PAIRS = 2000
_DOUBTS_SHOWN = 5
_SIDED = (
    "value",
    "scaled_value",
    "method",
    "configuration",
    "reporting_paper",
    "attribution",
    "source",
    "line",
)


def compare(graph: Graph, a: str, b: str, variants: bool = False) -> Rows:
    ours, theirs = (rows_of(graph, "scores-of", name, variants) for name in (a, b))
    notes = ours.notes + theirs.notes
    rankings: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((ours, theirs)):
        scores = {row["score_iri"] for row in rows}
        for row in (row for row in rows if row["repeats_iri"] not in scores):
            rankings[row["ranking"]][side].append(
                row | {"keyed": settings.keyed(row["configuration"])}
            )
    pairs = Rows(COLUMNS)
    wins: dict[str, Counter[str | None]] = {name: Counter() for name in settings.CLASSES}
    for left, right in rankings.values():
        if is_large := len(left) * len(right) > MOST_PAIRS:
            notes.append(
                f"{left[0]['metric']} on {left[0]['benchmark']} has {len(left) * len(right):,} "
                "pairs, so each score meets only the best of the other's with the same settings."
            )
        for one, other in _like_for_like(left, right) if is_large else product(left, right):
            if one["score_iri"] != other["score_iri"]:
                alike = settings.comparability(one["keyed"], other["keyed"])
                leader = _side_ahead(one, other)
                wins[alike][leader] += 1
                ahead = {"a": one["method"], "b": other["method"]}.get(leader or "", leader)
                pair = one | {"comparability": alike, "ahead": ahead}
                pair |= {f"{column}_a": one[column] for column in _SIDED}
                pair |= {f"{column}_b": other[column] for column in _SIDED}
                pairs.append({column: pair[column] for column in COLUMNS})
    if not pairs:
        apart = f"{a} and {b} have no numbers on a shared benchmark and metric."
        return Rows(COLUMNS, notes=notes if notes and not (ours and theirs) else [*notes, apart])
    pairs.sort(
        key=lambda p: (
            settings.CLASSES.index(p["comparability"]),
            p["benchmark"],
            p["metric"],
            -p["scaled_value_a"],
            -p["scaled_value_b"],
        )
    )
    names = (a, b) if variants else (pairs[0]["method_a"], pairs[0]["method_b"])
    pairs.notes += [_tally(alike, count, *names) for alike, count in wins.items() if count] + notes
    doubted = [
        n for ranking in sorted({p["ranking"] for p in pairs}) for n in doubts(graph, ranking)
    ]
    pairs.notes += doubted[:_DOUBTS_SHOWN]
    if len(doubted) > _DOUBTS_SHOWN:
        said = f"And {len(doubted) - _DOUBTS_SHOWN} more doubts."
        pairs.notes.append(see(said, Target.COMMAND, "audit"))
    return pairs


def _like_for_like(left: list[Row], right: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Each side comes greatest first."""
    worst_first = right if right[0]["direction"] == "lower" else reversed(right)
    best = {frozenset(row["keyed"].items()): row for row in worst_first}
    # A zoo's model names, or two sets of seeds, may have nothing in common.
    overall = right[-1 if right[0]["direction"] == "lower" else 0]
    matched = [(row, best[key]) for row in left if (key := frozenset(row["keyed"].items())) in best]
    yield from matched or ((row, overall) for row in left)


def _side_ahead(a: Row, b: Row) -> str | None:
    if a["scaled_value"] == b["scaled_value"]:
        return "tie"
    if not a["direction"]:
        return None
    return "a" if (a["scaled_value"] > b["scaled_value"]) == (a["direction"] == "higher") else "b"


def _tally(alike: str, wins: Counter[str | None], a: str, b: str) -> str:
    text = f"{alike}: {a} ahead in {wins['a']}, {b} in {wins['b']}"
    rest = {"tied in": wins["tie"], "no direction in": wins[None]}
    return text + "".join(f", {what} {count}" for what, count in rest.items() if count) + "."
