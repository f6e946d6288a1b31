"""Building and checking by arXiv ID, against a mock of arXiv on loopback."""

import gzip
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from kg import KgError
from kg.fetch import MissingPapers
from tests.copies import pdf
from tests.helpers import pick, write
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


def tokens(text):
    """The words that Elasticsearch's standard tokenizer, which arXiv uses, finds in a title."""
    inner = r"(?<=[a-z])['’.:](?=[a-z])|(?<=\d)['’.,;](?=\d)"
    return " ".join(re.findall(rf"(?:\w|{inner})+", text.lower()))


@pytest.fixture
def arxiv(service):
    """A test may set the reply for a paper's number, or for "api", in `special`."""

    def answer(request):
        query = parse_qs(urlsplit(request.path).query)
        number = "api" if query else request.path.removeprefix("/src/").partition("v")[0]
        if number in service.special:
            return service.special[number]
        if number.startswith("/pdf/"):
            return 404, {}, ""
        if "id_list" in query:
            return 200, {}, feed(item for item in TITLES.items() if item[0] in query["id_list"][0])
        if "search_query" in query:
            phrase = re.fullmatch(r'ti:"([^"-]+)"', query["search_query"][0])[1]
            entries = [NEAR_MISS, *TITLES.items()]
            return 200, {}, feed(item for item in entries if tokens(phrase) in tokens(item[1]))
        packed = gzip.compress(FILES[f"{number}.tex"].encode())
        return 200, {"Content-Encoding": "x-gzip"} if number == "2201.00001" else {}, packed

    service.answer, service.special = answer, {}
    service.sources = lambda: [r.path[5:] for r in service.seen if r.path.startswith("/src/")]
    return service


def test_a_build_downloads_only_what_it_is_told_to_and_nothing_twice(arxiv, kg, waits):
    kg.build("arXiv:2401.00003v1")
    assert arxiv.sources() == ["2401.00003v1"]
    kg.build("arXiv:2401.00003v1", follow=2)
    assert arxiv.sources() == ["2401.00003v1", "2301.00002", "2201.00001"]
    assert set(pick(kg.sources(), "paper")) == {None, MARTEN, OTTER, STOAT}
    assert pick(kg.cite("Otter"), "authors date") == [("Bo Birchwood", "2023-01-15")]
    asked = len(arxiv.seen)
    assert kg.build("arXiv:2401.00003v1", follow=2).added == 0 and len(arxiv.seen) == asked
    assert 2.5 < max(waits) <= 3


def test_the_limit_keeps_the_most_used(arxiv, kg, tmp_path):
    rows = (r"Marten \cite{marten} & 80.8 & --", r"Otter 7B \cite{otter} & 76.1 & 79.8")
    report = kg.build(write(tmp_path, {"d.tex": draft(*rows)}), follow=1, limit=1)
    assert arxiv.sources() == ["2301.00002"]
    assert report.warnings == ["The limit leaves out 1 paper. Raise --limit."]


def test_a_paper_that_cannot_be_had_stops_no_other_and_is_not_asked_for_again(arxiv, kg):
    arxiv.special["2301.00002"] = (403, {}, "<h1>Source Not Public for 2301.00002</h1>")
    for _ in range(2):
        (warning,) = kg.build("arXiv:2301.00002", "arXiv:2201.00001").warnings
        assert "/src/2301.00002: arXiv has no source or PDF of it." in warning
    assert arxiv.sources() == ["2301.00002", "2201.00001"]
    with pytest.raises(KgError, match="No paper could be had"):
        kg.build("arXiv:2301.00002")
    with pytest.raises(KgError, match="is no arXiv ID"):
        kg.build("arXiv:otter")


ROWS = (r"Otter-7B \cite{otter} & 84.2 & 82.8", r"Marten \cite{marten} & 80.8 & 81.8")
# Otter is the most used, and is cited by its title alone.
DRAFT = draft(*ROWS).replace("arXiv:2301.00002", "In Proceedings of Ponds, 2023")
CHECK = ("check", "d.tex", "--fetch", "--format", "csv", "--columns", "verdict,reason")
VERDICTS = [*["differs,yours is the number of Otter 65B"] * 2, *["agrees,"] * 2]


def test_check_fetches_into_a_new_store_and_finds_a_paper_by_its_whole_title(arxiv, run, tmp_path):
    write(tmp_path, {"d.tex": DRAFT})
    result = run(*CHECK)
    assert (result.exit_code, result.stdout.splitlines()[1:]) == (1, VERDICTS)
    assert sorted(arxiv.sources()) == ["2201.00001", "2301.00002"]


@pytest.mark.parametrize(
    ("cited", "listed"),
    [
        ("Otter2.5 Technical Report", "Otter2.5 Technical Report"),
        ("Don’t Stop Pre-Training Otters", "Don't Stop Pre-training Otters"),
        ("Otter_XL: 1,000 Layers, No Less", "Otter_XL: 1,000 Layers, No Less"),
    ],
)
def test_a_title_is_split_as_arxiv_splits_it(arxiv, kg, tmp_path, monkeypatch, cited, listed):
    text = DRAFT.replace(TITLES["2301.00002"], cited.replace("_", r"\_"))
    monkeypatch.setitem(TITLES, "2301.00002", listed)
    kg.build(write(tmp_path, {"d.tex": text}), follow=1)
    assert arxiv.sources() == ["2301.00002", "2201.00001"]


ATOM = '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>'
COUNT = '<totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">1</totalResults>'


