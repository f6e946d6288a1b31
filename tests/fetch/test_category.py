"""Keeping up with a category, against a mock of arXiv on loopback."""

import gzip
import re
from datetime import date
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import pytest

from kg import KgError
from kg.fetch import MissingPapers
from tests.helpers import pick, write
from tests.papers import bulk_tar, packed, study


class Listed(NamedTuple):
    minute: str
    category: str
    bird: str
    values: list


@pytest.fixture
def arxiv(service, monkeypatch):
    """Its pages hold 2 papers, and a query reaches 4. A paper has a value for each version."""
    monkeypatch.setattr("kg.fetch.category._today", lambda: date(2024, 3, 10))
    monkeypatch.setattr("kg.fetch.arxiv.MOST_LISTED", 4)
    service.papers = {
        "2401.00001": Listed("202401142359", "cs.CL", "Crane", [10.5]),
        "2401.00002": Listed("202401150000", "cs.CL", "Egret", [20.5]),
        "2402.00003": Listed("202402092359", "cs.CL", "Heron", [30.5, 31.5]),
        "2402.00004": Listed("202402100000", "cs.CV", "Ibis", [40.5]),
    }
    service.failing = set()

    def listing(query):
        if "id_list" in query:
            return [n for n in query["id_list"][0].split(",") if n in service.papers], 0, 100
        pattern = r"cat:(\S+) AND submittedDate:\[(\d{12}) TO (\d{12})\]"
        category, first, last = re.fullmatch(pattern, query["search_query"][0]).groups()
        papers = service.papers.items()
        found = [n for n, p in papers if p.category == category and first <= p.minute <= last]
        return found, int(query["start"][0]), 2

    def answer(request):
        if any(part in request.path for part in service.failing):
            return 503, {}, ""
        if query := parse_qs(urlsplit(request.path).query):
            found, start, size = listing(query)
            if start >= 4:
                return 400, {}, ""
            entries = "".join(
                f"<entry><id>http://arxiv.org/abs/{number}v{len(service.papers[number].values)}</id>"
                f"<title>{service.papers[number].bird}: Counting Birds in Ponds</title></entry>"
                for number in found[start : start + size]
            )
            total = f'<totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">{len(found)}</totalResults>'
            return 200, {}, f'<feed xmlns="http://www.w3.org/2005/Atom">{total}{entries}</feed>'
        number, _, version = request.path[5:].partition("v")
        paper = service.papers[number]
        if not (value := paper.values[int(version) - 1]):
            return 200, {}, gzip.compress(b"%auto-ignore")
        # A second version comes as a bundle, so its file has another name.
        text = study(paper.bird, value)
        return 200, {}, gzip.compress(text.encode()) if version == "1" else packed({"a.tex": text})

    service.answer = answer
    service.sources = lambda: [r.path[5:] for r in service.seen if r.path.startswith("/src/")]
    return service


def values(kg):
    return sorted(pick(kg.query("results"), "method value"))


def test_it_takes_the_latest_version_of_each_paper_from_that_day_on_and_only_once(arxiv, kg, waits):
    kg.build(category="cs.cl", since="15 January 2024")
    assert values(kg) == [("Egret", 20.5), ("Heron", 31.5)]
    assert len(waits) == len(arxiv.seen) and all(2 < wait <= 3 for wait in waits[1:])
    report = kg.build(category=["cs.CL", "cs.CV"], since=date(2024, 1, 15))
    assert arxiv.sources() == ["2402.00003v2", "2401.00002v1", "2402.00004v1"]
    assert report.warnings == [] and len(values(kg)) == 3


def test_a_new_version_replaces_the_old_even_from_before_the_date(arxiv, kg):
    kg.build(category="cs.CL", since="2024")
    arxiv.papers["2401.00001"].values.append(11.5)
    arxiv.papers["2402.00003"].values.append(32.5)
    kg.build(category="cs.CL", since="2024-02")
    assert values(kg) == [("Crane", 11.5), ("Egret", 20.5), ("Heron", 32.5)]
    assert arxiv.sources()[3:] == ["2402.00003v3", "2401.00001v2"]


def test_a_download_replaces_the_copy_from_a_bulk_tar(arxiv, kg, tmp_path):
    old = bulk_tar({"2402/2402.00003.gz": gzip.compress(study("Heron", 30.5).encode())})
    kg.build(write(tmp_path / "in", {"arXiv_src_2402_001.tar": old}))
    kg.build(category="cs.CL", since="2024-02")
    assert values(kg) == [("Heron", 31.5)]


def test_more_papers_than_a_query_reaches_are_listed_in_parts(arxiv, kg):
    for day in range(1, 10):
        arxiv.papers[f"2403.0001{day}"] = Listed(
            f"2024030{day}1200", "cs.LG", f"Rail{day}", [day + 0.5]
        )
    kg.build(category="cs.LG", since="2024")
    assert arxiv.sources() == [f"2403.0001{day}v1" for day in range(9, 0, -1)]


def test_a_run_that_was_limited_or_failed_goes_on_where_it_stopped(arxiv, kg):
    report = kg.build(category="cs.CL", since="2024", limit=1)
    assert report.warnings == ["Still to download: 2 papers. Run this again to go on."]
    arxiv.failing.add("/src/2401.00002")
    report = kg.build(category="cs.CL", since="2024")
    assert any(isinstance(warning, MissingPapers) for warning in report.warnings)
    assert values(kg) == [("Crane", 10.5), ("Heron", 31.5)]
    arxiv.failing.clear()
    arxiv.seen.clear()
    assert kg.build(category="cs.CL", since="2024").warnings == []
    assert arxiv.sources() == ["2401.00002v1"] and len(values(kg)) == 3


def test_a_listing_that_fails_is_not_taken_for_an_empty_one(arxiv, kg):
    kg.build(category="cs.CL", since="2024")
    arxiv.failing.add("/api/")
    report = kg.build(category="cs.CL", since="2020")
    assert any(isinstance(warning, MissingPapers) for warning in report.warnings)
    assert len(values(kg)) == 3 and len(arxiv.seen) < 30


def test_a_withdrawn_paper_is_named(arxiv, kg):
    arxiv.papers["2401.00002"].values.append(None)
    (warning,) = kg.build(category="cs.CL", since="2024").warnings
    assert "/src/2401.00002v2: " in warning and "withdrawn" in warning


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"category": "cs.CL"}, "go together"),
        ({"since": "2024"}, "go together"),
        ({"category": "cs.CL", "since": "01/02/2024"}, "no clear date"),
        ({"category": "cs.CL", "since": "2025"}, "2025-01-01 is still to come"),
        ({"category": "cs.*", "since": "2024"}, "no category of arXiv"),
        ({"category": "cs.CL", "since": "2024", "follow": 1}, "cannot go with"),
        ({"category": "cs.XX", "since": "2024"}, "lists no paper in cs.XX since 2024-01-01"),
    ],
)
def test_a_mistake_is_named(arxiv, kg, options, message):
    with pytest.raises(KgError, match=message):
        kg.build(**options)
    assert arxiv.sources() == []
