"""Which papers arXiv has in a category, and which version of each has been downloaded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from kg.document.dates import clear_date
from kg.errors import KgError

# A query lists at most 30,000 papers, so each asks for one stretch of days.
_DAYS_A_QUERY = 30
_ARXIVS_FIRST_DAY = date(1991, 7, 1)


class Subscription(NamedTuple):
    categories: list[str]
    since: date

    @classmethod
    def checked(cls, categories: list[str], since: str | date | None) -> "Subscription":
        if not (categories and since):
            raise KgError("--category and --since go together: --category cs.CL --since 2024-06.")
        if not (day := clear_date(str(since).strip())):
            raise KgError(f'"{since}" is no clear date. Write it as 2024-06-01.')
        if (first := date.fromisoformat(f"{day}-01-01"[:10])) > _today():
            raise KgError(f"{first} is still to come. Give the date of the first papers you want.")
        named = (name for listed in categories for name in listed.replace(",", " ").split())
        return cls(list(dict.fromkeys(map(_category, named))), max(first, _ARXIVS_FIRST_DAY))

    def stretches(self) -> Iterator[tuple[str, date, date]]:
        """A category with a first and a last day, the latest first."""
        last = _today()
        while last >= self.since:
            first = max(self.since, last - timedelta(_DAYS_A_QUERY - 1))
            yield from ((category, first, last) for category in self.categories)
            last = first - timedelta(1)


def _today() -> date:
    return datetime.now(UTC).date()


def _category(name: str) -> str:
    """
    >>> [_category(name) for name in ("cs.cl", "Stat.ML", "hep-th", "cond-mat.dis-nn")]
    ['cs.CL', 'stat.ML', 'hep-th', 'cond-mat.dis-nn']
    """
    if not (found := re.fullmatch(r"([a-z-]+)(\.[a-z-]+)?", name.lower())):
        raise KgError(f'"{name}" is no category of arXiv. One looks like cs.CL.')
    archive, subject = found.groups("")
    return archive + (subject.upper() if len(subject) == 3 else subject)


class Versions:
    """A paper's file has no version in its name, so that it replaces any earlier copy."""

    def __init__(self, folder: str) -> None:
        self._journal = Path(folder, ".kg-versions.tsv")
        self.held: dict[str, tuple[str, Path]] = {}
        with suppress(FileNotFoundError):
            lines = self._journal.read_text("utf-8", "replace")
            for paper, version, name in re.findall(r"(?m)^(\S+)\t(v\d+)\t([\w.-]+)$", lines):
                if (path := Path(folder, name)).is_file():
                    self.held[paper] = version, path

    def lacks(self, paper: str, version: str) -> bool:
        return paper not in self.held or int(self.held[paper][0][1:]) < int(version[1:])

    def keep(self, paper: str, version: str, download: Path) -> None:
        stem = paper.replace("/", "_")
        path = download.replace(download.with_name(download.name.replace(stem + version, stem)))
        if paper in self.held and self.held[paper][1] != path:
            self.held[paper][1].unlink()
        self.held[paper] = version, path
        # A kill may have cut the last line short.
        with self._journal.open("a", encoding="utf-8") as journal:
            journal.write(f"\n{paper}\t{version}\t{path.name}")
