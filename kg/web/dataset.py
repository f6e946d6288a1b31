"""A dataset's page. It opens on the main ranking, and leads to the others and to the parts."""

from collections.abc import Sequence

from kg.api.browsing import Properties, is_worth_naming
from kg.errors import NotFoundError
from kg.rows import Row, grouped
from kg.web import ranking
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.render import html

_CHOICES = ("metric", "split", "protocol")
_OFFERED = 7


def _choices(rankings: Sequence[Row], chosen: Row) -> dict[str, list[Row]]:
    """For each metric, split and protocol, its ranking that is most like the chosen one."""

    def differences(row: Row) -> int:
        return sum(row[part] != chosen[part] for part in (*_CHOICES, "task"))

    named = [row for row in rankings if is_worth_naming(row) or row is chosen]
    choices = {}
    for part in _CHOICES:
        nearest = [
            chosen if value == chosen[part] else min(rows, key=differences)
            for value, rows in grouped(named, part).items()
        ]
        if len(nearest) > 1:
            offered = nearest[:_OFFERED]
            choices[part] = offered if chosen in offered else [*offered[:-1], chosen]
    return choices


def suite_named(served: ServedGraph, text: str) -> str | None:
    """The name of a dataset that has parts, spelled as they spell it."""
    if not (parts := served.kg.parts_of(text)):
        return None
    openings = {part.partition(" / " if " / " in part else " ")[0] for part in parts}
    return min(openings) if len(openings) == 1 else text.strip()


def named(served: ServedGraph, request: PageRequest) -> Reply:
    """The best rows of each part. A suite such as WMT14 is no node, and is known by its name."""
    if not (name := suite_named(served, request.first("name"))):
        raise NotFoundError(f'"{request.first("name")}" has no parts that are ranked.')
    asked = request._replace(fields=[*request.fields, ("parts", "1")])
    whole = next((row["ranking"] for row in served.kg.rankings_of(name)), None)
    shown = ranking.in_groups(served, asked, name, None)
    return html("suite", served, name=name, whole=whole, **shown)


def page(served: ServedGraph, request: PageRequest, iri: str, node: Properties) -> Reply:
    """`iri` is that of a dataset, or of one of its rankings."""
    chosen = iri if node["rankingName"] else None
    dataset = min(node["onDataset"], default=None) if chosen else iri
    about = served.kg.properties_of(dataset) if dataset else None
    name = about["label"][0] if about else node["rankingName"][0]
    rankings = served.kg.rankings_of(name) if about else []
    if not chosen and (not rankings or served.kg.opens_on_parts(name)):
        return named(served, request._replace(fields=[("name", name), *request.fields]))
    chosen = chosen or rankings[0]["ranking"]
    if request.first("left_out"):
        return html("left_out", served, **ranking.in_groups(served, request, chosen, None))
    own = next((row for row in rankings if row["ranking"] == chosen), None)
    return html(
        "dataset",
        served,
        name=name,
        aliases=sorted(about["altLabel"]) if about else [],
        whole=min(about["broader"], default=None) if about else None,
        parts=served.kg.parts_of(name) if about else [],
        rankings=rankings,
        choices=_choices(rankings, own) if own else {},
        own=own,
        iri=chosen,
        heading=own["metric"] if own else served.kg.properties_of(chosen)["metricName"][0],
        **ranking.shown(served, request, chosen, None),
    )
