"""A table of baselines, in each of its formats."""

import json
import shutil
import subprocess

import pytest

from kg import KgError
from tests.answers.field import ALPHA, BETA, FILES, NAME, STUDY
from tests.helpers import archive, arxiv, needs, pick, table

CHOSEN = (
    *("--method", "AlphaNet-50", "--method", "betanet", "--method", "Zorp"),
    *("--metric", "top1", "--metric", "Params"),
)
CAPTION = (
    f"{NAME}. The best values are in bold. "
    "Where sources differ, a method's value is that of the paper that introduced it."
)


def test_the_origins_own_value_is_taken_though_another_is_higher(field):
    rows = field.table("Pictures", methods=["AlphaNet-50"])
    assert [(row["Top 1 Accuracy"], row["reporting_paper"]) for row in rows] == [(77.15, ALPHA)]
    assert (
        rows.notes[0]
        == "AlphaNet-50 has 2 values. The table takes its origin paper's own plain run."
    )


def test_the_top_rows(field):
    assert pick(field.table("Pictures", top=2), "method") == ["DeltaNet", "DeltaNet + Mixing"]
    assert len(field.table("Pictures")) == 7


def test_a_method_with_no_number_is_refused(field):
    with pytest.raises(KgError, match=r'"BetaNte" has no number on .* Did you mean: BetaNet'):
        field.table("Pictures", methods=["BetaNte"])


def test_latex(run, field_store, tmp_path):
    result = run("table", "Pictures", *CHOSEN, "--bib", "refs.bib", store=field_store)
    assert result.stdout.splitlines()[3:] == [
        rf"\caption{{{CAPTION}}}",
        r"\smallskip",
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"Method & Top 1 Accuracy (\%) $\uparrow$ & Params $\downarrow$ \\",
        r"\midrule",
        r"AlphaNet-50~\cite{very150100001} & 77.15 & -- \\",
        r"BetaNet~\cite{betanet160100002} & \textbf{79.26} & \textbf{23M} \\",
        r"Zorp\textsuperscript{a} & 70.5 & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\par\smallskip{\footnotesize",
        r"\textsuperscript{a}\,Listed by Papers with Code under \cite{comparison190100005}.",
        r"\par}",
        r"\end{table}",
    ]
    assert [line for line in (tmp_path / "refs.bib").read_text().splitlines() if "@" in line] == [
        "@misc{very150100001,",
        "@misc{betanet160100002,",
        "@misc{comparison190100005,",
    ]


def test_the_headings_of_a_wide_table_take_two_lines(run, field_store):
    metrics = ("--metric", "top1", "--metric", "top5", "--metric", "Params")
    header = run("table", "Pictures", *metrics, store=field_store).stdout.splitlines()[8]
    assert header.split(" & ") == [
        "Method",
        r"\begin{tabular}[b]{@{}r@{}}Top 1 Accuracy \\{} (\%) $\uparrow$\end{tabular}",
        r"\begin{tabular}[b]{@{}r@{}}Top 5 Accuracy \\{} (\%) $\uparrow$\end{tabular}",
        r"Params $\downarrow$ \\",
    ]


def test_markdown(run, field_store):
    result = run("table", "Pictures", *CHOSEN, "--format", "markdown", store=field_store)
    assert result.stdout.splitlines() == [
        "| Method | Top 1 Accuracy (%) ↑ | Params ↓ |",
        "| --- | ---: | ---: |",
        f"| AlphaNet-50 ([arXiv:1501.00001](<{ALPHA}>)) | 77.15 | – |",
        f"| BetaNet ([arXiv:1601.00002](<{BETA}>)) | **79.26** | **23M** |",
        "| Zorp[^a] | 70.5 | – |",
        "",
        CAPTION,
        "",
        f"[^a]: Listed by Papers with Code under [arXiv:1901.00005](<{STUDY}>).",
    ]


def test_csv_keeps_the_recorded_digits(run, field_store):
    result = run("table", "Pictures", "--top", "1", "--format", "csv", store=field_store)
    delta = arxiv("1801.00004")
    assert result.stdout.splitlines() == [
        "method,Top 1 Accuracy,origin_paper,reporting_paper,attribution,key,source,conditions,"
        "other_values,converted_from,date,extra_data,size,resolution,ensemble,backbone",
        f"DeltaNet,84.40,{delta},{delta},linked,deltanet180100004,archive.json,,,,2018-01,,,,,",
    ]


def test_spreads_ties_and_a_number_that_another_paper_reported(build, run):
    rows = (f"A,2.50 ± 0.10,{ALPHA},{BETA}", f"B,2.5,{BETA},{BETA}", "C,3,,")
    text = table(*rows, columns="method,value,origin_paper,paper")
    build({"t.csv": text.replace("Accuracy", "Error")})
    lines = run("table", "D").stdout.splitlines()
    assert lines[7:13] == [
        r"Method & Error $\downarrow$ \\",
        r"\midrule",
        r"A\textsuperscript{a}~\cite{arxiv150100001} & \textbf{2.50 $\pm$ 0.10} \\",
        r"B~\cite{arxiv160100002} & \textbf{2.5} \\",
        r"C\textsuperscript{b} & 3 \\",
        r"\bottomrule",
    ]
    assert lines[15:17] == [
        r"\textsuperscript{a}\,Reported by \cite{arxiv160100002}.",
        r"\textsuperscript{b}\,From t.csv.",
    ]


def test_with_no_direction_nothing_is_best(build, run):
    build({"t.csv": table("A,1", "B,2").replace("Accuracy", "Zork")})
    text = run("table", "D").stdout
    assert "arrow" not in text and "textbf" not in text and "bold" not in text


def test_the_latex_compiles_with_its_bibliography(build, tmp_path):
    needs(shutil.which("pdflatex") and shutil.which("bibtex"), "pdflatex and bibtex")
    odd = r"[Odd]_Net #1 & 50% \undefined{ ^~ β 深"
    row = (("Image Classification", "Pictures"), odd, arxiv("2001.00001"), f"{odd}: Œuvre }}")
    bib = "@article{a, title={B}, eprint={1601.00002}, author={Žižek, Å. and Ng, B.}, year=2016}"
    names = [{"name": name} for name in ("Łukasz Wędrowiec", "Đo Van", "Hal Daumé III")]
    details = {
        "paperId": "1",
        "title": "D",
        "externalIds": {"ArXiv": "1801.00004"},
        "authors": names,
    }
    more = archive((*row, {"Top 1 Accuracy": "-1.5 ± 0.2"}))
    kg = build(FILES | {"more.json": more, "b.bib": bib, "s2.json": json.dumps([details])})
    rows = kg.table("Pictures", latex=tmp_path / "table.tex", bib=tmp_path / "refs.bib")
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\usepackage[T1]{fontenc}"
        r"\begin{document}\input{table}"
        r"\bibliographystyle{plain}\bibliography{refs}\end{document}"
    )
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main"]
    for command in (latex, ["bibtex", "main"], latex, latex):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")
    assert odd in pick(rows, "method") and b"undefined" not in done.stdout
    assert (tmp_path / "main.bbl").read_text().count(r"\bibitem") == 6
    assert r"Hal Daum{\'e}, III" in " ".join((tmp_path / "main.bbl").read_text().split())


def test_a_leader_with_a_generic_name_is_kept(build):
    kg = build({"t.csv": table("A,70", "Ours,80")})
    assert pick(kg.table("D"), "method") == ["Ours", "A"]
