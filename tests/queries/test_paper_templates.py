"""The exact rows of the templates about measures and papers. The graph is in tests/models.py."""

import pytest

from kg.identity import mint
from kg.vocab import KG
from tests.helpers import pick
from tests.models import FERRET, MARTEN, OTTER, STOAT

HELLASWAG = mint("ranking", "HellaSwag, accuracy, validation, 0-shot")
PIQA = mint("ranking", "PIQA, accuracy, validation, 0-shot")
MMLU = mint("ranking", "MMLU, accuracy, test, 5-shot")
# A parameter that is a number stands for the table or the column that has this value.
CASES = [
    (
        "columns",
        {"benchmark": 84.2},
        "metric dataset protocol",
        [("HellaSwag", "HellaSwag", "0-shot"), ("PIQA", "PIQA", "0-shot")],
    ),
    (
        "datasets",
        {},
        "dataset rankings",
        [
            ("MMLU", 1),
            ("HellaSwag", 2),
            ("PIQA", 1),
            ("MMLU / anatomy", 1),
            ("MMLU / astronomy", 1),
        ],
    ),
    (
        "datasets-aliased",
        {"spelling": "massivemultitasklanguageunderstanding"},
        "dataset",
        ["MMLU"],
    ),
    ("disagreements", {}, "least most", [(78.6, 79.8), (66.2, 67.6)]),
    (
        "measured",
        {"dataset": "HellaSwag", "protocol": "10-shot"},
        "method value",
        [("Stoat 7B", 83.3), ("Otter-7B", 77.8)],
    ),
    (
        "methods-of-model",
        {"model": "otter 7b"},
        "method origin_paper",
        [("Otter 7B", OTTER), ("Otter 7B", OTTER), ("Otter-7B", OTTER)],
    ),
    (
        "name-origin",
        {"spelling": "marten"},
        "origin_paper agreeing origin_source origin_line",
        [(MARTEN, 2, "2201.00001.tex", 3)],
    ),
    ("printed-by", {"paper": MARTEN}, "ranking", [MMLU, MMLU, HELLASWAG, PIQA]),
    ("ranked", {"of": HELLASWAG, "least": 81}, "method value", [("Otter 65B", 84.2)]),
    ("left-out", {"dataset": "MMLU"}, "value role", [(70.5, "ablation"), (61.2, "ablation")]),
    ("ranked", {"of": MMLU, "by": f"{KG}ablationOf"}, "value", [70.5, 61.2]),
    (
        "ranking-members",
        {"ranking": HELLASWAG},
        "metric scores",
        [("HellaSwag", 3), ("HellaSwag", 1)],
    ),
    (
        "rankings",
        {"key": "hellaswag"},
        "protocol scores standing",
        [("0-shot", 4, 1), ("10-shot", 2, 2)],
    ),
    ("rankings-led", {"benchmark": 84.2}, "key", ["hellaswag", "piqa"]),
    ("rankings-with", {"recorded": 84.2}, "ranking scores", [(HELLASWAG, 3)]),
    ("reports", {"lineage": "ferret"}, "value_text", ["0.705"]),
    (
        "subsets",
        {"whole": mint("concept", "mmlu", "dataset")},
        "dataset",
        ["MMLU / anatomy", "MMLU / astronomy"],
    ),
    (
        "unplaced",
        {},
        "metric scores reason",
        [("Zork", 2, "Its dataset could be MMLU or Zork.")],
    ),
    ("valueless", {"benchmark": 84.2}, "results", [0]),
    (
        "view-borrowings",
        {},
        "reporting_paper first_printed_in numbers",
        [(OTTER, MARTEN, 2), (STOAT, OTTER, 1)],
    ),
]


@pytest.mark.parametrize(
    ("name", "parameters", "columns", "expected"), CASES, ids=[case[0] for case in CASES]
)
def test_exact_rows(models, name, parameters, columns, expected):
    having = {row["value"]: row for row in models.query("results")}
    iris = {"benchmark": "benchmark_iri", "recorded": "metric_iri"}
    given = {key: having[one][iris[key]] if key in iris else one for key, one in parameters.items()}
    assert sorted(pick(models.query(name, **given), columns)) == sorted(expected)


def test_the_sources_name_their_papers(models):
    assert pick(models.sources(), "paper") == [MARTEN, OTTER, STOAT, FERRET]


# The graph of these is in tests/family.py.
ON_LINEAGE = [
    (
        "lineage",
        {"method": "heronnet"},
        "method relation parent",
        [("HeronNet", "extends", "EgretNet"), ("IbisNet", "extends", "HeronNet")],
    ),
    ("lineage", {}, "method", ["HeronNet", "IbisNet", "EgretNet", "StorkNet"]),
    (
        "lineage-sentences",
        {"method": "HeronNet"},
        "wording line",
        [("extends", 5), ("based-on", 6)],
    ),
]


@pytest.mark.parametrize(("name", "parameters", "columns", "expected"), ON_LINEAGE)
def test_exact_rows_of_lineage(family, name, parameters, columns, expected):
    assert pick(family.query(name, **parameters), columns) == expected
