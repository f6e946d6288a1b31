"""Every tabular of a paper as a grid, under its caption and headings."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import replace

from kg.errors import InputError
from kg.parsing.grid import Grid, distinct
from kg.parsing.latex.arguments import Environment, commands, environments
from kg.parsing.latex.captions import Captions
from kg.parsing.latex.macros import check_expanded
from kg.parsing.latex.notes import cited_in, explained_in, with_signs
from kg.parsing.latex.source import Source
from kg.parsing.latex.tables import TABULARS, Tabular, opening_of, tabular_of
from kg.parsing.latex.text import Text
from kg.records import Remark

_SECTIONS = ("section", "subsection", "subsubsection")
_HEAD_WITHIN = 3000


class _Headings:
    def __init__(self, source: Source) -> None:
        found = sorted(
            (at, level, title)
            for level, name in enumerate(_SECTIONS)
            for at, title in commands(source.text, name)
        )
        self._places = [at for at, _, _ in found]
        self._above: list[tuple[str, ...]] = [()]
        open_now: dict[int, str] = {}
        for _, level, title in found:
            open_now = {n: one for n, one in open_now.items() if n < level}
            open_now[level] = source.shown(title)
            self._above.append(tuple(filter(None, reversed(open_now.values()))))

    def above(self, position: int) -> tuple[str, ...]:
        return self._above[bisect(self._places, position)]


def grids_of(source: Source) -> Iterator[Grid]:
    """A table that cannot be read is added to the source's remarks."""
    text, seen = source.text, set()
    captions, headings = Captions(text), _Headings(source)
    for tabular in environments(text, TABULARS):
        _, start, end = tabular
        # A file that is included twice still states its numbers once.
        if (written := (source.place(start), text[start:end])) in seen:
            continue
        seen.add(written)
        try:
            if end < 0:
                # Some styles open a tabular for the authors, and close it themselves.
                if "&" not in text[start : start + 500].partition("\\begin")[0]:
                    continue
                raise InputError("it has no end.")
            check_expanded(text[start:end])
            around = captions.float_around(start)
            beside = _beside_the_tabulars(text, around) if around else ""
            for inner, read in _tabulars(source, tabular, cited_in(beside)):
                source.remarks += read.remarks
                grid = Grid(read.rows, None, headings.above(start), read.header_rows)
                grid = replace(grid, marks_spans=True, notes=_notes_of(read, beside))
                yield _captioned(grid, source, captions, inner)
        except InputError as error:
            cause = f"passed over a table: {error}"
            source.remarks.append(Remark(cause, source.place(start), dirty=True))


def _beside_the_tabulars(text: str, around: Environment) -> str:
    body, pieces, end = text[around.start : around.end], [], 0
    for tabular in environments(body, TABULARS):
        pieces.append(body[end : tabular.start])
        end = max(tabular.end, tabular.start)
    return " ".join((*pieces, body[end:]))


def _notes_of(read: Tabular, beside: str) -> dict[str, str]:
    """A note stands in the caption, under the table, or in a last row of its own."""
    if not any(cell.signs for row in read.rows for cell in row):
        return {}
    last = (cells[0] for row in read.rows[-3:] if len(cells := distinct(row)) == 1)
    return {cell.signs: cell.text.lstrip(cell.signs + " :") for cell in last} | explained_in(beside)


def _tabulars(
    source: Source, tabular: Environment, notes: Mapping[str, Text]
) -> Iterator[tuple[Environment, Tabular]]:
    name, start, end = tabular
    body = source.text[start:end]
    # A tabular may only be there to set real ones side by side.
    inner = [
        Environment(one.name, start + one.start, start + one.end)
        for one in environments(body, TABULARS)
        if one.end > 0 and body.count("&", one.start, one.end) > 3
    ]
    for one in inner:
        yield from _tabulars(source, one, notes)
    if not inner:
        if re.match("(?:mp)?supertab|xtab", name):
            body = _with_head(name, body, source.text[max(0, start - _HEAD_WITHIN) : start])
        read = tabular_of(name, body, source.line_at(start), source.place_of, notes)
        if read.rows:
            yield tabular, read


def _with_head(name: str, body: str, before: str) -> str:
    """A supertabular has its header in a command before it."""
    heads = [*commands(before, "tablehead"), *commands(before, "tablefirsthead")]
    at = opening_of(name, body)[1]
    return body[:at] + (heads[-1][1].replace("\n", " ") if heads else "") + body[at:]


def _captioned(grid: Grid, source: Source, captions: Captions, tabular: Environment) -> Grid:
    """A subcaption comes first, since it says what sets this part of the table apart."""
    whole, part = captions.of(tabular.start, tabular.end)
    found = [one for one in (part, whole) if one]
    texts = [text for one in found if (text := source.shown(with_signs(one.source)))]
    return replace(
        grid,
        caption=" ".join([*(f"{one.rstrip('.')}." for one in texts[:-1]), *texts[-1:]]) or None,
        label=next((one.label for one in found if one.label), None),
        number=next((one.number for one in found if one.number), None),
    )
