"""A file of Every Eval Ever: one model's results on a leaderboard such as HELM."""

from kg.errors import InputError
from kg.lexicon.directions import is_metric
from kg.parsing import fields, json_stream
from kg.readers import Opening
from kg.readers.runs import better, has_keys, measured
from kg.records import Benchmark, Document, Input, Metric, Place, Result, Score

_LONGEST_NAME = 4


def recognise(opening: Opening) -> bool:
    return has_keys(opening, "evaluation_id", "model_info")


def read(source: Input) -> Document:
    run = json_stream.one_object(source.content)
    about = fields.mapping(run.get("model_info"))
    model = source.options.method or fields.name(about.get("id")) or fields.name(about.get("name"))
    if not model:
        raise InputError('"model_info" names no model.')
    board = fields.name(fields.mapping(run.get("source_metadata")).get("source_name"))
    precision = fields.mapping(about.get("additional_details")).get("precision")
    benchmarks = []
    for at, entry in enumerate(map(fields.mapping, fields.listed(run.get("evaluation_results")))):
        details, config = (fields.mapping(entry.get(k)) for k in ("score_details", "metric_config"))
        name, value = fields.name(entry.get("evaluation_name")), measured(details.get("score"))
        if not name or not value:
            continue
        described = fields.name(config.get("evaluation_description"))
        is_lower = config.get("lower_is_better")
        metric = Metric(
            _metric_in(described, name),
            declared=better(not is_lower if isinstance(is_lower, bool) else None),
        )
        path = json_stream.pointer("evaluation_results", str(at), "score_details", "score")
        score = Score(metric.name, value, Place(path=path))
        result = Result(
            model, score.place, (score,), settings=fields.settings({"dtype": precision})
        )
        dataset = f"{name} as run by {board}" if _is_a_variant(entry) else name
        benchmarks.append(Benchmark(board or "Every Eval Ever", dataset, (result,), (metric,)))
    if not benchmarks:
        raise InputError('"evaluation_results" holds no value.')
    return Document(benchmarks=tuple(benchmarks), attribution="zoo")


def _metric_in(description: str, dataset: str) -> str:
    """A description may be "EM on MMLU", a metric's bare name, or a sentence."""
    name = description.removesuffix(f" on {dataset}")
    is_a_name = name != description or (is_metric(name) and len(name.split()) <= _LONGEST_NAME)
    return name if is_a_name else "score"


def _is_a_variant(entry: dict[str, object]) -> bool:
    """Whether the leaderboard picks its own subjects, or draws its own sample of the questions."""
    options = fields.mapping(
        fields.mapping(entry.get("generation_config")).get("additional_details")
    )
    details = fields.mapping(fields.mapping(entry.get("score_details")).get("details"))
    is_a_selection = any(isinstance(option, list) for option in options.values())
    return is_a_selection or any(key.endswith("# eval") for key in details)
