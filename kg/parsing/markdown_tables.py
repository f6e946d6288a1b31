"""The tables of a Markdown page, written with pipes or in HTML, each under its headings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import lxml.etree
import lxml.html
from markdown_it import MarkdownIt
from markdown_it.token import Token

from kg.identity import label
from kg.parsing.grid import Cell, Grid, laid_out
from kg.parsing.limits import check_count
from kg.records import Place, Remark

# The Markdown parser needs kilobytes for each.
PIECE_LIMIT = 250_000
_TABLE_TAG = re.compile(r"<(/?)table\b", re.I)
_FOOTNOTE = re.compile(r"\[\^[\w-]{1,40}\](?!:)")
_UNDER_HEADINGS = 7


def grids_of(text: str) -> list[Grid]:
    check_count(text.count("|") + text.count("\n"), PIECE_LIMIT, "cells and lines")
    text = _FOOTNOTE.sub("", text)
    lines, tokens = text.split("\n"), MarkdownIt("commonmark").enable("table").parse(text)
    headings: list[tuple[int, int, str]] = []
    found: list[tuple[int, Grid]] = []
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open":
            headings.append((start, int(token.tag[1]), _inline(tokens[at + 1], Place()).text))
        elif token.type == "paragraph_open" and _is_label(tokens[at + 1 : at + 4]):
            headings.append((start, _UNDER_HEADINGS, _inline(tokens[at + 1], Place()).text))
        elif token.type == "table_open":
            found.append((start, _piped(tokens, at, lines)))
        elif token.type == "fence":
            lines[start:end] = [""] * (end - start)
    found += _in_html(
        re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda c: "\n" * c[0].count("\n"), "\n".join(lines))
    )
    grids = []
    above: dict[int, str] = {}
    headings.reverse()
    for start, grid in sorted(found, key=lambda one: one[0]):
        while headings and headings[-1][0] < start:
            _, level, title = headings.pop()
            above = {n: known for n, known in above.items() if n < level} | {level: title}
        titles = tuple(filter(None, reversed(above.values())))
        grids.append(replace(grid, headings=titles))
    return grids


def _is_label(tokens: list[Token]) -> bool:
    """Whether a paragraph is a few bold words straight above a table, and so its heading."""
    inline, after = tokens[0], tokens[-1]
    return bool(
        re.fullmatch(r"(\*\*|__)[^*\n]{1,80}\1:?", inline.content)
        and (after.type == "table_open" or _TABLE_TAG.match(after.content))
    )


def _inline(token: Token, place: Place) -> Cell:
    text, links, start, target = "", [], 0, ""
    raised: int | None = None
    for child in token.children or ():
        if child.type == "link_open":
            start, target = len(text), str(child.attrs["href"])
        elif child.type == "link_close":
            links.append((label(text[start:]), target))
        elif child.type == "html_inline":
            tag = child.content.lower()
            if tag.startswith("<sup"):
                raised = len(text)
            elif tag.startswith("</sup") and raised is not None:
                text, raised = text[:raised] + _raised(text[raised:]), None
            text += " " * tag.startswith("<br")
        elif child.type in ("text", "code_inline"):
            text += child.content
    if raised is not None:
        text = text[:raised] + _raised(text[raised:])
    return Cell(label(text), place, tuple(links))


def _raised(text: str) -> str:
    """A word in a superscript is part of a header, as in mAP<sup>val</sup>. A mark is not."""
    return f" {text}" if re.search(r"[^\W\d_]{2}", text) else ""


def _piped(tokens: list[Token], at: int, lines: list[str]) -> Grid:
    rows: list[list[Cell]] = []
    remarks, place = [], Place()
    while (token := tokens[(at := at + 1)]).type != "table_close":
        if token.type == "tr_open" and token.map:
            place = Place(token.map[0] + 1)
            written = re.split(
                r"(?<!\\)\|", lines[token.map[0]].strip(" \t>").removeprefix("|").removesuffix("|")
            )
            # The parser pads or cuts a row to the header's width.
            if rows and len(written) != len(rows[0]) and len(written) > 1:
                cause = f"this row has {len(written)} cells under a header of {len(rows[0])}"
                remarks.append(
                    Remark(f"{cause}, so its values may have slipped", place, dirty=True)
                )
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_inline(token, place))
    return Grid(rows, header_rows=1, remarks=tuple(remarks))


def _in_html(text: str) -> Iterator[tuple[int, Grid]]:
    depth = start = line = counted = 0
    for tag in _TABLE_TAG.finditer(text):
        start = tag.start() if not depth else start
        depth = max(0, depth + (-1 if tag[1] else 1))
        if tag[1] and not depth and start < tag.start():
            line, counted = line + text.count("\n", counted, start), start
            parser = lxml.html.HTMLParser(encoding="utf-8")
            root = lxml.etree.fromstring(f"{text[start : tag.end()]}>".encode(), parser)
            if root is not None and (table := root.find(".//table")) is not None:
                yield line, _html_grid(table, line)


def _html_grid(table: Any, lines_before: int) -> Grid:
    def span(cell: Any, name: str) -> int:
        given = cell.get(name, "").strip()
        return max(1, int(given[:4])) if given.isdecimal() else 1

    def spanning(cell: Any) -> tuple[Cell, int, int]:
        for gap in cell.iter("br"):
            gap.tail = f" {gap.tail or ''}"
        for raised in list(cell.iter("sup")):
            raised.tail = _raised(raised.text_content()) + (raised.tail or "")
        lxml.etree.strip_elements(cell, "sup", with_tail=False)
        links = tuple((label(a.text_content()), a.get("href", "")) for a in cell.iter("a"))
        made = Cell(label(cell.text_content()), Place(lines_before + cell.sourceline), links)
        return made, span(cell, "colspan"), span(cell, "rowspan")

    rows = table.xpath("./tr | ./*/tr")
    cells = laid_out(map(spanning, row.xpath("./th | ./td")) for row in rows)
    caption = label("".join(table.xpath("./caption//text()"))) or None
    return Grid(cells, caption, header_rows=len(table.xpath("./thead/tr")) or 1)
