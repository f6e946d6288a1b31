"""A run is ranked only with what it is comparable to."""

import json

import pytest

from kg import KgError
from tests.helpers import pick, toml
from tests.models import FILES
from tests.papers import paper, table

MEASURE = "dataset split protocol"


def harness(results, model="acme/vole", shots=0, config=(), **more):
    config = {"model_args": f"pretrained={model}", "num_fewshot": shots, **dict(config)}
    return json.dumps({"results": results, "versions": {}, "config": config} | more)


def lighteval(results, model="acme/shrew", **more):
    return json.dumps({"config_general": {"model_name": model}, "results": results} | more)


def inspect_log(task, arguments=(), results=(), scores=None, **spec):
    scores = scores or [{"name": "choice", "metrics": {"accuracy": {"value": 0.99}}}]
    spec = {
        "task": f"inspect_evals/{task}",
        "model": "acme/mole",
        "task_args": dict(arguments),
    } | spec
    results = {"scores": scores, **dict(results)}
    return json.dumps({"version": 2, "status": "success", "eval": spec, "results": results})


def printed(caption, header, *rows):
    return paper(table(caption, f"Model & {header}", *rows), f"Weasel: {caption}")


def measures(kg):
    """Each value's dataset, metric, split and protocol, or None if it is left out."""
    found = kg.sparql(
        """SELECT ?value ?dataset ?metric ?split ?protocol ?out {
          ?score kg:value ?value ; kg:ranking ?r .
          OPTIONAL { ?r kg:datasetName ?dataset } OPTIONAL { ?r kg:measuredName ?metric }
          OPTIONAL { ?r kg:split ?split } OPTIONAL { ?r kg:protocolName ?protocol }
          OPTIONAL { ?r kg:isUnplaced ?out } }"""
    )
    parts = pick(found, "dataset metric split protocol")
    return {
        row["value"]: None if row["out"] else own for row, own in zip(found, parts, strict=True)
    }


def test_papers_accuracy_on_hellaswag_is_the_normalized_one(build):
    files = {
        "a.json": harness({"hellaswag": {"acc,none": 0.57, "acc_norm,none": 0.77}}),
        "b.json": lighteval({"leaderboard|hellaswag|0": {"acc": 0.61, "acc_norm": 0.82}}),
    }
    kg = build(FILES | files)
    assert pick(kg.leaderboard("HellaSwag"), "method scaled_value") == [
        ("Otter 65B", 84.2),
        ("acme/shrew", 82.0),
        ("Marten", 80.8),
        ("acme/vole", 77.0),
        ("Otter 7B", 76.1),
    ]
    as_typed = kg.leaderboard("HellaSwag", metric="acc")
    assert as_typed == kg.leaderboard("HellaSwag", metric="unnormalized accuracy")
    assert pick(as_typed, "value") == [
        0.61,
        0.57,
    ]
    assert kg.leaderboard("HellaSwag", metric="acc_norm") == kg.leaderboard("HellaSwag")
    with pytest.raises(KgError, match="It has: accuracy, unnormalized accuracy"):
        kg.leaderboard("HellaSwag", metric="BLEU")


