"""The commands that people really run, on the real data and papers."""

from functools import cache
from pathlib import Path

from benchmarks.timing import (
    BUNDLES,
    DATA,
    NO_PAPERS,
    SCRATCH,
    Run,
    at_most,
    build_real,
    in_turns,
    kg,
    rival,
)

DRAFT = DATA.parent / "faults/papers/drafts/clean.tex"
COMMANDS = {
    "provenance ResNet-50": 6,
    "search resnet": 6,
    "table ImageNet": 6,
    "leaderboard ImageNet --top 20": 6,
    "check clean.tex": 15,
}
# A paper whose main table is on ImageNet.
ADDED = "1905.11946"


def newest_generation(store):
    return max((store / "graphs").iterdir(), key=lambda path: int(path.name))


def _asked(store, command, rounds):
    """The command, and a bare open of the store. No command leaves anything for the next."""
    words = [DRAFT if word == DRAFT.name else word for word in command.split()]

    return in_turns(
        rounds,
        lambda: kg(store, *words, status=(0, 1)),
        lambda: rival("one_question", newest_generation(store)),
    )


@cache
def everything():
    """All the real data and the papers, with what building them took."""
    store = SCRATCH / "everything"
    runs = build_real(store), kg(store, "build", BUNDLES)
    return store, Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs))


def everyday():
    if not BUNDLES:
        yield NO_PAPERS
        return
    store, whole = everything()
    for command, limit in COMMANDS.items():
        first, bare = _asked(store, command, 5)
        yield at_most(f"`{command}`, first after a build", first, bare, "a bare open", limit, ".1f")
    (paper,) = Path(BUNDLES).glob(f"{ADDED}*")
    _, added = in_turns(3, lambda: kg(store, "remove", paper), lambda: kg(store, "build", paper))
    yield at_most("Add one paper on ImageNet to it all", added, whole, "fresh build", 0.05, ".1%")
