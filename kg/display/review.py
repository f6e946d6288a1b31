"""One doubt, as a terminal shows it."""

from collections.abc import Iterator, Sequence

from kg.answers.review.answers import Answer as Answer
from kg.answers.review.queue import Doubt as Doubt
from kg.answers.review.session import Session as Session
from kg.answers.review.typed import FORMS as FORMS
from kg.display.table import WIDTH, labelled, table
from kg.display.text import shown, visible
from kg.prose import clipped
from kg.rows import Row, place

_LONGEST_CAPTION = 600
_QUESTIONS = {
    "left-out": "Is this number missing from",
    "column": "Does this column belong in",
    "row": "Does this row belong in",
}
OTHER_KEYS = "t type another answer   f find a model or a number   s skip   u undo   q quit"


def top_ten(rows: Sequence[Row]) -> Iterator[str]:
    lines = [
        {"rank": row["rank"], "model": row["model"], "value": row["scaled_value"]}
        | {"table": clipped(row["benchmark"], 45)}
        for row in rows
    ]
    if lines:
        yield from table(lines, list(lines[0]))


def _title(row: Row) -> str:
    """A table's label repeats the start of its caption."""
    return str(row["benchmark"].partition(", Table ")[0] if row["caption"] else row["benchmark"])


def doubt(row: Row, keys: Sequence[str], waiting: int) -> Iterator[str]:
    """`keys` are those of its answers."""
    yield f"\n--- {waiting} to go ".ljust(WIDTH, "-")
    if row["kind"] == "origin":
        question = f"Which paper introduced {row['method']}?"
    elif row["kind"] == "left-out" and not row["measure"]:
        question = "What does this column measure?"
    else:
        question = f"{_QUESTIONS[row['kind']]} {row['measure']}?"
    yield from labelled("", question)
    stands = "would stand" if row["kind"] == "left-out" else "stands"
    rank = f", and {stands} at rank {row['rank']}" if row["rank"] else ""
    number = f'{row["method"]} has {shown(row["value"])} under "{row["column"]}"{rank}.'
    yield from labelled("", f"{number} {row['why']}")
    yield ""
    yield from labelled("Source:  ", f"{_title(row)} ({place(row)})")
    if row["caption"]:
        yield from labelled("Caption: ", clipped(row["caption"], _LONGEST_CAPTION))
    yield from ("", visible(row["excerpt"] or ""), "")
    for key, answer in zip(keys, row["answers"].split("\n"), strict=True):
        yield from labelled(f"  {key}  ", answer)
    yield f"  {OTHER_KEYS}"


def paragraphs(*texts: str) -> Iterator[str]:
    for text in texts:
        yield from labelled("", text)
