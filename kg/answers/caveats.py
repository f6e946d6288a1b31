"""What the reader of a ranking should know of its rows."""

from collections import Counter, defaultdict

from kg.answers import settings
from kg.rows import Row


def caveats(metric: Row, rows: list[Row], is_filtered: bool) -> list[str]:
    notes = []
    if not metric["direction"]:
        why = "Sources disagree on" if metric["direction_basis"] else "Nothing says"
        notes.append(
            f"{why} which way is better on {metric['board_metric']}, so there are no ranks. "
            "A [[direction]] correction settles it."
        )
    conditions = [settings.keyed(row["configuration"]) for row in rows]
    conditions = [{k: v for k, v in one.items() if k != settings.MODEL} for one in conditions]
    configurations = {frozenset(one.items()) for one in conditions}
    values: dict[str, set[str]] = defaultdict(set)
    for name, value in (setting for one in configurations for setting in one):
        values[name].add(value)
    uses = Counter(name for one in conditions for name in one)
    common = sorted(values, key=lambda name: (-uses[name], name))
    differing = [name for name in common if len(values[name]) > 1]
    # Once the user has filtered, only a setting that has two values is still worth a warning.
    if differing or (len(configurations) > 1 and not is_filtered):
        unrecorded = sum(not one for one in conditions)
        notes.append(
            f"Configurations differ: {len(configurations - {frozenset()})} recorded among "
            f"{len(rows)} rows{f', and none for {unrecorded} of them' if unrecorded else ''}. "
            f"Filter by a setting ({', '.join((differing or common)[:4])}) to "
            "compare like with like."
        )
    if rescaled := sum(row["value"] != row["scaled_value"] for row in rows):
        notes.append(
            f"Values that are recorded on another scale are ranked on this one ({rescaled} here)."
        )
    if unparsed := sum(row["value"] is None for row in rows):
        notes.append(f"Values that are not one number have no rank ({unparsed} here).")
    if doubled := len(rows) - len({(row["result_iri"], row["metric_iri"]) for row in rows}):
        notes.append(
            f"Where sources give a result two values, both are shown ({doubled} extra here)."
        )
    return notes
