"""A small graph, worked out on paper, in which every template has rows and every rule a finding."""

import json
from hashlib import sha256

from benchmarks.generate import SITE, page
from kg.identity import benchmark_iri, digest, mint
from kg.mapping.statements import source_iri
from kg.vocab import ID, KG

P1, P2, P3, P4 = (f"https://arxiv.org/abs/2001.0000{number}" for number in range(1, 5))
OLD = f"{SITE}/paper/old"
BOOKS = f"{SITE}/sota/unlearning-on-books"
TAG = "<img src=x onerror=alert(1)>"

# Alpha comes from P1 and Beta from P2. P3 evaluates both; P4 credits Alpha to P3.
TABLE = f"""task,dataset,metric,direction,method,value,paper,origin_paper,date,code,shots
QA,Quiz,F1,higher,Alpha,70.123456789,{P1},{P1},2020-01-01,https://example.org/alpha,0
QA,Quiz,Cost,lower,Alpha,5,{P1},{P1},2020-01-01,https://example.org/alpha,0
QA,Quiz,F1,higher,Alpha,68,{P3},{P1},2021-01-01,,0
QA,Quiz,Cost,lower,Alpha,6,{P3},{P1},2021-01-01,,0
QA,Quiz,F1,higher,Beta,80 ± 2,{P3},{P2},2021-01-01,,5
QA,Quiz,Cost,lower,Beta,9,{P3},{P2},2021-01-01,,5
QA,Quiz,F1,higher,Oracle,90,{P3},,,,
QA,Trivia,F1,higher,Alpha XL,61,{P2},{P1},,,
QA,Trivia,F1,higher,Beta,60,{P2},{P2},,,
QA,Trivia,F1,higher,Alpha,0.59,{P4},{P3},,,
"""
STRAY = f"benchmark,metric,method,value\nhttps://example.org/board,Größe,{TAG},1\n"
SECOND = f"task,dataset,metric,method,value,paper,origin_paper\nQA,Trivia,F1,Beta,62,{P2},{P2}\n"
ARCHIVE = [
    {
        "task": "Language",
        "subtasks": [
            {
                "task": "QA",
                "datasets": [
                    {
                        "dataset": "Exam",
                        "sota": {
                            "metrics": ["Error"],
                            "rows": [
                                {
                                    "model_name": name,
                                    "metrics": {"Error": value},
                                    "paper_url": P4,
                                    "paper_title": "Fourth",
                                    "paper_date": "2022-02-02",
                                }
                                for name, value in (
                                    ("Beta", "3%"),
                                    ("Gamma", "140%"),
                                    ("Gamma", "4/5"),
                                    ("Delta", "-"),
                                )
                            ],
                        },
                    }
                ],
            }
        ],
    }
]
CATALOGUE = [
    {
        "name": "Beta",
        "full_name": "Better Estimator",
        "description": "It estimates.",
        "source_url": P2,
        "source_title": "Second",
        "code_snippet_url": "https://example.org/beta",
        "introduced_year": 2000,
    }
]
CORRECTIONS = f"""
[[paper]]
paper = "{OLD}"
arxiv = "2001.00001"
title = "First"
date = "2020-01-01"
reason = "One paper."

[[same_method]]
names = ["Gamma", "G-Net"]
reason = "Renamed."

[[role]]
result = "r3"
role = "retrained"
reason = "It was trained from scratch."

[[role]]
task = "QA"
dataset = "Quiz"
method = "oracle"
role = "retrained"
reason = "It sees the answers."

[[direction]]
benchmark = "{BOOKS}"
metric = "Utility"
better = "lower"
reason = "It is a loss."

[[direction]]
benchmark = "{BOOKS}"
metric = "Absent"
better = "lower"
reason = "It matches nothing."
"""


def books(value=10):
    rows = [
        {"id": "r1", "method": "Base Model", "value": 30, "paper": "new"},
        {
            "id": "r2",
            "method": "G-Net",
            "value": value,
            "paper": "new",
            "origin": "old",
            "config": {"k": 1},
        },
        {"id": "r3", "method": "Scratch", "value": 5, "paper": "new"},
    ]
    metrics = [("Forget", "PERCENT", "Higher"), ("Utility", "SCALAR", "Higher")]
    return page(
        rows,
        task="Unlearning",
        dataset="Books",
        metric="Forget",
        metrics=metrics,
        number=(1, 2),
        total=5,
    )


FILES = {
    "table.csv": TABLE,
    "stray.csv": STRAY,
    "second.csv": SECOND,
    "archive.json": json.dumps(ARCHIVE),
    "catalogue.json": json.dumps(CATALOGUE),
    "books.md": books(),
    "fixes.toml": CORRECTIONS,
}
SECOND_HASH = sha256(SECOND.encode()).hexdigest()
SECOND_LINE = f"""{ID}evidence/{digest(SECOND_HASH, "2", '""', '""')}"""
# A value for each parameter that any template has.
PARAMETERS = {
    "benchmark": "Quiz",
    "by": f"{KG}metric",
    "dataset": "MMLU",
    "group": "alpha",
    "key": "quiz",
    "least": 1,
    "lineage": "alpha",
    "model": "alpha xl",
    "most": 100,
    "of": mint("metric", "F1", benchmark_iri("QA", "Trivia")),
    "printed": 61,
    "protocol": "5-shot",
    "whole": mint("concept", "quiz", "dataset"),
    "method": "alpha",
    "metric": "F1",
    "name": "quiz",
    "node": P4,
    "over": 3,
    "paper": P3,
    "ranking": mint("ranking", "Trivia, F1"),
    "recorded": mint("metric", "F1", benchmark_iri("QA", "Trivia")),
    "source": source_iri(SECOND_HASH),
    "spelling": "alphaxl",
    "text": "gam",
    "word": "i",
    "x": "f1",
    "y": "cost",
}
OTHER_PARAMETERS = {
    "ranking": mint("ranking", "Books, Forget"),
    "benchmark": BOOKS,
    "method": "beta",
    "metric": "Forget",
    "node": SECOND_LINE,
    "paper": P1,
}
