"""What follows from a paper's tables: rankings, origins, attribution and agreement."""

import pytest

from tests.helpers import archive, arxiv, pick
from tests.papers import paper, table

BIRDS = ("Bird Counting", "Ponds")
EGRET, STORK, CRANE = map(arxiv, ("1501.00001", "1601.00001", "1701.00001"))
KNOWN = [
    (BIRDS, "Egret-50", EGRET, "Egret: Wading Deep", {"Accuracy": "77.15", "F1": "70.5"}),
    (BIRDS, "Stork", STORK, "Stork: Nesting High", {"Accuracy": "78.3", "F1": "71.5"}),
    (BIRDS, "Crane", CRANE, "Crane: Dancing Well", {"Accuracy": "79.4", "F1": "72.5"}),
]
BASELINES = ("Egret-50 & 77.15", "Stork & 78.3", "Crane & 79.4")
ABSTRACT = "We watch what happens, and write it down. " * 5


@pytest.fixture
def placed(build):
    """The ranking of each recorded metric of the row named Ibis, or None."""

    def run(*tables, known=(), abstract=""):
        text = paper("".join(tables), abstract=abstract)
        kg = build({"a.json": archive(*KNOWN, *known), "2001.00002.tex": text})
        return {
            row["metric"]: (row["board"], row["board_metric"])
            if row["board"] != row["benchmark"]
            else None
            for row in kg.query("results")
            if row["method"] == "Ibis"
        }

    return run


def on(board, metric="Accuracy"):
    return " on ".join(board), metric


def other(board, name="Owl", **values):
    return board, name, arxiv("1801.00001"), "Hearing at Night", values or {"Accuracy": "78.0"}


def test_known_values_place_a_column_that_only_a_heading_hints_at(placed):
    results = table("Results.", "Method & Score", *BASELINES, "Ibis & 80.1")
    assert placed(r"\section{Ponds}", results) == {"Score": on(BIRDS)}


@pytest.mark.parametrize(
    ("caption", "header", "ranking"),
    [
        ("Results on Ponds.", "Acc. (\\%)", on(BIRDS)),
        ("Accuracy of each method.", "Ponds", on(BIRDS)),
        ("Comparison of different backbones on Ponds.", "Accuracy", on(BIRDS)),
        ("Results on Ponds. We tune on Lakes.", "Accuracy", on(BIRDS)),
        ("Results on Ponds and Lakes.", "Accuracy", None),
        ("Results on Ponds.", "Error", None),
        ("Results.", "Accuracy", None),
        ("Ablation on Ponds.", "Accuracy", None),
        ("Effects of depth on Ponds.", "Accuracy", None),
        ("Few-shot results on Ponds.", "Accuracy", None),
        ("Results on the Ponds dev set. The test set is hidden.", "Accuracy", None),
        ("Results on Ponds.", "Dev Accuracy", None),
    ],
)
def test_a_caption_and_header_place_a_column_only_if_they_are_clear(
    placed, caption, header, ranking
):
    found = placed(
        table(caption, f"Method & {header}", "Ibis & 80.1"), known=[other(("Fishing", "Lakes"))]
    )
    assert list(found.values()) == [ranking]


def test_values_on_another_scale_are_ranked_on_the_boards(build):
    text = paper(table("On Ponds.", "Method & Accuracy", "Ibis & 0.801"))
    rows = build({"a.json": archive(*KNOWN), "2001.00002.tex": text}).leaderboard("Ponds")
    assert pick(rows[:2], "method value scaled_value") == [
        ("Ibis", 0.801, 80.1),
        ("Crane", 79.4, 79.4),
    ]


def test_rows_that_vary_a_setting_are_not_ranked(build):
    text = paper(table("Results on Ponds.", "Depth & Accuracy", "16 & 78.1", "32 & 79.1"))
    kg = build({"a.json": archive(*KNOWN), "2001.00002.tex": text})
    assert pick(kg.leaderboard("Bird Counting Ponds"), "method") == ["Crane", "Stork", "Egret-50"]


