"""What evaluation tools write, and model cards."""

import json

import pytest

from kg.errors import InputError
from tests.helpers import pick, read

HUB = """- dataset: {id: org/quiz, task_id: hard}
  value: 41.5
  date: 2025-03-01
  notes: no tools
- dataset: {id: org/quiz}
  value: null
"""


def rows(content, name="run.json", **options):
    content = content if isinstance(content, str) else json.dumps(content)
    return [
        (b.dataset, r.method, [(s.metric, s.value.text) for s in r.scores], dict(r.settings))
        for b in read(content, name, **options).benchmarks
        for r in b.results
    ]


def harness(arguments, value=0.5):
    scores = {"alias": "Quiz", "note": "rerun", "wobble,none": value, "wobble_stderr,none": 0.01}
    return {
        "results": {"quiz": scores | {"em,strict": 0.25, "em_stderr,strict": "N/A"}},
        "n-shot": {"quiz": 5},
        "higher_is_better": {"quiz": {"wobble": False, "em": True}},
        "config": {"model_args": arguments},
    }


@pytest.mark.parametrize(
    "arguments",
    [
        "pretrained=org/net,dtype=float16,load_in_4bit=True,token=private,device=cuda",
        {"pretrained": "org/net", "dtype": "float16", "load_in_4bit": True, "token": "private"},
    ],
)
def test_lm_eval_keeps_numbers_and_the_arguments_that_change_them(arguments):
    assert rows(harness(arguments)) == [
        (
            "quiz (5-shot)",
            "org/net",
            [("wobble", "0.5 ± 0.01"), ("em (strict)", "0.25")],
            {"dtype": "float16", "load_in_4bit": "true", "shots": "5"},
        )
    ]


def test_lm_eval_in_the_older_layout():
    run = {
        "results": {"quiz": {"acc": 0.5, "acc_stderr": 0.01}},
        "versions": {"quiz": 0},
        "config": {"model_args": "pretrained=org/net,revision=step1", "num_fewshot": 0},
    }
    assert rows(run) == [
        (
            "quiz (0-shot)",
            "org/net",
            [("acc", "0.5 ± 0.01")],
            {"revision": "step1", "shots": "0", "task_version": "0"},
        )
    ]


def test_lm_eval_runs_are_ranked_the_way_that_they_state(build):
    runs = {f"{n}.json": json.dumps(harness(f"pretrained={n}", v)) for n, v in (("A", 2), ("B", 1))}
    ranking = build(runs).leaderboard("quiz (5-shot)", metric="wobble")
    assert pick(ranking, "rank method direction") == [(1, "B", "lower"), (2, "A", "lower")]


def test_a_failed_run_is_an_error():
    with pytest.raises(InputError, match="holds no value"):
        rows({"results": {}, "versions": {}})


def mteb(score):
    values = {"f1": 0.5, "nauc_map": 0.1, "main_score": score, "hf_subset": "de"}
    return {"task_name": "Quiz", "scores": {"test": [values]}}


def test_mteb_opens_with_the_main_score_and_needs_a_model():
    assert rows(mteb(0.7), method="Net") == [
        ("Quiz (de, test)", "Net", [("main_score", "0.7"), ("f1", "0.5")], {})
    ]
    with pytest.raises(InputError, match="--method"):
        rows(mteb(0.7))


def test_mteb_takes_the_model_from_beside_the_file_or_from_its_folder(build):
    files = {
        "org__a/v1/Quiz.json": json.dumps(mteb(0.7)),
        "b/v1/Quiz.json": json.dumps(mteb(0.8)),
        "b/v1/model_meta.json": '{"name": "org/b"}',
    }
    ranking = build(files, keep_going=True).leaderboard("Quiz (de, test)")
    assert pick(ranking, "rank method value") == [(1, "org/b", 0.8), (2, "org/a", 0.7)]


def test_mteb_in_the_older_layout():
    run = {
        "mteb_dataset_name": "Quiz",
        "test": {"cos_sim": {"spearman": 0.7}, "evaluation_time": 2},
        "dev": {"de": {"f1": 0.5, "main_score": 0.6}, "evaluation_time": 2},
    }
    assert rows(run, method="Net") == [
        ("Quiz (test)", "Net", [("main_score", "0.7"), ("cos_sim_spearman", "0.7")], {}),
        ("Quiz (de, dev)", "Net", [("main_score", "0.6"), ("f1", "0.5")], {}),
    ]


def test_hub_results_pass_over_an_entry_with_no_value():
    assert rows(HUB, "quiz.yaml", method="Net") == [
        ("org/quiz (hard)", "Net", [("value", "41.5")], {"notes": "no tools"})
    ]
    assert [(r.place.line, r.dirty) for r in read(HUB, method="Net").remarks] == [(6, True)]


def test_hub_results_belong_to_their_repository(build):
    kg = build({"org__net/.eval_results/quiz.yaml": HUB})
    assert pick(kg.leaderboard("org/quiz (hard)"), "method value line") == [("org/net", 41.5, 2)]


@pytest.mark.parametrize(
    ("dataset", "name"),
    [
        ("name: GLUE, args: mrpc", "GLUE (mrpc)"),
        ("name: GLUE, config: rte, args: rte", "GLUE (rte)"),
        ("name: GLUE MRPC, args: mrpc", "GLUE MRPC"),
        ("name: GLUE, args: default", "GLUE"),
        ("name: GLUE, config: hi, split: test, args: 'config: hi, split: test'", "GLUE (hi, test)"),
        ("name: GLUE (5-Shot), args: {num_few_shot: 5}", "GLUE (5-Shot)"),
        ("name: GLUE, args: {num_few_shot: 5}", "GLUE (num_few_shot=5)"),
    ],
)
def test_a_cards_args_name_the_test_set_unless_that_is_said_already(dataset, name):
    card = f"""---
model-index:
- name: Net
  results:
  - task: {{type: text-classification}}
    dataset: {{type: glue, {dataset}}}
    metrics: [{{type: accuracy, value: 0.9}}]
---
"""
    assert [row[:3] for row in rows(card, "card.md")] == [(name, "Net", [("accuracy", "0.9")])]
