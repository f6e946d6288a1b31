"""The answer to a question."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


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
