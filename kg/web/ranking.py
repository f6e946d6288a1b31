"""A ranking as a page shows it, and as a file. Both go by one reading of the request."""

import re
from collections import Counter, defaultdict
from typing import Any

from kg.answers import settings
from kg.answers.baselines import baselines
from kg.answers.leaderboard import Selection, is_ranking, leaderboard
from kg.answers.resolve import benchmark as benchmark_named
from kg.display import bibtex, paper_table
from kg.errors import QueryError
from kg.identity import is_iri, short
from kg.rows import Rows
from kg.web import figures, protocol
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import properties_of
from kg.web.render import paged

_FILTERS_SHOWN = 4
_CHOICES_SHOWN = 100


def _selection(asked: PageRequest) -> Selection:
    where = {name[2:]: value for name, value in asked.fields if name.startswith("s.") and value}
    if (source := asked.one("source")) and not is_iri(source):
        raise QueryError(f'The source "{source}" is not an IRI.')
    sources, published = [source] if source else None, bool(asked.one("published"))
    return Selection(where, not asked.one("no_references"), sources, published=published)


def _ranking(served: ServedGraph, iri: str, metric: str | None, selection: Selection) -> Rows:
    key = ("ranking", iri, metric, repr(selection))
    return served.remembered(key, lambda: leaderboard(served.graph, iri, metric, selection))


def _choices(rows: Rows) -> list[tuple[str, set[str]]]:
    """The settings to filter by, with their values. Those that most rows have come first."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for configuration, count in Counter(row["configuration"] for row in rows).items():
        for setting, value in settings.named(configuration).items():
            values[setting][value] += count
    ordered = sorted(values, key=lambda setting: (-values[setting].total(), setting))
    return [(name, set(values[name])) for name in ordered if len(values[name]) <= _CHOICES_SHOWN]


def is_a_table(served: ServedGraph, iri: str) -> bool:
    """A paper's table shows its own numbers, and links to the rankings that they are in."""
    said = properties_of(served, iri)
    return bool(said["label"]) and not said["dataset"] and not is_ranking(iri)


def shown(served: ServedGraph, asked: PageRequest, iri: str, metric: str | None) -> dict[str, Any]:
    """What the templates filters.html and ranked.html need."""
    whole = Selection(as_recorded=is_a_table(served, iri))
    selection = _selection(asked)._replace(as_recorded=whole.as_recorded)
    rows, unfiltered = (_ranking(served, iri, metric, one) for one in (selection, whole))
    choices = served.remembered(("choices", iri, metric), lambda: _choices(unfiltered))
    chosen = {setting: {str(value)} for setting, value in selection.where.items()}
    chosen |= {name: values | chosen[name] for name, values in choices if name in chosen}
    page, key = paged(rows, asked), ("progress", iri, metric, repr(selection))
    return {
        "selection": selection,
        "choices": (dict(choices[:_FILTERS_SHOWN]) | chosen).items(),
        "notes": rows.notes,
        "bars": figures.bars(page.rows),
        "progress": served.remembered(key, lambda: figures.progress(rows)),
        "query": [("iri", iri), *(one for one in asked.fields if one[0] not in ("iri", "page"))],
        "page": page,
    }


def download(served: ServedGraph, asked: PageRequest) -> Reply:
    """CSV has every row that passes the filters, and LaTeX a row for each of those methods."""
    iri = benchmark_named(served.graph, asked.one("iri"))
    metric, format = asked.one("metric") or None, asked.one("format")
    selection = _selection(asked)._replace(as_recorded=is_a_table(served, iri))
    name = "-".join(re.findall(r"\w+", short(iri)))[:80]
    if format == "csv":
        rows = _ranking(served, iri, metric, selection)
        return protocol.as_file(rows, "csv")._replace(download=f"{name}.csv")
    if format not in ("tex", "bib"):
        raise QueryError('The "format" must be csv, tex or bib.')
    rows = _ranking(served, iri, metric, selection._replace(once=False))
    table = baselines(served.graph, [[rows]], (), len(rows))
    lines = paper_table.latex(table) if format == "tex" else bibtex.entries(table.references)
    return Reply("".join(f"{line}\n" for line in lines).encode(), download=f"{name}.{format}")
