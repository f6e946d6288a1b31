"""A reference's title, authors, venue, year and identifiers, from its fields or as typeset."""

import re
from collections.abc import Mapping, Sequence

from kg.document.article import Reference
from kg.document.cells import words_of
from kg.document.text import Text
from kg.identity import ARXIV, DOI, paper_iri

_YEAR = re.compile(r"(?<![\d.:/–-])(?:19[4-9]|20[0-4])\d(?![\d–-]|\.\d)")
_ARXIV = re.compile(r"(?i)(?:arxiv|abs/|corr)[^\d]{0,30}(\d{4}\.\d{4,5}|[a-z-]+/\d{7})")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s{}\"<>,]*[^\s{}\"<>,.;]")
_PAPER_PAGE = re.compile(r"https?://(?:www\.)?(?:aclweb|aclanthology|openreview)\.\S*[^\s.,}]")
_MONTHS = "january february march april may june july august september october november december"
_MONTH = rf"\b(?i:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS.split())})\.?"
_DATE = rf"(?:(?:{_MONTH}|\d\d?) )?(?:1[6-9]|20)\d\d[a-z]?"
_ADDRESS = r"URL\b|https?://|(?i:doi:|arxiv:|arxiv preprint)|CoRR\b"
_NO_VENUE = re.compile(
    rf"(?i)arxiv|corr\b|abs/|url|http|doi\b|github|\d|tech|preprint|preparation|pp\.|pages|vol(?:ume|\.)|chapter"
    rf"|edition$|accessed|isbn|{_DATE}$"
)
_AFTER_A_TITLE = re.compile(rf"(?:[,.] {_DATE}| \({_DATE}\))(?:$|[,.] )|(?:^|[,.]? )(?:{_ADDRESS})")
# What some entries have in their title's place, after the title itself.
_NO_TITLE = re.compile(
    rf"[,.] (?:{_ADDRESS}|pp\. \d|vol\. \d|(?i:arxiv e-?prints?))|(?: \(\d+\))? \({_DATE}\) \d"
    r"|, (?:[A-Z]\w* ){0,3}Tech(?:nical|\.) Rep(?:ort|\.) [\w-]*\d"
)
_TITLE_END = r"(?<!\b[A-Z])(?<!\bvs)\. |(?<=[?!]) (?=[A-Z])|, [Ii]n:? (?=[A-Z])"

_INITIALS = r"(?:[A-ZÀ-Þ]\.(?:-[a-z]\.)?(?: [a-z]\.){0,3}[ -]?){1,4}"
_SURNAME = r"(?:[a-z]{1,3} ){0,2}[^\W\d][\w'’-]+(?: [A-Z][\w'’-]+)?"
_PARTICLES = r"^(?:(?i:van|von|der|den|de|la|le|di|da|del|du|dos|ter) )+"
_AND = r"(?:[,;]? and |[,;] (?:& )?)"
_ET_AL = r"(?:,? et al\.?)?"
# Each is a way to write a list of authors, and what parts that from the title.
_AUTHOR_LISTS = [
    re.compile(rf"({names})(?:[,.]? ?\(?{_DATE}\)?)?({then})")
    for names, then in (
        (r"[^:]+?\.", ": "),
        (rf"(?>{_INITIALS}{_SURNAME}(?:{_AND}{_INITIALS}{_SURNAME})*){_ET_AL}", "[,.:] "),
        (
            rf"{_SURNAME}, {_INITIALS}(?:{_AND}{_SURNAME}, {_INITIALS})*{_ET_AL}",
            r"(?:[,.:]? |(?<= ))(?!and |& )",
        ),
        (r".+?(?:[^\W\d][a-zß-ž](?<!\b[JS]r)(?<!\bSt)|\d\)?)", r"\. "),
    )
]
_MOST_WORDS_IN_A_NAME = 5


def reference_from_fields(fields: Mapping[str, str], addresses: str) -> Reference:
    """`fields` have BibTeX's names and plain text. `addresses` may hold its identifiers."""
    year = _YEAR.search(fields.get("year", ""))
    return Reference(
        _trimmed(_NO_TITLE.split(fields.get("title", ""))[0]) or None,
        fields.get("author") or None,
        _venue(_trimmed(fields.get("booktitle") or fields.get("journal", ""))),
        year[0] if year else None,
        _links(addresses),
    )


def typeset_reference(blocks: Sequence[Text]) -> Reference:
    """`blocks` are the parts that its style sets apart, or else one Text, less its number."""
    authors, title, rest = _parts([words_of(block) for block in blocks])
    urls = [link.targets[0] for block in blocks for link in block.of_kind("link")]
    whole = " ".join(block.chars for block in blocks)
    dated = re.sub(r"https?://\S+", "", _DOI.sub("", _ARXIV.sub("", f"{rest} {authors}")))
    fields = {
        "title": title,
        "author": listed_authors(authors),
        "journal": rest,
        "year": "".join(_YEAR.findall(dated)[-1:]),
    }
    return reference_from_fields(fields, " ".join((*urls, whole)))


def _trimmed(words: str) -> str:
    return words.strip(' .,;"“”')


