import resource
import subprocess
import zlib

import pytest

from benchmarks.fuzz import fuzz
from tests import world
from tests.helpers import KG, MUSE_PAGE, table

YAML = "Models:\n- Name: n\n  Results:\n  - {Task: T, Dataset: D, Metrics: {AP: 1.5}}\n"
CARD = "---\nmodel-index:\n- name: n\n  results:\n  - task: qa\n    metrics: [{type: f1, value: 1}]\n---\n"


def test_a_mutated_file_loads_or_is_refused_and_never_harms_the_store(tmp_path):
    files = {
        name: text.encode()
        for name, text in (world.FILES | {"zoo.yml": YAML, "card.md": CARD}).items()
    }
    outcomes = fuzz(files | {"muse.md": MUSE_PAGE.read_bytes()}, 120, 0, tmp_path)
    assert outcomes.total() == 120 and min(outcomes["loaded"], outcomes["refused"]) > 20


def packed(start, mebibytes):
    """A small .gz that unpacks to `start` and so many MiB of blank lines."""
    packer = zlib.compressobj(9, wbits=31)
    head = packer.compress(start.encode()) + packer.flush(zlib.Z_FULL_FLUSH)
    return head + (packer.compress(b"\n" * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)) * mebibytes


TASK = '[{"task": "T", "datasets": []'
PAST_A_LIMIT = {
    "page": (lambda: packed(MUSE_PAGE.read_text("utf-8"), 4000), "limit of 16 MiB"),
    "yaml": (lambda: packed(YAML, 4000), "limit of 16 MiB"),
    "card": (lambda: packed(CARD, 4000), "limit of 16 MiB"),
    "table": (lambda: packed(table("A,1"), 4000), "limit of 64 MiB"),
    "toml": (lambda: packed(world.CORRECTIONS, 4000), "limit of 4 MiB"),
    "json": (lambda: packed(TASK + "}", 4000), "limit of 1024 MiB"),
    "json entry": (lambda: packed(TASK, 4000), "limit of 128 MiB"),
    "yaml depth": (lambda: (YAML + "x: " + "[" * 40 + "]" * 40).encode(), "limit of 32"),
    "task depth": (
        lambda: ('[{"task": "T", "subtasks": ' * 40 + "[]" + "}]" * 40).encode(),
        "limit of 32",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def refusal(tmp_path):
    done = subprocess.run(
        [*KG, "build", "big"], cwd=tmp_path, capture_output=True, text=True, preexec_fn=capped
    )
    assert done.returncode == 1 and not (tmp_path / "kg-store").exists()
    return done.stderr


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(case, tmp_path):
    content, message = PAST_A_LIMIT[case]
    (tmp_path / "big").write_bytes(content())
    assert message in refusal(tmp_path)


def test_a_huge_file_is_refused_unread(tmp_path):
    with open(tmp_path / "big", "w") as stream:
        stream.write(TASK)
        stream.truncate(5 << 30)
    assert "limit of 512 MiB" in refusal(tmp_path)