def test_two_columns_are_never_one_ranking(placed):
    found = placed(table("Accuracy.", "Method & Ponds & Ponds", "Ibis & 80.1 & 81.1"))
    assert list(found.values()) == [None, None]


def test_a_column_follows_its_neighbour(placed):
    lines = (f"{row} & 69.9" for row in (*BASELINES, "Ibis & 80.1"))
    assert placed(table("Results.", "Method & Accuracy & F1", *lines)) == {
        "Accuracy": on(BIRDS),
        "F1": on(BIRDS, "F1"),
    }


@pytest.mark.parametrize(
    ("caption", "ranking"), [("Results", on(BIRDS)), ("Few-shot results", None)]
)
def test_one_known_value_does_not_outweigh_another_protocol(placed, caption, ranking):
    results = table(f"{caption} on Ponds.", "Method & Accuracy", BASELINES[0], "Ibis & 80.1")
    assert placed(results) == {"Accuracy": ranking}


@pytest.mark.parametrize(
    ("arrow", "pair"), [("right", "En-De"), ("left", "De-En"), ("leftright", None)]
)
def test_an_arrow_gives_the_direction_of_a_translation(placed, arrow, pair):
    known = [other(("Translation", f"Ponds {one}"), BLEU="28.0") for one in ("En-De", "De-En")]
    results = table("BLEU.", rf"Method & Ponds En$\{arrow}arrow$De", "Ibis & 28.5")
    found = placed(results, known=known)
    assert list(found.values()) == [pair and on(("Translation", f"Ponds {pair}"), "BLEU")]


def test_a_namesake_dataset_of_an_unrelated_task_is_not_joined(placed):
    results = table("Results on PTB.", "Method & Accuracy", "Ibis & 80.1")
    found = placed(results, known=[other(("Infarction Detection", "PTB"))], abstract=ABSTRACT)
    assert found == {"Accuracy": None}


def test_a_header_is_not_taken_for_a_longer_name_in_the_caption(placed):
    results = table("Accuracy on Ponds and Ponds-Hard.", "Method & Ponds", "Ibis & 80.1")
    assert placed(results, known=[other((BIRDS[0], "Ponds-Hard"))]) == {"Ponds": on(BIRDS)}


def test_a_dev_section_stays_out_of_the_test_ranking(build):
    lines = (r"\multicolumn{2}{l}{Single models on dev}", "Ibis & 81.1", "Rail & 70.1")
    lines += (r"\multicolumn{2}{l}{Ensembles on test}", *BASELINES, "Ibis & 80.1")
    text = paper(table("Accuracy.", "Method & Ponds", *lines))
    kg = build({"a.json": archive(*KNOWN), "2001.00002.tex": text})
    assert pick(kg.leaderboard("Ponds"), "value") == [80.1, 79.4, 78.3, 77.15]
    assert pick(kg.leaderboard("Ponds", split="dev"), "value") == [81.1, 70.1]


def test_imagenet_is_ranked_on_its_validation_set(placed):
    board = ("Image Classification", "ImageNet")
    results = table("On ImageNet.", "Method & Val top-1 & Test top-1", "Ibis & 80.1 & 80.2")
    assert placed(results, known=[other(board)]) == {"Val top-1": on(board), "Test top-1": None}


def test_a_size_alone_places_nothing(placed):
    results = table("On Lakes.", "Method & Zork & Params", "Ibis & 2000.5 & 25M")
    known = [other(("Fishing", "Lakes"), Accuracy="78.0", Params="24M")]
    assert placed(results, known=known) == {"Zork": None, "Params": None}


def test_a_link_is_confirmed_by_the_complement_or_else_not_found(build):
    later = (("Bird Counting", "Ponds-R"), "Egret-50", EGRET, KNOWN[0][3], {"Error": "63.9"})
    own = table("Error rates.", "Method & Error", "Egret-50 & 22.85", "Egret-101 & 36.1")
    text = paper(own, title="Egret: Wading Deep")
    kg = build({"a.json": archive(*KNOWN, later), "1501.00001.tex": text})
    assert sorted(pick(kg.provenance("Egret-50"), "value attribution self_reported")) == [
        (22.85, "stated", True),
        (63.9, "not-found", False),
        (70.5, "not-found", False),
        (77.15, "confirmed", True),
    ]
    assert set(pick(kg.provenance("Stork"), "attribution")) == {"linked"}


