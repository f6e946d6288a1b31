"""The tables of a Markdown page, written with pipes or in HTML, each under its headings."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import lxml.etree
import lxml.html
import pyromark

from kg.identity import label
from kg.parsing.grid import Cell, Grid, laid_out
from kg.parsing.limits import check_count
from kg.records import Place, Remark

# The Markdown parser needs kilobytes for each.
PIECE_LIMIT = 250_000
_TABLE_TAG = re.compile(r"<(/?)table\b", re.I)
_FOOTNOTE = re.compile(r"\[\^[\w-]{1,40}\](?!:)")
# GitHub lets a header with no bar before it follow a line of text, and the parser does not.
_BARE_HEADER = re.compile(r"(?m)^(?=[\w*`][^|\n]*+\|.*+\n:?-++:? *+\|[-:| ]*+$)")
_UNDER_HEADINGS = 7
_CONTAINERS = ("BlockQuote", "List", "Item", "Emphasis", "Strong")


class _Node(NamedTuple):
    """An element, or a piece of text. Its lines count from 0."""

    kind: str
    detail: Any
    line: int
    last_line: int
    children: list["_Node"]


def _tree(text: str) -> list[_Node]:
    """The blocks that hold text, however deep in lists and quotations they stand."""
    ends = [found.start() for found in re.finditer(b"\n", text.encode())]
    blocks: list[_Node] = []
    opened: list[_Node] = []
    for event, span in pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES):
        kind, detail = _parts(event)
        is_a_start = kind == "Start"
        if is_a_start or kind == "End":
            kind, detail = _parts(detail)
            if kind in _CONTAINERS:
                continue
            if not is_a_start:
                opened.pop()
                continue
        first, last = (bisect_left(ends, at) for at in (span["start"], span["end"] - 1))
        node = _Node(kind, detail, first, last, [])
        (opened[-1].children if opened else blocks).append(node)
        if is_a_start:
            opened.append(node)
    return blocks


def _parts(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def grids_of(text: str) -> list[Grid]:
    check_count(text.count("|") + text.count("\n"), PIECE_LIMIT, "cells and lines")
    text = _BARE_HEADER.sub("|", _FOOTNOTE.sub("", text))
    lines, blocks = text.split("\n"), _tree(text)
    headings: list[tuple[int, int, str]] = []
    found: list[tuple[int, Grid]] = []
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "Heading":
            headings.append((block.line, int(block.detail["level"][1]), _inline(block).text))
        elif after and _is_label(block, after, lines):
            headings.append((block.line, _UNDER_HEADINGS, _inline(block).text))
        elif block.kind == "Table":
            found.append((block.line, _piped(block, lines)))
        elif block.kind == "CodeBlock" and block.detail != "Indented":
            lines[block.line : block.last_line + 1] = [""] * (block.last_line + 1 - block.line)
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


def _is_label(block: _Node, after: _Node, lines: list[str]) -> bool:
    """Whether a paragraph is a few bold words straight above a table, and so its heading."""
    is_a_line = block.kind == "Paragraph" and block.line == block.last_line
    return bool(
        is_a_line
        and re.fullmatch(r"(\*\*|__)[^*\n]{1,80}\1:?", lines[block.line].strip(" \t>"))
        and (after.kind == "Table" or _TABLE_TAG.match(lines[after.line].lstrip()))
    )


def _inline(node: _Node) -> Cell:
    text, links = "", []
    raised: int | None = None
    for child in node.children:
        if child.kind == "Link":
            text += (shown := _inline(child).text)
            links.append((shown, child.detail["dest_url"]))
        elif child.kind == "InlineHtml":
            tag = child.detail.lower()
            if tag.startswith("<sup"):
                raised = len(text)
            elif tag.startswith("</sup") and raised is not None:
                text, raised = text[:raised] + _raised(text[raised:]), None
            text += " " * tag.startswith("<br")
        elif child.kind in ("Text", "Code"):
            text += child.detail
    if raised is not None:
        text = text[:raised] + _raised(text[raised:])
    return Cell(label(text), Place(node.line + 1), tuple(links))


def _raised(text: str) -> str:
    """A word in a superscript is part of a header, as in mAP<sup>val</sup>. A mark is not."""
    return f" {text}" if re.search(r"[^\W\d_]{2}", text) else ""


def _piped(table: _Node, lines: list[str]) -> Grid:
    width, remarks = len(table.detail), []
    for row in table.children[1:]:
        inside = lines[row.line].strip(" \t>").removeprefix("|").removesuffix("|")
        # The parser pads or cuts a row to the header's width.
        if (count := len(re.split(r"(?<!\\)\|", inside))) not in (1, width):
            cause = f"this row has {count} cells under a header of {width}"
            said = f"{cause}, so its values may have slipped"
            remarks.append(Remark(said, Place(row.line + 1), dirty=True))
    rows = [
        [_inline(cell)._replace(place=Place(row.line + 1)) for cell in row.children]
        for row in table.children
    ]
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
