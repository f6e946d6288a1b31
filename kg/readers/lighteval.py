"""A results file of lighteval."""

from kg.errors import InputError
from kg.lexicon import catalogue
from kg.parsing import fields, json_stream
from kg.readers import Opening
from kg.readers.runs import better, has_keys, measured, with_shots
from kg.records import Benchmark, Document, Input, Metric, Place, Result, Score

TASK = "lighteval"
# The mean over whichever tasks were run, which is no dataset.
_ALL = "all"
_AVERAGE = ":_average"
# The catalogue also lists groups of subsets, such as MMLU's humanities.
_NEARLY = 0.9


def recognise(opening: Opening) -> bool:
    return has_keys(opening, "config_general")


def read(source: Input) -> Document:
    run = json_stream.one_object(source.content)
    general = fields.mapping(run.get("config_general"))
    model_config = fields.mapping(general.get("model_config"))
    named = (source.options.method, general.get("model_name"), model_config.get("model_name"))
    if not (model := next(filter(None, map(fields.name, named)), None)):
        raise InputError("nothing names this run's model. Give --method.")
    settings = {
        "limit": general.get("max_samples"),
        "dtype": model_config.get("dtype") or general.get("model_dtype"),
        "system_instruction": model_config.get("system_prompt"),
    }
    results, benchmarks = fields.mapping(run.get("results")), []
    for key in (key for key in results if key != _ALL):
        task, shots = _task_and_shots(key)
        values, scores = fields.mapping(results[key]), []
        for name, number in values.items():
            value = measured(number, values.get(f"{name}_stderr"))
            if value and fields.name(name) and not name.endswith("_stderr"):
                place = Place(path=json_stream.pointer("results", key, name))
                scores.append(Score(fields.name(name), value, place))
        if scores and task:
            stated = _directions(fields.mapping(fields.mapping(run.get("config_tasks")).get(key)))
            metrics = tuple(Metric(s.metric, declared=better(stated.get(s.metric))) for s in scores)
            conditions = fields.settings(settings | {"shots": shots})
            result = Result(model, scores[0].place, tuple(scores), settings=conditions)
            name = with_shots(_as_a_dataset(task, list(results)), shots)
            benchmarks.append(Benchmark(TASK, name, (result,), metrics))
    if not benchmarks:
        raise InputError('"results" holds no value. The run may have failed.')
    return Document(benchmarks=tuple(benchmarks), attribution="zoo")


def _task_and_shots(key: str) -> tuple[str, str | None]:
    """
    >>> _task_and_shots("mmlu:anatomy|5"), _task_and_shots("leaderboard|arc:challenge|25")
    (('mmlu:anatomy', '5'), ('arc:challenge', '25'))
    """
    parts = key.split("|")
    shots = parts.pop() if len(parts) > 1 and parts[-1].isdigit() else None
    return fields.name(parts[-1]), shots


def _as_a_dataset(task: str, keys: list[str]) -> str:
    """An average is the dataset's own score only if the run has all of its subsets."""
    if not task.endswith(_AVERAGE):
        return task
    parent = task.removesuffix(_AVERAGE)
    parts = {_task_and_shots(key)[0] for key in keys} - {task}
    count = sum(part.startswith(f"{parent}:") for part in parts)
    known = (
        catalogue.datasets()[term.name]
        for term in catalogue.terms().of(parent)
        if term.kind == "dataset"
    )
    is_whole = any(0 < len(dataset.subsets) * _NEARLY <= count for dataset in known)
    return parent if is_whole else f"{parent} (mean of {count} subsets)"


def _directions(task: dict[str, object]) -> dict[str, object]:
    metrics = map(fields.mapping, fields.listed(task.get("metrics") or task.get("metric")))
    return {fields.name(one.get("metric_name")): one.get("higher_is_better") for one in metrics}