def test_the_harnesss_tasks_filters_and_metrics(build):
    results = {
        "gsm8k": {"exact_match,strict-match": 0.01, "exact_match,flexible-extract": 0.02},
        "gsm8k_cot_zeroshot": {"exact_match,flexible-extract": 0.03},
        "triviaqa": {"exact_match,remove_whitespace": 0.04},
        "truthfulqa_mc1": {"acc,none": 0.05},
        "truthfulqa_mc2": {"acc,none": 0.06},
        "truthfulqa_mc": {"mc1": 0.07, "mc2": 0.08},
        "humaneval": {"pass@1,create_test": 0.09},
        "race": {"acc,none": 0.1},
        "rte": {"acc,none": 0.11},
        "gpqa_diamond_zeroshot": {"acc,none": 0.12},
        "hellaswag_de": {"acc_norm,none": 0.13},
        "arc_challenge": {"acc_norm,none": 0.14},
        "wikitext": {"word_perplexity,none": 15},
    }
    configs = {"gpqa_diamond_zeroshot": {"test_split": None, "validation_split": "train"}}
    run = harness(results, configs=configs, **{"n-shot": {"gsm8k": 5}})
    assert measures(build({"run.json": run})) == {
        0.01: ("GSM8K", "accuracy", "test", "5-shot"),
        0.02: ("GSM8K", "exact_match (flexible-extract)", "test", "5-shot"),
        0.03: ("GSM8K", "accuracy", "test", "0-shot; chain-of-thought"),
        0.04: ("TriviaQA", "exact match", "validation", "0-shot"),
        0.05: ("TruthfulQA", "MC1", "validation", "0-shot"),
        0.06: ("TruthfulQA", "MC2", "validation", "0-shot"),
        0.07: ("TruthfulQA", "MC1", "validation", "0-shot"),
        0.08: ("TruthfulQA", "MC2", "validation", "0-shot"),
        0.09: ("HumanEval", "pass@1", "test", None),
        0.1: ("RACE / High", "accuracy", "test", "0-shot"),
        0.11: ("RTE", "accuracy", "validation", "0-shot"),
        0.12: ("GPQA / Diamond", "accuracy", "test", "0-shot"),
        0.13: ("hellaswag_de", "normalized accuracy", None, "0-shot"),
        0.14: ("ARC-Challenge", "accuracy", "test", "0-shot"),
        15: ("WikiText-2", "word-normalized perplexity", "test", "0-shot"),
    }


def test_every_tool_and_version_joins_a_papers_gsm8k(build):
    hub = "- dataset: {id: openai/gsm8k, task_id: main}\n  value: 35.5\n  notes: 5-shot\n"
    files = {
        "weasel.tex": printed("5-shot accuracy.", "GSM8K", "Weasel & 52.5", "Mink & 12.5"),
        "a.json": harness({"gsm8k": {"exact_match,strict-match": 0.41}}, "a", 5),
        "b.json": harness({"gsm8k": {"exact_match,get-answer": 0.31}}, "b", 5),
        "c.json": lighteval({"lighteval|gsm8k|5": {"qem": 0.21, "em": 0.01}}, "c"),
        "d.json": lighteval({"gsm8k|5": {"extractive_match": 0.61}}, "d"),
        "e.json": inspect_log("gsm8k", {"fewshot": 5}, model="e"),
        "f.json": inspect_log("gsm8k", model="ten shots by default"),
        "acme__g/.eval_results/gsm8k.yaml": hub,
    }
    assert pick(build(files).leaderboard("GSM8K", protocol="5-shot"), "method scaled_value") == [
        *(("e", 99), ("d", 61), ("Weasel", 52.5), ("a", 41)),
        *(("acme/g", 35.5), ("b", 31), ("c", 21), ("Mink", 12.5)),
    ]


def test_lightevals_names(build):
    results = {
        "math_500|0": {"pass@k:k=1&n=1": 0.1, "pass@k:k=4&n=8": 0.2},
        "lighteval|aime24|0": {"math_pass@1:32_samples": 0.3},
        "leaderboard|truthfulqa:mc|0": {"truthfulqa_mc1": 0.4, "truthfulqa_mc2": 0.5},
        "glue:cola|0": {"mcc": 0.6},
        "openbookqa|0": {"em": 0.7},
    }
    configs = {
        "glue:cola|0": {"evaluation_splits": ["validation"]},
        "openbookqa|0": {"evaluation_splits": ["validation", "test"]},
    }
    assert measures(build({"run.json": lighteval(results, config_tasks=configs)})) == {
        0.1: ("MATH-500", "accuracy", "test", "0-shot"),
        0.2: ("MATH-500", "pass@4", "test", "0-shot"),
        0.3: ("AIME 2024", "accuracy", "test", None),
        0.4: ("TruthfulQA", "MC1", "validation", "0-shot"),
        0.5: ("TruthfulQA", "MC2", "validation", "0-shot"),
        0.6: ("CoLA", "Matthews correlation", "validation", "0-shot"),
        0.7: ("OpenBookQA", "exact match", "validation and test", "0-shot"),
    }


