"""Tables as people lay them out, in LaTeX and in other formats."""

import pytest

from tests.helpers import read
from tests.papers import paper, table

WANTED = [("Egret", {"Accuracy": 77.2, "F1": 61.0}), ("Stork", {"Accuracy": 76.9, "F1": 63.5})]
HEADER, ROWS = r"Method & Accuracy & F1 \\", r"Egret & 77.2 & 61.0 \\ Stork & 76.9 & 63.5 \\"


def results(text, name="p.tex"):
    return [row for one in read(text, name).benchmarks for row in one.results]


def numbers(text, name="p.tex"):
    return [(r.method, {s.metric: s.value.number for s in r.scores}) for r in results(text, name)]


def tabular(body, columns="lcc", kind="tabular"):
    return f"\\begin{{{kind}}}{{{columns}}}\n{body}\n\\end{{{kind}}}\n"


@pytest.mark.parametrize(
    "written",
    [
        r"\newcommand\x{77.2}"
        + tabular(HEADER + ROWS.replace("77.2", r"\x"))
        + r"\renewcommand\x{11.1}",
        r"\NewDocumentCommand\x{m O{0.3}}{$#1\pm#2$}"
        + tabular(HEADER + ROWS.replace("77.2", r"\x{77.2}")),
        tabular(
            HEADER
            + ROWS.replace("77.2", r"\SI{77.2}{\percent}").replace("61.0", r"\num[mode=text]{61.0}")
        ),
        tabular(
            r"Method & \multicolumn{2}{c}{Accuracy} & F1 \\"
            + ROWS.replace("77.2", "77&2").replace("76.9", "76&9"),
            "lr@{.}lc",
        ),
        tabular(HEADER + ROWS, "colspec={lcc}", "longtblr"),
        tabular(HEADER + ROWS, kind="NiceTabular"),
        tabular(
            HEADER
            + r"\endfirsthead "
            + HEADER
            + r"\endhead \multicolumn{3}{r}{Continued}\\\endfoot "
            + ROWS,
            kind="longtable",
        ),
        r"\newcommand\results{" + tabular(HEADER + ROWS) + r"}\results",
    ],
    ids=["renewed", "xparse", "siunitx", "split", "tabularray", "nicematrix", "long", "in a macro"],
)
def test_latex_as_people_write_it(written):
    assert numbers(paper(written)) == WANTED


@pytest.mark.parametrize(
    "rows",
    [
        ["Model, Size, Accuracy", "Ibis, 7B, 61.5", "Ibis, 30B, 71.5", "Egret, 7B, 51.5"],
        ["Benchmark, Ibis 7B, Ibis 30B, Egret 7B", "MMLU, 61.5, 71.5, 51.5", "PIQA, 1.5, 2.5, 3.5"],
    ],
    ids=["a size", "the wrong way round"],
)
def test_one_grid_gives_the_same_results_in_every_format(rows):
    header, *body = (row.split(", ") for row in rows)
    markdown = [header, ["---"] * len(header), *body]
    for name, text in {
        "p.tex": paper(table("Results.", *(" & ".join(row) for row in (header, *body)))),
        "t.csv": "\n".join(map(",".join, (header, *body))),
        "t.md": "\n".join(f"| {' | '.join(row)} |" for row in markdown),
    }.items():
        found = [(row.method, row.scores[0].value.number) for row in results(text, name)]
        assert found[:3] == [("Ibis 7B", 61.5), ("Ibis 30B", 71.5), ("Egret 7B", 51.5)], name


def test_a_method_that_is_applied_to_backbones_is_the_method():
    rows = ("ResNet-50 & Plod & 69.3", "ResNet-50 & Ibis & 74.3", "ResNet-101 & Ibis & 76.4")
    found = results(paper(table("Accuracy.", "Model & Method & Top-1", *rows), "Ibis: Probing"))
    assert [(row.method, row.settings[0][1]) for row in found] == [
        ("Plod", "ResNet-50"),
        ("Ibis", "ResNet-50"),
        ("Ibis", "ResNet-101"),
    ]


def test_the_values_of_a_setting_are_no_methods():
    text = paper(
        table("Accuracy of Ibis.", "Batch & Accuracy", "512 & 60.1", "4096 & 58.2"), "Ibis: Probing"
    )
    assert [(row.method, row.settings) for row in results(text)] == [
        ("Ibis", (("Batch", "512"),)),
        ("Ibis", (("Batch", "4096"),)),
    ]


@pytest.mark.parametrize(
    ("caption", "count"),
    [
        ("Hyperparameters for the results.", 0),
        ("Share of each kind of request.", 0),
        ("Average number of steps per second (with batch size of 64).", 2),
    ],
)
def test_a_caption_tells_whether_there_are_results(caption, count):
    assert (
        len(results(paper(table(caption, "Name & Ponds", "Egret & 3.2", "Stork & 4.8")))) == count
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (r"Egret & 77.2% & 61.0", "a bare % hides"),
        (r"Egret & \textbf{77.2 & 61.0", "a brace is not closed"),
    ],
)
def test_no_row_is_lost_in_silence(row, cause):
    document = read(
        paper(table("Results.", "Method & Accuracy & F1", row, "Stork & 76.9 & 63.5")), "p.tex"
    )
    assert [(one.place.line, one.dirty) for one in document.remarks if cause in one.cause] == [
        (9, True)
    ]
