"""Which of a row's settings say what its numbers measure, such as its shots or its section."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence

from kg.derive.measures.bare_numbers import may_be_a_protocol
from kg.derive.measures.measure import Qualifiers
from kg.lexicon import words
from kg.lexicon.catalogue import condition_named
from kg.lexicon.headings import read
from kg.lexicon.methods import is_backbone
from kg.lexicon.phrases import words_in
from kg.mapping.facts import ListedResult

_SCALE = re.compile(r"(?i)(?:up)?scal(?:e|ing)(?: factor)?")


class TellingSettings:
    def __init__(self, rows: Sequence[ListedResult]) -> None:
        of_method: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for row in (row for row in rows if row.configuration):
            for name, value in json.loads(row.configuration or "{}").items():
                of_method[name][row.name].add(value)
        # Among "verified" and "community", "dev" says how an entry was made, and is no split.
        self._splits = {
            name
            for name, values in of_method.items()
            if _heads_splits(name) or _are_splits(set().union(*values.values()))
        }
        # The settings under whose values the same methods come again.
        self._repeating = {
            name
            for name, values in of_method.items()
            if 3 * sum(len(own) > 1 for own in values.values()) > len(values)
        }

    def qualifiers_of(self, settings: dict[str, str]) -> Qualifiers:
        said = ((name, self._said_by(name, value)) for name, value in settings.items())
        return tuple((name, value) for name, value in said if value)

    def _said_by(self, name: str, value: str) -> str | None:
        condition, repeats = condition_named(name), name in self._repeating
        if _SCALE.fullmatch(name) and re.fullmatch(r"[x×]?[2348][x×]?", value):
            return f"{value.strip('x×')}x upscaling"
        if condition == "shots" and value.isdigit():
            return f"{value}-shot"
        if name == "limit" or (repeats and not condition and may_be_a_protocol(value)):
            return value
        if re.search(r"(?i)label", name) and re.fullmatch(r"[\d.]+ ?%", value):
            return f"{value} labels"
        reading = read(value)
        if name == "section":
            kinds = {named.term.kind for named in reading.named} - {"condition"}
            return value if kinds or (repeats and not _is_a_group(value)) else None
        kinds = {named.term.kind for named in reading.named if not named.term.is_short}
        is_stated = kinds and name == "protocol"
        is_a_split = "split" in kinds and name in self._splits
        is_telling = (is_stated or is_a_split or "protocol" in kinds) and not reading.unknown
        return value if is_telling and condition in (None, "shots") else None


def _heads_splits(name: str) -> bool:
    keys = {word.key for word in words_in(name)}
    return name.startswith("column ") or not keys.isdisjoint(words("split-column"))


def _are_splits(values: set[str]) -> bool:
    filled = [value for value in values if any(map(str.isalpha, value))]
    return len(filled) > 1 and all(read(value).of("split") for value in filled)


def _is_a_group(section: str) -> bool:
    keys = {word.key for word in words_in(section)}
    return is_backbone(section) or not keys.isdisjoint(words("group") | words("size"))
