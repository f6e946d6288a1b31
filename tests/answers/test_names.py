"""A name means that name, in every question."""

import random

import pytest

from kg import KgError, KnowledgeGraph
from tests.helpers import arxiv, pick, table, write
from tests.models import OTTER
from tests.papers import paper
from tests.papers import table as tabular

EGRET, HERON, SURVEY = map(arxiv, ("1901.00001", "2001.00002", "2101.00003"))
RESULTS = "Model & Top-1 accuracy"
FILES = {
    "results-imagenet.csv": "model,img_size,top1\ntest_egretnet.r160_in1k,160,46.506\n"
    "egretnet_b7.ra_in1k,600,84.926\negretnet_b7.ap_in1k,600,85.132\n",
    "1901.00001.tex": paper(
        tabular(
            "Results on ImageNet.",
            RESULTS,
            "EgretNet-B0 & 77.1",
            "EgretNet-B7 & 84.3",
            "EgretNet-B7 (ensemble) & 85.9",
            "Scale-Wren & 70.2",
        ),
        "EgretNet: Wading at Every Depth",
    ),
    "2001.00002.tex": paper(
        tabular("Linear evaluation on ImageNet.", RESULTS, "Heron & 73.2", "Rail & 61.4"),
        "Heron: Fishing Without Labels",
    ),
}


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("birds")
    (kg := KnowledgeGraph(folder / "store")).build(write(folder / "in", FILES))
    return kg


def values(rows):
    return [(row["method"], row[rows.columns[1]]) for row in rows]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("EgretNet-B7", [("EgretNet-B7", 84.3)]),
        ("egretnet b7", [("EgretNet-B7", 84.3)]),
        ("EgretNet-B7 (ensemble)", [("EgretNet-B7 (ensemble)", 85.9)]),
        ("egretnet_b7.ra_in1k", [("egretnet_b7.ra_in1k", 84.926)]),
        ("test_egretnet", [("test_egretnet.r160_in1k", 46.506)]),
        ("EgretNet", [("EgretNet-B0", 77.1), ("EgretNet-B7", 84.3)]),
    ],
)
def test_a_table_has_the_model_that_is_named(birds, name, expected):
    assert sorted(values(birds.table("ImageNet", methods=[name]))) == expected


@pytest.mark.parametrize("name", ["EgretNet-B3", "egretnet_b7.aa_in1k", "Wren", "Rail-50"])
def test_no_other_model_stands_in(birds, name):
    assert birds.provenance(name) == birds.compare(name, "EgretNet-B0") == []
    assert birds.provenance(name).notes[0].startswith(f'No method is named "{name}".')
    with pytest.raises(KgError, match="has no number on"):
        birds.table("ImageNet", methods=[name])


def test_a_size_that_no_source_has_is_cited_with_its_family(birds):
    rows = birds.cite("EgretNet-B3", "EgretNet-2")
    assert pick(rows, "name paper origin_basis") == [("EgretNet-B3", EGRET, "family")]


def test_a_model_under_another_protocol_is_not_denied(birds):
    with pytest.raises(KgError, match=r'"Heron" is in other rankings.*--protocol "linear-probe"'):
        birds.table("ImageNet", methods=["Heron"])
    rows = birds.table("ImageNet", methods=["Heron"], protocol="linear-probe")
    assert values(rows) == [("Heron", 73.2)]


def test_an_empty_cell_says_where_the_model_has_numbers(models):
    rows = models.table(["MMLU", "HellaSwag 0-shot"], methods=["Stoat 7B"])
    assert list(rows[0].values())[:3] == ["Stoat 7B", 60.1, None]
    assert (
        '"Stoat 7B" is in other rankings of HellaSwag. Choose --protocol "10-shot".' in rows.notes
    )


def test_every_question_finds_the_same_spellings(models):
    name = "otter_7b"
    assert set(pick(models.provenance(name), "method")) == {"Otter 7B", "Otter-7B"}
    assert set(pick(models.compare(name, "Stoat 7B"), "value_a")) == {35.1, 77.8, 79.8, 78.6}
    assert pick(models.cite(name), "paper") == [OTTER]
    assert values(models.table("MMLU", methods=[name])) == [("Otter 7B", 35.1)]


