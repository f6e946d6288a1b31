"""The part of a source's table around one number, as plain text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kg.answers.provenance import excerpts
from kg.answers.provenance.passages import Passage, passage_at
from kg.document.table import is_numeric
from kg.rows import Row
from kg.store.snapshot import Snapshot

_WIDTH, _WIDEST_CELL, _AROUND = 96, 28, 3
_GAP = "  "

# Each is its text, the columns that it spans, and whether it is the number.
_Cells = Sequence[tuple[str, int, bool]]


class Excerpt(NamedTuple):
    caption: str | None
    lines: list[str]


def excerpt_of(graph: Snapshot, score: Row) -> Excerpt:
    source = excerpts.kept(graph, score["source_iri"].rpartition("/")[2])
    place: dict[str, list[str]] = defaultdict(list)
    for row in graph.ask("describe", node=score["evidence_iri"]):
        place[row["property"].rpartition("#")[2]].append(str(row["value"]))
    if source.kind == "paper":
        if (passage := passage_at(source, place, [score])) and passage.rows:
            return Excerpt(passage.text or None, _table_lines(passage))
        if not score["line"]:
            return Excerpt(None, [])
    lines = excerpts.around(source, place, [score])
    at = next((at for at, (_, _, is_meant) in enumerate(lines) if is_meant), 0)
    near = [line for n, line in enumerate(lines) if n == 0 or abs(n - at) <= _AROUND]
    return Excerpt(None, [_marked(_cut(text, _WIDTH), is_meant) for _, text, is_meant in near])


def _cut(text: str, room: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= room else text[: room - 1] + "…"


def _marked(line: str, is_meant: bool) -> str:
    return f"{'>' if is_meant else ' '} {line}".rstrip()


def _texts(cells: _Cells) -> list[str]:
    """A cell that spans is repeated, since some of its columns may not be shown."""
    return [
        f"[{_cut(text, _WIDEST_CELL)}]" if is_meant else _cut(text, _WIDEST_CELL)
        for text, width, is_meant in cells
        for _ in range(width)
    ]


def _section(cells: _Cells) -> str | None:
    """The text of a row that only heads those below it."""
    filled = [text for text, _, _ in cells if text]
    return filled[0] if len(filled) == 1 and not is_numeric(filled[0]) else None


def _table_lines(passage: Passage) -> list[str]:
    """The header, the heading of the number's section, and the rows and columns nearest to it."""
    rows = passage.rows
    at = next(at for at, cells in enumerate(rows) if any(cell[2] for cell in cells))
    heading = next((above for above in range(at, -1, -1) if _section(rows[above])), at)
    shown = [n for n in range(len(rows)) if n == heading or abs(n - at) <= _AROUND]
    in_columns = [*passage.header, *(rows[n] for n in shown if not _section(rows[n]))]
    widths: dict[int, int] = defaultdict(int)
    for cells in in_columns:
        for column, text in enumerate(_texts(cells)):
            widths[column] = max(widths[column], len(text))
    columns = _columns_that_fit(rows[at], widths)

    def line(cells: _Cells) -> str:
        texts = _texts(cells)
        return _GAP.join(texts[n].ljust(widths[n]) for n in columns if n < len(texts))

    lines = [_marked(line(cells), False) for cells in passage.header]
    for n in shown:
        section = _section(rows[n])
        lines += ["  …"] * (n > 0 and n - 1 not in shown)
        lines.append(_marked(_cut(section, _WIDTH) if section else line(rows[n]), n == at))
    return lines + ["  …"] * (shown[-1] < len(rows) - 1)


def _columns_that_fit(cells: _Cells, widths: dict[int, int]) -> list[int]:
    """The number's own and those of its row's names, and then the nearest."""
    meant = [is_meant for _, width, is_meant in cells for _ in range(width)].index(True)
    names = [at for at, text in enumerate(_texts(cells)[:2]) if not is_numeric(text)]
    columns: list[int] = []
    for column in sorted(widths, key=lambda at: (at not in (meant, *names), abs(at - meant))):
        if sum(widths[at] + len(_GAP) for at in (*columns, column)) > _WIDTH:
            break
        columns.append(column)
    return sorted(columns)
