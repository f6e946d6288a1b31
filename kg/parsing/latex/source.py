"""A paper's files as one text, in which each place still knows its file and line."""

import posixpath
import re
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress

from kg.errors import InputError
from kg.parsing.content import MIB, too_large
from kg.parsing.latex import macros, marks
from kg.parsing.latex.arguments import commands
from kg.parsing.latex.conditions import decided
from kg.parsing.latex.text import plain
from kg.parsing.limits import check_count
from kg.records import Place, Remark

TEXT_LIMIT = 16 * MIB
CELL_LIMIT = 1_000_000
INCLUDE_DEPTH = 20
_COMMENT = re.compile(r"(\\url\{[^{}\n]*\}|\\.)|%.*")
_HIDDEN = re.compile(
    r"(?s)\\begin\{(comment|verbatim|lstlisting|filecontents\*?)\}.*?(?:\\end\{\1\}|\Z)"
)
_INCLUDE = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{(?P<folder>[^{}]*)\})\s*\{(?P<name>[^{}#\\]+)\}"
    r"|\\input\s+(?P<bare>[\w./-]+)"
)

# A file's text by its path from the main file's folder, or None if it is not there.
Opener = Callable[[str], str | None]


def _without_comment(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    follows_a_number = found.string[found.start() - 1 : found.start()].isdigit()
    return marks.BARE_PERCENT if follows_a_number and "\\\\" in found[0] else ""


def uncommented(text: str) -> str:
    text = marks.ANY.sub("", text) if not text.isascii() else text
    text = "\n".join(
        _COMMENT.sub(_without_comment, line) if "%" in line else line for line in text.split("\n")
    )
    text = _HIDDEN.sub(lambda found: "\n" * found[0].count("\n"), text)
    return decided(text, with_switches=False)


class Source:
    """`text` has its includes in place and its macros expanded, and has no comments.

    `name` is given for a main file that lies in an archive.
    """

    def __init__(self, main: str, opener: Opener, name: str | None = None) -> None:
        self.remarks: list[Remark] = []
        self._open = opener
        self._places: list[tuple[str | None, int]] = []
        self._lines: list[str] = []
        self._size = 0
        self._include(main, name, ())
        text = decided("\n".join(self._lines), with_switches=True)
        check_count(text.count("&"), CELL_LIMIT, "cells in the paper")
        self._expander = macros.Expander()
        for _, names in commands(text, "usepackage|RequirePackage"):
            for package in names.split(","):
                with suppress(InputError):
                    self._expander.expanded(uncommented(opener(f"{package.strip()}.sty") or ""))
        text = self._expander.expanded(text, has_lines=True)
        self.text = text.partition("\\end{document}")[0]
        self._line_ends = [found.start() for found in re.finditer("\n", self.text)]

    def _include(self, text: str, file: str | None, within: tuple[str, ...]) -> None:
        if (size := self._size + len(text) + 100) > TEXT_LIMIT:
            raise too_large(TEXT_LIMIT, "the paper, with all that it includes,")
        self._size = size
        text = uncommented(text)
        # A file that can be compiled alone has its own ending, which is not the paper's.
        text = text.replace("\\end{document}", "") if within else text
        for number, line in enumerate(text.split("\n"), 1):
            start = 0
            for found in _INCLUDE.finditer(line) if "\\" in line else ():
                self._add(line[start : found.start()], file, number)
                start = found.end()
                wanted = posixpath.join(
                    found["folder"] or "", (found["name"] or found["bare"]).strip(' "')
                )
                self._follow(wanted, Place(number, file=file), within)
            self._add(line[start:], file, number)

    def _add(self, line: str, file: str | None, number: int) -> None:
        self._lines.append(line)
        self._places.append((file, number))

    def _follow(self, wanted: str, place: Place, within: tuple[str, ...]) -> None:
        for folder in dict.fromkeys(("", posixpath.dirname(place.file or ""))):
            for ending in (".tex", ""):
                name = posixpath.normpath(posixpath.join(folder, wanted + ending))
                if name in within or len(within) >= INCLUDE_DEPTH:
                    cause = f"{wanted} includes itself, or lies deeper "
                    cause += f"than the limit of {INCLUDE_DEPTH} files."
                    raise InputError(cause, place.line, place.file)
                if (text := self._open(name)) is not None:
                    return self._include(text, name, (*within, name))
        if not re.search(r"\.(?:pdf_tex|tikz|pgf|pdf_t|eps_tex)$|glyphtounicode", wanted):
            self.remarks.append(
                Remark(f'"{wanted}" is not in the paper\'s folder, and is left out', place)
            )
        return None

    def line_at(self, position: int) -> int:
        """The index of the line of `text` in which a position lies."""
        return bisect(self._line_ends, position - 1)

    def place_of(self, line: int) -> Place:
        file, number = self._places[min(line, len(self._places) - 1)]
        return Place(number, file=file)

    def place(self, position: int) -> Place:
        return self.place_of(self.line_at(position))

    def shown(self, source: str) -> str:
        """A title may use a macro that is defined after it, so it is expanded once more."""
        with suppress(InputError):
            return plain(self._expander.expanded(source)).text
        return ""
