"""A whole draft with one slip of each kind, and its clean twin. See tests/models.py."""

import json

import pytest

from tests.helpers import pick, write
from tests.models import BIBLIOGRAPHY, FILES

RUN = {
    "results": {
        "hellaswag": {"acc_norm,none": 0.8512},
        "piqa": {"acc,none": 0.8204},
    },
    "n-shot": {"hellaswag": 0, "piqa": 0},
    "config": {"model": "hf", "model_args": "pretrained=pond/vole-1b"},
}
CLEAN = (
    r"""\documentclass{article}
\title{Vole: A Tiny Language Model}
\begin{document}
\begin{abstract}
We introduce Vole, a tiny language model.
It reaches an accuracy of
85.1\% on HellaSwag, 0.9 points above the previous best.
\end{abstract}
\input{sections/results}
"""
    + BIBLIOGRAPHY
    + r"\end{document}"
)
RESULTS = r"""\begin{table}
\caption{Zero-shot accuracy. The best is in bold.}
\begin{tabular}{lccc}
Model & HellaSwag & PIQA & Avg. \\ \hline
Marten \cite{marten} & 80.8 & 81.8 & 81.3 \\
Otter 7B \cite{otter} & 76.1 & 79.8 & 78.0 \\
Otter 65B \cite{otter} & 84.2 & \textbf{82.8} & 83.5 \\
Vole 1B (ours) & \textbf{85.1} & 82.0 & \textbf{83.6} \\
\end{tabular}
\end{table}
\begin{table}
\caption{5-shot accuracy on MMLU.}
\begin{tabular}{lc}
Model & Accuracy \\ \hline
Otter 7B \cite{otter} & 35.1 \\
Stoat 7B \cite{stoat} & 60.1 \\
Marten \cite{marten} & \textbf{67.6} \\
Vole 1B (ours) & 41.9 \\
\end{tabular}
\end{table}
"""
AT = "sections/results.tex"
# What each slip replaces, and the one finding that it must give.
SLIPS = {
    "digit": (
        ("76.1 & 79.8", "76.1 & 78.9"),
        f'{AT}:6: differs: Otter 7B has 78.9 under "PIQA", but arXiv:2301.00002, '
        '2301.00002.tex:11 has 79.8 for Otter 7B under "PIQA": two digits are swapped.',
    ),
    "size": (
        ("& 35.1", "& 63.4"),
        f'{AT}:15: differs: Otter 7B has 63.4 under "Accuracy", but arXiv:2301.00002, '
        '2301.00002.tex:20 has 35.1 for Otter 7B under "MMLU": yours is the number of Otter 65B.',
    ),
    "citation": (
        (r"Stoat 7B \cite{stoat}", r"Stoat 7B \cite{marten}"),
        f'{AT}:16: citation: Stoat 7B cites "Training Models That Fit Their Data", '
        'but it comes from "Stoat: A Small Language Model".',
    ),
    "bold": (
        (
            r"\textbf{67.6} \\" + "\nVole 1B (ours) & 41.9",
            r"67.6 \\" + "\nVole 1B (ours) & \\textbf{41.9}",
        ),
        f'{AT}:18: bold: Vole 1B has 41.9 under "Accuracy" in bold, but Marten has 67.6.',
    ),
    "average": (
        ("& 81.3", "& 82.3"),
        f'{AT}:5: average: Marten has 82.3 under "Avg.", but its 2 numbers from "HellaSwag" to '
        '"PIQA" average 81.3.',
    ),
    "text": (
        ("85.1\\%", "85.7\\%"),
        f'main.tex:7: text: The text says 85.7, but in {AT}:8 Vole 1B has 85.1 under "HellaSwag".',
    ),
    "run": (
        ("& 82.0 &", "& 82.4 &"),
        f'{AT}:8: run: Vole 1B has 82.4 under "PIQA", but the run in run.json at '
        "/results/piqa/acc,none has 0.8204 for pond/vole-1b (accuracy, PIQA, 0-shot).",
    ),
}


