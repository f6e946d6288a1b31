"""What each column of a table holds."""

import re
from collections import Counter
from statistics import median

from kg.document.precision import significant_digits
from kg.document.table import Cell, Table, column_key
from kg.document.values import parse_value
from kg.errors import InputError
from kg.identity import label, paper_iri
from kg.lexicon import words
from kg.lexicon.catalogue import condition_named
from kg.lexicon.directions import is_cost, is_metric, is_proportion
from kg.lexicon.headings import Kind, kind_of, opening_of, path_of, read
from kg.records import TableOptions
from kg.tables.blocks import Block, count_numbers, has_columns, long_forms, named_columns
from kg.tables.known import Known
from kg.tables.layout import Column, Layout, are_numbers, cells_of, paths_of, share
from kg.tables.name_columns import mark_names
from kg.tables.paths import UNSAID, name_of

# Columns that the long form and the flags know by these names alone.
ABOUT_THE_ROW = ("task", "dataset", "benchmark", "paper", "origin_paper", "date", "code")
_LONG = ("metric", "value", "unit", "direction")
_SCORED = (Kind.METRIC, Kind.COST, Kind.DATASET)
_DECIMAL = re.compile(r"\d+\.\d+")
_SPREAD = r"(?:(?:std|standard)\.?_?(?:err|error|dev|deviation)\.?|std|stdev|sd|sem?)"
_SPREAD_FIRST = re.compile(rf"{_SPREAD}[_/]+(?:of_)?\(?(.+?)\)?")
_SPREAD_LAST = re.compile(rf"(.*?)(?:^|[_/]+)\(?(?:{_SPREAD}|ci)\)?")


def layout_of(block: Block, options: TableOptions, known: Known, grid: Table) -> Layout | None:
    """None for a table with no column of numbers, or with none of names and no subject."""
    top = block.header[0]
    paths = block.paths or paths_of(block.header, grid.marks_spans)
    unsaid = UNSAID if block.paths else ""
    columns = [Column(at, path, made_up="" if path else unsaid) for at, path in enumerate(paths)]
    flagged = named_columns(options)[: bool(options.metric_columns)]
    long = next((names for names in long_forms(options) if has_columns(top, names)), None)
    if flagged and has_columns(top, flagged[0]):
        layout = Layout("flagged", columns, top[0].place)
        _as_flagged(columns, options)
    elif long:
        layout = Layout("long", columns, top[0].place)
        _as_long(columns, column_key(long[0]), long[2], block)
    elif flagged or not _as_found(columns, block, options, known):
        return None
    else:
        layout = Layout("found", columns, top[0].place)
        _unmark_training_data(
            layout, block, block.title or grid.caption or "".join(grid.headings[:1])
        )
    _check_names(layout, grid.marks_spans)
    return layout


def _as_flagged(columns: list[Column], options: TableOptions) -> None:
    """Columns are called as the flags spell them, and metrics come in the flags' order."""
    asked = [(name, "setting") for name in options.setting_columns]
    asked += [(name, "score") for name in options.metric_columns]
    roles = {column_key(name): (path_of(label(name)), role) for name, role in asked}
    for column in columns:
        if column.key == column_key(options.method_column or "method"):
            column.role = "method"
        elif column.key in roles:
            column.path, column.role = roles[column.key]
        elif column.key in ABOUT_THE_ROW:
            column.role = column.key
    order = list(roles)
    columns.sort(key=lambda column: order.index(column.key) if column.role == "score" else -1)


def _as_long(columns: list[Column], method: str, value_key: str, block: Block) -> None:
    (value, *_) = (column for column in columns if column.key == value_key)
    keeps_case = value.name == value_key
    for column in columns:
        column.path = column.path if keeps_case else path_of(column.name.lower())
        if column.key == method:
            column.role = "method"
        elif column.key == value_key:
            column.role = "value"
        elif column.key in (*ABOUT_THE_ROW, *_LONG):
            column.role = column.key
        elif column.key.removeprefix(f"{value_key}_") in words("spread-column") and are_numbers(
            cells_of(block, column.index)
        ):
            column.role, column.of = "spread", value.index
        elif column.name:
            column.role = "setting"


