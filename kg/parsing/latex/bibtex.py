"""The entries of a BibTeX file, with their strings and cross-references filled in."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from kg.parsing.latex.text import plain

_ENTRY = re.compile(r"^[ \t]*@(\w+)\s*[{(]\s*([^,\s=]*)", re.M)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_INHERITED = ("booktitle", "year", "date", "publisher", "editor", "series", "address")


class BibEntry(NamedTuple):
    """`fields` have lower-case names, and values as they stand between their braces."""

    kind: str
    key: str
    fields: dict[str, str]

    def written(self) -> str:
        """The entry less its first line, which holds the key."""
        return "\n".join(f"  {name} = {{{value}}}," for name, value in self.fields.items())


def only_entries(bib: str, keys: Collection[str]) -> str:
    """A BibTeX file less the entries that are not cited. Some hold a whole field's."""
    starts = list(_ENTRY.finditer(bib))
    ends = [*(found.start() for found in starts[1:]), len(bib)]
    referred = set(re.findall(r"(?i)crossref\s*=\s*[{\"]([^}\"]+)", bib))
    return "".join(
        bib[found.start() : end]
        for found, end in zip(starts, ends, strict=False)
        if found[2] in keys or found[2] in referred or found[1].lower() == "string"
    )


def entries_in(bib: str) -> tuple[list[BibEntry], list[tuple[int, str]]]:
    """The entries, and the line and cause of each problem."""
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateFieldKeyBlock, Entry

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    library = parse_string(bib, parse_stack=[])
    problems, parsed = [], list(library.entries)
    for block in library.failed_blocks:
        if isinstance(block, DuplicateFieldKeyBlock) and isinstance(
            block.ignore_error_block, Entry
        ):
            parsed.append(block.ignore_error_block)
        else:
            cause = "passed over an entry that is not valid BibTeX, or repeats a key"
            problems.append(((block.start_line or 0) + 1, cause))
    strings = {month: month.title() for month in _MONTHS}
    for string in library.strings:
        strings[string.key.lower()] = _joined(string.value, strings) or ""
    entries = {}
    for entry in parsed:
        said: dict[str, str] = {}
        # Of a repeated field, BibTeX takes the first.
        for field in (field for field in entry.fields if field.key.lower() not in said):
            if (value := _joined(str(field.value), strings)) is None:
                cause = (
                    f"the {field.key} of {entry.key} uses a @string that this file does not define"
                )
                problems.append(((field.start_line or 0) + 1, cause))
            else:
                said[field.key.lower()] = " ".join(value.split())
        entries[entry.key.lower()] = BibEntry(entry.entry_type.lower(), entry.key, said)
    for one in entries.values():
        if parent := entries.get(one.fields.pop("crossref", "").lower()):
            given = {"booktitle": parent.fields.get("title", "")} | parent.fields
            one.fields.update(
                {n: given[n] for n in _INHERITED if given.get(n) and n not in one.fields}
            )
    return list(entries.values()), problems


def _joined(value: str, strings: Mapping[str, str]) -> str | None:
    """
    >>> _joined('wl # " B" # {#2}', {"wl": "Letters"}), _joined("PC", {})
    ('Letters B#2', None)
    """
    parts = [
        part[1:-1] if part[:1] in '{"' else part if part.isdigit() else strings.get(part.lower())
        for part in filter(None, map(str.strip, _split_at_hashes(value)))
    ]
    return None if None in parts else "".join(filter(None, parts))


def _split_at_hashes(value: str) -> Iterator[str]:
    depth, start, is_quoted = 0, 0, False
    for mark in re.finditer(r'[{}"#]', value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        is_quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not is_quoted:
            yield value[start : mark.start()]
            start = mark.end()
    yield value[start:]


def authors_in(field: str) -> str | None:
    """Joined by " and ". A team keeps its braces, which tell BibTeX that it is one name.

    >>> authors_in("family=Berg, given=Ada, prefix=van der and {Pond and Lake Team}")
    'van der Berg, Ada and {Pond and Lake Team}'
    """
    from bibtexparser.middlewares.names import split_multiple_persons_names

    names = []
    for name in split_multiple_persons_names(field):
        if parts := dict(re.findall(r"(family|given|prefix|suffix) ?= ?([^,]*)", name)):
            last = " ".join(filter(None, map(parts.get, ("prefix", "family"))))
            name = ", ".join(filter(None, (last, parts.get("suffix"), parts.get("given"))))
        is_a_team = re.fullmatch(r"\{[^{}\\]* [^{}]*\}", name)
        names.append(f"{{{plain(name).text}}}" if is_a_team else plain(name).text)
    return " and ".join(filter(None, names)) or None
