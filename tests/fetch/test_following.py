"""Building and checking by arXiv ID, against a mock of arXiv on loopback."""

import gzip
from urllib.parse import parse_qs, urlsplit

import pytest

from kg import KgError
from tests.helpers import mock_server, pick, write
from tests.models import FILES, MARTEN, OTTER, STOAT, draft

TITLES = {
    "2201.00001": "Training Models That Fit Their Data",
    "2301.00002": "Otter: Open Language Models",
}
NEAR_MISS = ("2501.00009", "Otter: Open Language Models Revisited")


def feed(entries):
    listed = "".join(
        f"<entry><id>http://arxiv.org/abs/{number}v2</id><title>{title}</title>"
        f"<published>20{number[:2]}-01-15T00:00:00Z</published><author><name>Bo Birchwood</name></author></entry>"
        for number, title in entries
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{listed}</feed>'


@pytest.fixture
def arxiv(monkeypatch, waits):
    """The paths that were asked for. A test may set the status of a paper in `refused`."""

    def answer(request):
        query = parse_qs(urlsplit(request.path).query)
        if "id_list" in query:
            return 200, {}, feed(one for one in TITLES.items() if one[0] in query["id_list"][0])
        if "search_query" in query:
            return 200, {}, feed([NEAR_MISS, *TITLES.items()])
        number = request.path.removeprefix("/src/").partition("v")[0]
        status = Seen.refused.get(number, 200 if f"{number}.tex" in FILES else 404)
        packed = gzip.compress(FILES.get(f"{number}.tex", "").encode())
        return status, {"Content-Encoding": "x-gzip"} if number == "2201.00001" else {}, packed

    with mock_server(answer) as (url, seen):

        class Seen:
            refused = {}  # noqa: RUF012

            def sources():
                return [one.path.removeprefix("/src/") for one in seen if "/src/" in one.path]

            def count():
                return len(seen)

        monkeypatch.setenv("KG_ARXIV_URL", url)
        yield Seen


def test_a_build_downloads_only_what_it_is_told_to_and_nothing_twice(arxiv, kg, waits):
    kg.build("arXiv:2401.00003v1")
    assert arxiv.sources() == ["2401.00003v1"]
    kg.build("arXiv:2401.00003v1", follow=2)
    assert arxiv.sources() == ["2401.00003v1", "2301.00002", "2201.00001"]
    assert set(pick(kg.sources(), "paper")) == {None, MARTEN, OTTER, STOAT}
    assert pick(kg.cite("Otter"), "authors date") == [("Bo Birchwood", "2023-01-15")]
    asked = arxiv.count()
    assert kg.build("arXiv:2401.00003v1", follow=2).added == 0 and arxiv.count() == asked
    assert 2.5 < max(waits) <= 3


def test_the_limit_keeps_the_most_used(arxiv, kg, tmp_path):
    rows = (r"Marten \cite{marten} & 80.8 & --", r"Otter 7B \cite{otter} & 76.1 & 79.8")
    report = kg.build(write(tmp_path, {"d.tex": draft(*rows)}), follow=1, limit=1)
    assert arxiv.sources() == ["2301.00002"]
    assert report.warnings == ["The limit leaves out 1 paper. Raise --limit."]


def test_a_paper_that_cannot_be_had_stops_no_other_and_is_not_asked_for_again(arxiv, kg):
    arxiv.refused["2301.00002"] = 403
    for _ in range(2):
        (warning,) = kg.build("arXiv:2301.00002", "arXiv:2201.00001").warnings
        assert warning.endswith("/src/2301.00002: its authors have kept the source private.")
    assert arxiv.sources() == ["2301.00002", "2201.00001"]
    with pytest.raises(KgError, match="No paper could be had"):
        kg.build("arXiv:2301.00002")
    with pytest.raises(KgError, match="is no arXiv ID"):
        kg.build("arXiv:otter")


def test_check_fetches_into_a_new_store_and_finds_a_paper_by_its_whole_title(arxiv, run, tmp_path):
    rows = (r"Otter-7B \cite{otter} & 84.2 & 82.8", r"Marten \cite{marten} & 80.8 & 81.8")
    write(
        tmp_path,
        {"d.tex": draft(*rows).replace("arXiv:2301.00002", "In Proceedings of Ponds, 2023")},
    )
    result = run("check", "d.tex", "--fetch", "--format", "csv", "--columns", "verdict,reason")
    assert result.stdout.splitlines()[1:] == [
        *["differs,it is the number of Otter 65B"] * 2,
        *["agrees,"] * 2,
    ]
    assert sorted(arxiv.sources()) == ["2201.00001", "2301.00002"]
