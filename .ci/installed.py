"""Run by an installed copy's Python: it must hold every file, and do the main job."""

import json
import subprocess
import sys
from pathlib import Path

import rdflib

import kg

CHECKOUT, INSTALLED = Path(__file__).parent.parent, Path(kg.__file__).parent


def run(*arguments):
    command = [Path(sys.executable).with_name("kg"), "--store", "store", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


assert INSTALLED.is_relative_to(sys.prefix)
# A package that pyproject.toml forgets is left out in silence.
for folder in ("kg", "data", "ontology", "queries"):
    for path in (CHECKOUT / folder).rglob("*.*"):
        name = path.relative_to(CHECKOUT / "kg" if folder == "kg" else CHECKOUT)
        assert "__pycache__" in name.parts or (INSTALLED / name).exists(), name

run("build", "--sample")
rows = json.loads(run("query", "provenance", "-p", "method=npo", "--format", "json"))
assert (len(rows), len({row["reporting_paper"] for row in rows})) == (3, 2)
options = ("--format", "json", "--fail-on", "never")
findings = json.loads(run("check", INSTALLED / "data/draft.tex", *options))
assert [row["method"] for row in findings if row["verdict"] == "differs"] == ["DUET"]
run("build", INSTALLED / "data/papers")
ranking = json.loads(run("leaderboard", "PondQA", "--format", "json"))
assert [row["value"] for row in ranking if row["rank"]] == [67.6, 63.4, 60.1, 35.1]
findings = json.loads(run("check", INSTALLED / "data/vole.tex", *options))
assert [row["value"] for row in findings if row["verdict"] == "differs"] == [63.4, 84.2]
run("validate")
(stats,) = json.loads(run("stats", "--format", "json"))
assert len(rdflib.Graph().parse(data=run("export"))) == stats["triples"]
print("The installed copy does the main job.")
