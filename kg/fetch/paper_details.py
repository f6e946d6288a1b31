"""Asking Semantic Scholar about papers, and SOTA2 about those that only it knows."""

import glob
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress

from kg.atomic import replacing
from kg.errors import RemoteError
from kg.fetch.client import Client, UnavailableError
from kg.fetch.outcomes import Outcomes, Progress
from kg.identity import ARXIV, digest, paper_iri
from kg.lexicon.papers import identifiers
from kg.readers.paper_details import ASKED
from kg.rows import Rows

# The API takes 500 papers a request, and with a key one request a second.
BATCH = 500
LEAST_DELAY = 1.0
# Callers without a key share one allowance, so a refusal is usual and is worth waiting out.
TRIES = 7
_FIELDS = "title,authors,venue,publicationVenue,year,publicationDate,externalIds"
_PREFIXES = {"arxiv": "ARXIV", "doi": "DOI", "acl": "ACL"}


def _id_of(paper: str) -> str | None:
    known = identifiers(paper)
    return next(
        (f"{start}:{known[scheme]}" for scheme, start in _PREFIXES.items() if scheme in known), None
    )


def answers_in(folder: str) -> dict[str, dict[str, object]]:
    """What has been saved there, by the paper that was asked about."""
    asked: dict[str, dict[str, object]] = {}
    for name in glob.glob("papers-*.json", root_dir=folder):
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            open(os.path.join(folder, name), "rb") as stream,
        ):
            asked |= {answer[ASKED]: answer for answer in json.load(stream)}
    return asked


def save(answers: list[dict[str, object]], url: str, outcomes: Outcomes) -> None:
    name = f"papers-{digest(*(str(answer[ASKED]) for answer in answers))}.json"
    with replacing(os.path.join(outcomes.folder, name)) as stream:
        stream.write(json.dumps(answers, indent=1).encode())
    outcomes.report(
        url, "saved", name, f"{sum('title' in one for one in answers)} of {len(answers)} found"
    )


def fetch(
    papers: Iterable[str],
    folder: str,
    limit: int | None,
    delay: float,
    timeout: float,
    progress: Progress,
) -> Rows:
    outcomes, done = Outcomes(folder, progress), answers_in(folder)
    waiting = [p for p in papers if p not in done and (_id_of(p) or "/research/paper/" in p)][
        :limit
    ]
    known = [paper for paper in waiting if _id_of(paper)]
    host = os.environ.get("KG_S2_URL", "https://api.semanticscholar.org").rstrip("/")
    url, key = (
        f"{host}/graph/v1/paper/batch?fields={_FIELDS}",
        os.environ.get("S2_API_KEY", "").strip(),
    )
    client = Client(max(delay, LEAST_DELAY), timeout, is_service=True, tries=TRIES)
    for start in outcomes.until_stopped(range(0, len(known), BATCH)):
        with outcomes.trying(url):
            save(_batch(client, url, key, known[start : start + BATCH]), url, outcomes)
    client = Client(delay, timeout)
    for paper in outcomes.until_stopped(paper for paper in waiting if not _id_of(paper)):
        with outcomes.trying(f"{paper}.md"):
            save([_page(client, paper)], f"{paper}.md", outcomes)
    outcomes.notes += [] if waiting else ["No paper is left to ask about."]
    return Rows(outcomes.columns, outcomes, outcomes.notes)


def _batch(client: Client, url: str, key: str, papers: list[str]) -> list[dict[str, object]]:
    try:
        headers = {"x-api-key": key} if key else {}
        reply = client.get(url, headers, json={"ids": [*map(_id_of, papers)]})
    except UnavailableError as error:
        advice = "" if key else " With a key in S2_API_KEY, it refuses less often."
        raise UnavailableError(f"{error}{advice}") from error
    if reply.status == 400:
        # This is its answer when it knows none of the papers.
        return [{ASKED: paper} for paper in papers]
    if reply.status != 200:
        raise RemoteError(
            f"the server answered {reply.status}." + " Check S2_API_KEY." * (reply.status == 403)
        )
    try:
        answers = zip(papers, json.loads(reply.content), strict=True)
        return [{ASKED: paper} | (answer or {}) for paper, answer in answers]
    except (ValueError, TypeError, RecursionError) as error:
        raise RemoteError("the answer is not a list with an entry for each paper.") from error


def _page(client: Client, paper: str) -> dict[str, object]:
    if (reply := client.get(f"{paper}.md", {})).status != 200:
        raise RemoteError(f"the server answered {reply.status}.")
    text = reply.content.decode("utf-8-sig", "replace")
    if not (heading := re.search(r"(?m)^#+ +(.+)", text)):
        raise RemoteError("the page has no heading.")
    links = {paper_iri(link) or "" for link in re.findall(r"https?://[^\s<>()\]]+", text)}
    ids = [link.removeprefix(ARXIV) for link in links if link.startswith(ARXIV)]
    title = re.sub(r"\\(?=\W)", "", heading[1]).strip()
    return {ASKED: paper, "title": title, "externalIds": {"ArXiv": ids[0]} if len(ids) == 1 else {}}
