"""A draft's numbers and citations, against a field that is small enough to judge by eye."""

import json

import pytest

from kg import KgError
from tests.answers.field import ALPHA, BETA, BOARD, DELTA, FILES, NAME, STUDY, TITLES, draft
from tests.helpers import archive, arxiv, exported, pick, table, toml, write

RIGHT = (r"AlphaNet-101 \cite{alpha} & 78.25 & 93.95", r"DeltaNet \cite{delta} & 84.4 & 97.1")
FAULTY = draft(
    r"AlphaNet-50 \cite{alpha} & 77.35 & 93.3",
    r"BetaNet \cite{alpha} & 79.3 & 94.5",
    r"Newcomer & 60.0 & --",
    r"OmegaNet (ours) & 82.0 & 98.0",
)
UNREADABLE = draft(*RIGHT)
UNREADABLE["main.tex"] = UNREADABLE["main.tex"].replace(
    r"\bibl", r"\begin{tabular}{ll} A & 1.5 \\ B & 2.5 \bibl"
)


@pytest.fixture
def check(field, tmp_path):
    return lambda files, **options: field.check(write(tmp_path / "draft", files)[0], **options)


def test_every_verdict_with_its_record_citation_and_rank(check):
    rows = check(FAULTY)
    top1, top5, alpha = "Top 1 Accuracy", "Top 5 Accuracy", "arXiv:1501.00001 (linked)"
    assert pick(rows, "line method metric value verdict recorded citation rank") == [
        (8, "AlphaNet-50", top1, 77.35, "differs", "77.15%", "origin", None),
        (8, "AlphaNet-50", top5, 93.3, "agrees", "93.29%", "origin", None),
        (9, "BetaNet", top1, 79.3, "agrees", "79.26%", "other", None),
        (9, "BetaNet", top5, 94.5, "agrees", "94.5%", "other", None),
        (10, "Newcomer", top1, 60, "unknown", None, None, None),
        (11, "OmegaNet", top1, 82, "own", None, None, 3),
        (11, "OmegaNet", top5, 98, "own", None, None, 1),
    ]
    assert pick(rows[:2], "recorded_in") == [alpha, alpha]
    assert set(pick(rows, "board")) == {NAME}


def test_it_reads_like_a_linter(run, field_store, tmp_path):
    write(tmp_path, FAULTY)
    result = run("check", "main.tex", store=field_store)
    assert result.stdout.splitlines() == [
        'main.tex:8: differs: AlphaNet-50 has 77.35 under "Top-1", but arXiv:1501.00001 (linked) '
        'has 77.15% for AlphaNet-50 under "Top 1 Accuracy": one digit differs.',
        'main.tex:9: citation: BetaNet cites "Very Wide Stacks for Seeing", but it comes from '
        '"BetaNet: Skipping Every Other Layer".',
        f"main.tex:11: own: OmegaNet has 82.0 for Top 1 Accuracy, which would rank 3 of 9 on {NAME}.",
        f"main.tex:11: own: OmegaNet has 98.0 for Top 5 Accuracy, which would rank 1 of 6 on {NAME}.",
        "Checked 7 numbers: 3 as recorded, 1 different, 1 unknown, 2 your own. 2 sure findings.",
        "  1 unknown: the row cites no paper.",
    ]
    assert result.stderr == ""
    rows = json.loads(run("check", "main.tex", "--format", "json", store=field_store).stdout)
    assert result.exit_code == 1 and len(rows) == 7


def test_the_store_is_left_as_it_was(check, field, field_store):
    def state():
        return exported(field), (field_store / "ledger.sqlite").read_bytes()

    before = state()
    check(FAULTY)
    assert state() == before