@pytest.mark.parametrize(
    "reply",
    [
        (429, {}, "Rate exceeded."),
        (429, {"Retry-After": 3600}, ""),
        (406, {}, ""),
        (200, {}, "<html><p>We are down.</p></html>"),
        (200, {}, ATOM.format("<entry><id>https://arxiv.org/api/errors#x</id></entry>")),
        (200, {}, ATOM.format(COUNT)),
    ],
    ids=["429", "stay-away", "406", "page", "error", "hollow"],
)
def test_a_failing_search_blocks_no_known_id_and_is_not_remembered(arxiv, kg, tmp_path, reply):
    write(tmp_path, {"d.tex": DRAFT})
    arxiv.special["api"] = reply
    rows = kg.check(tmp_path / "d.tex", fetch=True)
    assert pick(rows, "verdict") == ["unknown", "unknown", "agrees", "agrees"]
    assert '"Otter: Open Language Models" could not be looked up on arXiv.' in rows.notes
    assert [note for note in rows.notes if isinstance(note, MissingPapers)] == [
        "1 of the papers could not be had. Run this again to resume."
    ]
    arxiv.special.clear()
    rows = kg.check(tmp_path / "d.tex", fetch=True)
    assert pick(rows, "verdict") == ["differs", "differs", "agrees", "agrees"]


def test_missing_authors_and_dates_fail_no_check(arxiv, run, tmp_path):
    write(tmp_path, {"d.tex": draft(*ROWS)})
    arxiv.special["api"] = (429, {}, "")
    result = run(*CHECK)
    assert (result.exit_code, result.stdout.splitlines()[1:]) == (1, VERDICTS)


@pytest.mark.parametrize(
    ("failing", "status", "verdicts"),
    [
        (["api"], 406, ["unknown", "unknown", "agrees", "agrees"]),
        (["2301.00002"], 500, ["unknown", "unknown", "agrees", "agrees"]),
        (["2301.00002", "2201.00001"], 404, ["unknown"] * 4),
    ],
)
def test_a_check_that_lacks_its_papers_says_what_it_can_and_exits_1(
    arxiv, run, tmp_path, failing, status, verdicts
):
    write(tmp_path, {"d.tex": DRAFT, "t.csv": "task,dataset,metric,method,value\nT,D,F1,A,1\n"})
    assert run("build", "t.csv").exit_code == 0
    arxiv.special.update(dict.fromkeys(failing, (status, {}, "")))
    result = run(*CHECK[:-1], "verdict")
    assert (result.exit_code, result.stdout.splitlines()[1:]) == (1, verdicts)


def test_a_build_that_lacks_a_paper_builds_the_rest_and_exits_1(arxiv, run):
    arxiv.special["2301.00002"] = (500, {}, "")
    result = run("build", "arXiv:2301.00002", "arXiv:2201.00001")
    assert result.exit_code == 1 and "1 of the papers could not be had" in result.stderr
    assert MARTEN in run("sources", "--format", "csv").stdout


def test_a_build_takes_a_link_to_a_source(arxiv, kg):
    kg.build("https://arxiv.org/src/2201.00001")
    assert set(pick(kg.sources(), "paper")) == {None, MARTEN}


def test_a_library_fetches_only_the_entries_that_have_no_file(arxiv, run, tmp_path):
    entries = (
        "@misc{a, title={Stoat}, eprint={2401.00003}, file={a.pdf}}",
        "@misc{b, title={Marten}, eprint={2201.00001}, file={Snapshot:b.html:text/html}}",
        "@misc{c, title={Otter: Open Language Models}, file={gone.pdf}}",
        "@book{d, title={Wading Birds of the Northern Ponds}}",
    )
    files = {"library.bib": "\n".join(entries), "a.pdf": pdf("stoat"), "b.html": "<html>"}
    write(tmp_path, files)
    assert run("build", "library.bib").exit_code == 0 and not arxiv.seen
    result = run("build", "library.bib", "--fetch")
    assert (result.exit_code, arxiv.sources()) == (0, ["2201.00001", "2301.00002"])
    assert 'not found on arXiv: "Wading Birds of the Northern Ponds"' in result.stderr
    listed = run("sources", "--format", "csv", "--columns", "paper").stdout.split()
    assert {MARTEN, OTTER, STOAT} <= set(listed)


def test_a_source_that_only_wraps_a_missing_pdf_is_read_from_the_pdf(arxiv, kg):
    wrapper = r"\documentclass{article}\begin{document}\includepdf{a.pdf}\end{document}"
    arxiv.special = {"2301.00002": (200, {}, wrapper), "/pdf/2301.00002": (200, {}, pdf())}
    kg.build("arXiv:2301.00002")
    assert set(pick(kg.query("results"), "source reporting_paper")) == {("2301.00002.pdf", OTTER)}


def test_a_reviewer_checks_a_pdf_against_the_papers_that_it_cites(
    arxiv, run, tmp_path, monkeypatch
):
    monkeypatch.setitem(TITLES, "2301.00002", "Otter: Open Language Models in Two Sizes")
    arxiv.special["2301.00002"] = (200, {}, pdf())
    write(tmp_path, {"submission.pdf": pdf("stoat")})
    columns = ("--columns", "page,line,method,value,verdict,recorded_in")
    result = run("check", "submission.pdf", "--fetch", "--format", "csv", *columns)
    agreeing = '1,,Otter-7B,35.1,agrees,"arXiv:2301.00002, 2301.00002.pdf p. 1"'
    assert agreeing in result.stdout.splitlines()
