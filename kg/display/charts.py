"""Where the bars and marks of the explorer's two charts lie."""

from collections.abc import Sequence
from math import ceil, inf
from typing import NamedTuple

from kg.answers import settings
from kg.answers.ranking.progress import day_of, merit, record_setters
from kg.rows import Row

_BARS, _YEARS, _DOTS = 20, 7, 500
# Bars look alike once the least is this share of the greatest.
_CLOSE = 0.8
# In per cent of the plot: the height that a name needs.
_LINE_HEIGHT = 7


class Bar(NamedTuple):
    """`start` and `length` are percentages of the chart's width."""

    row: Row
    name: str
    start: float
    length: float


def bars(rows: Sequence[Row]) -> list[Bar]:
    """They begin at zero, so there are none where they would all look alike."""
    drawn = [row for row in rows if row["scaled_value"] is not None][:_BARS]
    values = [row["scaled_value"] for row in drawn]
    if len(values) < 2 or min(values) > _CLOSE * max(values):
        return []
    low, high = min(0, *values), max(0, *values)

    def bar(row: Row) -> Bar:
        value, span = row["scaled_value"], high - low or 1
        start, length = (min(value, 0) - low) / span * 100, abs(value) / span * 100
        return Bar(row, settings.told_apart(row, drawn), round(start, 2), round(length, 2))

    return list(map(bar, drawn))


class Mark(NamedTuple):
    """A row, at its place in a box of 100 by 100. Only as many are named as have room."""

    row: Row
    x: float
    y: float
    is_named: bool = False


class Progress(NamedTuple):
    """`others` set no record. `years` are the places and texts of the marks on the axis of time."""

    records: list[Mark]
    others: list[Mark]
    points: str
    years: list[tuple[float, int]]
    undated: list[Row]


def progress(rows: Sequence[Row]) -> Progress | None:
    """Better is always up. The scale starts at the first record, or at the middle row if lower."""
    ranked = [row for row in rows if row["rank"] and not row["role"]]
    dated = sorted((row for row in ranked if row["date"]), key=merit)
    if len(dates := {row["date"] for row in dated}) < 2:
        return None
    setters = record_setters(dated)
    start, end = int(min(dates)[:4]), int(max(dates)[:4]) + 1
    worst, best = min(merit(setters[0]), merit(dated[(len(dated) - 1) // 2])), merit(setters[-1])

    def placed(row: Row) -> Mark:
        day = day_of(row)
        x = 100 * (day.year - start + (day.month - 1) / 12) / (end - start)
        y = 8 + 84 * (best - merit(row)) / (best - worst or 1)
        return Mark(row, round(x, 1), round(y, 1))

    records: list[Mark] = []
    last_named = -inf
    for mark in map(placed, reversed(setters)):
        records.insert(0, mark._replace(is_named=mark.y - last_named >= _LINE_HEIGHT))
        last_named = mark.y if records[0].is_named else last_named
    ends = [*(mark.x for mark in records[1:]), 100]
    points = " ".join(f"{at.x},{at.y} {to},{at.y}" for at, to in zip(records, ends, strict=True))
    others = [placed(row) for row in dated[-_DOTS:] if merit(row) >= worst and row not in setters]
    years = range(start, end, ceil((end - start) / _YEARS))
    ticks = [(round(100 * (year - start) / (end - start), 1), year) for year in years]
    return Progress(records, others, points, ticks, [row for row in ranked if not row["date"]])
