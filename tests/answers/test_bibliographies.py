"""From other papers' bibliographies to BibTeX that both of its dialects compile."""

import shutil
import subprocess

import pytest

from kg.document.references import typeset_reference
from kg.document.text import Text
from kg.formats.latex.bibtex import from_bibtex
from tests.helpers import needs, table
from tests.papers import paper


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Ada Ash and and Bo Reed", "Ada Ash and Bo Reed"),
        ("Ash, Ada and Reed, Bo, and Fen, Di", "Ash, Ada and Reed, Bo and Fen, Di"),
        ("Ash, A.and Reed, B.", "Ash, A. and Reed, B."),
        ("Ash, Ada and et al.", "Ash, Ada and others"),
        ("Ada K. Ash, Bo Reed", "Ada K. Ash and Bo Reed"),
        ("Van Ash, Ada K. and {Pond, and Lake Team}", "Van Ash, Ada K. and {Pond, and Lake Team}"),
    ],
)
def test_authors_as_people_type_them(written, authors):
    assert from_bibtex(f"@misc{{a, title={{T}}, author={{{written}}}}}")[0]["a"].authors == authors


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            ["van den Ash, Ada and Reed, Bo.", "Wading deep.", "In ICML. pages 5-9, 2016."],
            ("van den Ash, Ada and Reed, Bo", "Wading deep", "ICML", "2016"),
        ),
        (
            ["Ada Ash & Bo Reed, and Di Fen.", "Wading deep, pp. 305-320.", "2015."],
            ("Ada Ash and Bo Reed and Di Fen", "Wading deep", None, "2015"),
        ),
        (
            ["A. Ash.", "Wading Deep, Pond Research Technical Report PR-2011-1.", "2011."],
            ("A. Ash", "Wading Deep", None, "2011"),
        ),
    ],
)
def test_nothing_stands_in_another_field(blocks, expected):
    found = typeset_reference([Text(block) for block in blocks])
    assert (found.authors, found.title, found.venue, found.year) == expected


@pytest.mark.parametrize(
    ("program", "preamble", "listing"),
    [
        ("bibtex", "", r"\bibliographystyle{plain}\bibliography{refs}"),
        ("biber", r"\usepackage{biblatex}\addbibresource{refs.bib}", r"\printbibliography"),
    ],
)
def test_it_compiles(build, run, tmp_path, program, preamble, listing):
    needs(shutil.which("pdflatex") and shutil.which(program), f"pdflatex and {program}")
    cited = (
        r"\bibitem{e} Ola Wędrowiec, Đo Kočiskỳ. \newblock Egret: 50\% of R\&D in pond\_water. "
        r"\newblock In Proceedings of Ponds, 2015. arXiv:1501.00001."
    )
    own = "@online{s, title={Stork}, author={Fen, Di}, date={2016-03-01}, eprint={1601.00001}}"
    rows = ("Egret,1,arXiv:1501.00001", "Stork,2,arXiv:1601.00001")
    listed = table(*rows, columns="method,value,origin_paper")
    build({"p.tex": paper(rf"We use Egret~\cite{{e}}.{cited}"), "b.bib": own, "t.csv": listed})
    (tmp_path / "refs.bib").write_text(run("cite", "Egret", "Stork", "--format", "bibtex").stdout)
    (tmp_path / "main.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}\nocite{{*}}{listing}\end{{document}}"
    )
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "main"]
    for command in (latex, [program, "main"], latex):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")
    typeset = " ".join((tmp_path / "main.bbl").read_text().split())
    assert all(part in typeset for part in ("2015", "2016", "Fen", r"50\% of R\&D", "drowiec"))
