import csv
import io
import json
import re
import signal
import subprocess
import sys
import time

import pytest
import rdflib
from wcwidth import width

import kg
from kg import templates
from kg.display.formats import FORMATS
from tests.helpers import ENDLESS, KG, commands, table, write
from tests.world import P3, PARAMETERS

# The columns that users' scripts depend on.
CONTRACT = {
    "sources": "source kind updated results",
    "stats": "sources benchmarks metrics methods results scores papers triples",
    "provenance alpha": "method origin_paper reporting_paper self_reported benchmark metric value configuration implementation result_id source line",
    "leaderboard quiz": "rank method value unit direction direction_basis role configuration reporting_paper result_id",
    "compare alpha beta": "benchmark metric value_a value_b ahead comparability",
    "search alpha": "kind label iri",
    "audit": "rule level subject message source line",
    "diff": "change benchmark method metric before after",
    "query metrics": "benchmark metric unit direction direction_basis scores",
    "analyze influence": "paper reused_by results pagerank",
    "baselines quiz": "method origin_paper papers value in_draft",
    "analyze path alpha gamma": "step from reason to",
    "analyze communities": "community name",
    f"query paper -p paper={P3}": "relation method",
    "query --list": "name parameters summary",
}


@pytest.mark.parametrize("command", CONTRACT)
def test_columns_and_every_format(run, world_store, command):
    outputs = {name: run(*command.split(), "--format", name, store=world_store) for name in FORMATS}
    outputs["default"] = run(*command.split(), store=world_store)
    assert {result.exit_code for result in outputs.values()} == {0}
    rows, expected = json.loads(outputs["json"].stdout), CONTRACT[command].split()
    assert {tuple(row)[: len(expected)] for row in rows} == {tuple(expected)}
    assert len(list(csv.DictReader(io.StringIO(outputs["csv"].stdout)))) == len(rows)
    assert len(outputs["markdown"].stdout.splitlines()) == len(rows) + 2
    assert (
        max(
            width(line)
            for name in ("table", "default")
            for line in outputs[name].stdout.splitlines()
        )
        <= 100
    )


def test_the_public_surface():
    assert kg.__all__ == ["BuildReport", "KgError", "KnowledgeGraph", "Rows"]


def test_text_stays_text_in_each_format(build, run):
    build({"t.csv": table("=1+1,-4.529", "a|*b* <i> 5% & $x_1$,-5", "\x1b[31m漢字\x9b,-6")})

    def output(format):
        return run(
            "leaderboard", "D", "--format", format, "--columns", "method,value"
        ).stdout.splitlines()

    assert output("csv")[1:] == ["'=1+1,-4.529", "a|*b* <i> 5% & $x_1$,-5", r"\x1b[31m漢字\x9b,-6"]
    assert output("markdown")[3] == r"| a\|\*b\* \<i\> 5% \& \$x_1\$ | -5 |"
    assert (
        output("latex")[5]
        == r"a\textbar{}{*}b{*} \textless{}i\textgreater{} 5\% \& \$x\_1\$ & -5 \\"
    )
    assert json.loads("".join(output("json")))[2] == {"method": "\x1b[31m漢字\x9b", "value": -6}
    assert all("".join(output(format)).replace("\t", "").isprintable() for format in FORMATS)


def test_the_provenance_account(run, sample_store):
    lines = run("provenance", "ga", store=sample_store).stdout.splitlines()
    assert lines[:2] == [
        "GA: 3 scores, 2 origin papers",
        "!! CONFLICTING ORIGINS: this name is credited to 2 different papers.",
    ]
    assert (
        "  How we know: a source records it" in lines
        and "  Code: github.com/joeljang/knowledge-unlearning" in lines
    )
    assert lines[-1].startswith(
        "      - FQ = -118.712 (Pre-trained model: Llama-3.2 8B)  [tofu-5-percent-forget.md:"
    )


def test_no_rows_is_success_with_hints_on_standard_error(run, sample_store):
    result = run("provenance", "simnop", "--format", "json", store=sample_store)
    assert (result.exit_code, result.stdout) == (
        0,
        "[]\n",
    ) and "Did you mean: SimNPO" in result.stderr


def test_a_long_audit_opens_with_counts_and_stays_short(build, run):
    build({"t.csv": table(*(f"M{n},a/{n}" for n in range(1000)))})
    lines = run("audit").stdout.splitlines()
    assert lines[3].split()[:3] == ["unparsed-value", "info", "1000"] and len(lines) < 50
    assert len(run("audit", "--rule", "unparsed-value").stdout.splitlines()) > 1000


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("audit --fail-on error", 0),
        ("audit --fail-on warning", 1),
        ("validate", 0),
        ("leaderboard machine", 1),
        ("sparql nonsense", 1),
        ("export -o g.xyz", 1),
        ("export -o absent/g.ttl", 1),
        ("build absent", 1),
        ("build", 2),
        ("query provenance -p method", 2),
        ("stats --columns nothing", 2),
        ("export --format xyz", 2),
    ],
)
def test_exit_status(run, sample_store, arguments, status):
    assert run(*arguments.split(), store=sample_store).exit_code == status


