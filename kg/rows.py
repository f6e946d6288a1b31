"""The answer to a question."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import Any

from kg.advice import Advice, Pointer
from kg.prose import located

Row = dict[str, Any]
# The levels of a finding, the gravest first.
LEVELS = ("error", "warning", "info")


class Topic(Enum):
    """What a note is about, for code that treats some notes apart."""

    CONDITIONS = auto()
    DOUBT = auto()
    LEFT_OUT = auto()
    NO_ORIGIN = auto()
    OTHER_NAME = auto()
    OTHER_RANKINGS = auto()
    UNREAD = auto()
    UNCHECKED = auto()


class Note(Advice):
    """A note that knows its topic. To a caller it is the plain string."""

    topic: Topic | None = None

    @classmethod
    def on(cls, topic: Topic, *parts: str | Pointer) -> "Note":
        note = cls(*parts)
        note.topic = topic
        return note


class Rows(list[Row]):
    """A list of flat dicts, which `pandas.DataFrame` takes as it is.

    `columns` names the keys even when there is no row. `notes` says what a reader of the rows
    should know, such as that configurations differ.
    """

    def __init__(
        self, columns: Iterable[str], rows: Iterable[Row] = (), notes: Iterable[str] = ()
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self.notes = list(notes)

    def add(self, *values: object) -> None:
        """Append a row, given its values in the order of the columns."""
        self.append(dict(zip(self.columns, values, strict=True)))

    def with_rows(self, rows: Iterable[Row]) -> "Rows":
        """The same columns and notes, around other rows."""
        return Rows(self.columns, rows, self.notes)


def only(row: Row, columns: Iterable[str]) -> Row:
    return {column: row[column] for column in columns}


def grouped(rows: Iterable[Row], column: str) -> defaultdict[Any, list[Row]]:
    """The rows under each value of a column, in the order in which they come."""
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def notes_on(rows: Rows, topic: Topic) -> list[str]:
    return [note for note in rows.notes if isinstance(note, Note) and note.topic is topic]


def place(row: Row) -> str:
    """Where a row stands in its source, as people write it."""
    return located(row["source"] or "", row.get("line"), row.get("page"), row.get("path"))
