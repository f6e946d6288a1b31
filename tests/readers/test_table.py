import re

import pytest

from kg import KgError
from kg.errors import InputError
from tests.helpers import MUSE, pick, read, table

CLEAN = """task,dataset,metric,method,value,direction,unit,paper,origin_paper,date,code,lr
QA,Quiz,F1,Größe,70.5,higher,%,arXiv:2001.00001,10.1234/A,2020-03-24,https://a.org/c,0.1
QA,Quiz,Cost,Größe,1.25,lower,s,arXiv:2001.00001,10.1234/A,2020-03-24,https://a.org/c,0.1
"""


def summary(text, **options):
    (benchmark,) = read(text, "t.csv", **options).benchmarks
    return [(m.name, m.unit, m.declared) for m in benchmark.metrics], [
        (
            r.method,
            r.reported_in,
            r.origin,
            r.date,
            r.implementations,
            r.settings,
            [s.value.number for s in r.scores],
        )
        for r in benchmark.results
    ]


def test_lines_that_differ_only_in_metric_are_one_result():
    papers = ("https://arxiv.org/abs/2001.00001", "https://doi.org/10.1234/a")
    assert summary(CLEAN) == (
        [("F1", "%", "higher"), ("Cost", "s", "lower")],
        [("Größe", *papers, "2020-03-24", ("https://a.org/c",), (("lr", "0.1"),), [70.5, 1.25])],
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        re.sub(r"(?<=;)(\d\d?)\.(\d\d?)\b", r"\1,\2", CLEAN.replace(",", ";")),
        "\ufeffMy results,,,\n,,,\n" + CLEAN.replace("\n", "\r\n,,,\r\n"),
        CLEAN.replace("task,dataset", "Task, DATASET").replace("origin_paper", "Origin Paper"),
        re.sub("^.*", lambda header: header[0].upper(), CLEAN),
        CLEAN.replace("2020-03-24", "24/03/2020").replace("higher", "Higher is better"),
    ],
    ids=["tabs", "semicolons", "title and empty rows", "letter case", "capitals", "spellings"],
)
def test_a_file_from_a_spreadsheet_reads_as_the_clean_one(text):
    assert summary(text) == summary(CLEAN)


def test_another_encoding_must_be_named(build):
    with pytest.raises(InputError, match=r"not UTF-8.*--encoding"):
        summary(CLEAN.encode("cp1252"))
    for encoding in ("cp1252", "utf-16"):
        assert summary(CLEAN.encode(encoding), encoding=encoding) == summary(CLEAN)
    with pytest.raises(KgError, match="no text encoding"):
        build({"t.csv": CLEAN}, encoding="klingon")


def test_wide_form_lists_the_columns_that_it_leaves_out():
    text = 'model,size,top1,top5,params\nnet,224,80.1,95,"1,000"\nnet,384,81,-,5\n'
    options = {
        "method_column": "model",
        "metric_columns": ("top1", "top5"),
        "setting_columns": ("size",),
    }
    document = read(text, task="T", dataset="D", **options)
    assert [
        (r.settings, [s.value.number for s in r.scores]) for r in document.benchmarks[0].results
    ] == [
        ((("size", "224"),), [80.1, 95]),
        ((("size", "384"),), [81]),
    ]
    assert [remark.cause for remark in document.remarks] == ["left out the columns params"]


def test_wide_form_spells_columns_as_asked_and_passes_over_a_total_and_a_note():
    text = "METHOD,TOP1\nnet,80\nuntested,\nTotal,80\nSource: our runs\n"
    document = read(text, task="T", dataset="D", metric_columns=("Top1",))
    assert [(r.method, [s.metric for s in r.scores]) for r in document.benchmarks[0].results] == [
        ("net", ["Top1"]),
        ("untested", []),
    ]
    assert [remark.place.line for remark in document.remarks if remark.dirty] == [4, 5]


def test_names_that_differ_only_in_letter_case_get_one_warning():
    document = read(table("Net,1", "net,2", "net,3"), "t.csv")
    assert [(remark.place.line, remark.cause) for remark in document.remarks] == [
        (3, '"net" and "Net" differ only in letter case, and are kept apart')
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model,top1\nnet,80\n", "--method-column and --metric-column"),
        ("metric,method,value\nF1,A,1\n", 'no column "task"'),
        (table('A,"1'), "quote that is not closed"),
        (table("A,1,01/02/2024", columns="method,value,date"), "day or the month first"),
        (table(), "no rows"),
    ],
)
def test_a_bad_table_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "t.csv")


def test_a_dirty_row_is_counted_and_the_rest_load(kg, tmp_path):
    (tmp_path / "t.csv").write_text(table("A,1", ",2", "B,3,4", "C,87:1"))
    assert kg.build(tmp_path / "t.csv").dirty_rows == 2
    assert pick(kg.leaderboard("D"), "rank method value_text line") == [
        (1, "A", "1", 2),
        (None, "C", "87:1", 5),
    ]


def test_a_users_row_is_ranked_in_an_existing_benchmark(build):
    kg = build(
        {"mine.csv": "metric,method,value\nR-Forget,Mine,31.5\n"},
        sample=True,
        benchmark=f"{MUSE}.md",
    )
    assert pick(kg.leaderboard("MUSE")[:3], "rank method") == [
        (1, "Base Model"),
        (2, "Mine"),
        (3, "Refusal-Training"),
    ]


def test_other_options_are_a_change(kg, tmp_path):
    (path := tmp_path / "t.csv").write_text("metric,method,value\nF1,A,1\n")
    reports = [kg.build(path, task="T", dataset=name) for name in ("One", "One", "Two")]
    assert [(r.added, r.unchanged, r.replaced) for r in reports] == [
        (1, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
    ]
    assert pick(kg.query("benchmarks"), "dataset") == ["Two"]
