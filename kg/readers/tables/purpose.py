"""Whether a table holds results at all, and whether they are those of an ablation."""

import re

from kg.lexicon import words
from kg.lexicon.directions import is_cost
from kg.lexicon.headings import Kind, kind_of, purpose_of, read
from kg.parsing.grid import Grid, column_key
from kg.readers.tables.blocks import Block
from kg.readers.tables.layout import Column, Layout, cells_of


def _is_a_count(column: Column) -> bool:
    last = column_key(column.name.rpartition(" / ")[2].lstrip("# ")).rstrip("_%()")
    return last in words("count-column") or column.name.startswith("#")


def holds_results(grid: Grid, block: Block, layout: Layout) -> bool:
    """Hyperparameters, architectures and a dataset's statistics are numbers too."""
    if layout.form != "found":
        return True
    scores = layout.with_role("score")
    values = [cell.text for column in scores for cell in cells_of(block, column.index)]
    has_decimals = 3 * sum(bool(re.search(r"\d[.,]\d|%", text)) for text in values) > len(values)
    kinds = [kind_of(column.name) for column in scores if not is_cost(column.name)]
    metrics = kinds.count(Kind.METRIC)
    purpose = purpose_of(grid.caption or block.title or "")
    if purpose == "no results":
        # A caption may open with the settings of a table that gives their accuracy too.
        has_quality = any(_is_of_quality(column) for column in scores)
        return has_quality and has_decimals
    if metrics:
        return True
    # Counts under "Train" and "Test" describe a dataset.
    is_split = any(re.match("#?_?train", column.key) for column in scores)
    is_whole = not any(re.search(r"\d\.\d|%", text) for text in values)
    if is_split and is_whole:
        return False
    if purpose or not grid.caption:
        return True
    has_datasets = Kind.DATASET in kinds
    return bool(kinds) and not all(map(_is_a_count, scores)) and (has_decimals or has_datasets)


def _is_of_quality(column: Column) -> bool:
    """A weight decay or a loss weight has the name of a metric, but not that name alone."""
    reading = read(column.name)
    names = set(reading.names("metric")) - {"loss", "score", "precision"}
    return bool(names) and not reading.unknown and not is_cost(column.name)


def is_ablation(grid: Grid, block: Block, compares_methods: bool) -> bool:
    """Several papers' methods may be compared "with varying" data, and that is no ablation."""
    caption = " ".join(filter(None, (block.title, grid.caption)))
    if compares_methods and "ablat" not in caption.casefold():
        return False
    purpose = purpose_of(caption)
    is_in_the_section = any("ablation" in heading.casefold() for heading in grid.headings[:1])
    return purpose == "ablation" or (is_in_the_section and purpose != "results")
