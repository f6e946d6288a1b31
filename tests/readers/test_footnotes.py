"""A note holds for the rows or cells that bear its sign, and for no others."""

import pytest

from tests.helpers import pick
from tests.papers import paper, table


def results(build, *table_parts):
    rows = build({"2001.00001.tex": paper(table(*table_parts))}).query("results")
    return sorted(rows, key=lambda row: row["value"])


def test_a_note_gives_its_row_a_protocol(build):
    caption = r"Results on GSM8K. $^\dagger$: majority voting. $^*$: 0-shot. Others are 8-shot."
    rows = ("Egret & 50.1", r"Stork$^\dagger$ & 60.2", "Heron$^*$ & 70.3")
    assert pick(results(build, caption, "Model & GSM8K", *rows), "method protocol") == [
        ("Egret", "8-shot"),
        ("Stork", "8-shot; majority-vote"),
        ("Heron", "0-shot"),
    ]


@pytest.mark.parametrize("marked", [r"60.2\textsuperscript{\dag}", "60.2 (5-shot)"])
def test_one_number_may_have_a_protocol_of_its_own(build, marked):
    rows = ("Egret & 50.1 & 70.1", f"Stork & {marked} & 80.2")
    caption = r"Zero-shot accuracy. \dag{} denotes 5-shot."
    found = results(build, caption, "Model & MMLU & PIQA", *rows)
    assert pick(found, "protocol") == ["0-shot", "5-shot", "0-shot", "0-shot"]


@pytest.mark.parametrize(
    ("caption", "last"),
    [
        (r"$\dagger$ indicates pre-training on ImageNet-22K.", ()),
        ("", (r"\multicolumn{2}{l}{$^\dagger$ pre-training on ImageNet-22K}",)),
    ],
)
def test_a_table_for_a_paper_takes_the_run_with_no_note(build, kg, caption, last):
    rows = (r"Egret$^\dagger$ & 85.2", "Egret & 83.5", "Stork & 81.3", *last)
    found = results(build, f"Results on ImageNet. {caption}", "Model & Top-1", *rows)
    assert pick(found, "configuration") == [None, None, '{"note": "pre-training on ImageNet-22K"}']
    assert pick(kg.table("ImageNet", methods=["Egret"]), "Top-1") == [83.5]
    assert pick(kg.table("ImageNet", top=2), "Top-1 extra_data") == [
        (85.2, "ImageNet-22K"),
        (83.5, None),
    ]


def test_a_note_on_a_numbers_source_changes_nothing(build):
    caption = r"Results on ImageNet. $^\dagger$: taken from an earlier paper."
    found = results(build, caption, "Model & Top-1", r"Egret$^\dagger$ & 85.2", "Stork & 81.3")
    assert pick(found, "configuration protocol") == [(None, None)] * 2


def test_methods_applied_to_a_base_keep_their_own_names(build):
    rows = ("Base & 58.1", r"+ Egret \cite{a} & 59.1", r"+ Stork \cite{b} & 60.0")
    found = results(build, "Results.", "Method & MMLU", *rows)
    assert pick(found, "method") == ["Base", "Egret", "Stork"]


def test_whole_numbers_in_pairs_under_a_dataset_are_scores(build):
    found = results(
        build, "Results.", "Model & MNLI & RTE", "Egret & 84/81 & 69", "Stork & 74/75 & 63"
    )
    assert pick(found, "value") == [63, 69, 74, 75, 81, 84]


def test_a_pair_under_one_metric_is_not_split_between_two(build):
    caption = "The top-1 and top-5 error on ImageNet, with single-crop / 10-crop testing."
    found = results(build, caption, "Model & top-1 & top-5", "Egret & 25.1 / 23.2 & 7.3 / 6.4")
    assert pick(found, "metric") == [
        "top-5 / 10-crop",
        "top-5 / single-crop",
        "top-1 / 10-crop",
        "top-1 / single-crop",
    ]
