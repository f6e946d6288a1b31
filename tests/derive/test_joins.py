"""One work is one paper, and one benchmark and metric are one ranking."""

import tomllib

import pytest

from kg import KgError
from kg.identity import benchmark_iri
from tests.helpers import archive, arxiv, catalogue, pick, toml

A, B = arxiv("1512.00001"), arxiv("1512.00002")
WEB, TITLE = "https://example.org/he.html", "Deep Residual Learning for Pictures"
BOARD = ("Image Classification", "ImageNet")


@pytest.mark.parametrize(
    ("papers", "basis"),
    [
        (
            [
                ("https://www.aclweb.org/anthology/N19-1423.pdf", None),
                ("https://doi.org/10.18653/v1/n19-1423", None),
            ],
            "identifier",
        ),
        (
            [
                ("https://openreview.net/pdf?id=aB3", None),
                ("https://openreview.net/forum?id=aB3", None),
            ],
            "identifier",
        ),
        (
            [
                ("https://link.springer.com/content/pdf/10.1007/x1.pdf", None),
                ("doi:10.1007/x1", None),
            ],
            "identifier",
        ),
        ([(WEB, TITLE.upper() + "."), (A, TITLE)], "title"),
        ([(WEB, "Deep Learning"), (A, "Deep Learning")], None),
        ([(WEB, "[14]"), (A, "[14]")], None),
        ([(B, TITLE), (A, TITLE)], None),
    ],
)
def test_which_links_are_one_paper(build, papers, basis):
    kg = build({"a.json": archive(*((BOARD, f"M{n}", *paper) for n, paper in enumerate(papers)))})
    assert pick([row for row in kg.links() if row["kind"] == "paper"], "basis") == [basis] * bool(
        basis
    )
    assert (
        len(set(pick(kg.query("results"), "reporting_paper")))
        == kg.stats()[0]["papers"]
        == (1 if basis else 2)
    )
    assert kg.sparql("ASK { ?a owl:sameAs ?b }") == [{"ask": basis == "identifier"}]


def test_the_title_that_names_the_papers_method_wins_and_joins_can_be_undone(build):
    rows = [
        (BOARD, "X", A, "Aardvark Windows for All"),
        (BOARD, "Y", WEB, "YOLOX: Seeing More at Once"),
    ]
    kg = build({"a.json": archive(*rows), "m.json": catalogue(("YOLOX", A, rows[1][3]))})
    assert pick(kg.query("papers"), "paper title") == [(A, rows[1][3])]
    assert len(build({"c.toml": toml(("different", {"papers": [A, WEB]}))}).query("papers")) == 2


def long(task, dataset, *rows):
    return "task,dataset,metric,method,value\n" + "".join(
        f"{task},{dataset},{row}\n" for row in rows
    )


RANKED = {
    "archive.json": archive(
        *(
            (BOARD, name, A, TITLE, {"Top 1 Accuracy": value, "Top 1 Error": "9"})
            for name, value in (("Big", "88.5%"), ("Mid", "80"), ("Low", "70"))
        )
    ),
    "zoo/z.csv": long("image-classification", "ImageNet-1k", "top1,Mid,80.0", "top1,New,85"),
    "other.csv": long("Image Classification", "ImageNet (10-shot)", "Top-1,Few,99"),
}


def test_a_joined_ranking_names_its_sources_and_shows_a_repeated_number_once(build):
    kg = build(RANKED)
    rows = kg.leaderboard("imagenet 1k", metric="Top-1")
    assert pick(rows, "rank method source also_in") == [
        (1, "Big", "archive.json", None),
        (2, "New", "z.csv", None),
        (3, "Mid", "archive.json", "z.csv"),
        (4, "Low", "archive.json", None),
    ]
    assert set(pick(rows, "board board_metric")) == {
        ("Image Classification on ImageNet", "Top 1 Accuracy")
    }
    assert pick(kg.leaderboard("ImageNet", source="archive.json"), "method") == [
        "Big",
        "Mid",
        "Low",
    ]
    assert pick(kg.leaderboard("ImageNet", source="zoo"), "method") == ["New", "Mid"]
    assert pick(kg.leaderboard("ImageNet-1k", as_recorded=True), "metric") == ["top1", "top1"]
    assert pick(kg.compare("Big", "New"), "ahead") == ["Big"]
    with pytest.raises(KgError, match=r"(?s)on ImageNet \(5 results\).*shot\) \(1 result\)"):
        kg.leaderboard("classification")


@pytest.mark.parametrize(
    ("entry", "methods"),
    [
        (
            (
                "different",
                {
                    "benchmarks": [
                        benchmark_iri(*BOARD),
                        benchmark_iri("image-classification", "ImageNet-1k"),
                    ]
                },
            ),
            "Big Mid Low",
        ),
        (
            (
                "different",
                {"benchmark": benchmark_iri(*BOARD), "metrics": ["top1", "Top 1 Accuracy"]},
            ),
            "Big Mid Low",
        ),
        (
            (
                "same_benchmark",
                {
                    "benchmarks": [
                        benchmark_iri(*BOARD),
                        benchmark_iri(BOARD[0], "ImageNet (10-shot)"),
                    ]
                },
            ),
            "Few Big New Mid Low",
        ),
    ],
)
def test_corrections_of_rankings(build, entry, methods):
    kg = build(RANKED | {"c.toml": toml(entry)})
    assert pick(kg.leaderboard(benchmark_iri(*BOARD)), "method") == methods.split()


def test_a_near_twin_is_named_and_its_suggestion_joins_it(build, run, tmp_path):
    kg = build(RANKED)
    (tmp_path / "t.csv").write_text(long(BOARD[0], "ImageNett", "Top 1 Accuracy,Typo,60"))
    assert (
        "ImageNett is much like Image Classification on ImageNet"
        in kg.build(tmp_path / "t.csv").warnings[0]
    )
    assert list(tomllib.loads(suggested := run("links", "--suggest").stdout)) == ["same_benchmark"]
    assert pick(build({"c.toml": suggested}).leaderboard("ImageNet"), "method")[-1] == "Typo"
    assert "\tskos:exactMatch\t" in run("links", "--format", "sssom").stdout


def test_progress_and_results_with_no_date(build):
    rows = ("A,50,2018-01-01", "B,60,2019-03-01", "C,55,2019-06-01", "D,64,2020-02-01", "E,70,")
    kg = build(
        {
            "t.csv": "task,dataset,metric,method,value,date\n"
            + "".join(f"T,D,F1,{row}\n" for row in rows)
        }
    )
    assert pick(kg.analyze("progress"), "best method date gain_last_year") == [(70, "E", None, 14)]
    records = kg.query("best-over-time", benchmark="D", metric="f1")
    assert pick(records, "method") == ["A", "B", "D"] and "E, 70" in records.notes[0]
    assert 'no metric "F2"' in kg.query("best-over-time", benchmark="D", metric="F2").notes[0]