@pytest.fixture
def check(build, run, tmp_path):
    build(FILES | {"run.json": json.dumps(RUN)})

    def checked(*changes, arguments=("main.tex",)):
        files = {"main.tex": CLEAN, AT: RESULTS}
        for old, new in changes:
            assert sum(old in text for text in files.values()) == 1
            files = {name: text.replace(old, new) for name, text in files.items()}
        write(tmp_path, files)
        result = run("check", *arguments)
        lines = result.stdout.partition("Checked ")[0].splitlines()
        return result.exit_code, [line for line in lines if ": own: " not in line]

    return checked


def test_the_clean_twin_has_no_finding(check):
    assert check() == (0, [])


def test_each_slip_gives_its_finding_alone_and_among_the_others(check):
    for change, finding in SLIPS.values():
        assert check(change) == (1, [finding])
    status, found = check(*(change for change, _ in SLIPS.values()))
    assert (status, sorted(found)) == (1, sorted(finding for _, finding in SLIPS.values()))


def test_a_section_stands_for_its_whole_paper(check):
    change, finding = SLIPS["text"]
    assert (
        check(change, arguments=[AT, "main.tex"]) == check(change, arguments=[AT]) == (1, [finding])
    )


def test_failing_can_be_turned_off(check):
    change, finding = SLIPS["digit"]
    assert check(change, arguments=["main.tex", "--fail-on", "never"]) == (0, [finding])


def test_a_comment_silences_its_line_or_one_kind_on_it(check):
    (change, finding), end = SLIPS["digit"], r"78.0 \\"
    for comment in ("% kg: ignore", "%kg:ignore differs, as the authors told us"):
        assert check(change, (end, f"{end} {comment}")) == (0, [])
    assert check(change, (end, f"{end} % kg: ignore bold")) == (1, [finding])
    assert check(change, (r"83.5 \\", r"83.5 \\ % kg: ignore")) == (1, [finding])


def test_honest_differences_give_no_finding(check):
    for change in (
        ("85.1\\% on HellaSwag,", "85.1\\% on HellaSwag, and 84.4\\% without its second pass,"),
        ("85.1\\%", "85.12\\%"),
        (
            r"Otter 7B \cite{otter} & 76.1 & 79.8 & 78.0",
            r"Otter 7B \cite{otter} & 76.4 & 79.5 & 78.0",
        ),
        # Stoat's paper prints 78.6 for this model.
        ("76.1 & 79.8 & 78.0", "76.1 & 78.6 & 77.4"),
    ):
        assert check(change)[0] == 0, change
    bold = (
        ("The best is in bold.", "Ours is in bold."),
        (r"\textbf{82.8}", "82.8"),
        ("& 82.0", r"& \textbf{82.0}"),
    )
    assert check(*bold) == (0, [])


def test_unknown_says_what_is_lacking(build, tmp_path):
    rows = r"""Model & HellaSwag & Zork \\ \hline
Marten \cite{marten} & 80.8 & 12.5 \\
Weasel \cite{marten,otter} & 70.5 & -- \\
Stoat 7B \cite{stoat} & 71.5 & -- \\
Newt & 72.5 & -- \\"""
    text = rf"\begin{{table}}\caption{{Results.}}\begin{{tabular}}{{lcc}}{rows}\end{{tabular}}\end{{table}}"
    kg = build({name: FILES[name] for name in ("2201.00001.tex", "2301.00002.tex")})
    found = kg.check(write(tmp_path, {"main.tex": CLEAN, AT: text})[0])
    assert pick(found, "unchecked") == [
        None,
        "the cited paper has no such column",
        "the model is not in the cited paper's tables",
        "the cited paper is not in the store",
        "the row cites no paper",
    ]


@pytest.mark.parametrize("bib", [b"@article{marten, title = {Unclosed", b"\0\1\2 no entries"])
def test_a_bibliography_that_cannot_be_read_is_named(models, tmp_path, bib):
    main = CLEAN.replace(BIBLIOGRAPHY, r"\bibliography{refs}")
    path = write(tmp_path, {"main.tex": main, AT: RESULTS})[0]
    (tmp_path / "refs.bib").write_bytes(bib)
    assert any("refs.bib" in note for note in models.check(path).notes)
