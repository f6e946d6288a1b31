"""Commands for someone who is writing a paper."""

import sys
from typing import Any

import click

from kg.api import KnowledgeGraph
from kg.cli.output import Output, choosing_a_ranking, prints_rows, say, say_how_it_went, write
from kg.rows import Rows, Topic, notes_on

# What each choice of --fail-on stops at. The levels are those of `kg audit`.
_FAILURES = {
    "differs": {"differs"},
    "citation": {"other"},
    "unknown": {"unknown"},
    "unreadable": {"unreadable"},
    "error": {"differs"},
    "warning": {"differs", "other", "unreadable", "unchecked"},
    "info": {"differs", "other", "unreadable", "unchecked", "unknown"},
}


@click.command(short_help="Check a draft's numbers and citations against the graph.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--fetch", is_flag=True, help="First download and build the papers that the baselines cite."
)
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Fetch at most N papers. Default: 50."
)
@click.option("--benchmark", help="Where a table belongs, if its caption and values do not say.")
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(list(_FAILURES), case_sensitive=False),
    help="Exit 1 on such a finding. warning is any but unknown, or nothing checked. Repeat it.",
)
@prints_rows("github")
def check(
    kg: KnowledgeGraph,
    output: Output,
    files: tuple[str, ...],
    fail_on: tuple[str, ...],
    **options: Any,
) -> None:
    """Check each number and citation in a draft's tables. Only --fetch changes the store.

    \b
    Example:
      kg check draft.tex --fetch --fail-on warning
    """
    from kg.display.check import annotations, findings

    rows = kg.check(files, on_download=say_how_it_went, **options)
    if output.format == "github":
        write(annotations(rows))
    else:
        output.show(rows, rows.columns[:10], None if output.format else findings)
    found = {row[column] for row in rows for column in ("verdict", "citation")}
    found |= {"unreadable" for _ in notes_on(rows, Topic.UNREAD)}
    found |= {"unchecked" for _ in notes_on(rows, Topic.UNCHECKED)}
    if any(found & _FAILURES[choice] for choice in fail_on):
        sys.exit(1)


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@prints_rows("bibtex")
def cite(kg: KnowledgeGraph, output: Output, names: tuple[str, ...]) -> None:
    """Give the paper to cite for a method, and how we know.

    \b
    Example:
      kg cite NPO GA
      kg cite ResNet-50 --format bibtex
    """
    rows = kg.cite(*names)
    if output.format == "bibtex":
        from kg.answers.cite import incomplete
        from kg.display.bibtex import entries

        write(entries(papers := {row["paper"]: row for row in rows}))
        say(*rows.notes, *incomplete(papers.values()))
    else:
        from kg.display.summaries import citations

        columns = ("name", "paper", "title", "origin_basis", "task", "key")
        output.show(rows, columns, None if output.format else citations)


@click.command(short_help="Set a table of baselines for a paper.")
@click.argument("benchmark", nargs=-1, required=True)
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    help="A column. Repeat it. Default: the benchmark's first.",
)
@choosing_a_ranking
@click.option("--method", "methods", metavar="NAME", multiple=True, help="A row. Repeat it.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="The best N. Default: 10.")
@click.option(
    "--source", metavar="NAME", multiple=True, help="Only this source's numbers. Repeat it."
)
@click.option("--bib", metavar="FILE", help="Write the BibTeX entries that it cites.")
@prints_rows()
def table(kg: KnowledgeGraph, output: Output, benchmark: tuple[str, ...], **options: Any) -> None:
    """Set a table of baselines for a paper, in LaTeX unless --format says otherwise.

    Name several datasets to set them side by side.

    \b
    Example:
      kg table MUSE --top 5 --bib baselines.bib > baselines.tex
    """
    from kg.answers.baselines import BaselineTable
    from kg.display import paper_table

    rows = kg.table(benchmark, **options)
    assert isinstance(rows, BaselineTable)
    if output.format in (None, "latex", "markdown") and not output.columns:
        write((paper_table.markdown if output.format == "markdown" else paper_table.latex)(rows))
        say(*rows.notes)
    elif output.format == "json":
        output.show(rows)
    else:
        # A number would lose its last zeros and its spread.
        texts = (
            {name: text for name, (text, _) in zip(rows.columns[1:], cells, strict=False)}
            for cells in paper_table.values(rows)
        )
        output.show(
            Rows(
                rows.columns,
                (row | text for row, text in zip(rows, texts, strict=True)),
                rows.notes,
            )
        )
