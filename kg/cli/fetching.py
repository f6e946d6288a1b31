"""The command that downloads."""

import sys
from typing import Any

import click

from kg.api import KnowledgeGraph
from kg.cli.output import say, say_how_it_went


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1)
@click.option("--into", metavar="DIR", required=True, help="The folder to save files in.")
@click.option("--papers", is_flag=True, help="Ask Semantic Scholar about the graph's papers.")
@click.option(
    "--match",
    metavar="TEXT",
    help="From an index, only links that hold these words, or match this regular expression.",
)
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="At most N benchmarks or papers."
)
@click.option(
    "--delay",
    type=click.FloatRange(0, 3600),
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    help="The least time between requests.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="The most time for one page.",
)
@click.pass_obj
def fetch(
    kg: KnowledgeGraph, /, urls: tuple[str, ...], papers: bool, match: str | None, **options: Any
) -> None:
    """Download pages, papers or the archive for `kg build`.

    A URL is a benchmark's page or an llms.txt index. In its place, "arXiv:ID" asks for a paper's
    source, and "archive" for Papers with Code. Run it again to resume or refresh.

    \b
    Example:
      kg fetch archive arXiv:1512.03385 --into data
      kg fetch --papers --into details
      kg fetch https://www.sota2.com/research/llms.txt --match unlearning --into pages
    """
    if papers == bool(urls):
        raise click.UsageError('Give a URL, an arXiv ID or "archive", or else --papers.')
    rows = (
        kg.fetch_papers(progress=say_how_it_went, **options)
        if papers
        else kg.fetch(*urls, match=match, progress=say_how_it_went, **options)
    )
    outcomes = [row["outcome"] for row in rows]
    counts = (
        f"{outcomes.count(what)} {what}" for what in ("saved", "unchanged", "skipped", "failed")
    )
    for line in (*rows.notes, ", ".join(counts)):
        say(line)
    if "failed" in outcomes:
        sys.exit(1)
