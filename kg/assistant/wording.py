"""What a message points to, as an assistant can follow it."""

from kg.advice import Pointer, Target, worded

TOOLS = (
    "search provenance lineage leaderboard baselines compare cite table check review "
    "try_correction sparql"
).split()


def _word(pointer: Pointer) -> str:
    if pointer.target in (Target.OPTION, Target.PARAMETER):
        return f"the argument {pointer.name}"
    if pointer.target is Target.COMMAND and pointer.name in TOOLS:
        return f"the {pointer.name} tool"
    return f"the user's command {pointer}"


def in_words(message: object) -> str:
    return worded(message, _word)