def test_inspects_arguments_scorers_and_reducers(build):
    def log(task, value, arguments=(), metric="accuracy", **scorer):
        scores = [{"name": "choice", "metrics": {metric: {"value": value}}} | scorer]
        return inspect_log(task, arguments, scores=scores)

    logs = [
        log("truthfulqa", 0.1),
        log("truthfulqa", 0.2, {"target": "mc2"}),
        log("mmlu_5_shot", 0.3, {"subjects": [], "language": "EN_US", "cot": False}),
        log("mmlu_5_shot", 0.4, {"subjects": "anatomy", "cot": True}),
        log("mmlu_5_shot", 0.5, {"language": "FR_FR"}),
        log("humaneval", 0.6, reducer="pass_at_5"),
        log("drop", 0.7, metric="mean", name="f1"),
        log("gpqa_diamond", 0.8, {"cot": True}),
    ]
    assert measures(build({f"{at}.json": text for at, text in enumerate(logs)})) == {
        0.1: ("TruthfulQA", "MC1", "validation", "0-shot"),
        0.2: ("TruthfulQA", "MC2", "validation", "0-shot"),
        0.3: ("MMLU", "accuracy", "test", "5-shot"),
        0.4: ("MMLU / anatomy", "accuracy", "test", "5-shot; chain-of-thought"),
        0.5: ("MMLU / FR_FR", "accuracy", "test", "5-shot"),
        0.6: ("HumanEval", "pass@5", "test", None),
        0.7: ("DROP", "F1", "validation", "3-shot"),
        0.8: ("GPQA / Diamond", "accuracy", "test", None),
    }


def test_a_run_on_a_part_is_left_out_with_the_reason(build):
    def piqa(value, **more):
        return harness({"piqa": {"acc,none": value}}, **more)

    def sizes(effective):
        return {"n-samples": {"piqa": {"original": 1838, "effective": effective}}}

    def mmlu(value, arguments=(), results=(), **spec):
        scores = [{"name": "choice", "metrics": {"accuracy": {"value": value}}}]
        return inspect_log("mmlu_5_shot", arguments, results, scores, **spec)

    group = {"group_subtasks": {"mmlu": ["mmlu_anatomy", "mmlu_virology"]}}
    subjects = {f"mmlu:{name}|5": {"acc": 0.5} for name in ("anatomy", "virology")}
    parts = {
        0.91: (piqa(0.91, **sizes(3)), "3 of 1,838 questions"),
        0.92: (piqa(0.92, config={"limit": 0.1}), "the questions within a limit of 0.1"),
        0.93: (
            piqa(0.93, config={"samples": {"piqa": [4, 7]}}, **sizes(1838)),
            "2 of 1,838 questions",
        ),
        0.94: (
            harness({"mmlu": {"acc,none": 0.94}}, shots=5, **group),
            "mmlu_anatomy, mmlu_virology",
        ),
        0.95: (lighteval(subjects | {"mmlu:_average|5": {"acc": 0.95}}), "anatomy, virology"),
        0.96: (mmlu(0.96, {"subjects": ["virology", "anatomy"]}), "anatomy, virology"),
        0.97: (mmlu(0.97, config={"sample_id": [1, 2]}), "samples chosen by ID (2)"),
        0.98: (
            mmlu(0.98, results={"total_samples": 14042, "completed_samples": 9}),
            "9 of 14,042 questions",
        ),
        0.99: (mmlu(0.99, dataset={"samples": 100}), "100 of 14,042 questions"),
    }
    files = {f"{value}.json": text for value, (text, _) in parts.items()}
    kg = build(FILES | files | {"whole.json": piqa(0.7, config={"limit": 5000}, **sizes(1838))})
    assert pick(kg.leaderboard("PIQA"), "scaled_value other_values") == [
        (83.0, None),
        (82.8, None),
        (81.8, None),
        (79.8, "78.6"),
        (70.0, None),
    ]
    assert "zoo" not in pick(kg.leaderboard("MMLU"), "attribution")
    rows = [row for row in kg.query("results") if row["value"] in parts]
    assert len(set(pick(rows, "ranking"))) == len(parts)
    assert dict(pick(rows, "value measure_reason")) == {
        value: f"It was run on only {part}, so it is not ranked with runs on the whole test set."
        for value, (_, part) in parts.items()
    }
    assert pick(kg.leaderboard("lm-evaluation-harness on piqa (0-shot)"), "scaled_value")[-1] == 70


