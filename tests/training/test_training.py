"""Training's own steps, on made-up labels."""

import json
import random

import pytest

from kg.derive.measures.measure import Measure, MetricPart, ScoreColumn
from kg.lexicon.headings import path_of
from kg.lexicon.trees import Model
from training import boards, fitting, mining
from training.examples import Question
from training.labels import Label, Labelled, read_labels

BASELINES = ("crane=33.35", "ibis=31.15", "stork=32.25")


def labelled(arxiv, board, value, numbers=(), header="PSNR"):
    share = MetricPart(arxiv, f"{arxiv} {board}", header)
    column = ScoreColumn(
        arxiv, "paper", None, arxiv, (share,), 4, header=path_of(header), numbers=numbers, span=(31, 32, value)
    )  # fmt: skip
    return Labelled(Label(arxiv, *board, value), column, "Results.")


def measures(*found):
    return list(
        boards.measures_of(found, {each.label.arxiv: "marsh90k" for each in found}).values()
    )


def test_the_saved_trees_give_what_the_library_gives(tmp_path):
    chance = random.Random(1)
    rows = [{"a": chance.choice([-1, 0, 1]), "b": round(chance.random(), 2)} for _ in range(400)]
    questions = [
        Question("toy", "2001.00001", 1, {"x": row}, frozenset("x" if row["a"] + row["b"] > 0.5 else ""))
        for row in rows
    ]  # fmt: skip
    fitted = fitting.fit("toy", questions)
    fitting.save(path := tmp_path / "toy.json", fitted, 0.5)
    model = Model(json.loads(path.read_text()))
    theirs = [probability for *_, probability in fitting.best_answers(fitted, questions)]
    assert [model.probability(row) for row in rows] == pytest.approx(theirs, abs=0.002)
    assert [p >= 0.5 for p in theirs] == [bool(question.right) for question in questions]


def test_a_threshold_leaves_out_answers_that_cost_more_than_they_gain():
    def answer(is_right, probability):
        return Question("toy", "", 1, {"x": {}}, frozenset("x" * is_right)), "x", probability

    answers = [answer(True, 0.92), answer(True, 0.62), answer(False, 0.61), answer(False, 0.2)]
    assert fitting.threshold(answers, cost=2) == 0.9
    assert fitting.threshold(answers, cost=0.5) == 0.6


def test_a_boards_names_give_its_split_and_protocol():
    board = ("Few-Shot Deblurring", "Marsh90K val (5-shot)", "Average PSNR")
    assert measures(labelled("2001.00001", board, 34.5)) == [
        Measure("Marsh90K", "validation", "PSNR", ("5-shot",))
    ]


@pytest.mark.parametrize(
    ("name", "dataset"), [("OntoNotes", "OntoNotes 5"), ("OntoNoteBooks", "OntoNoteBooks")]
)
def test_a_board_takes_the_catalogues_name_only_for_an_edition_of_its_own(name, dataset):
    (measure,) = measures(labelled("2001.00001", ("Named Entity Recognition", name, "F1"), 34.5))
    assert measure.dataset == dataset


@pytest.mark.parametrize(("second_paper", "count"), [("2002.00002", 1), ("2001.00001", 2)])
def test_boards_with_the_same_baselines_are_one_unless_a_paper_tells_them_apart(
    second_paper, count
):
    first = labelled("2001.00001", ("Deblurring", "Marsh90K", "PSNR"), 34.5, BASELINES)
    second = labelled(second_paper, ("Deblurring", "Marsh90K", "PSNR (luma)"), 35.5, BASELINES)
    assert len(set(measures(first, second))) == count


def test_a_mined_row_has_its_range_its_numbers_and_its_source(tmp_path):
    board = ("Deblurring", "Marsh90K", "PSNR")
    found = [labelled(f"200{n}.00001", board, 34 + n, BASELINES, "Y / PSNR") for n in (1, 2)]
    mining.write(tmp_path, found, {board: Measure("Marsh90K", None, "PSNR")})
    credit, _, row = (tmp_path / "measures.tsv").read_text().splitlines()
    assert "Papers with Code's contributors" in credit
    assert row.split("\t") == [
        *("Marsh90K", "PSNR", "", "", "2", "32 33.5 36", "Deblurring", "y", "", "", ""),
        *("Deblurring | Marsh90K | PSNR", " ".join(BASELINES), "mined"),
    ]


def test_no_later_paper_and_no_paper_of_the_scorers_test_part_is_trained_on(tmp_path):
    papers = ("2001.00002", "2001.00003", "2001.00004", "2201.00001")
    (people := tmp_path / "people.tsv").write_text(
        "arxiv\ttask\tdataset\tmetric\tvalue\ttimes\n" + "".join(f"{p}\tT\tD\tM\t1.5\t1\n" for p in papers)
    )  # fmt: skip
    # The digits of the second add up to a multiple of three, which puts it in the test part.
    (scored := tmp_path / "scored.tsv").write_text(
        "arxiv\tkind\tdataset\tmetric\tvalue\tsplit\tprotocol\n"
        + "".join(f"{p}\tresult\tE\tN\t2.5\t\t\n" for p in papers[:2])
    )
    labels = read_labels(people, scored)
    assert {paper: [label.value for label in found] for paper, found in labels.items()} == {
        "2001.00002": [2.5],
        "2001.00004": [1.5],
    }