@pytest.mark.parametrize(
    ("files", "failing"),
    [
        (draft(*RIGHT), ""),
        (draft(*RIGHT, "BetaNet & 79.62 & 94.5"), "error differs warning info"),
        (draft(*RIGHT, r"BetaNet \cite{alpha} & 79.26 & 94.5"), "error citation warning info"),
        (draft(*RIGHT, "Newcomer & 60.0 & 70.0"), "unknown info"),
        (UNREADABLE, "unreadable warning info"),
        (
            {"main.tex": r"\documentclass{a}\begin{document}\end{document}"},
            "unreadable warning info",
        ),
    ],
    ids=["clean", "differs", "citation", "unknown", "unreadable", "no table"],
)
def test_fail_on(run, field_store, tmp_path, files, failing):
    write(tmp_path, files)
    for choice in "error never differs citation unknown unreadable warning info".split():
        result = run("check", "main.tex", "--fail-on", choice, store=field_store)
        assert result.exit_code == (choice in failing.split()), choice


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([r"BetaNet \cite{study} & 79.21 & --"], "no record is from the paper that the row cites"),
        (["BetaNet & 78.1 & --"], "no slip of a digit, a row or a column explains it"),
        (["BetaNet & 79.21 & 94.1"], "other numbers of this row are off too"),
        (["BetaNet & 79.21 & --", "DeltaNet & 83.0 & --"], "most of the column is off"),
        (["GammaNet & 81.0 & --"], "the record is of GammaNet (single model)"),
    ],
)
def test_a_mismatch_with_an_explanation_is_no_finding(check, rows, reason):
    found = check(draft(*rows, "Ours & 80.0 & 95.0"), benchmark="Pictures")
    assert found[0]["verdict"] == "unknown" and reason in found[0]["reason"]
    assert found[0]["recorded"] and "differs" not in pick(found, "verdict")


@pytest.mark.parametrize(("value", "citation"), [("66.6", None), ("66.1", "other")])
def test_a_row_may_cite_the_paper_that_has_its_number_under_a_longer_name(
    build, tmp_path, value, citation
):
    more = archive((BOARD, "4 layer BetaNet", STUDY, TITLES[STUDY], {"Top 1 Accuracy": "66.6"}))
    path = write(tmp_path, draft(rf"BetaNet \cite{{study}} & {value} & --", *RIGHT))[0]
    assert build(FILES | {"more.json": more}).check(path)[0]["citation"] == citation


def test_a_count_of_parameters_never_differs_and_takes_no_rank(check):
    rows = ("BetaNet & 79.26 & 25M", "DeltaNet & 84.4 & 9M", "Ours & 80.0 & 20M")
    found = check(draft(*rows, header="Method & Top-1 & Params"))
    assert pick([row for row in found if row["metric"] == "Params"], "verdict recorded rank") == [
        ("unknown", "23M", None),
        ("unknown", None, None),
        ("own", None, None),
    ]


@pytest.mark.parametrize(
    ("words", "stated"),
    [
        ("with ten crops", "10-crop"),
        ("with a center crop", "single-crop"),
        ("of models pretrained with extra data", "extra-data, pre-trained"),
    ],
)
def test_a_captions_protocol_is_named_as_the_catalogue_names_it(check, words, stated):
    rows = ("BetaNet & 79.21 & --", "Ours & 80.0 & 95.0")
    found = check(draft(*rows, caption=f"Accuracy on Pictures {words}."), benchmark="Pictures")
    assert found[0]["reason"] == f"the table states a protocol that the record does not: {stated}"


def test_a_protocol_explains_a_mismatch_only_if_no_row_under_it_agrees(check):
    def verdict(*rows, **options):
        return pick(check(draft(*rows, **options), benchmark="Pictures"), "verdict")[0]

    wrong, cropped = "BetaNet & 79.21 & --", "Single-crop accuracy on Pictures."
    assert verdict(wrong, "Ours & 80.0 & 95.0", caption=cropped) == "unknown"
    assert verdict(wrong, *RIGHT, caption=cropped) == "differs"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        # Swapped digits are a slip, whatever the row cites.
        (r"BetaNet \cite{alpha} & 79.62 & --", ("differs", "other")),
        # Another size's number is a slip too.
        ("AlphaNet-50 & 78.25 & --", ("differs", None)),
        ("GammaNet & 81.3 & --", ("agrees", None)),
        # The cited paper is not the origin, but it is where the number stands.
        (r"AlphaNet-50 \cite{study} & 77.9 & --", ("agrees", None)),
        (r"AlphaNet-50 \cite{study} & 77.15 & --", ("agrees", "other")),
        (r"BetaNet \cite{study,beta} & 79.26 & --", ("agrees", "origin")),
        (r"BetaNet \cite{journal} & 79.26 & --", ("agrees", "origin")),
        # A later paper on the same idea may have brought a new size, but not the origin's own.
        (r"AlphaNet-200 \cite{sequel} & 79.0 & --", ("unknown", None)),
        (r"AlphaNet-200 \cite{beta} & 79.0 & --", ("unknown", "other")),
        (r"AlphaNet-50 \cite{sequel} & 77.15 & --", ("agrees", "other")),
        (r"BetaNet + Tuning \cite{study} & 80.0 & --", ("unknown", None)),
        (r"Zorp \cite{beta} & 70.5 & --", ("agrees", None)),
        (r"Baseline \cite{beta} & 70.0 & --", ("unknown", None)),
    ],
)
def test_a_row_among_right_ones(check, row, expected):
    papers = {"sequel": "Shortcuts in Wide Stacks", "journal": "BetaNet: A Longer Account"}
    assert pick(check(draft(row, *RIGHT, papers=papers)), "verdict citation")[0] == expected