def _as_found(columns: list[Column], block: Block, options: TableOptions, known: Known) -> bool:
    cells = {column.index: cells_of(block, column.index) for column in columns}
    forced = {column_key(name) for name in options.setting_columns}
    scored = {column_key(name) for name in (*options.higher, *options.lower)}
    for column in columns:
        column.role = _role(column, cells[column.index])
        if column.key in forced | scored:
            column.role = "setting" if column.key in forced else "score"
    _unmark_datasets(columns)
    if options.method_column:
        method = next((c for c in columns if c.key == column_key(options.method_column)), None)
        if not method:
            return False
        method.role = "method"
    elif not (method := mark_names(columns, cells, known)) and not known.subject:
        return False
    for column in columns:
        is_leading = method is not None and column.index < method.index
        if column.role == "score" and is_leading and kind_of(column.name) not in _SCORED:
            column.role = "setting"
        if column.role == "spread":
            _attach(column, columns, cells)
    _shorten_settings(columns)
    _mark_datasets(columns, cells)
    # Of several columns about the paper, one with links is the paper, and a plain one its title.
    papers = sorted(
        (c for c in columns if c.role == "paper"), key=lambda c: -sum(map(_is_link, cells[c.index]))
    )
    for column, role in zip(papers[1:], ["title", *["unread"] * len(papers)], strict=False):
        column.role = role
    if papers and not any(map(_is_link, cells[papers[0].index])):
        papers[0].role = "setting"
    return any(column.role == "score" for column in columns)


def _shorten_settings(columns: list[Column]) -> None:
    """The one "Backbone" under "ADE20K" is the same setting as it is in any other table."""
    names = Counter(column.last for column in columns)
    for column in columns:
        is_alone = column.role == "setting" and names[column.last] == 1
        if is_alone and kind_of(name_of(column.path[:-1])) is Kind.DATASET:
            column.path = column.path[-1:]


def _scores_name_datasets(columns: list[Column]) -> bool:
    scores = [column for column in columns if column.role == "score" and not is_cost(column.name)]
    return 2 * sum(kind_of(column.name) is Kind.DATASET for column in scores) > len(scores)


def _unmark_datasets(columns: list[Column]) -> None:
    """Where the columns of numbers name datasets, "Dataset" heads those, or what was trained on."""
    for column in columns if _scores_name_datasets(columns) else ():
        column.role = "setting" if column.role in ("dataset", "task") else column.role


def _unmark_training_data(layout: Layout, block: Block, title: str) -> None:
    """Under the title "ImageNet", other datasets that go with the models were trained on.

    Test sets come again for each model.
    """
    tested = read(opening_of(title), False).names("dataset")
    for method, column in zip(
        layout.with_role("method"), layout.with_role("dataset"), strict=False
    ):
        rows = (row for row in block.body if len(row) > column.index > method.index)
        pairs = {
            (row[method.index].text, row[column.index].text) for row in rows if count_numbers(row)
        }
        models, datasets = {model for model, _ in pairs}, {dataset for _, dataset in pairs}
        has_others = any(read(name).names("dataset") != tested for name in datasets if name)
        is_crossed = len(datasets) > 1 and len(pairs) > 0.75 * len(models) * len(datasets)
        if len(tested) == 1 and has_others and not is_crossed and all(name for name, _ in pairs):
            column.role = "setting"


def _mark_datasets(columns: list[Column], cells: dict[int, list[Cell]]) -> None:
    """A column of datasets needs no header."""
    if _scores_name_datasets(columns) or any(column.role == "dataset" for column in columns):
        return
    for column in columns:
        is_datasets = share(cells[column.index], lambda text: kind_of(text) is Kind.DATASET) > 0.6
        if column.role == "setting" and not column.name and is_datasets:
            column.role = "dataset"
            return


def _is_link(cell: Cell) -> bool:
    return bool(cell.links or cell.cites or paper_iri(cell.text))


def _role(column: Column, cells: list[Cell]) -> str:
    is_numbers = are_numbers(cells)
    # Decimals under "ID" or "Source" are scores, whatever such a header usually means.
    is_measured = is_numbers and any(
        re.match(r"\d+[.,]\d", c.text) and not _is_link(c) for c in cells
    )
    if not cells or (column.key in words("unread-column") and not is_measured):
        return "unread"
    if column.key in ("task", "dataset", "origin_paper") and not is_measured:
        return column.key
    is_short = all(re.fullmatch(r"\d{1,3}[.,]\d+%?", c.text) for c in cells)
    is_ticks = not any(map(str.isalnum, "".join(cell.text for cell in cells)))
    is_other = {"paper": is_measured, "code": is_numbers or is_ticks, "date": is_short}
    for role in ("paper", "code", "date"):
        if column.key in words(f"{role}-column") and not is_other[role]:
            return role
    if column.index and all(cell.text.startswith("±") for cell in cells):
        return "spread"
    # Most runs may say "diverged" or "OOM".
    ran = [cell for cell in cells if cell.text.casefold() not in words("failed-run")]
    if any(_DECIMAL.fullmatch(cell.text) for cell in cells):
        is_numbers = is_numbers or is_proportion(column.name) or are_numbers(ran)
    if not is_numbers:
        return "dataset" if column.key in ("benchmark", "datasets", "data_set") else "setting"
    return _role_of_numbers(column, cells)