def _links(addresses: str) -> tuple[str, ...]:
    found = map(paper_iri, (*_ARXIV.findall(addresses)[:1], *_DOI.findall(addresses)[:1]))
    links = [link for link in found if link and link.startswith((ARXIV, DOI))]
    if (url := _PAPER_PAGE.search(addresses)) and (link := paper_iri(url[0])):
        links.append(link)
    return tuple(dict.fromkeys(links))


def _venue(text: str) -> str | None:
    """A journal or proceedings, without its pages and year. A preprint has none."""
    text = re.sub(r"^[Ii]n:? ", "", text)
    text = re.sub(r"^.{0,300}?(?:, editors?[,.]|\(?\b[Ee]ds?\.\)?[,:]?) ", "", text)
    name = re.split(
        r",|\.(?: |$)(?=URL|doi|$)|\(\d| \d+\(| pp\.|\.? pages \d| \(?https?://| URL ", text
    )[0].strip()
    # A full stop belongs to an abbreviation only where there are others, as in "Mach. Learn."
    name = name if re.search(r"\. \w+\.$", name) else name.rstrip(".")
    return None if _NO_VENUE.match(name) else name.replace("\\", "") or None


def listed_authors(listed: str) -> str:
    """A typeset list of names, as BibTeX takes it.

    >>> listed_authors("Ash, Ada, and Reed, Bo C"), listed_authors("Ash, A.; Reed, B.; et al")
    ('Ash, Ada and Reed, Bo C', 'Ash, A. and Reed, B. and others')
    """
    text = re.sub(rf"[,.]? \(?{_DATE}\)?|,? \(?(?:editors?|[Ee]ds?\.)\)?(?![a-z])", "", listed)
    text, has_more = re.subn(r"[,;]?(?: and)? et al$", "", text.strip(" .,():"))
    text = re.sub(r"(?<=\.)and | & ", " and ", text)
    parts = re.split(_AND, re.sub(r",+ (?=(?:Jr|Sr|III)\b)|,+ (?=and )", " ", text))
    surnames = parts[::2]
    single_words = sum(" " not in re.sub(_PARTICLES, "", surname) for surname in surnames)
    if "," in text and len(parts) % 2 == 0 and 2 * single_words > len(surnames):
        parts = [f"{last}, {first}" for last, first in zip(surnames, parts[1::2], strict=True)]
    # Where the pairs are broken, initials still belong to the name before them.
    names = re.sub(r" and ((?:[A-Z]\.?[ -]?){1,4})(?= and |$)", r", \1", " and ".join(parts))
    return f"{names} and others" if has_more else names


def _parts(blocks: list[str]) -> tuple[str, str, str]:
    """Authors, title and the rest, by whichever marks the style has."""
    # The first block is empty where there are no authors.
    first, others = "".join(blocks[:1]), list(filter(None, blocks[1:]))
    if others and re.fullmatch(rf"\(?{_DATE}\)?\.?", others[0]):
        first = f"{first} {others.pop(0)}"
    after = " ".join(map(_trimmed, others))
    if quoted := re.search(r'["“](.{8,}?)["”]', first):
        return first[: quoted.start()], quoted[1], f"{_trimmed(first[quoted.end() :])} {after}"
    if others and _are_names(first) and not re.match(_ADDRESS, others[0]):
        title, rest = _cut(_trimmed(others[0]), _AFTER_A_TITLE.pattern)
        return first, title, " ".join((*map(_trimmed, others[1:]), rest))
    for style in _AUTHOR_LISTS:
        if (found := style.match(f"{first} ")) and _are_names(found[1]):
            title, rest = _title_first(_trimmed(first[found.end() :]), by_commas=found[2] == ", ")
            return found[0], title, f"{rest} {after}"
    if others and not re.match(_ADDRESS, others[0]):
        return first, _trimmed(others[0]), " ".join(map(_trimmed, others[1:]))
    # Nothing says which words are which, so only a year is looked for.
    return "", "", " ".join(_YEAR.findall(_ARXIV.sub("", first)))


def _are_names(text: str) -> bool:
    if re.search(_ADDRESS, text):
        return False
    names = re.split(rf"{_AND}|\. (?=\d)", text)
    # A title has plain words in lower case, where a name has at most a particle.
    if len(re.findall(r"(?<!\S)[a-z]{5,}\b", text)) > text.count("others") + len(names) // 4:
        return False
    return all(len(re.findall(r"[^\s.]{2,}", name)) <= _MOST_WORDS_IN_A_NAME for name in names)


def _title_first(text: str, by_commas: bool) -> tuple[str, str]:
    # Some journals print no title, only a volume and a page.
    if by_commas and (journal := re.match(r"([^,]{1,40}?) (?:\d+, \d|\(\d{4}\), pp)", text)):
        return "", f"{journal[1]}, {text[journal.end(1) :]}"
    ends = (_AFTER_A_TITLE.pattern, _TITLE_END, *[r", (?=[A-Z\d]|in\b)"] * by_commas)
    return _cut(text, "|".join(ends))


def _cut(text: str, end: str) -> tuple[str, str]:
    found = re.search(end, text)
    return (text[: found.start()], _trimmed(text[found.start() :])) if found else (text, "")