def test_a_namesake_in_another_field_is_not_the_origin(build, tmp_path):
    other = (
        ("Speech Synthesis", "Voices"),
        "EchoNet",
        arxiv("1903.00007"),
        "EchoNet: Talking Back",
    )
    kg = build(FILES | {"more.json": archive(other)})
    path = write(tmp_path, draft(r"EchoNet \cite{study} & 71.0 & 90.0", *RIGHT))[0]
    assert kg.check(path)[0]["citation"] is None


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (("origin", {"method": "BetaNet", "paper": ALPHA}), ("origin", ALPHA)),
        (("origin", {"method": "BetaNet", "paper": DELTA}), ("other", DELTA)),
        (("different", {"method": "BetaNet", "paper": BETA}), (None, None)),
    ],
)
def test_a_correction_decides_the_origin(build, tmp_path, entry, expected):
    rows = build(FILES | {"c.toml": toml(entry)}).check(write(tmp_path, FAULTY)[0])
    assert pick(rows, "citation origin_paper")[2] == expected


def test_benchmark_places_a_table_that_nothing_else_does(check):
    files = draft("BetaNet & 79.62 & 94.0", "Ours & 80.0 & 95.0", caption="Main results.")
    rows = check(files)
    assert pick(rows, "board verdict") == [(None, "unknown")] * 2 + [(None, "own")] * 2
    assert rows.notes == ["warning: No number could be checked. Name a ranking with --benchmark."]
    assert pick(check(files, benchmark="Pictures"), "board rank")[2] == (NAME, 4)
    with pytest.raises(KgError, match="Nowhere"):
        check(files, benchmark="Nowhere")


def test_a_csv_is_checked_too(check):
    lines = ("BetaNet,0.7926", "DeltaNet,84.9", "Ours,85")
    wide = {"mine.csv": "\n".join(("method,top1", *lines))}
    prefixed = (f"Image Classification,Pictures,top1,{line}" for line in lines)
    long = {"long.csv": "\n".join(("task,dataset,metric,method,value", *prefixed))}
    for rows in (check(wide, benchmark="Pictures"), check(long)):
        assert pick(rows, "line verdict rank") == [
            (2, "agrees", None),
            (3, "differs", None),
            (4, "own", 1),
        ]


def test_a_record_under_other_settings_is_not_held_against_a_row(build, tmp_path):
    kg = build({"t.csv": table("A,50,1", "B,60,1", "C,70,1", columns="method,value,seed")})
    path = write(
        tmp_path, {"mine.csv": table("A,51,2", "B,61,1", "C,70,1", columns="method,value,seed")}
    )
    assert pick(kg.check(path[0]), "verdict reason") == [
        ("unknown", "the record has other settings"),
        ("differs", "one digit differs"),
        ("agrees", None),
    ]


def test_a_published_paper_is_not_checked_against_itself(field, tmp_path):
    files = draft("AlphaNet-50 & 77.4 & 93.29", *RIGHT[1:])
    rows = field.check(write(tmp_path / ALPHA.rpartition("/")[2], files)[0])
    assert pick(rows, "verdict") == ["own", "own", "agrees", "agrees"]


def test_a_built_draft_does_not_vouch_for_itself(build, tmp_path):
    kg = build(FILES)
    kg.build(path := write(tmp_path / "draft", FAULTY)[0])
    assert pick(kg.check(path), "verdict rank")[::5] == [("differs", None), ("own", 3)]
