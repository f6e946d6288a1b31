"""A question names a dataset in many ways. See tests/models.py."""

import pytest

from kg import KgError
from tests.helpers import pick
from tests.papers import paper, table


def test_a_filter_on_the_shots_keeps_every_row_of_that_protocol(models):
    assert pick(models.leaderboard("HellaSwag", where={"shots": 0}), "value") == [84.2, 80.8, 76.1]


def test_provenance_keeps_to_a_protocol_that_is_named(models):
    assert pick(models.provenance("Otter 7B", benchmark="HellaSwag 0-shot"), "value") == [76.1]


def test_a_table_has_each_ranking_once_and_may_have_two_of_one_dataset(models):
    assert models.table(["PIQA", "piqa"]) == models.table("PIQA")
    assert models.table("PIQA", metrics=["acc", "accuracy"]) == models.table("PIQA")
    both = models.table(["HellaSwag 0-shot", "HellaSwag 10-shot"], methods=["Otter 7B"])
    assert (both[0]["HellaSwag (0-shot)"], both[0]["HellaSwag (10-shot)"]) == (76.1, 77.8)
    assert both.title == "Accuracy on HellaSwag (validation)"


def test_what_cannot_be_meant_is_refused(models):
    with pytest.raises(KgError, match="at least 1"):
        models.table("PIQA", top=-1)
    with pytest.raises(KgError, match="no other protocol"):
        models.leaderboard("PIQA", protocol="0-shot", as_recorded=True)


def test_a_protocol_may_follow_a_name_that_the_catalogue_lacks(build):
    tables = [
        table(f"{shots}-shot accuracy on PondQA.", "Model & Accuracy", f"Egret & 7{shots}.1")
        for shots in (1, 5)
    ]
    kg = build({"2001.00001.tex": paper("".join(tables))})
    assert [kg.leaderboard(f"PondQA {n}-shot")[0]["value"] for n in (1, 5)] == [71.1, 75.1]


def test_bare_flops_take_the_multiple_of_the_others(build):
    build({"a.csv": "method,GFLOPs\nEgret,4.1\nStork,7.8"}, task="Wading", dataset="Pond")
    kg = build({"b.csv": "method,FLOPs\nHeron,3.9\nRail,15.5"}, task="Wading", dataset="Pond")
    assert pick(kg.leaderboard("Pond"), "value") == [3.9, 4.1, 7.8, 15.5]
