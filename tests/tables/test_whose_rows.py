"""Rows that lost a name or a sign, rows that are no models, and a paper's part in others' models."""

import pytest

from kg.document.values import parse_cell
from kg.lexicon.roles import role_of
from tests.helpers import read
from tests.papers import paper, table

REFERENCES = r"\bibitem{a} arXiv:1501.00001 \bibitem{b} arXiv:1601.00001"


def rows_of(*lines, caption="Results.", text=""):
    source = paper(text + table(caption, *lines) + REFERENCES, title="EgretNet: Wading Deep")
    return [row for found in read(source, "p.tex").benchmarks for row in found.results]


def numbers(rows):
    return [(row.method, *(score.value.number for score in row.scores)) for row in rows]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("67.83 0.64%", 67.83),
        ("22.3 7.2", 22.3),
        ("66.30.7", 66.3),
        ("0.0790.006", 0.079),
        ("80.3 83.1", None),
        ("1.10.2", None),
    ],
)
def test_a_spread_without_its_sign_leaves_the_value(cell, number):
    assert parse_cell(cell)[0].number == number


def test_a_row_that_lost_its_name_is_kept_but_a_row_of_gains_is_not():
    lines = ("Heron & 70.5 & 60.5", "Stork & 71.5 & 61.5", " & 73.5 & 63.5", " & 2.0 & 2.0")
    found = numbers(rows_of("Method & Accuracy & F1", *lines))
    assert found == [("Heron", 70.5, 60.5), ("Stork", 71.5, 61.5), ("(unnamed)", 73.5, 63.5)]


def test_a_name_in_the_middle_of_its_rows_holds_for_them_all():
    heron = (" & small & 70.1", "Heron & wide & 70.2", " & deep & 70.3")
    stork = (r"\midrule & small & 80.1", "Stork & wide & 80.2", " & deep & 80.3")
    rows = rows_of("Method & Shape & Accuracy", *heron, *stork)
    assert [row.method for row in rows] == ["Heron"] * 3 + ["Stork"] * 3


def test_a_header_may_stop_short_of_the_last_column():
    rows = rows_of("Method & Accuracy", "Heron & 70.5 & 60.5", "Stork & 71.5 & 61.5")
    assert numbers(rows) == [("Heron", 70.5, 60.5), ("Stork", 71.5, 61.5)]


def test_the_papers_backbone_in_anothers_framework_is_its_own_row():
    lines = (r"Heron \cite{a} & ResNet-50 & 44.9", r"Heron \cite{a} & EgretNet-L & 53.5")
    rows = rows_of("Method & Backbone & mIoU", *lines)
    found = [(row.method, row.is_own) for row in rows]
    assert found == [("Heron", False), ("Heron (EgretNet-L)", True)]


def test_a_baseline_that_is_tested_on_the_papers_dataset_is_not_its_own():
    lines = (r"Heron \cite{a} & Ponds & 44.9", r"Heron \cite{a} & EgretNet & 53.5")
    rows = rows_of("Method & Tested on & mIoU", *lines)
    assert [(row.method, row.is_own) for row in rows] == [("Heron", False)] * 2


@pytest.mark.parametrize(
    ("setting", "is_ablation"), [("Batch size", True), ("Seed", True), ("Epochs", False)]
)
def test_a_sweep_of_one_setting_is_an_ablation(setting, is_ablation):
    lines = (f"EgretNet & {value} & 7{at}.5" for at, value in enumerate((100, 200, 400)))
    rows = rows_of(f"Method & {setting} & Accuracy", *lines)
    assert [row.is_ablation for row in rows] == [is_ablation] * 3


def test_rivals_with_their_own_batch_sizes_are_no_sweep():
    lines = ("Heron & 64 & 70.5", "Stork & 128 & 71.5", "EgretNet & 256 & 72.5")
    rows = rows_of("Method & Batch size & Accuracy", *lines)
    assert [row.is_ablation for row in rows] == [False] * 3


@pytest.mark.parametrize("header", [r"\#Dims", "Model dimension", r"\# stoch. layers"])
def test_a_count_of_a_models_parts_is_no_result(header):
    rows = rows_of(f"Method & {header} & MRR", "Heron & 200 & 0.51", "Stork & 500 & 0.62")
    assert numbers(rows) == [("Heron", 0.51), ("Stork", 0.62)]


def test_records_and_bounds_are_references_but_methods_with_their_words_are_not():
    names = ("HWR", "Human h", "Oracle", "Upper-bound", "Random Forest", "Real NVP", "GT")
    assert [role_of(name, unlearning=False) for name in names] == ["reference"] * 4 + [None] * 3


def test_a_name_loses_a_mark_in_brackets_and_is_spelled_out_by_its_citation():
    lines = ("Heron (*) & 70.5", r"Patient \cite{a} & 71.5", "EgretNet & 72.5")
    rows = rows_of("Method & Accuracy", *lines, text=r"We compare with Patient Wading \cite{a}.")
    assert [row.method for row in rows] == ["Heron", "Patient Wading", "EgretNet"]


def test_methods_over_metrics_are_turned_where_the_rows_are_averaged():
    header = (r" & \multicolumn{2}{c}{Heron} & \multicolumn{2}{c}{Stork}", " & MAE & F1 & MAE & F1")
    lines = (f"{case} & 0.81 & 70.5 & 0.72 & 71.5" for case in ("Weir", "Mere", "Tarn", "Avg"))
    assert [row.method for row in rows_of(*header, *lines)] == ["Heron", "Stork"]
