"""A dataset's numbers that stand in no ranking, and where each would stand on one."""

from collections.abc import Iterator, Sequence
from statistics import median

from kg.advice import Pointer, Target
from kg.answers import settings
from kg.answers.ranking.complements import converted
from kg.answers.ranking.progress import merit
from kg.answers.search.metrics import complement_of
from kg.graph import Graph
from kg.lexicon.aliases import alias_key
from kg.lexicon.directions import is_cost
from kg.prose import counted
from kg.rows import Note, Row, Topic, grouped

NONE_LEADS = "None would lead."
_BLANK = dict.fromkeys(("converted_from", "would_rank")) | {"would_lead": False}


def left_out(graph: Graph, ranked: Sequence[Row]) -> list[Row]:
    """`ranked` are all the rows of a ranking. Those that would stand highest on it come first."""
    if not ranked or not ranked[0]["dataset"]:
        return []
    every = graph.ask("left-out", dataset=ranked[0]["dataset"])
    rows: list[Row] = [
        row | _BLANK | {"direction": ranked[0]["direction"]}
        for row in every
        if not is_cost(row["measured"] or row["metric"])
        and row["unplaced"] != ranked[0]["ranking"]
        and row["role"] != "reference"
    ]
    rivals = [row for row in ranked if row["rank"]]
    for column in grouped(rows, "unplaced").values() if rivals else ():
        values = {row["score_iri"]: merit(row) for row in _as_ranked(column, rivals)}
        for row in (row for row in column if row["score_iri"] in values):
            value = values[row["score_iri"]]
            row["would_rank"] = 1 + sum(merit(rival) > value for rival in rivals)
            row["would_lead"] = value > merit(rivals[0])
            row["merit"] = value
    rows.sort(key=lambda row: (not row["would_rank"], -row.pop("merit", 0)))
    return rows


def _as_ranked(column: Sequence[Row], rivals: Sequence[Row]) -> list[Row]:
    """A column's numbers in the ranking's metric and scale, unless it is known to be of another."""
    ours, theirs = rivals[0], column[0]
    if any(theirs[part] not in (None, ours[part]) for part in ("split", "protocol")):
        return []
    metric = ours["measured"] or ours["board_metric"]
    if theirs["measured"] and theirs["measured"] == complement_of(metric):
        turned = [row | {"direction": theirs["better"]} for row in column]
        column = converted(turned, theirs["measured"], rivals)
        return [row | {"direction": ours["direction"]} for row in column]
    values = [row["scaled_value"] for row in rivals]
    middle = median(row["scaled_value"] for row in column)
    if not theirs["measured"]:
        return list(column) if min(values) <= middle <= max(values) else []
    if alias_key("metric", theirs["measured"]) != alias_key("metric", metric):
        return []
    if max(row["scaled_value"] for row in column) <= 1 and median(values) > 10:
        return [row | {"scaled_value": row["scaled_value"] * 100} for row in column]
    return list(column)


def notes_on_left_out(rows: Sequence[Row]) -> Iterator[str]:
    if not rows:
        return
    ablations = sum(row["role"] == "ablation" for row in rows)
    text = f"Left out of every ranking: {counted(len(rows), 'number')} on {rows[0]['dataset']}"
    text += f" ({ablations:,} from ablations). " if ablations else ". "
    if (first := rows[0])["would_lead"]:
        text += f"{settings.name_of(first)} would lead with {first['value_text']}"
        text += ", in an ablation. " if first["role"] == "ablation" else ". "
    else:
        text += f"{NONE_LEADS} " if first["direction"] else ""
    yield Note.on(
        Topic.LEFT_OUT, text, Pointer(Target.COMMAND, "leaderboard --left-out"), " lists them."
    )
