"""A review never costs a curator the corrections that a store has."""

from pathlib import Path

import pytest

from kg import KgError


def test_a_file_that_has_gone_is_not_replaced_by_a_new_one(waders, answer):
    answer("1")
    entry = Path("mine.toml").read_text()
    Path("mine.toml").unlink()
    before = waders.sources()
    refused = answer("1")
    assert refused.exit_code == 1 and "mine.toml is gone" in refused.output
    with pytest.raises(KgError, match="is gone"):
        waders.correct(entry, into="mine.toml")
    assert waders.sources() == before and not Path("mine.toml").exists()
