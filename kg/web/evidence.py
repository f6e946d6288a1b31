"""Showing a place in a kept source, and handing the source out."""

import json
import posixpath
from collections.abc import Sequence
from typing import Any

from kg.answers import settings
from kg.errors import NotFoundError
from kg.parsing import json_stream
from kg.parsing.content import MIB, read_text
from kg.records import Input
from kg.rows import Row
from kg.store.head import reading
from kg.store.ledger import Ledger
from kg.web.exchange import Body, PageRequest, Reply, ServedGraph
from kg.web.lookup import Properties, name_of, pointing
from kg.web.render import html

_AROUND = 12
_LINE_SHOWN = 2000
_ITEMS_SHOWN = 3

# A line's number or place, its text, and whether it is the one.
_Line = tuple[str, str, bool]


def _kept(served: ServedGraph, source_id: str) -> Input:
    with reading(served.graph.folder) as connection:
        connection.execute("BEGIN")
        ledger = Ledger(connection)
        if len(source_id) < 8 or not (entries := ledger.with_hash(source_id)):
            raise NotFoundError("No source in the store has that ID. It may have been replaced.")
        return ledger.kept(entries[0])


def imports_of(served: ServedGraph, source_iri: str) -> list[str]:
    imports = _kept(served, source_iri.rpartition("/")[2]).imports
    return sorted(name for name in imports if not name.startswith("("))


def download(served: ServedGraph, asked: PageRequest) -> Reply:
    """Of a paper's archive only the text is kept, so `file` may name its main file too."""
    source, file = _kept(served, asked.name), asked.one("file")
    main = source.imports.get("(main file)", b"").decode() or source.name
    if file and file not in (main, *source.imports):
        raise NotFoundError(f'That source has no file "{file}".')
    (body := Body()).write(source.imports.get(file, source.content))
    return Reply(
        body.getvalue(), "application/octet-stream", download=posixpath.basename(file or main)
    )


def page(served: ServedGraph, iri: str, said: Properties) -> Reply:
    source_iri, line, path, file = (
        min(said[name], default="") for name in ("source", "line", "path", "importedFile")
    )
    source = _kept(served, source_id := source_iri.rpartition("/")[2])
    stated = served.kg.query("evidence", node=iri)
    if line:
        content = source.imports.get(file, source.content)
        text = read_text(content, 128 * MIB, source.options.encoding, errors="replace")
        lines = _text_lines(text.split("\n"), int(line) - 1, stated)
    elif source.content.startswith(b"PK"):
        lines = _sheet_lines(source.content, path)
    else:
        top = "/".join(path.split("/")[:2])
        items = served.remembered(("json", source_id, top), lambda: _top_item(source.content, top))
        lines = _json_lines(*items, path)
    listed = [
        one
        for one in pointing(served, "listedAt", iri)
        if all(one != row["result_iri"] for row in stated)
    ]
    return html(
        "evidence",
        served,
        name=file or source.name,
        file=file,
        source=source_iri,
        source_id=source_id,
        line=line,
        path=path,
        stated=stated,
        listed={one: name_of(served, one) for one in listed},
        lines=lines,
    )


def _text_lines(lines: list[str], at: int, stated: Sequence[Row]) -> list[_Line]:
    """The lines around one, under those further up that name its metric and its method."""
    shown = set(range(max(0, at - _AROUND), min(len(lines), at + _AROUND + 1)))
    for row in stated[:1]:
        model = settings.recorded(row["configuration"]).get("model") or row["method"]
        for name in filter(None, (model, (row["metric"] or "").rpartition(" / ")[2])):
            found = (
                n
                for n in range(min(at, len(lines) - 1), -1, -1)
                if name.casefold() in lines[n].casefold()
            )
            shown.add(next(found, at))
    value = next((row["value_text"] for row in stated if row["value_text"]), "")

    def cut(text: str, is_marked: bool) -> str:
        start = (
            max(0, text.find(value) - _LINE_SHOWN // 2)
            if is_marked and len(text) > _LINE_SHOWN
            else 0
        )
        return (
            "… " * bool(start)
            + text[start : start + _LINE_SHOWN]
            + " …" * (len(text) > start + _LINE_SHOWN)
        )

    return [(str(n + 1), cut(lines[n], n == at), n == at) for n in sorted(shown) if n < len(lines)]


def _sheet_lines(content: bytes, path: str) -> list[_Line]:
    """The cell's row, a cell a line, under the first rows of its sheet."""
    from kg.parsing.workbook import grids_of

    for grid in grids_of(content):
        for number, row in enumerate(grid.rows):
            if any(cell.place.path == path for cell in row):
                top = [
                    (str(n + 1), " | ".join(c.text for c in cells)[:_LINE_SHOWN], False)
                    for n, cells in enumerate(grid.rows[: min(4, number)])
                ]
                cells = (cell for cell in dict.fromkeys(row) if cell.text)
                return top + [
                    ((c.place.path or "").rpartition("!")[2], c.text, c.place.path == path)
                    for c in cells
                ]
    return []


def _top_item(content: bytes, top: str) -> tuple[str, object]:
    return next((at, item) for at, item in json_stream.items(content) if at in ("", top))


def _json_lines(start: str, item: Any, path: str) -> list[_Line]:
    """The row or entry that a JSON Pointer leads into, with its value or else its name marked."""
    steps = [
        s.replace("~1", "/").replace("~0", "~") for s in path.removeprefix(start).split("/")[1:]
    ]
    chain = [item]
    for step in steps:
        chain.append(chain[-1][int(step)] if isinstance(chain[-1], list) else chain[-1].get(step))
    if isinstance(chain[-1], dict):
        shown, key, depth = chain[-1], "model_name" if "model_name" in chain[-1] else "name", 1
    else:
        depth = 2 if steps[-2:-1] == ["metrics"] else 1
        shown, key = chain[-1 - depth], steps[-1]
    short = {
        name: [*value[:_ITEMS_SHOWN], f"… and {len(value) - _ITEMS_SHOWN} more"]
        if isinstance(value, list) and len(value) > _ITEMS_SHOWN
        else value
        for name, value in sorted(shown.items(), key=lambda one: isinstance(one[1], list))
    }
    mark = f"{'  ' * depth}{json.dumps(key, ensure_ascii=False)}:"
    lines = json.dumps(short, indent=2, ensure_ascii=False).split("\n")
    return [
        ("", line[:_LINE_SHOWN] + " …" * (len(line) > _LINE_SHOWN), line.startswith(mark))
        for line in lines
    ]
