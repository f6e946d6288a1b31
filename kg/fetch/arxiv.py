"""Asking arXiv for papers' sources, and its API for their IDs, authors and dates."""

import gzip
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

from kg.atomic import replacing
from kg.errors import RemoteError
from kg.fetch.client import Client
from kg.fetch.outcomes import Outcomes
from kg.fetch.paper_details import answers_in, save
from kg.identity import ARXIV, paper_iri
from kg.lexicon.papers import is_specific, title_key
from kg.parsing.content import GZIP_MAGIC, MIB, head_of
from kg.readers.paper_details import ASKED
from kg.records import Paper

# arXiv's terms allow one request every three seconds.
DELAY = 3.0
BATCH = 100
_LIMIT = 512 * MIB
_ATOM = {"": "http://www.w3.org/2005/Atom"}
_REFUSALS = {
    403: "its authors have kept the source private.",
    404: "arXiv has no source under this ID. The paper may have been withdrawn.",
}

Answer = dict[str, object]


def id_in(name: str) -> str | None:
    """
    >>> id_in("arXiv:2302.13971v1"), id_in("https://arxiv.org/abs/2302.13971"), id_in("a.tex")
    ('2302.13971v1', '2302.13971', None)
    """
    if not (iri := paper_iri(name) or "").startswith(ARXIV):
        return None
    version = re.search(r"\d(v\d+)(?:\.pdf)?/?$", name.strip())
    return iri.removeprefix(ARXIV) + (version[1] if version else "")


class Arxiv:
    """Every answer is kept in the folder of `outcomes`, so that nothing is asked for twice."""

    def __init__(self, outcomes: Outcomes, delay: float = 0, timeout: float = 0) -> None:
        self.outcomes = outcomes
        self._client = Client(max(delay, DELAY), max(timeout, 120), _LIMIT, is_service=True)
        self._host = os.environ.get("KG_ARXIV_URL", "https://export.arxiv.org").rstrip("/")

    def source(self, paper: str) -> str | None:
        """The path of the paper's source, or None if it cannot be had."""
        url, stem = f"{self._host}/src/{paper}", paper.replace("/", "_")
        folder = Path(self.outcomes.folder)
        refusal = folder / f".{stem}.refused"
        with self.outcomes.trying(url):
            for name in (f"{stem}.tar.gz", f"{stem}.tex.gz", f"{stem}.tar"):
                if (folder / name).exists():
                    self.outcomes.report(url, "unchanged", name)
                    return str(folder / name)
            if not refusal.exists():
                reply = self._client.get(url, {})
                if cause := _refusal(reply.status, reply.content):
                    refusal.write_text(cause, encoding="utf-8")
                else:
                    return self._save(url, stem, reply.content)
            self.outcomes.report(url, "skipped", cause=refusal.read_text(encoding="utf-8"))
        return None

    def _save(self, url: str, stem: str, content: bytes) -> str:
        head = head_of(content)
        is_archive = "ustar" in head[:600]
        if not is_archive and not re.search(r"\\(?:document|begin|input)", head):
            raise RemoteError("the answer is no LaTeX source.")
        # What comes with a Content-Encoding has been unpacked on the way.
        if not is_archive and not content.startswith(GZIP_MAGIC):
            content = gzip.compress(content, mtime=0)
        name = f"{stem}.{'tar' if is_archive else 'tex'}{'.gz' * content.startswith(GZIP_MAGIC)}"
        with replacing(path := os.path.join(self.outcomes.folder, name)) as stream:
            stream.write(content)
        self.outcomes.report(url, "saved", name)
        return path

    def id_of(self, paper: Paper) -> str | None:
        """A paper that gives no ID is looked up by its title, which must match in whole."""
        if known := next(filter(None, map(id_in, (paper.iri, *paper.same_as))), None):
            return known
        if not paper.title or not is_specific(paper.title):
            return None
        if paper.iri not in answers_in(self.outcomes.folder):
            words = " ".join(re.findall(r"[^\W_]+", paper.title))
            with self.outcomes.trying(
                url := self._query(search_query=f'ti:"{words}"', max_results=20)
            ):
                same = (
                    one
                    for one in self._entries(url)
                    if title_key(str(one["title"])) == title_key(paper.title)
                )
                first = min(same, key=lambda one: str(one["publicationDate"]), default={})
                save([{ASKED: paper.iri} | first], url, self.outcomes)
        ids = answers_in(self.outcomes.folder).get(paper.iri, {}).get("externalIds")
        return str(ids["ArXiv"]) if isinstance(ids, dict) and "ArXiv" in ids else None

    def describe(self, papers: Iterable[str]) -> None:
        """Save the authors and dates of the papers with these IDs."""
        answers = answers_in(self.outcomes.folder)
        described = {*answers, *map(_link_in, answers.values())}
        waiting = sorted({paper_iri(f"arxiv:{paper}") or "" for paper in papers} - described)
        for start in self.outcomes.until_stopped(range(0, len(waiting), BATCH)):
            self._describe(waiting[start : start + BATCH])

    def _describe(self, papers: Sequence[str]) -> None:
        ids = ",".join(paper.removeprefix(ARXIV) for paper in papers)
        with self.outcomes.trying(url := self._query(id_list=ids, max_results=BATCH)):
            found = {_link_in(one): one for one in self._entries(url)}
            save([{ASKED: paper} | found.get(paper, {}) for paper in papers], url, self.outcomes)

    def _query(self, **parameters: object) -> str:
        return f"{self._host}/api/query?{urlencode(parameters)}"

    def _entries(self, url: str) -> list[Answer]:
        if (reply := self._client.get(url, {})).status != 200:
            raise RemoteError(f"the server answered {reply.status}.")
        try:
            feed = ElementTree.fromstring(reply.content)
        except ElementTree.ParseError as error:
            raise RemoteError("the answer is no Atom feed.") from error
        return [answer for entry in feed.iterfind("entry", _ATOM) if (answer := _answer(entry))]


def _refusal(status: int, content: bytes) -> str | None:
    """Why a source will never come, however often it is asked for."""
    if status != 200 and status not in _REFUSALS:
        raise RemoteError(f"the server answered {status}.")
    if status == 200 and head_of(content).startswith("%PDF"):
        return "arXiv has only a PDF of this paper, and no source."
    return _REFUSALS.get(status)


def _answer(entry: ElementTree.Element) -> Answer | None:
    """An entry, in the form in which kg.readers.paper_details reads it."""
    if not (iri := paper_iri(entry.findtext("id", "", _ATOM)) or "").startswith(ARXIV):
        return None
    return {
        "title": " ".join(entry.findtext("title", "", _ATOM).split()),
        "authors": [{"name": name.text} for name in entry.iterfind("author/name", _ATOM)],
        "publicationDate": entry.findtext("published", "", _ATOM)[:10],
        "externalIds": {"ArXiv": iri.removeprefix(ARXIV)},
    }


def _link_in(answer: Answer) -> str | None:
    ids = answer.get("externalIds")
    return f"{ARXIV}{ids['ArXiv']}" if isinstance(ids, dict) and "ArXiv" in ids else None