def test_keep_going_loads_the_good_files_and_exits_1(run, kg, tmp_path):
    write(tmp_path / "in", {"good.csv": table("A,1"), "bad.toml": "[[origin]]\n"})
    result = run("build", "in", "--keep-going")
    assert (result.exit_code, result.stdout, len(kg.sources())) == (1, "", 1)


def test_reading_makes_no_store(run, tmp_path):
    assert "There is no store" in run("stats").stderr and not (tmp_path / "store").exists()


def test_construct_gives_turtle(run, sample_store):
    result = run("sparql", "CONSTRUCT WHERE { ?s kg:value ?v }", store=sample_store)
    assert len(rdflib.Graph().parse(data=result.stdout, format="turtle")) == 29


def test_a_missing_extra_is_named(run, sample_store, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert "sotakg[analysis]" in run("analyze", "influence", store=sample_store).stderr


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_each_help_text_has_an_example(run, path):
    assert f"Example:\n    kg {' '.join(path)}" in run(*path, "--help").stdout


SLOW = "SELECT (COUNT(*) AS ?n) { " + ENDLESS + " }"


def test_ctrl_c_stops_a_long_query(sample_store):
    with subprocess.Popen(
        [*KG, "--store", sample_store, "sparql", "-f", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            # More than a pipe holds, so that the command is running once this is written.
            process.stdin.write(SLOW.ljust(90_000).encode())
            process.stdin.close()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (-signal.SIGINT, b"")
        finally:
            process.kill()


@pytest.mark.parametrize(
    "arguments",
    [["export", "--format", "ntriples"], ["export"], ["sparql", "SELECT * { ?s ?p ?o }"]],
)
def test_a_closed_pipe_is_quiet(sample_store, arguments):
    with subprocess.Popen(
        [*KG, "--store", sample_store, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_quick_question_imports_nothing_heavy(sample_store):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *KG[1:],
        "--store",
        sample_store,
        "leaderboard",
        "MUSE",
        "--format",
        "json",
    ]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "pyoxigraph" in imported and not imported & {
        "rdflib",
        "networkx",
        "yaml",
        "requests",
        "rapidfuzz",
    }


@pytest.mark.parametrize("name", templates.names())
def test_every_template_runs_in_every_format(run, world_store, name):
    given = [f"-p{key}={PARAMETERS[key]}" for key in templates.bundled(name).parameters]
    for arguments in ([], *(["--format", format] for format in FORMATS)):
        assert run("query", name, *given, *arguments, store=world_store).exit_code == 0


def test_ctrl_c_while_the_command_loads_is_quiet(tmp_path):
    write(tmp_path, {"click.py": "raise KeyboardInterrupt"})
    done = subprocess.run([*KG, "stats"], env={"PYTHONPATH": str(tmp_path)}, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_second_metric_is_not_dropped_in_silence(run, world_store):
    result = run("leaderboard", "quiz", "--metric", "A", "--metric", "B", store=world_store)
    assert (result.exit_code, "a ranking is of one metric" in result.stderr) == (2, True)


def test_a_long_answer_in_parts_has_every_row_once_and_in_order(run, build):
    lines = [f"T,D{n // 25:03},F1,M{n},{n}" for n in range(2500)]
    graph = build({"t.csv": "\n".join(["task,dataset,metric,method,value", *lines])})
    expected = [n for start in range(0, 2500, 25) for n in range(start + 24, start - 1, -1)]
    assert [len(part) for part in graph._graph().ask_in_parts("results")] == [1000, 1500]
    rows = json.loads(run("query", "results", "--format", "json").stdout)
    assert [row["value"] for row in rows] == expected and rows == graph.query("results")
    assert json.loads(run("query", "metrics", "--format", "json").stdout) == graph.query("metrics")
    query = "SELECT ?v { ?s kg:value ?v } ORDER BY ?v"
    numbers = [str(n) for n in range(2500)]
    assert run("sparql", query, "--format", "csv").stdout.split() == ["v", *numbers]
    paged = run("sparql", query).stdout.split()
    assert (paged.count("v"), [word for word in paged if word.isdigit()]) == (3, numbers)


def test_with_many_reporters_the_summary_opens_with_the_ranking_that_most_share(run, build):
    lines = ["task,dataset,metric,method,value,paper"]
    for n in range(1, 21):
        rows = (f"Aside {n},F1,Net,1", "Main,Params,Net,25", f"Main,Top-1,Net,{70 + n}")
        lines += [f"T,{row},arXiv:2001.{n:05}" for row in rows]
    build({"t.csv": "\n".join(lines)})
    said = run("provenance", "Net").stdout.splitlines()
    headings = [line for line in said if re.match(r"  \S.*: \d+ papers?$", line)]
    assert headings[:2] == ["  Top-1 on Main: 20 papers", "  F1 on Aside 1: 1 paper"]
    assert "    and 17 more numbers" in said
