"""A table of baselines, set for a paper in LaTeX or in Markdown."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

from kg.answers.baselines import BaselineTable
from kg.display.formats import as_latex, as_markdown
from kg.display.text import visible
from kg.identity import short
from kg.lexicon.trust import is_own
from kg.rows import Row
from kg.vocab import ID

_ARROWS = {"higher": " ↑", "lower": " ↓", None: ""}
# About as many characters as fit across a page beside the citations.
_WIDTH = 60
_SUSPECT = "Where the direction is suspect, no value is marked as the best."
_CHOICE = "Where sources differ, a method's value is that of the paper that introduced it."


def headings(table: BaselineTable) -> Iterator[str]:
    """The per cent sign moves from the values to their heading."""
    for at, metric in enumerate(table.metrics):
        name, scores = metric["heading"], (line.scores[at] for line in table.lines)
        if "%" not in name and any(score and "%" in score["value_text"] for score in scores):
            name += " (%)"
        yield name if {"↑", "↓"} & {*name} else name + _ARROWS[metric["direction"]]


def values(table: BaselineTable) -> list[list[tuple[str, bool]]]:
    """Each value with the digits that were recorded, and whether it is its column's best."""
    columns = []
    for at, metric in enumerate(table.metrics):
        scores = [line.scores[at] for line in table.lines]
        numbers = [score["scaled_value"] for score in scores if score and _competes(score)]
        best = (
            {"higher": max, "lower": min}[metric["direction"]](numbers, default=None)
            if metric["direction"] and not metric["is_suspect"]
            else None
        )
        columns.append(
            [
                (_shown(s), _competes(s) and s["scaled_value"] == best) if s else ("", False)
                for s in scores
            ]
        )
    return [list(row) for row in zip(*columns, strict=True)]


def _competes(score: Row) -> bool:
    return score["scaled_value"] is not None and score["role"] != "reference"


def _shown(score: Row) -> str:
    if score["scaled_value"] != score["value"]:
        return f"{score['scaled_value']:.4g}"
    # Some sources write the per cent sign and some do not.
    return str(score["value_text"]).replace("%", "").strip()