def _role_of_numbers(column: Column, cells: list[Cell]) -> str:
    last = column_key(column.last.lstrip("#")).strip("_") or column.key
    # Training logs write "train/global_step".
    last = re.sub(r"^(?:train|trainer|config|hparams|params?)[/._](?=.)", "", last, count=1)
    has_decimals = any("." in cell.text for cell in cells)
    # "2×" and "1K/224" open with a number, but say how the model was set up.
    is_plain = any((v := parse_value(c.text)) and v.number is not None for c in cells)
    is_scored = is_metric(column.name) or is_cost(column.name) or kind_of(column.name) in _SCORED
    if not (is_plain or has_decimals or is_scored):
        return "setting"
    is_spread = _SPREAD_LAST.fullmatch(last)
    if is_spread or last in words("spread-column") or _SPREAD_FIRST.fullmatch(last):
        return "spread"
    if column.index and _are_measured(last, cells):
        return "score"
    if column.key in words("setting-column") or condition_named(column.name):
        return "setting"
    is_count = column.key.startswith("#") and has_decimals
    is_under_a_name = len(column.path) > 1 and has_decimals
    if last in words("setting-column") and not is_count and not is_under_a_name:
        return "setting"
    # "# stoch. layers" and "Model Dimension" count a part of the model.
    is_a_part = len(noun := last.rpartition("_")[2]) > 2 and noun in words("setting-column")
    if is_a_part and not (has_decimals or is_scored):
        return "setting"
    # pandas writes its row numbers under an empty header.
    return "score" if column.name or column.index else "unread"


def _are_measured(key: str, cells: list[Cell]) -> bool:
    """ "M" is METEOR too, and "Ensemble" may head accuracies. A value that was chosen is round."""
    named = {key, *key.split("_"), *(condition_named(key) or "").split()}
    if named & (words("hyperparameter") | words("fractional-setting")):
        return False
    return (
        share(cells, lambda text: _DECIMAL.fullmatch(text) and significant_digits(text) > 2) > 0.6
    )


def _attach(spread: Column, columns: list[Column], cells: dict[int, list[Cell]]) -> None:
    """A spread is of the metric that it names, or else of the column before it."""
    scores = [column for column in columns if column.role == "score"]
    trailing = _SPREAD_LAST.fullmatch(spread.key)
    leading = None if trailing else _SPREAD_FIRST.fullmatch(spread.key)
    parts = leading or trailing
    stem = parts[1] if parts else spread.key.rpartition("_")[0].strip("_/")
    mean = r"[_/]+(?:mean|avg)$|^(?:mean|avg)[_/]+"
    named = [c for c in scores if stem and re.sub(mean, "", c.key) == stem]
    # It may use another name of its metric, as "lc" is of "length_controlled_winrate".
    metrics = read(stem.upper()).names("metric")
    same = [c for c in scores if metrics and read(c.name).names("metric") == metrics]
    named = named or (same if len(same) == 1 else [])
    before = [column for column in scores if column.index == spread.index - 1 and not leading]
    # "SE" is also sensitivity, "CI" a concordance index, and "test-std" a standard test set.
    # Those are as large as their neighbour.
    if before and spread.key.rpartition("/_")[2] in ("se", "sem", "ci", "test_std"):
        is_large = 2 * _typical(cells[spread.index]) > _typical(cells[before[0].index])
        named, before = ([], []) if is_large else (named, before)
    if found := before if cells[spread.index][0].text.startswith("±") else named or before:
        spread.of = found[0].index
    else:
        spread.role = "score"


def _typical(cells: list[Cell]) -> float:
    values = (parse_value(cell.text) for cell in cells)
    return median([abs(value.number) for value in values if value and value.number] or [0])


def _check_names(layout: Layout, marks_spans: bool) -> None:
    """A merged header may stand over two columns. In a plain file, one name twice is a slip."""
    seen: dict[str, int] = {}
    for column in layout.columns:
        if column.role in ("unread", "spread", "title", "family", "size") or (
            layout.form == "found" and column.role == "method"
        ):
            continue
        seen[column.key] = count = seen.get(column.key, 0) + 1
        if count > 1 and (marks_spans or (layout.form == "found" and column.role != "score")):
            column.made_up = f"{column.made_up} ({count})".strip()
        elif count > 1:
            raise InputError(
                f'two columns are named "{column.name}". Rename one.', layout.place.line
            )
        if not column.name:
            column.made_up = f"column {column.index + 1}"
