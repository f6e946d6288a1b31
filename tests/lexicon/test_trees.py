import json
import math
import random

import pytest

from kg.lexicon.trees import Model
from tests.helpers import ROOT


def limits_in(node):
    return [(node[1], node[2]), *limits_in(node[3]), *limits_in(node[4])] if node[1:] else []


def walked(node, values):
    if len(node) == 1:
        return node[0]
    return walked(node[3] if values[node[1]] <= node[2] else node[4], values)


@pytest.mark.parametrize("path", sorted(ROOT.glob("data/models/*.json")), ids=lambda p: p.stem)
def test_a_model_answers_as_a_walk_down_each_tree_does(path):
    saved, chance = json.loads(path.read_text()), random.Random(0)
    model, limits = Model(saved), [pair for tree in saved["trees"] for pair in limits_in(tree)]
    for _ in range(100):
        values = [0] * len(model.features)
        for feature, limit in chance.sample(limits, chance.randint(0, 40)):
            values[feature] = limit + chance.choice([-0.01, 0, 0.01])
        total = sum(walked(tree, values) for tree in saved["trees"])
        features = dict(zip(model.features, values, strict=True))
        assert model.probability(features) == round(1 / (1 + math.exp(-total)), 3)
