"""Bibliography entries, from BibTeX's input or from what it or biblatex made of that."""

import re
from collections.abc import Iterator

from kg.identity import ARXIV, DOI, paper_iri
from kg.parsing.article import Reference
from kg.parsing.latex.arguments import arguments_at, commands
from kg.parsing.latex.bibtex import authors_in, entries_in
from kg.parsing.latex.text import plain

_YEAR = re.compile(r"(?<![\d.:/–-])(?:19[4-9]|20[0-4])\d(?![\d–-]|\.\d)")
_ARXIV = re.compile(r"(?i)(?:arxiv|abs/|corr)[^\d]{0,30}(\d{4}\.\d{4,5}|[a-z-]+/\d{7})")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s{}\"<>,]+")


def _text(source: str) -> str:
    return plain(source).text.strip(' .,;"“”')


def _links(source: str, url: str = "") -> tuple[str, ...]:
    source = source.replace("\\_", "_")
    found = (paper_iri(one) for one in (*_ARXIV.findall(source)[:1], *_DOI.findall(source)[:1]))
    links = [link for link in found if link and link.startswith((ARXIV, DOI))]
    if re.search("aclweb|aclanthology|openreview", url) and (link := paper_iri(url)):
        links.append(link)
    return tuple(dict.fromkeys(links))


def _venue(text: str) -> str | None:
    """A journal or proceedings, without its pages and year. A preprint has none."""
    text = re.sub(r"^In:? ", "", text)
    text = re.sub(r"^.{0,300}?(?:, editors?[,.]|\(?\b[Ee]ds?\.\)?[,:]?) ", "", text)
    name = re.split(r",|\.(?: |$)(?=URL|doi|$)|\(\d| \d+\(| pp\.", text)[0].strip()
    return (
        None if not name or re.match(r"(?i)arxiv|corr\b|url|http|\d|tech|preprint", name) else name
    )


def from_bibtex(bib: str) -> tuple[dict[str, Reference], list[tuple[int, str]]]:
    """The entries by key, and the line and cause of each problem."""
    (entries, problems), found = entries_in(bib), {}
    for entry in entries:
        said = entry.fields
        eprint = f"arxiv {said.get('eprint', '')} " * (
            "arxiv" in said.get("archiveprefix", said.get("eprinttype", "arxiv")).lower()
        )
        rest = " ".join(
            said.get(key, "")
            for key in ("doi", "journal", "volume", "url", "note", "booktitle", "howpublished")
        )
        year = _YEAR.search(said.get("year") or said.get("date", "")[:4])
        found[entry.key] = Reference(
            _text(said.get("title", "")) or None,
            authors_in(said.get("author", "")),
            _venue(
                _text(said.get("booktitle") or said.get("journal") or said.get("journaltitle", ""))
            ),
            year[0] if year else None,
            _links(eprint + rest, said.get("url", "")),
            entry.kind,
            entry.written(),
        )
    return found, problems


def from_typeset(text: str) -> dict[str, Reference]:
    """From a .bbl file, or from a thebibliography environment."""
    return dict(_biblatex(text)) | dict(_items(text))


def _biblatex(text: str) -> Iterator[tuple[str, Reference]]:
    for entry in text.split("\\entry{")[1:]:
        said = {
            f[1]: arguments_at(entry, f.end(), "{")[0][0]
            for f in re.finditer(r"\\field\{(\w+)\}", entry)
        }
        listed = next(
            (
                entry[f.end() :].partition("\\strng")[0]
                for f in re.finditer(r"\\name\{author\}", entry)
            ),
            "",
        )
        names = re.findall(
            r"family=\{(.*)\},(?:\s*familyi=.*\s*given=\{(.*)\},)?", listed.partition("\\name")[0]
        )
        authors = (
            ", ".join(_text(re.sub(r"\\bibnamedelim\w", " ", part)) for part in name if part)
            for name in names
        )
        eprint = re.search(r"\\verb\{eprint\}\s*\\verb (\S+)", entry)
        yield (
            entry.partition("}")[0],
            Reference(
                _text(said.get("title", "")) or None,
                " and ".join(authors) or None,
                _venue(_text(said.get("booktitle") or said.get("journaltitle", ""))),
                year[0] if (year := _YEAR.search(said.get("year", ""))) else None,
                _links(f"arxiv {eprint[1]} {entry}" if eprint else entry),
            ),
        )


def _items(text: str) -> Iterator[tuple[str, Reference]]:
    for item in re.split(r"\\bibitem(?![A-Za-z])", text.partition("\\end{thebibliography}")[0])[1:]:
        # A label may hold brackets and braces of its own.
        skipped = re.match(r"\s*\[(?s:.{0,3000}?)\]\s*(?=\{[^{}\s]*\})", item)
        (key,), at = arguments_at(item, skipped.end() if skipped else 0, "{")
        source = re.sub(
            r"\\(?:penalty0|bibinfo\s*\{\w+\}|bibfield\s*\{\w+\}|BIBentry\w+|natexlab\{\w\})",
            "",
            item[at:5000],
        )
        authors, title, rest = _parts(source)
        years = _YEAR.findall(_ARXIV.sub("", f"{rest} {authors}"))
        url = next((link for _, link in commands(source, "url|href")), "")
        yield (
            key.strip(),
            Reference(
                title or None,
                _authors(authors) or None,
                _venue(rest),
                years[-1] if years else None,
                _links(source, url),
            ),
        )


def _authors(listed: str) -> str:
    """A typeset list of names, as BibTeX takes it.

    >>> [_authors(one) for one in ("Ash, Ada, and Reed, Bo C", "Ash, A., Reed, B., et al")]
    ['Ash, Ada and Reed, Bo C', 'Ash, A. and Reed, B. and others']
    """
    text, has_more = re.subn(r",?(?: and)? et al\.?$", "", _YEAR.sub("", listed).strip(" .()"))
    parts = re.split(r",? and |, ", text)
    surnames = parts[::2]
    is_in_pairs = len(parts) % 2 == 0 and 2 * sum(" " not in one for one in surnames) > len(
        surnames
    )
    if is_in_pairs and "," in text:
        parts = [f"{last}, {first}" for last, first in zip(surnames, parts[1::2], strict=True)]
    # Where the pairs are broken, initials still belong to the name before them.
    names = re.sub(r" and ((?:[A-Z]\.?[ -]?){1,4})(?= and |$)", r", \1", " and ".join(parts))
    return f"{names} and others" if has_more else names


def _parts(source: str) -> tuple[str, str, str]:
    """Authors, title and the rest, by whichever marks the style has."""
    blocks = [_text(block) for block in source.split("\\newblock")]
    if quoted := re.search(r"(?s)``(.{8,}?)''", source.partition("\\newblock")[0]):
        return _text(source[: quoted.start()]), _text(quoted[1]), _text(source[quoted.end() :])
    if len(blocks) > 1:
        title = re.sub(r"(?:,|\.) (?:[A-Z][a-z]+ )?(?:19|20)\d\d[a-z]?$", "", blocks[1])
        return blocks[0], title, " ".join([*blocks[2:], blocks[1][len(title) :].strip(" .,")])
    # Springer has "Authors: Title. Venue", and others "Authors. Title. Venue".
    found = re.match(r"(.+?\.): (.+?[^A-Z])[.?](?: (.*))?$", blocks[0]) or re.match(
        r"(.+?(?:[a-z]{2}|\d\)?))\. (?:\(?\d{4}[a-z]?\)?\. )?(.+?[^A-Z])[.?](?: (.*))?$", blocks[0]
    )
    return (found[1], found[2], found[3] or "") if found else ("", "", blocks[0])
