"""What a table's own numbers and type show of the way that is better, and so of its metric."""

import pytest

from tests.helpers import pick
from tests.papers import paper, table


def results(build, caption, header, *rows):
    return build({"2001.00001.tex": paper(table(caption, header, *rows))}).query("results")


@pytest.mark.parametrize(
    ("cells", "direction"),
    [
        (("1.5", r"\textbf{4.5}", "2.5"), "higher"),
        ((r"{\bf 1.5}", "4.5", "2.5"), "lower"),
        ((r"$\mathbf{1.5}$", r"\textbf{4.5}", "2.5"), None),
        (("1.5", "4.5", r"\textbf{2.5}"), None),
        ((r"\textbf{1.5}", "4.5"), None),
    ],
    ids=["highest", "lowest", "both ends", "the middle", "too few"],
)
def test_bold_numbers_give_an_unknown_metric_its_direction(build, cells, direction):
    names = ("Egret", "Ibis", "Stork")
    rows = (f"{name} & {cell}" for name, cell in zip(names, cells, strict=False))
    found = results(build, "Results on Ponds.", "Method & Wobble", *rows)
    assert set(pick(found, "direction")) == {direction}


def test_bold_does_not_overrule_a_metric_that_the_header_names(build):
    rows = (r"Egret & \textbf{71.5}", "Ibis & 74.5", "Stork & 72.5")
    found = results(build, "Results on CIFAR-10.", "Method & Accuracy", *rows)
    assert set(pick(found, "dataset direction")) == {("CIFAR-10", "higher")}


@pytest.mark.parametrize(
    ("bold", "metric", "leader"), [("44.5", "error", "Egret"), ("48.5", "accuracy", "Stork")]
)
def test_bold_tells_an_error_from_the_usual_accuracy(build, bold, metric, leader):
    text = table("Results.", "Method & CIFAR-100", "Egret & 44.5", "Ibis & 46.5", "Stork & 48.5")
    kg = build({"2001.00001.tex": paper(text.replace(bold, rf"\textbf{{{bold}}}"))})
    first = kg.leaderboard("CIFAR-100", metric=metric)[0]
    assert first["method"] == leader


@pytest.mark.parametrize(
    ("rows", "direction"),
    [
        (("Egret & 28.1 & 9.3", "Ibis & 21.4 & 5.7"), "lower"),
        (("Egret & 28.1 & 49.3", "Ibis & 21.4 & 45.7"), "higher"),
    ],
)
def test_a_smaller_top_five_number_is_an_error(build, rows, direction):
    found = results(build, "Results on ImageNet.", "Method & Top-1 & Top-5", *rows)
    assert set(pick(found, "dataset direction")) == {("ImageNet", direction)}