def _footnotes(
    table: BaselineTable, cite: Callable[[str], str], text: Callable[[str], str]
) -> tuple[list[list[str]], dict[str, str]]:
    """Each row's marks, first on its name and then on its values, and what each mark says."""

    def whose(row: Row) -> str | None:
        if row["attribution"] == "zoo":
            return text("Measured by a model zoo or an evaluation run.")
        if not row["reporting_paper"]:
            return text(f"From {row['source']}.")
        if row["attribution"] == "not-found":
            return f"Listed by Papers with Code, but not found in {cite(row['reporting_paper'])}."
        verb = (
            "Listed by Papers with Code under" if row["attribution"] == "linked" else "Reported by"
        )
        return None if is_own(row) else f"{verb} {cite(row['reporting_paper'])}."

    said: list[list[str | None]] = []
    for line in table.lines:
        notes = [whose(score) if score else None for score in line.scores]
        is_alike = len({note for note, score in zip(notes, line.scores, strict=True) if score}) == 1
        said.append([whose(line.first), *[None] * len(notes)] if is_alike else [None, *notes])
    listed = dict.fromkeys(note for notes in said for note in notes if note)
    marks = {note: ascii_lowercase[n % 26] * (1 + n // 26) for n, note in enumerate(listed)}
    return [[marks[note] if note else "" for note in notes] for notes in said], marks


def _caption(table: BaselineTable) -> str:
    chose = any(line.values > 1 and is_own(line.first) for line in table.lines)
    has_best = any(metric["direction"] and not metric["is_suspect"] for metric in table.metrics)
    is_suspect = any(metric["is_suspect"] for metric in table.metrics)
    sentences = [f"{table.title}.", "The best values are in bold." if has_best else ""]
    sentences += [_SUSPECT if is_suspect else "", _CHOICE if chose else ""]
    return " ".join(filter(None, sentences))


def _has_conditions(table: BaselineTable) -> bool:
    return any(line.conditions for line in table.lines)


def latex(table: BaselineTable) -> Iterator[str]:
    def text(value: str) -> str:
        return as_latex(visible(value))

    def stacked(heading: str) -> str:
        # An arrow stays with the word before it.
        if not (spaces := [at for at, sign in enumerate(heading[:-2]) if sign == " "]):
            return text(heading)
        cut = min(spaces, key=lambda at: abs(2 * at - len(heading)))
        lines = rf"{text(heading[:cut])} \\{{}} {text(heading[cut + 1 :])}"
        return rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{lines}\end{{tabular}}"

    def cite(paper: str) -> str:
        return f"\\cite{{{table.references[paper]['key']}}}"

    def number(value: str, is_best: bool) -> str:
        shown = text(value).replace("-", "$-$") or "--"
        return f"\\textbf{{{shown}}}" if is_best else shown

    marks, notes = _footnotes(table, cite, text)
    yield "% This needs \\usepackage{booktabs}."
    yield from (
        "\\begin{table}[t]",
        "\\centering",
        f"\\caption{{{text(_caption(table))}}}",
        "\\smallskip",
    )
    extra = ["Setting"] if _has_conditions(table) else []
    columns = "l" + "r" * len(table.metrics) + "p{0.3\\linewidth}" * len(extra)
    yield from (f"\\begin{{tabular}}{{{columns}}}", "\\toprule")
    names = list(headings(table))
    width = max([0, *(len(line.name) for line in table.lines)]) + sum(
        len(name) + 2 for name in names
    )
    yield " & ".join(["Method", *map(stacked if width > _WIDTH else text, names), *extra]) + r" \\"
    yield "\\midrule"
    for line, (mark, *on_values), cells in zip(table.lines, marks, values(table), strict=True):
        origin = line.first["origin_paper"]
        name = (
            text(line.name)
            + f"\\textsuperscript{{{mark}}}" * bool(mark)
            + (f"~{cite(origin)}" if origin else "")
        )
        raised = (f"\\rlap{{\\textsuperscript{{{one}}}}}" if one else "" for one in on_values)
        shown = [number(*cell) + one for cell, one in zip(cells, raised, strict=True)]
        setting = [f"{{\\footnotesize {text(line.conditions)}}}"] if extra else []
        yield " & ".join([name, *shown, *setting]) + r" \\"
    yield from ("\\bottomrule", "\\end{tabular}")
    if notes:
        yield "\\par\\smallskip{\\footnotesize"
        yield from (f"\\textsuperscript{{{mark}}}\\,{note}" for note, mark in notes.items())
        yield "\\par}"
    yield "\\end{table}"


def markdown(table: BaselineTable) -> Iterator[str]:
    def cite(paper: str) -> str:
        if paper.startswith(ID):
            return as_markdown(table.references[paper]["title"])
        return f"[{as_markdown(short(paper) if len(short(paper)) < 40 else 'paper')}](<{paper}>)"

    marks, notes = _footnotes(table, cite, as_markdown)
    extra = ["Setting"] if _has_conditions(table) else []
    yield f"| Method | {' | '.join([*map(as_markdown, headings(table)), *extra])} |"
    yield f"| --- |{' ---: |' * len(table.metrics)}{' --- |' * len(extra)}"
    for line, (mark, *on_values), cells in zip(table.lines, marks, values(table), strict=True):
        origin = line.first["origin_paper"]
        name = (
            as_markdown(line.name)
            + f"[^{mark}]" * bool(mark)
            + (f" ({cite(origin)})" if origin else "")
        )
        shown = [
            (f"**{as_markdown(value)}**" if best else as_markdown(value) or "–")
            + (f"[^{one}]" if one else "")
            for (value, best), one in zip(cells, on_values, strict=True)
        ]
        setting = [as_markdown(line.conditions)] if extra else []
        yield f"| {name} | {' | '.join([*shown, *setting])} |"
    yield from ("", as_markdown(_caption(table)), *[""] * bool(notes))
    yield from (f"[^{mark}]: {note}" for note, mark in notes.items())
