"""Which of a row's settings say what its numbers measure, such as its shots or its section."""

import re

from kg.lexicon import words
from kg.lexicon.catalogue import condition_named
from kg.lexicon.headings import read
from kg.lexicon.methods import is_backbone
from kg.lexicon.phrases import words_in

# The name and value of each such setting.
Qualifiers = tuple[tuple[str, str], ...]


def qualifiers_of(settings: dict[str, str], repeats_methods: bool) -> Qualifiers:
    """`repeats_methods` if the sections of its table list the same methods again."""
    found = []
    for name, value in settings.items():
        condition = condition_named(name)
        if condition == "shots" and value.isdigit():
            found.append((name, f"{value}-shot"))
        elif name == "limit":
            found.append((name, value))
        elif re.search(r"(?i)label", name) and re.fullmatch(r"[\d.]+ ?%", value):
            found.append((name, f"{value} labels"))
        elif re.fullmatch(r"(?i)(?:up)?scal(?:e|ing)(?: factor)?", name) and re.fullmatch(
            r"[x×]?[2348][x×]?", value
        ):
            found.append((name, f"{value.strip('x×')}x upscaling"))
        elif name == "section":
            kinds = {one.term.kind for one in read(value).named} - {"condition"}
            is_telling = kinds or (repeats_methods and not _is_a_group(value))
            found += [(name, value)] if is_telling else []
        elif condition in (None, "shots"):
            reading = read(value)
            kinds = {one.term.kind for one in reading.named if not one.term.is_short}
            is_stated = kinds and name == "protocol"
            is_telling = (is_stated or kinds & {"protocol", "split"}) and not reading.unknown
            found += [(name, value)] if is_telling else []
    return tuple(found)


def _is_a_group(section: str) -> bool:
    keys = {word.key for word in words_in(section)}
    return is_backbone(section) or not keys.isdisjoint(words("group") | words("size"))
