"""Papers rank with each other where they measure the same thing. See tests/models.py."""

import pytest

from kg import KgError
from tests.helpers import exported, pick, toml
from tests.models import FILES, MARTEN, OTTER, STOAT
from tests.papers import paper, table

ON_MMLU = [
    (1, "Ferret", 70.5, 0),
    (2, "Marten", 67.6, 0),
    (3, "Otter 65B", 63.4, 0),
    (4, "Stoat 7B", 60.1, 0),
    (5, "Otter 7B", 35.1, 1),
    (None, "Human", 89.8, 0),
]
RANKED = "rank method scaled_value repeated_by"


def test_four_papers_are_one_ranking_on_one_scale_with_each_number_once(models):
    rows = models.leaderboard("mmlu")
    assert pick(rows, RANKED) == ON_MMLU
    assert set(pick(rows, "dataset split protocol direction")) == {
        ("MMLU", "test", "5-shot", "higher")
    }
    assert rows[0]["value"] == 0.705 and rows[4]["reporting_paper"] == OTTER
    assert rows[1]["other_values"] == "66.2"


def test_a_dataset_that_the_catalogue_lacks_is_ranked_in_the_same_way(build):
    cited = {name: text.replace("MMLU", "PondQA") for name, text in FILES.items()}
    assert pick(build(cited).leaderboard("PondQA", protocol="5-shot"), RANKED) == ON_MMLU


def test_other_shots_are_another_ranking(models):
    rows = models.leaderboard("HellaSwag")
    assert pick(rows, "value") == [84.2, 80.8, 76.1]
    assert rows.notes[-1] == "HellaSwag has other rankings. Protocols (--protocol): 10-shot."
    assert pick(models.leaderboard("HellaSwag", protocol="ten shot"), "value") == [83.3, 77.8]
    with pytest.raises(
        KgError, match=r'no ranking with the protocol "3-shot". It has: 0-shot, 10-shot'
    ):
        models.leaderboard("HellaSwag", protocol="3-shot")


def test_top_and_ablations(models):
    assert pick(models.leaderboard("MMLU", top=2), "scaled_value") == [70.5, 67.6]
    assert 61.2 in pick(models.leaderboard("MMLU", ablations=True), "value")


@pytest.mark.parametrize(
    ("caption", "protocol"),
    [
        ("Top-1 accuracy of bilinear models on ImageNet.", None),
        ("Top-1 accuracy on ImageNet. Bold labels the best.", None),
        ("Top-1 accuracy on ImageNet under linear evaluation.", "linear-probe"),
        ("Top-1 accuracy on ImageNet with 10\\% of the labels.", "10%-labels"),
    ],
)
def test_a_caption_gives_the_protocol_in_whole_words(build, caption, protocol):
    kg = build(
        {"2001.00001.tex": paper(table(caption, "Method & Top-1", "Egret & 74.3", "Ibis & 75.3"))}
    )
    assert set(pick(kg.query("results"), "dataset protocol")) == {("ImageNet", protocol)}


def test_the_caption_gives_the_metric_and_its_direction(build):
    results = table("Mean absolute error.", "Method & QM9", "Egret & 0.74", "Ibis & 0.53")
    rows = build({"2001.00001.tex": paper(results)}).leaderboard("QM9")
    assert pick(rows, "method board_metric direction") == [
        ("Ibis", "MAE", "lower"),
        ("Egret", "MAE", "lower"),
    ]


def test_a_correction_places_a_column_and_stays_with_its_table(build):
    (row,) = (kg := build(FILES)).query("unplaced")
    said = {
        "benchmark": row["benchmark_iri"],
        "dataset": "MMLU",
        "metric": "accuracy",
        "protocol": "5-shot",
    }
    build({"c.toml": toml(("measure", said))})
    above = table("Speed.", "Model & F1", "Ferret & 3.25", "Otter 7B & 4.75") + "We start from"
    build({"2402.00004.tex": FILES["2402.00004.tex"].replace("We start from", above)})
    assert pick(kg.leaderboard("MMLU", references=False, all=True), "value")[-3:] == [
        35.1,
        2.75,
        1.25,
    ]


def test_a_correction_extends_the_catalogue(build):
    files = {
        f"200{n}.00001.tex": paper(
            table("Results.", f"Method & {name}", f"Net{n} & 7{n}.5", f"Old{n} & 6{n}.5")
        )
        for n, name in ((1, "pond quiz"), (2, "PQ-2"))
    }
    added = ("dataset", {"name": "Pond Quiz", "aliases": ["PQ-2"], "metric": "accuracy"})
    assert pick(build(files | {"c.toml": toml(added)}).leaderboard("PQ-2"), "value") == [
        72.5,
        71.5,
        62.5,
        61.5,
    ]


def test_a_slice_holds_every_row_of_the_ranking(models):
    turtle = exported(models, benchmark="HellaSwag").decode()
    assert all(f'"{value}"' in turtle for value in ("84.2", "80.8", "76.1"))
    assert '"60.1"' not in turtle


def test_a_later_version_replaces_the_earlier(build):
    versions = {
        f"2001.00001v{n}/main.tex": paper(
            table("Accuracy on MMLU.", "Model & Accuracy", f"Ibis & 6{n}.5")
        )
        for n in (2, 1)
    }
    for name, text in versions.items():
        kg = build({name: text})
    assert pick(kg.query("results"), "value") == [62.5]


def test_a_number_is_traced_to_its_first_printing(models, models_store, run):
    rows = models.provenance("Marten 70B", benchmark="HellaSwag")
    assert pick(rows, "value reporting_paper first_printed_in") == [(80.8, OTTER, MARTEN)]
    said = " ".join(
        run("provenance", "Marten", "--benchmark", "HellaSwag", store=models_store).stdout.split()
    )
    assert (
        "Marten 80.8, first printed by its own paper [2201.00001.tex:18]; repeated by 1 paper: the Otter paper"
        in said
    )
    assert sorted(models.to_networkx("numbers").edges(data="weight")) == [
        (OTTER, MARTEN, 2),
        (STOAT, OTTER, 1),
    ]


def test_ours_on_an_established_name_is_a_rerun(models):
    assert set(pick(models.provenance("Marten"), "origin_paper")) == {MARTEN}


def test_a_size_has_only_its_own_numbers_in_every_spelling(models):
    assert sorted(pick(models.provenance("Otter 7B"), "value")) == [
        2.75,
        35.1,
        35.1,
        76.1,
        77.8,
        78.6,
        79.8,
    ]


def test_a_name_that_no_table_bears_is_cited_with_its_line(build):
    text = paper("We introduce Grouped Reward Tuning (GRT). GRT is simple, and GRT is fast.")
    (row,) = build({"2401.00003.tex": text}).cite("GRT")
    assert (row["paper"], row["origin_basis"], row["origin_line"]) == (STOAT, "own-paper", 4)


def test_a_later_generation_does_not_inherit(build):
    later = paper(
        table("Accuracy on MMLU.", "Model & Accuracy", "Otter-3.1 405B & 85.2", "Mink & 70.3")
    )
    assert pick(
        build(FILES | {"2501.00005.tex": later}).provenance("Otter-3.1 405B"), "origin_paper"
    ) == [None]


def test_datasets_side_by_side(models):
    rows = models.table(["MMLU", "HellaSwag"], methods=["Marten", "Otter 7B"])
    assert [list(row.values())[:3] for row in rows] == [
        ["Marten 70B", 67.6, 80.8],
        ["Otter 7B", 35.1, 76.1],
    ]
