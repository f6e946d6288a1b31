"""What may be wrong with a number, each with the correction that says so."""

from collections.abc import Mapping
from typing import NamedTuple

from kg.answers.entries import correction
from kg.answers.review.numbers import number_of
from kg.claims import PLACEHOLDER
from kg.graph import Graph
from kg.rows import Row


class Answer(NamedTuple):
    """A sentence that a curator may agree with, and the TOML that has its effect."""

    text: str
    correction: str


def _answer(text: str, kind: str, keys: Mapping[str, object], **more: object) -> Answer:
    return Answer(text, correction(kind, text, **{**keys, **more}))


def corrections_for(graph: Graph, row: Row) -> list[Answer]:
    """Every way in which a row of a ranking can be mended."""
    number = number_of(graph, row)
    row = number.row
    keys, parts = number.as_a_row, number.measure._asdict()
    origin = {
        "method": row["method"],
        "paper": "an arXiv ID",
        "reported_in": row["reporting_paper"],
    }
    return [
        _answer("The row is an ablation.", "role", keys | {"column": None}, role="ablation"),
        _answer("The row is a reference.", "role", keys | {"column": None}, role="reference"),
        Answer(
            "Its column measures something else. Edit the parts that are wrong.",
            correction("measure", PLACEHOLDER, **number.as_a_column, **parts),
        ),
        Answer("Another paper introduced it.", correction("origin", PLACEHOLDER, **origin)),
    ]