def card(dataset, metric, value, source="mine"):
    result = f"task: {{type: text-generation}}, dataset: {{{dataset}}}, source: {{name: {source}}}"
    metrics = f"metrics: [{{{metric}, value: {value}}}]"
    return f"---\nmodel-index:\n- name: m{value}\n  results:\n  - {{{result}, {metrics}}}\n---\n"


def test_the_hubs_ids_and_configs(build):
    datasets = {
        1: "id: allenai/ai2_arc, config: ARC-Easy",
        2: "id: allenai/ai2_arc, task_id: default, config: ARC-Challenge",
        3: "id: allenai/ai2_arc",
        4: "id: Idavidrein/gpqa, task_id: gpqa_diamond",
        5: "id: TIGER-Lab/MMLU-Pro, task_id: mmlu_pro",
        6: "id: nyu-mll/glue, config: rte, split: validation",
    }
    hub = "".join(f"- dataset: {{{text}}}\n  value: {value}\n" for value, text in datasets.items())
    arc = "type: ai2_arc, name: AI2 Reasoning Challenge (25-Shot), config: ARC-"
    cards = [
        card(f"{arc}Easy", "type: acc", 7),
        card(f"{arc}Challenge", "type: acc_norm, name: normalized accuracy", 8),
        card("type: Rowan/hellaswag, args: {num_few_shot: 10}", "type: acc, name: accuracy", 9),
        card("type: cais/mmlu, config: all", "type: accuracy, name: Accuracy (5 shot)", 10),
        card("type: TIGER-Lab/MMLU-Pro", "type: acc", 11, "Open LLM Leaderboard"),
    ]
    files = {f"{at}.md": text for at, text in enumerate(cards)} | {"acme__vole.yaml": hub}
    assert measures(build(files)) == {
        1: ("ARC-Easy", "accuracy", "test", None),
        2: ("ARC-Challenge", "accuracy", "test", None),
        3: None,
        4: ("GPQA / Diamond", "accuracy", "test", None),
        5: ("MMLU-Pro", "accuracy", "test", None),
        6: ("RTE", "accuracy", "validation", None),
        7: ("ARC-Easy", "accuracy", "test", "25-shot"),
        8: ("ARC-Challenge", "accuracy", "test", "25-shot"),
        9: ("HellaSwag", "unnormalized accuracy", "validation", "10-shot"),
        10: ("MMLU", "accuracy", "test", "5-shot"),
        11: ("MMLU-Pro", "accuracy above chance", "test", None),
    }


