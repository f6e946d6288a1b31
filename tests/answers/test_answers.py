import pandas
import pytest

from benchmarks.generate import page
from kg import KgError
from tests.helpers import MUSE, PAPER, pick, table
from tests.world import P1, P2


def test_npo_has_one_origin_and_two_reporters(sample):
    origin, duet, perta = (
        PAPER + end
        for end in (
            "68fa753a1e209131cea66964",
            "697c3af7a8b01e76cc8da3ee",
            "697c3b76a8b01e76cc8da7b2",
        )
    )
    rows = sample.provenance("npo")
    assert pick(rows, "origin_paper reporting_paper value") == [
        (origin, duet, 30.19),
        (origin, duet, 24.18),
        (origin, perta, -11.183),
    ]
    assert pandas.DataFrame(rows)["value"].dtype == float


def test_an_unknown_method_gets_near_matches(sample):
    rows = sample.provenance("simnpo+")
    assert (rows, rows.notes) == ([], ['No method is named "simnpo+". Did you mean: SimNPO, NPO+?'])


def test_ties_share_a_rank_and_references_can_be_left_out(sample):
    assert pick(sample.leaderboard("pathmnist"), "rank role") == [
        (1, None),
        (1, "retrained"),
        (3, None),
        (3, None),
        (3, None),
    ]
    assert pick(sample.leaderboard("pathmnist", references=False), "rank") == [1, 2, 2, 2]


def test_a_filter_ranks_like_with_like(sample):
    rows = sample.leaderboard(f"{MUSE}.md", where={"forget set": "qa samples (df_qa)"})
    assert pick(rows, "rank method value") == [
        (1, "NPO", 30.19),
        (2, "GA + KL", 27.44),
        (3, "NPO + KL", 21.55),
        (4, "GA", 0),
    ]
    assert "backbone=Llama3.2-3B" in sample.leaderboard("MUSE", where={"a": "b"}).notes[0]


def test_a_leaderboard_says_what_may_mislead(world):
    assert [note.partition(":")[0] for note in world.leaderboard("books").notes] == [
        "Configurations differ",
        "The direction is suspect",
        "Coverage is partial",
    ]


def test_no_direction_gives_no_ranks(world):
    rows = world.leaderboard("https://example.org/board")
    assert (
        pick(rows, "rank direction direction_basis") == [(None, None, None)]
        and "no ranks" in rows.notes[0]
    )


def test_a_metric_with_no_values_gives_its_page(sample):
    rows = sample.leaderboard("MUSE", metric="mmlu")
    assert rows == [] and rows.notes[0].endswith(f"{MUSE}.md?metric=MMLU")


def test_which_benchmark_is_meant(build):
    boards = [("Vision", "Net"), ("Vision", "Net V2"), ("Speech", "Net V2")]
    kg = build(
        {
            "t.csv": "task,dataset,metric,method,value\n"
            + "".join(f"{t},{d},F1,A,1\n" for t, d in boards)
        }
    )
    found = [kg.leaderboard(words)[0]["benchmark"] for words in ("net", "vision net", "v2 SPEECH")]
    assert found == ["Vision on Net", "Vision on Net", "Speech on Net V2"]
    assert kg.leaderboard("Net V2").notes[-1].startswith("Net V2 has other rankings. Other tasks:")
    with pytest.raises(
        KgError, match=r"(?s)2 benchmarks match.*Speech on Net V2.*Vision on Net V2"
    ):
        kg.leaderboard("V2")
    with pytest.raises(KgError, match=r"No benchmark matches.*Did you mean: Speech on Net V2"):
        kg.leaderboard("speach")
    with pytest.raises(KgError, match=r'no metric "F2". Its metrics: "F1"'):
        kg.leaderboard("net", metric="F2")


def test_npo_and_its_variant_swap_places(sample):
    rows = sample.compare("NPO", "NPO + KL")
    assert pick(rows, "comparability value_a value_b ahead") == [
        ("compatible", 30.19, 21.55, "NPO"),
        ("compatible", 24.18, 28.92, "NPO + KL"),
        ("unknown", 30.19, 28.92, "NPO"),
        ("unknown", 24.18, 21.55, "NPO"),
    ]
    assert rows.notes[:2] == [
        "compatible: NPO ahead in 1, NPO + KL in 1.",
        "unknown: NPO ahead in 2, NPO + KL in 0.",
    ]


def test_each_class_of_comparability(build):
    kg = build(
        {
            "t.csv": table(
                "A,5,1,",
                "B,5,1,",
                "B,6,1,x",
                "B,4,2,",
                "B,3,,",
                "C,1,,",
                columns="method,value,k,j",
            )
        }
    )
    assert pick(kg.compare("a", "b"), "comparability ahead") == [
        ("same", "tie"),
        ("compatible", "B"),
        ("unknown", "A"),
        ("different", "A"),
    ]
    assert set(pick(kg.compare("b", "c"), "comparability")) == {"unknown"}


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("simnop", ("method", "SimNPO")),
        ("npo+kl", ("method", "NPO + KL")),
        (
            "hary poter",
            ("benchmark", "Machine Unlearning on MUSE-Books Harry Potter v1.0 (Overall)"),
        ),
        ("machine unlerning", ("task", "Machine Unlearning")),
        ("68fa753a1e209131cea66964", ("paper", "sota2:68fa753a1e209131cea66964")),
    ],
)
def test_search_forgives_typos(sample, text, first):
    assert pick(sample.search(text), "kind label")[0] == first


def test_search_finds_a_paper_by_title_or_id_and_nothing_for_nonsense(world):
    assert [pick(world.search(text), "iri") for text in ("secnd", "arXiv:2001.00002", "zzzz")] == [
        [P2],
        [P2],
        [],
    ]


def test_diff_names_each_change_and_no_moved_line(build):
    a, b, c, d = ({"id": name, "method": name, "value": 1, "origin": "p"} for name in "abcd")
    build({"p.md": page([a, b, c])})
    kg = build({"p.md": page([d, b | {"value": 2}, a | {"origin": "q"}])})
    assert pick(kg.diff(), "change method metric before after") == [
        ("added", "d", "Accuracy", None, 1),
        ("origin-changed", "a", None, f"{PAPER}p", f"{PAPER}q"),
        ("removed", "c", "Accuracy", 1, None),
        ("value-changed", "b", "Accuracy", 1, 2),
    ]
    assert build({"p.md": page([a | {"origin": "q"}, b | {"value": 2}, d])}).diff() == []


def test_diff_follows_a_row_that_has_no_id(build):
    columns = "method,value,origin_paper"
    assert pick(build({"t.csv": table(f"A,1,{P1}", columns=columns)}).diff(), "change") == ["added"]
    kg = build({"t.csv": table(f"A,2,{P2}", columns=columns)})
    assert pick(kg.diff(), "change before after") == [
        ("origin-changed", P1, P2),
        ("value-changed", 1, 2),
    ]


def test_every_view_agrees_on_who_is_best(world):
    board = {"benchmark": "Quiz", "metric": "Cost"}
    assert (
        world.leaderboard(**board)[0]["value"]
        == world.query("best-over-time", **board)[-1]["value"]
        == 5
    )
    assert {row["ahead"] for row in world.compare("Alpha", "Beta") if row["metric"] == "Cost"} == {
        "Alpha"
    }
