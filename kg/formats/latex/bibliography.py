"""A typeset bibliography: a .bbl file of BibTeX or biblatex, or a thebibliography environment."""

import re
from collections.abc import Iterator, Mapping

from kg.document.article import Reference
from kg.document.references import reference_from_fields, typeset_reference
from kg.formats.latex.arguments import group_at
from kg.formats.latex.text import plain, text_of

_LONGEST_ITEM = 5000
# A label may hold brackets and braces of its own.
_LABEL = re.compile(r"\s*\[(?s:.{0,3000}?)\]\s*(?=\{[^{}\s]*\})")
_UNSEEN = re.compile(r"\\(?:penalty0|bib(?:info|field)\s*\{\w+\}|BIBentry\w+|natexlab\{\w\})")
_NAME = re.compile(r"family=\{(.*)\},(?:\s*familyi=.*\s*given=\{(.*)\},)?")


def from_typeset(text: str, known: Mapping[str, Reference] = {}) -> dict[str, Reference]:
    """An entry that is `known` already is not read again."""
    return dict(_biblatex_entries(text, known)) | dict(_items(text, known))


def _biblatex_entries(text: str, known: Mapping[str, Reference]) -> Iterator[tuple[str, Reference]]:
    for entry in text.split("\\entry{")[1:]:
        if (key := entry.partition("}")[0]) in known:
            yield key, known[key]
            continue
        wanted = re.finditer(r"\\field\{(title|booktitle|journal|year)(?:title)?\}", entry)
        fields = {field[1]: plain(group_at(entry, field.end())[0]) for field in wanted}
        listed = re.split(r"\\strng|\\name", entry.partition("\\name{author}")[2])[0]
        names = _NAME.findall(re.sub(r"\\bibnamedelim\w", " ", listed))
        fields["author"] = " and ".join(", ".join(map(plain, filter(None, n))) for n in names)
        eprint = re.search(r"\\verb\{eprint\}\s*\\verb (\S+)", entry)
        addresses = f"arxiv {eprint[1]} {entry}" if eprint else entry
        yield key, reference_from_fields(fields, addresses)


def _items(text: str, known: Mapping[str, Reference]) -> Iterator[tuple[str, Reference]]:
    for item in re.split(r"\\bibitem(?![A-Za-z])", text.partition("\\end{thebibliography}")[0])[1:]:
        label = _LABEL.match(item)
        key, at = group_at(item, label.end() if label else 0)
        blocks = _UNSEEN.sub("", item[at:_LONGEST_ITEM]).split("\\newblock")
        key = key.strip()
        yield key, known.get(key) or typeset_reference([text_of(block) for block in blocks])
