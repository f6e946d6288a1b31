"""Fitting boosted trees to questions, and saving them in the form that kg.lexicon.trees reads."""

import json
import math

import lightgbm
import numpy

from kg.derive.measures import likeness, mentions
from kg.derive.measures.parts import choice
from kg.lexicon.trees import confidence

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.13,
    "num_leaves": 24,
    "max_depth": 7,
    "min_data_in_leaf": 20,
    "lambda_l2": 3,
    "feature_fraction": 0.6,
    "monotone_constraints_method": "intermediate",
    "seed": 1,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_TREES = {"dataset": 120, "metric": 120, "subset": 100}
_FEW_TREES = 70
_ABOUT_THE_MOST = 0.99
# More of such evidence never makes a candidate less likely, whatever noisy labels suggest.
_FOR = {
    *mentions.PLACES,
    *(likeness.NUMBERS, likeness.RANGE, likeness.TOPIC, likeness.USUAL, likeness.PLACE),
    *(likeness.MODELS, likeness.NEAR_NUMBERS, likeness.PROPORTION),
    *(choice.IN_HEADER, choice.IN_CAPTION, choice.CATALOGUE),
    *(
        "the middle of its values",
        "the task in the title",
        "its bold numbers",
        "named like a dataset",
    ),
    *("the paper's text", "how harmless they usually are", "its words near the table"),
    *(
        "shared numbers",
        "models with a shared number",
        "share of the numbers",
        "share of the values",
    ),
    *("its words in order", "close in range", "alike in subject", "cite one paper"),
    *("same dataset", "same metric", "same subset", "same split", "same protocols"),
}
_AGAINST = {"unexplained words", "words not in its name", "caption speaks of time"}


def _matrix(questions, features):
    rows = [values for question in questions for values in question.candidates.values()]
    return numpy.array([[row.get(name, 0) for name in features] for row in rows], dtype=float)


def fit(part, questions, directions=None):
    """`directions` has 1 for a feature that only speaks for a candidate, and -1 for one against."""
    features = sorted(
        {name for q in questions for values in q.candidates.values() for name in values}
    )
    names = [name.removesuffix(", against rivals") for name in features]
    data = lightgbm.Dataset(
        _matrix(questions, features),
        [value in q.right for q in questions for value in q.candidates],
        weight=[q.weight for q in questions for _ in q.candidates],
    )
    signs = [(name in _FOR) - (name in _AGAINST) for name in names]
    signs = [directions.get(name, 0) for name in names] if directions else signs
    settings = _SETTINGS | {"monotone_constraints": signs}
    return features, lightgbm.train(settings, data, _TREES.get(part, _FEW_TREES))


def best_answers(fitted, questions):
    """Each question that has a candidate, with its likeliest one and how sure that is."""
    features, booster = fitted
    probabilities = iter(booster.predict(_matrix(questions, features), num_threads=1))
    for question in (question for question in questions if question.candidates):
        scored = [(next(probabilities), value) for value in question.candidates]
        yield question, max(scored)[1], confidence([probability for probability, _ in scored])


def threshold(answers, cost):
    """The highest that gains about the most, if a right answer gains 1 and a wrong one -`cost`."""

    def gain(limit):
        given = ((q, value) for q, value, probability in answers if probability >= limit)
        return sum(q.weight * (1 if value in q.right else -cost) for q, value in given)

    gains = {step / 20: gain(step / 20) for step in range(1, 20)}
    return max(limit for limit in gains if gains[limit] >= _ABOUT_THE_MOST * max(gains.values()))


def save(path, fitted, limit):
    features, booster = fitted
    trees = [_tree(found["tree_structure"]) for found in booster.dump_model()["tree_info"]]
    lines = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees)
    head = f'"threshold": {limit},\n"features": {json.dumps(features, indent=1)}'
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'{{\n{head},\n"trees": [\n{lines}\n]}}\n', encoding="utf-8")


def _tree(node):
    if "leaf_value" in node:
        return [round(node["leaf_value"], 4)]
    split = (node["split_feature"], math.floor(node["threshold"] * 10_000) / 10_000)
    return [
        round(node["internal_value"], 4),
        *split,
        _tree(node["left_child"]),
        _tree(node["right_child"]),
    ]
