"""A results file of lm-evaluation-harness, in the layout before version 0.4 or after it."""

import re

from kg.errors import InputError
from kg.parsing import fields, json_stream
from kg.readers import Opening
from kg.readers.runs import better, measured, with_shots
from kg.records import Benchmark, Document, Input, Metric, Place, Result, Score

TASK = "lm-evaluation-harness"
_NOT_METRICS = ("alias", "name", "samples", "sample_len", "sample_count", "")
# Only arguments that change the scores are kept. The others may hold an API key.
_SETTING = re.compile(
    r"revision|subfolder|gguf_file|\w*dtype|load_in_\dbit|bnb_\w+|quantization|autogptq"
    r"|gptqmodel|max_length|max_model_len|add_bos_token|enable_thinking"
)


def recognise(opening: Opening) -> bool:
    head = opening.text
    return bool(
        re.match(r"\s*\{", head[:999])
        and re.search(r'"results"\s*:\s*\{', head)
        and re.search(
            r'"(?:versions|n-shot|group_subtasks|model_args|[^"\n]{1,80}_stderr[^"\n]{0,80})"\s*:',
            head,
        )
    )


def _arguments(config: dict[str, object]) -> dict[str, object]:
    given = config.get("model_args")
    if isinstance(given, dict):
        return given
    pairs = (map(str.strip, pair.partition("=")) for pair in fields.name(given).split(","))
    return {name: {"True": True, "False": False}.get(value, value) for name, _, value in pairs}


def read(source: Input) -> Document:
    run = json_stream.one_object(source.content)
    config = fields.mapping(run.get("config"))
    arguments = _arguments(config)
    names = (
        source.options.method,
        added := arguments.get("peft") or arguments.get("delta"),
        arguments.get("pretrained"),
        run.get("model_name"),
        arguments.get("model"),
        arguments.get("path"),
        arguments.get("engine"),
        config.get("model_name"),
    )
    model = next(filter(None, map(fields.name, names)), None) or source.name.partition(".json")[0]
    benchmarks = []
    for task, values in fields.mapping(run.get("results")).items():
        shots = _shots(run, task, config.get("num_fewshot"))
        stated = fields.mapping(fields.mapping(run.get("higher_is_better")).get(task))
        scores, metrics = _scores(task, fields.mapping(values), stated)
        settings = {
            "shots": shots,
            "limit": config.get("limit"),
            "base": arguments.get("pretrained") if added else None,
            "chat_template": True if run.get("chat_template") else None,
            "fewshot_as_multiturn": True if run.get("fewshot_as_multiturn") else None,
            "system_instruction": run.get("system_instruction") or None,
            "task_version": fields.optional(fields.mapping(run.get("versions")).get(task)),
            "gen_kwargs": config.get("gen_kwargs") or None,
            **{key: value for key, value in arguments.items() if _SETTING.fullmatch(key)},
        }
        if scores and (name := fields.name(task)):
            result = Result(
                model, scores[0].place, tuple(scores), settings=fields.settings(settings)
            )
            benchmarks.append(Benchmark(TASK, with_shots(name, shots), (result,), tuple(metrics)))
    if not benchmarks:
        raise InputError('"results" holds no value. The run may have failed.')
    return Document(benchmarks=tuple(benchmarks), attribution="zoo")


def _shots(run: dict[str, object], task: str, default: object) -> object:
    """A group, such as MMLU, has the shots that all its subtasks have."""
    stated, groups = (fields.mapping(run.get(key)) for key in ("n-shot", "group_subtasks"))
    if task in stated:
        return stated[task]
    members: set[str] = set()
    waiting = [task]
    while waiting:
        below = set(map(fields.name, fields.listed(groups.get(waiting.pop())))) - members
        members |= below
        waiting += below
    found = {fields.name(stated[member]) for member in members if member in stated}
    return min(found) if len(found) == 1 else default


def _scores(
    task: str, values: dict[str, object], higher_is_better: dict[str, object]
) -> tuple[list[Score], list[Metric]]:
    """A key is "acc", or "exact_match,strict-match" with the filter for the answers."""
    scores, metrics = [], []
    for key, recorded in values.items():
        metric, comma, filtered = key.partition(",")
        is_score = fields.name(metric) not in _NOT_METRICS and not metric.endswith("_stderr")
        value = measured(recorded, values.get(f"{metric}_stderr{comma}{filtered}"))
        if not is_score or not value:
            continue
        name = fields.name(metric if filtered in ("", "none") else f"{metric} ({filtered})")
        metrics.append(Metric(name, declared=better(higher_is_better.get(metric))))
        scores.append(Score(name, value, Place(path=json_stream.pointer("results", task, key))))
    return scores, metrics