@pytest.mark.parametrize(("dataset", "attribution"), [("Ponds", "confirmed"), ("Lakes", "linked")])
def test_among_many_numbers_a_match_on_an_unnamed_dataset_confirms_nothing(
    build, dataset, attribution
):
    lines = ("Egret-50 & 22.85", *(f"Egret-{n} & {n}.5" for n in range(1, 50)))
    text = paper(table(f"Errors on {dataset}.", "Method & Error", *lines), title="Egret: Wading")
    kg = build({"a.json": archive(*KNOWN), "1501.00001.tex": text})
    assert (77.15, attribution) in pick(kg.provenance("Egret-50"), "value attribution")


def test_a_baseline_is_set_against_its_origins_own_number(build):
    lines = ("Egret-50 & 77.2", "Stork & 76.0", "Ibis & 80.1")
    text = paper(table("Results on Ponds.", "Method & Accuracy", *lines))
    kg = build({"a.json": archive(*KNOWN), "2001.00002.tex": text})
    rows = [row for name in ("Egret-50", "Stork", "Ibis") for row in kg.provenance(name)]
    stated = [row for row in rows if row["attribution"] == "stated"]
    assert pick(stated, "method matches_origin") == [
        ("Egret-50", True),
        ("Stork", False),
        ("Ibis", None),
    ]
    found = [row["message"] for row in kg.audit("differs-from-origin")]
    assert found == [
        "Stork has 76.0 for Accuracy on Bird Counting on Ponds here, "
        "and 78.3 in the paper that introduced it."
    ]


def test_a_citation_beats_the_family_only_for_a_size_that_its_origin_does_not_have(build):
    added = (BIRDS, "Egret-200", STORK, KNOWN[1][3], {"Accuracy": "78.9"})
    lines = (rf"Egret-{size} \cite{{stork}} & 75.5" for size in (50, 200))
    citing = table("Results.", "Method & Accuracy", *lines) + r"\bibitem{stork} arXiv:1601.00001"
    own = paper(table("Results.", "Method & Error", "Egret-50 & 22.85"), title=KNOWN[0][3])
    files = {"1501.00001.tex": own, "2001.00002.tex": paper(citing)}
    kg = build({"a.json": archive(*KNOWN, added)} | files)
    rows = [row for row in kg.query("results") if row["value"] == 75.5]
    assert sorted(pick(rows, "method origin_paper")) == [
        ("Egret-200", STORK),
        ("Egret-50", EGRET),
    ]


def origins(kg):
    return dict(pick(kg.query("results"), "method origin_paper"))


def test_a_row_that_the_paper_marks_is_its_own_though_the_archive_links_it_too(build):
    title = "Exploring the Limits of Wading"
    linked = [(BIRDS, name, EGRET, title, {"Accuracy": "70.5"}) for name in ("Z5", "Owl", "Wren")]
    own = paper(table("Results.", "Method & Accuracy", "Z5 (ours) & 70.5"), title=title)
    assert origins(build({"a.json": archive(*linked), "1501.00001.tex": own}))["Z5"] == EGRET


def test_a_baseline_is_not_the_papers_own_for_standing_in_its_title(build):
    results = table("Results.", "Method & Accuracy", "PWM & 70.5", "Egret & 71.5")
    text = paper(results, title="Egret: Beyond Plain Wading Methods")
    assert origins(build({"1501.00001.tex": text})) == {"PWM": None, "Egret": EGRET}


def test_ours_on_a_backbone_builds_on_it_and_is_no_variant(build):
    ours = (BIRDS, "Ours-Egret50 (1024)", arxiv("1801.00001"), "Seeing Far", {"Accuracy": "80.5"})
    kg = build({"a.json": archive(*KNOWN, ours)})
    (row,) = kg.provenance("Ours-Egret50 (1024)")
    assert row["family"] is None and row["origin_paper"] != EGRET
