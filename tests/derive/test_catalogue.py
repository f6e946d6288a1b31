"""The catalogue's tables."""

from collections import Counter

import pytest

from kg.lexicon import table


@pytest.mark.parametrize("name", ["conditions.tsv", "datasets.tsv", "metrics.tsv", "tasks.tsv"])
def test_no_row_hides_another_of_its_name(name):
    counts = Counter(row["name"] for row in table(name))
    assert [one for one, count in counts.items() if count > 1] == []
