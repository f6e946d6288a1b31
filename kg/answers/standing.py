"""Where a draft's own number would stand on a ranking, and what stronger results it leaves out."""

from kg.lexicon.methods import parse, points_nowhere, spelling
from kg.lexicon.papers import month_of
from kg.records import Benchmark
from kg.rows import Row

_SHOWN = 3


def _beats(row: Row, value: float) -> bool:
    theirs = row["scaled_value"]
    is_ranked = row["role"] != "reference"
    return is_ranked and bool(theirs > value if row["direction"] == "higher" else theirs < value)


def rank_of(ranking: list[Row], value: float) -> Row:
    distinct = {
        (parse(row["method"]).model, row["value"], row["configuration"]): row
        for row in ranking
        if row["role"] != "reference"
    }
    ahead = sum(_beats(row, value) for row in distinct.values())
    return {"rank": 1 + ahead, "ranked": len(distinct) + 1}


def stronger_results(
    table: Benchmark, own: Row, ranking: list[Row], paper: str | None
) -> list[str]:
    """A note, if there are any. A published paper is not blamed for what came after it."""
    listed = {spelling(result.method) for result in table.results}
    written = month_of(paper or "")
    stronger = {
        row["method"]: row["value_text"]
        for row in reversed(ranking)
        if _beats(row, own["value"])
        and spelling(row["method"]) not in listed
        and not row["role"]
        and not points_nowhere(row["method"])
        and (not written or (row["date"] or "~") < written)
    }
    names = [f"{name} ({value})" for name, value in reversed(stronger.items())]
    more = f" and {len(names) - _SHOWN:,} more" * (len(names) > _SHOWN)
    columns = {score.metric for result in table.results for score in result.scores}
    on = f"{ranking[0]['dataset']}, " if len(columns) > 1 and ranking[0]["dataset"] else ""
    said = f"The table leaves out stronger results on {on}{own['metric']}: "
    said += ", ".join(names[:_SHOWN])
    return [f"{own['source']}:{own['line']}: {said}{more}."] if names else []
