"""What a ranking's page offers to filter by, each choice with the number of rows that it keeps."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from kg.answers import settings
from kg.answers.ranking import conditions
from kg.answers.ranking.conditions import condition_of
from kg.lexicon.catalogue import condition_named
from kg.rows import Row, Rows

_SETTINGS_SHOWN = 6
_VALUES_SHOWN = 100
_KINDS = {"evaluation-tables": "Papers with Code", "model-index": "Model zoos"}


class FilterChoice(NamedTuple):
    value: str
    label: str
    rows: int


class Filters(NamedTuple):
    """The conditions that vary come first, and then the settings that most rows have."""

    settings: dict[str, list[FilterChoice]]
    sources: list[FilterChoice]

    def settings_with(self, chosen: Mapping[str, str]) -> dict[str, list[FilterChoice]]:
        """The first few, and whatever the visitor has chosen."""
        shown = dict(list(self.settings.items())[:_SETTINGS_SHOWN])
        for name, value in chosen.items():
            known = self.settings.get(name, [])
            is_known = any(choice.value == value for choice in known)
            shown[name] = known if is_known else [*known, FilterChoice(value, value, 0)]
        return shown


def filters_of(rows: Rows, sources: list[Row], is_a_table: bool) -> Filters:
    by_iri = {source["source_iri"]: source for source in sources}
    papers = {iri for iri, source in by_iri.items() if source["kind"] == "paper"}
    stated = _settings(rows, set() if is_a_table else papers)
    columns = {name: _choices(rows, name) for name in conditions.varying(rows)}
    rest = {name: stated[name] for name in stated if condition_of(name).name not in columns}
    return Filters(columns | rest, _sources(rows, by_iri))


def _choices(rows: Rows, condition: str) -> list[FilterChoice]:
    values = {conditions.key_of(row[condition]): row[condition] for row in rows if row[condition]}
    return [
        FilterChoice(value, "not stated" if value == "no" else value, count)
        for value in ["no", *sorted(values.values())[:_VALUES_SHOWN]]
        if (count := sum(conditions.matches(row, condition, value) for row in rows))
    ]


def _settings(rows: Rows, papers: set[str]) -> dict[str, list[FilterChoice]]:
    """Outside its own table, a paper's label means something only if it is a known condition."""
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for name, value in settings.named(row["configuration"]).items():
            if row["source_iri"] not in papers or condition_named(name):
                spellings[name].setdefault(settings.value_key(value), value)
            counts[name][settings.value_key(value)] += 1
    return {
        name: sorted(FilterChoice(text, text, counts[name][key]) for key, text in values.items())
        for name in sorted(spellings, key=lambda name: (-counts[name].total(), name))
        if len(values := spellings[name]) <= _VALUES_SHOWN
    }


def _sources(rows: Rows, sources: Mapping[str, Row]) -> list[FilterChoice]:
    def named(row: Row) -> tuple[str, str]:
        source = sources[row["source_iri"]]
        if source["kind"] in _KINDS:
            return source["kind"], _KINDS[source["kind"]]
        remark = " (a model zoo or run)" if row["attribution"] == "zoo" else ""
        return row["source_iri"], (source["paper_title"] or source["source"]) + remark

    counts = Counter(map(named, rows))
    return [FilterChoice(*source, count) for source, count in counts.most_common()]
