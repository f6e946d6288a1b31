"""A log of Inspect in its JSON form."""

import re

from kg.errors import InputError
from kg.parsing import fields, json_stream
from kg.readers import Opening
from kg.readers.runs import has_keys, measured, with_shots
from kg.records import Benchmark, Document, Input, Place, Result, Score

TASK = "Inspect"
_SPREADS = ("stderr", "bootstrap_stderr", "std", "var")
# Only what changes the scores is kept. Other arguments may hold an API key.
_ARGUMENT = re.compile(
    r"few_?shot(?:_seed)?|cot|split|subsets?|subjects?|languages?|levels?|shuffle\w*|temperature"
    r"|max_(?:attempts|messages|tokens)|(?:grader|judge)_model"
)
_GENERATION = ("temperature", "top_p", "reasoning_effort", "reasoning_tokens", "system_message")


def recognise(opening: Opening) -> bool:
    return has_keys(opening, "version", "status", "eval", "task")


def read(source: Input) -> Document:
    log = json_stream.one_object(source.content)
    spec, results = fields.mapping(log.get("eval")), fields.mapping(log.get("results"))
    if (status := fields.name(log.get("status"))) != "success":
        raise InputError(f'this run did not finish: its status is "{status}".')
    task = fields.name(spec.get("task")).rpartition("/")[2]
    if not task or not (model := source.options.method or fields.name(spec.get("model"))):
        raise InputError("the log names no task or no model.")
    if not (scores := _scores(list(map(fields.mapping, fields.listed(results.get("scores")))))):
        raise InputError('"results" holds no value. The task may have no scorer.')
    arguments, config = (fields.mapping(spec.get(key)) for key in ("task_args", "config"))
    generation = fields.mapping(fields.mapping(log.get("plan")).get("config"))
    shots = arguments.get("fewshot", arguments.get("few_shot"))
    settings = {
        **{key: value for key, value in arguments.items() if _ARGUMENT.fullmatch(key)},
        **{key: generation.get(key) for key in _GENERATION},
        "limit": config.get("limit"),
        "epochs": None if fields.name(config.get("epochs")) == "1" else config.get("epochs"),
    }
    result = Result(model, scores[0].place, tuple(scores), settings=fields.settings(settings))
    name = with_shots(task, shots if isinstance(shots, fields.Numeral) else None)
    return Document(benchmarks=(Benchmark(TASK, name, (result,)),), attribution="zoo")


def _scores(scorers: list[dict[str, object]]) -> list[Score]:
    """A scorer's standard error goes with its first metric. Several scorers go by their names."""
    scores = []
    for at, scorer in enumerate(scorers):
        metrics = fields.mapping(scorer.get("metrics"))
        numbers = {key: fields.mapping(one).get("value") for key, one in metrics.items()}
        error = numbers.get("stderr", numbers.get("bootstrap_stderr"))
        whose = [fields.name(scorer.get(key)) for key in ("name", "reducer") if len(scorers) > 1]
        for key in (key for key in numbers if key not in _SPREADS and fields.name(key)):
            if value := measured(numbers[key], error):
                path = json_stream.pointer("results", "scores", str(at), "metrics", key, "value")
                detail = ", ".join(filter(None, whose))
                name = f"{fields.name(key)} ({detail})" if detail else fields.name(key)
                scores.append(Score(name, value, Place(path=path)))
            error = None
    return scores
