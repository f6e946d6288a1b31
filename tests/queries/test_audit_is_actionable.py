"""The audit passes over what is true but gives a curator nothing to do."""

import json

from tests.helpers import pick, table


def archive(metric, *rows):
    """A row is a model, its date and its value."""
    listed = [
        {"model_name": name, "paper_date": date, "metrics": {metric: value}}
        for name, date, value in rows
    ]
    sota = {"metrics": [metric], "rows": listed}
    return json.dumps([{"task": "Reading", "datasets": [{"dataset": "Quiz", "sota": sota}]}])


def paper(*rows):
    body = r" \\ ".join(rows)
    return rf"""\documentclass{{article}}\title{{Telling Tables}}\begin{{document}}
\begin{{table}}\caption{{Results on WebNLG.}}\begin{{tabular}}{{lcc}} {body} \\
\end{{tabular}}\end{{table}}\end{{document}}"""


def test_two_lists_pair_a_teams_submissions_by_their_values(build, kg):
    whole = archive("F1", ("Owl", "2018-09-26", "91.6"), ("Owl", "2018-09-09", "91.2"))
    build({"whole.json": whole, "part.json": archive("F1", ("Owl", None, "91.20"))})
    assert set(pick(kg.query("results"), "value date")) == {
        (91.6, "2018-09-26"),
        (91.2, "2018-09-09"),
    }
    assert len({row["result_iri"] for row in kg.query("results")}) == 2
    assert not kg.audit("sources-disagree", "indistinguishable-results")


def test_an_arrow_is_judged_by_its_own_step_of_the_header(build, kg):
    header = r"Method & \multicolumn{2}{c}{TER $\downarrow$} \\ & U & S"
    rows = (rf"{header} \\ \hline Egret & 0.51 & 0.41", "Stork & 0.48 & 0.39")
    build({"2101.00001.tex": paper(*rows)})
    assert {row["metric"] for row in kg.query("results")} == {"TER ↓ / U", "TER ↓ / S"}
    assert not kg.audit("suspect-direction")


def test_a_normalised_cpsnr_goes_by_the_order_of_its_rows(build, kg):
    rows = [(f"M{n}", None, f"0.9{n}") for n in range(1, 7)]
    build({"a.json": archive("Normalized cPSNR", *rows)})
    assert pick(kg.leaderboard("Quiz")[:1], "method direction") == [("M1", "lower")]
    assert not kg.audit("suspect-direction")


def test_only_text_that_opens_like_a_number_is_reported(build, kg):
    values = ("O.75", "OOM", "UCF101", "20 per node", "80.1/85.9", "70")
    files = {"a.json": archive("F1", *((f"M{n}", None, v) for n, v in enumerate(values)))}
    rows = (r"Method & BLEU & TER \\ \hline Egret & 50.1 & 16+5", "Stork & 48.2 & 0.39")
    build(files | {"2101.00001.tex": paper(*rows, "Ibis & 47.2 & 0.41")})
    assert [row["subject"] for row in kg.audit("unparsed-value")] == ["M0", "M4"]


def test_a_table_without_origins_is_one_finding_until_the_rule_is_named(build, kg):
    build({"t.csv": table(*(f"M{n:02},{n + 50}" for n in range(21)))})
    assert [row["message"] for row in kg.audit()] == [
        "21 methods of this source have no origin paper, such as M00, M01, M02."
    ]
    assert len(kg.audit("missing-origin")) == 21