def test_a_table_gives_the_settings_that_tell_a_models_numbers_apart(build):
    rows = (f"Egret,77.9,{EGRET},{EGRET},224", f"Egret,79.5,{EGRET},{HERON},384", "Wren,60,,,224")
    kg = build({"t.csv": table(*rows, columns="method,value,origin_paper,paper,resolution")})
    found = kg.table("D", methods=["Egret"])
    assert pick(found, "Accuracy conditions") == [(77.9, "image size: 224")]
    assert "Its other values: 79.5 (image size: 384)." in found.notes


def test_settings_come_from_another_printing_where_the_origin_states_none(build):
    rows = (f"77.91,{EGRET},", f"77.9,{HERON},224", f"84.0,{HERON},384")
    rows = (f"Egret,{EGRET},{row}" for row in rows)
    kg = build({"t.csv": table(*rows, columns="method,origin_paper,value,paper,resolution")})
    assert pick(kg.table("D"), "Accuracy resolution") == [(84.0, "384"), (77.91, "224")]
    assert pick(kg.table("D", methods=["Egret"]), "Accuracy conditions") == [
        (77.91, "image size: 224")
    ]


def test_of_namesakes_a_table_says_which_it_takes(build):
    rows = (f"Egret,70,{EGRET},{EGRET}", f"Egret,80,{HERON},{SURVEY}")
    kg = build({"t.csv": table(*rows, columns="method,value,origin_paper,paper")})
    found = kg.table("D", methods=["Egret"])
    assert values(found) == [("Egret", 70)]
    assert '2 methods are called "Egret". The table takes that of arXiv:1901.00001.' in found.notes


def assert_no_row_is_denied(kg):
    """Gives each name with the rows that a table of it has."""
    found = {}
    for ranking in {row["ranking"] for row in kg.query("results")} - {None}:
        rows = kg.leaderboard(ranking)
        for row in rows:
            name = row["method"]
            found[name] = kg.table(ranking, methods=[name])
            assert row["evidence_iri"] in pick(
                kg.provenance(name, benchmark=ranking), "evidence_iri"
            )
            assert not [note for note in kg.cite(name).notes if "No method is named" in note]
            pairs = kg.compare(name, rows[0]["method"])
            if row is not rows[0] and row["value"] is not None:
                assert (ranking, row["value"]) in pick(pairs, "ranking value_a"), name
    return found


@pytest.mark.parametrize("graph", ["birds", "models", "field", "world"])
def test_no_row_of_a_leaderboard_is_denied(request, graph):
    assert all(assert_no_row_is_denied(request.getfixturevalue(graph)).values())


@pytest.mark.parametrize("seed", range(2))
def test_among_names_that_look_alike_each_gets_its_own_number(build, seed):
    families = ["Otter", "Otter 2", "test_otter", "Scale-Otter", "OtterNet", "Ours", "+ otter"]
    sizes = ["", " 7B", " 27B", "-Large", " 7B Chat"]
    additions = ["", " (ensemble)", " + LoRA", " (-attention)", " (+attention)"]
    every = [family + size + more for family in families for size in sizes for more in additions]
    numbers = {name: at for at, name in enumerate(random.Random(seed).sample(every, 25), 10)}
    kg = build({"t.csv": table(*(f"{name},{at}" for name, at in numbers.items()))})
    found = assert_no_row_is_denied(kg)
    assert {name: values(rows) for name, rows in found.items()} == {
        name: [(name, number)] for name, number in numbers.items()
    }


def test_a_zoos_checkpoints_are_found_by_their_own_name_and_by_their_collections(build):
    index = "Collections:\n- Name: Egret\nModels:\n" + "".join(
        f"- Name: {name}\n  In Collection: Egret\n  Results:\n"
        f"  - {{Task: T, Dataset: Pond, Metrics: {{Accuracy: {value}}}}}\n"
        for name, value in (("egret_s_8xb32", 70.5), ("egret_l_8xb32", 80.5))
    )
    kg = build({"model-index.yml": index})
    assert values(kg.table("Pond", methods=["egret_s_8xb32"])) == [("egret_s_8xb32", 70.5)]
    both = [("egret_l_8xb32", 80.5), ("egret_s_8xb32", 70.5)]
    assert values(kg.table("Pond", methods=["Egret"])) == both