def test_mmes_total_and_its_parts_are_three_rankings(build):
    values = {"mme_percetion_score,none": 1510.7, "mme_cognition_score,none": 348.2}
    files = {
        "run.json": harness({"mme": values}, configs={"mme": {"doc_to_visual": "f"}}),
        "a.tex": printed("Results.", "MME", "Weasel & 2210.5", "Mink & 1850.5"),
        "b.tex": printed("Scores.", r"MME$_{\text{P}}$ & MME (sum)", "Sable & 1490.5 & 1790.5"),
        "c.tex": printed("Main results.", "MME", "Fisher & 1531.5"),
        "d.tex": printed("All results.", "MME Perception", "Tayra & 1400.5"),
    }
    total, perception = (("MME" + part, "score", "test", None) for part in ("", " / Perception"))
    assert measures(build(files)) == {
        **dict.fromkeys((2210.5, 1850.5, 1790.5), total),
        **dict.fromkeys((1510.7, 1490.5, 1400.5), perception),
        348.2: ("MME / Cognition", "score", "test", None),
        1531.5: None,
    }


def test_a_tables_truthfulqa_keeps_mc1_and_mc2_apart(build):
    text = (
        "method,dataset,metric,value\nVole,truthfulqa_mc1,acc,25.5\nVole,truthfulqa_mc2,acc,39.5\n"
    )
    assert measures(build({"mine.csv": text})) == {
        25.5: ("TruthfulQA", "MC1", "validation", None),
        39.5: ("TruthfulQA", "MC2", "validation", None),
    }


@pytest.mark.parametrize("header", ["Negative log-perplexity", "Neg. Log Perp."])
def test_a_negative_log_perplexity_is_ranked_highest_first(build, header):
    kg = build({"a.tex": printed("Results on C4.", header, "Mink & -1.731", "Weasel & -1.561")})
    assert pick(kg.leaderboard("C4"), "method direction") == [
        ("Weasel", "higher"),
        ("Mink", "higher"),
    ]


def test_what_is_usual_on_a_dataset_follows_its_paper(build):
    usual = {
        "StoryCloze": ("accuracy", "test", "higher"),
        "XCOPA": ("accuracy", "test", "higher"),
        "SWAG": ("accuracy", "validation", "higher"),
        "MedMCQA": ("accuracy", "validation", "higher"),
        "C4": ("perplexity", "validation", "lower"),
        "CrowS-Pairs": ("stereotype score", "test", "lower"),
        "Mr. TyDi": ("MRR@100", "test", "higher"),
        "CheXpert": ("AUROC", None, "higher"),
    }
    row = " & ".join(f"6{at}.5" for at in range(len(usual)))
    kg = build({"a.tex": printed("Results.", " & ".join(usual), f"Weasel & {row}")})
    ways = dict(pick(kg.query("results"), "dataset direction"))
    assert {name: (*rest[:2], ways[name]) for name, *rest in measures(kg).values()} == usual


def test_corrections_beat_what_a_run_states(build):
    results = {
        "pond": {"acc,none": 0.5},
        "lake_v2": {"acc,none": 0.6},
        "piqa": {"acc_norm,none": 0.7},
    }
    files = {"run.json": harness(results)}
    iris = dict(pick(build(files).query("results"), "value benchmark_iri"))
    fixes = toml(
        ("measure", {"benchmark": iris[0.5], "dataset": "SIQA", "protocol": "3-shot"}),
        ("measure", {"benchmark": iris[0.7], "metric": "accuracy"}),
        ("dataset", {"name": "LakeQA", "aliases": ["lake_v2"], "split": "validation"}),
    )
    assert measures(build(files | {"fixes.toml": fixes})) == {
        0.5: ("SIQA", "accuracy", "validation", "3-shot"),
        0.6: ("LakeQA", "accuracy", "validation", "0-shot"),
        0.7: ("PIQA", "accuracy", "validation", "0-shot"),
    }


def test_runs_that_a_correction_joins_are_one_ranking(build):
    files = {f"{name}.json": harness({name: {"acc,none": 0.5}}, name) for name in ("pond", "lake")}
    iris = pick(build(files).query("results"), "benchmark_iri")
    kg = build(files | {"fixes.toml": toml(("same_benchmark", {"benchmarks": iris}))})
    assert len(set(pick(kg.query("results"), "ranking"))) == 1
