import pytest

from kg.errors import InputError
from tests.helpers import MUSE, PAPER, ROOT, exported, pick, read


def test_the_example_reverses_muse_and_removing_it_restores_the_export(kg):
    kg.build(sample=True)
    before, values = exported(kg), pick(kg.leaderboard("MUSE"), "value")
    kg.build(ROOT / "data/muse-correction.toml")
    rows = kg.leaderboard("MUSE")
    assert pick(rows, "value") == values[::-1]
    assert set(pick(rows, "direction direction_basis")) == {("lower", "corrected")}
    assert pick(kg.compare("DUET", "SFR"), "ahead") == ["DUET"]
    assert pick(kg.diff(), "change metric before after") == [
        ("direction-changed", "R-Forget", "higher", "lower")
    ]
    assert kg.audit("suspect-direction") == []
    kg.remove("muse-correction.toml")
    assert exported(kg) == before


def test_two_links_of_one_paper_count_once(build):
    fixes = "".join(
        f'[[paper]]\npaper = "{PAPER}{paper}"\narxiv = "2210.01504"\ntitle = "Unlearning"\nreason = "x"\n'
        for paper in ("68fa6e421e209131cea3ec45", "68fa72381e209131cea550a5")
    )
    kg = build({"fix.toml": fixes}, sample=True)
    assert set(pick(kg.provenance("GA"), "origin_paper origin_paper_title")) == {
        ("https://arxiv.org/abs/2210.01504", "Unlearning")
    }
    assert (kg.stats()[0]["papers"], kg.audit("conflicting-origin")) == (14, [])
    assert pick(kg.analyze("influence")[:2], "reused_by results") == [(2, 5), (2, 5)]


def test_two_names_of_one_method_are_asked_for_together(build):
    kg = build(
        {"fix.toml": '[[same_method]]\nnames = ["NPO", "npo+"]\nreason = "x"\n'}, sample=True
    )
    assert sorted(pick(kg.provenance("NPO+"), "method")) == ["NPO", "NPO", "NPO", "NPO+"]


def test_a_role_can_be_given_and_taken_away(build):
    fixes = "".join(
        f'[[role]]\nbenchmark = "{MUSE}"\nmethod = "{method}"\nrole = "{role}"\nreason = "x"\n'
        for method, role in (("base model", "none"), ("DUET", "retrained"))
    )
    rows = build({"fix.toml": fixes}, sample=True).leaderboard("MUSE")
    assert [(row["method"], row["role"]) for row in rows if row["role"]] == [("DUET", "retrained")]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('metric = "M"\nbetter = "lower"', 'needs a "reason"'),
        ('metric = "M"\nbetter = "less or more"\nreason = "x"', '"higher" or "lower"'),
        ('metric = "M"\nbetter = "lower"\nreason = "x"\nunit = "%"', '"unit" does not belong'),
        ("metric = M", "not valid TOML"),
    ],
)
def test_a_bad_correction_names_the_cause(body, cause):
    with pytest.raises(InputError, match=cause):
        read(f'[[direction]]\nbenchmark = "{MUSE}"\n{body}\n')
