"""Which paper a file is a copy of, and which of several copies is read. It knows no format."""

import re
from math import inf
from pathlib import PurePath
from typing import NamedTuple

from kg.formats.papers import FORMATS, LATEX, format_of
from kg.identity import ARXIV
from kg.readers import archives
from kg.readers.bibtex import paper_titled
from kg.records import Document, Input
from kg.vocab import ID

_ARXIV_ID = re.compile(r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?:v(\d{1,3}))?(?!\d)")
_OLD_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|"
    "cond-mat|cs|dg-ga|funct-an|gr-qc|hep-(?:ex|lat|ph|th)|math|math-ph|mtrl-th|nlin|"
    "nucl-(?:ex|th)|patt-sol|physics|plasm-ph|q-alg|q-bio|quant-ph|solv-int|supr-con"
)
# An ID of before 2007, such as cs/0101001, is cs_0101001 to `kg fetch` and cs0101001 in bulk.
_OLD_ARXIV_ID = re.compile(
    rf"^((?:[a-z-]+_|{_OLD_ARCHIVES})[09]\d[01]\d{{4}})(?:v(\d{{1,3}}))?\.(?:t|pdf|gz)"
)


class ArxivName(NamedTuple):
    """`folder` is the folder or archive that bears the ID, or that holds the file that does."""

    id: str
    version: int | None
    folder: str


def is_typeset(path: str) -> bool:
    """Whether it is named like a paper that is whole in one file, as a PDF is."""
    return any(path.lower().endswith(known.endings) for known in FORMATS if known is not LATEX)


def arxiv_id_in(name: str) -> re.Match[str] | None:
    return _OLD_ARXIV_ID.search(name) or _ARXIV_ID.search(name)


def arxiv_name_of(path: str) -> ArxivName | None:
    """The ID in the name of the file's archive, of the file, of its folder or of the one above."""
    file = PurePath(path)
    endings = (*archives.ENDINGS, ".gz")
    around = [above for above in file.parents if above.name.lower().endswith(endings)]
    for place in (*around, file, *file.parents[:2]):
        if found := arxiv_id_in(place.name):
            folder = file.parent if place is file else place
            version = int(found[2]) if found[2] else None
            return ArxivName(re.sub(r"(?<=[a-z])_?(?=\d)", "/", found[1]), version, str(folder))
    return None


class Marks(NamedTuple):
    """What a paper is known by, and what a copy says of itself.

    Copies have the same identifier. Where one has none, or only one has arXiv's, they have the same
    title or content.
    """

    identifier: str | None
    title: str | None
    hash: str
    version: int | None = None
    stands_in: bool = False

    @property
    def standing(self) -> int:
        """An arXiv ID is what most citations give, and any identifier is better than none."""
        return 0 if not self.identifier else 2 if self.identifier.startswith(ARXIV) else 1


def marks_of(source: Input, hashed: str, document: Document) -> Marks | None:
    if source.kind != "paper":
        return None
    paper = document.papers[0]
    identifier = None if paper.iri.startswith(ID) else paper.iri
    title = paper.title and (paper_titled(paper.title, source.name) if identifier else paper.iri)
    return Marks(identifier, title, hashed, document.version, document.stands_in)


class Precedence(NamedTuple):
    """Of two copies the greater is read. A later build wins where their editions are equal."""

    edition: tuple[int, bool, float, int]
    tie_break: tuple[int, int, str, int, str]


def precedence(path: str, source: Input, marks: Marks) -> Precedence:
    """The better identifier, the paper itself, the latest version, and then the better format.

    Among equals the fullest, and then the plainest name: `X.tex` before `X (1).tex`.
    """
    version, rank = _version(path, source, marks), format_of(source.content).rank
    size = len(source.content) + sum(map(len, source.imports.values()))
    return Precedence(
        (marks.standing, not marks.stands_in, version, rank),
        (size, -len(source.name), source.name, -len(path), path),
    )


def _version(path: str, source: Input, marks: Marks) -> float:
    """A copy with no version stands for the latest, as a name with none does at arXiv."""
    if (given := arxiv_id_in(source.options.paper or "")) and given[2]:
        return int(given[2])
    named = arxiv_name_of(path)
    return marks.version or (named and named.version) or inf
