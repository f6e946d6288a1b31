"""Showing a place in a kept source, and handing the source out."""

import posixpath
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from kg.api.browsing import Properties, passage_at
from kg.errors import NotFoundError
from kg.records import Input
from kg.vocab import ID
from kg.web.exchange import Body, PageRequest, Reply, ServedGraph
from kg.web.picture import drawn
from kg.web.render import html


class KeptFile(NamedTuple):
    """`saved_as` is its name as a download. `remark` tells how it differs from the original."""

    name: str
    saved_as: str
    remark: str | None = None


_MADE_FILES = (
    KeptFile("(bibliography)", "bibliography.bbl", "the paper's typeset .bbl file"),
    KeptFile("(entry)", "entry.json", "made by kg from the paper's entry in a library"),
)
_TRIMMED = "only the entries that the paper cites, and not the original file"


def kept_file(source: Input, name: str) -> KeptFile:
    own_name = posixpath.basename(name)
    if source.kind == "paper" and name in source.imports and name.endswith(".bib"):
        return KeptFile(name, f"{own_name.removesuffix('.bib')}.cited.bib", _TRIMMED)
    return next((made for made in _MADE_FILES if made.name == name), KeptFile(name, own_name))


def download(served: ServedGraph, request: PageRequest) -> Reply:
    source, name = served.kg.kept(request.name), request.first("file")
    if name and name not in (source.name, *source.imports):
        raise NotFoundError(f'That source has no file "{name}".')
    body, file = Body(), kept_file(source, name or source.name)
    if file.remark == _TRIMMED:
        body.write(f"% This copy has {_TRIMMED}.\n".encode())
    body.write(source.imports.get(name, source.content))
    return Reply(body.getvalue(), "application/octet-stream", download=file.saved_as)


def picture(served: ServedGraph, request: PageRequest) -> Reply:
    """Only a place that the graph has can be asked for, so a visitor chooses no page or size."""
    is_an_id = re.fullmatch("[0-9a-f]+", request.name)
    place = served.kg.properties_of(f"{ID}evidence/{request.name}") if is_an_id else None
    if not place or not place["page"]:
        raise NotFoundError("No place on a page has that ID.")
    source = served.kg.kept(place["source"][0].rpartition("/")[2])
    box = [float(edge) for edge in "".join(place["box"]).split()]
    is_whole = bool(request.first("whole"))
    return Reply(drawn(source.content, int(place["page"][0]), box, is_whole), "image/png")


def around_values(line: str, values: Iterable[str]) -> list[str]:
    r"""The line in pieces, of which every second is one of the values. Part of a name is none.

    A source may set a value in markup, so one that is not found whole is found by its first number.

    >>> around_values(r"ResNet-50 & 150 & \textbf{50} $\pm$ 0.1", ["50 ± 0.1"])
    ['ResNet-50 & 150 & \\textbf{', '50', '} $\\pm$ 0.1']
    """

    def alone(texts: Iterable[str]) -> str:
        either = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
        return rf"(?:(?<![\w.])(?<![^\W_]-)|(?<=\\bf))({either})(?![^\W_]|\.\d)"

    found = set()
    for value in values:
        spellings = (value, *re.findall(r"\d*\.?\d+", value)[:1])
        found.update([text for text in spellings if re.search(alone([text]), line)][:1])
    return re.split(alone(found), line) if found else [line]


def page(served: ServedGraph, request: PageRequest, iri: str, place: Properties) -> Reply:
    """A line may state many scores. The link that led here names the value that is meant."""
    kg = served.kg
    source = kg.kept(place["source"][0].rpartition("/")[2])
    stated = kg.query("evidence", node=iri)
    meant = [row for row in stated if row["value_text"] == request.first("value")] or stated
    meant = [row for row in meant if row["metric"] == request.first("metric")] or meant
    others = set(kg.pointing("listedAt", iri)) - {row["result_iri"] for row in stated}
    shown: dict[str, Any] = {"picture": None, "passage": None, "lines": []}
    if place["page"]:
        shown["picture"] = f"/picture/{iri.rpartition('/')[2]}"
    elif source.kind == "paper" and place["path"]:
        shown["passage"] = passage_at(source, place["path"][0])
    else:
        values = {row["value_text"] for row in meant if row["value_text"]}
        shown["lines"] = [
            (number, around_values(text, values if is_meant else ()), is_meant)
            for number, text, is_meant in kg.excerpt(source, place, stated.with_rows(meant))
        ]
    return html(
        "evidence",
        served,
        kept=source,
        file=kept_file(source, min(place["importedFile"], default=source.name)),
        place=place,
        meant=meant,
        beside=[row for row in stated if row not in meant],
        listed={node: kg.name_of(node) for node in sorted(others)},
        **shown,
    )
