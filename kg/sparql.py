"""Checks on a user's query before it reaches the engine, and readable syntax errors."""

import os
import re

from pyoxigraph import Store

from kg.errors import QueryError
from kg.vocab import PREFIXES

SIZE_LIMIT = 100_000
DEPTH_LIMIT = 40
# The engine recurses along a chain such as 1+1+..., and a long one overflows its stack.
TOKEN_LIMIT = 4000

# Comments, strings and IRIs: where nothing is a variable, a bracket or a keyword.
OPAQUE = (
    r"#[^\n\r]*|<[^<>\"{}|^`\\\s]*>"
    r'|"""(?:[^"\\]|\\.|"(?!""))*+"""|"(?:[^"\\\n]|\\.)*+"'
    r"|'''(?:[^'\\]|\\.|'(?!''))*+'''|'(?:[^'\\\n]|\\.)*+'"
)
_TOKEN = r"[?$]?[\w:]+|\S"
_DATA = r"(?i)(?<![\w?$:.-])VALUES[\s\w?$()]{1,1000}+\{[^{}]*+\}"
_POSITION = r"error at (\d+):(\d+)\S*\s*(.*)"
_UPDATE = (
    r"(?i)\s*(?:(?:PREFIX\s+[^\s:]*:|BASE)\s*)*+"
    r"(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b"
)


def read_query(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as stream:
            return stream.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise QueryError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise QueryError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def check(query: str, allow_service: bool = False) -> None:
    """Refuse a query that is too large for the engine's parser, is an update, or calls out."""
    if len(query) > SIZE_LIMIT:
        raise QueryError(f"The query is longer than the limit of {SIZE_LIMIT:,} characters.")
    if re.search("[\ud800-\udfff]", query):
        raise QueryError("The query is not UTF-8 text.")
    bare = re.sub(OPAQUE, " ", query)
    depth = 0
    for bracket in re.findall(r"<<|>>|[][(){}]", bare):
        depth = max(0, depth + (1 if bracket in "<<[({" else -1))
        if depth > DEPTH_LIMIT:
            raise QueryError(f"The query is nested deeper than the limit of {DEPTH_LIMIT} levels.")
    if len(re.findall(_TOKEN, re.sub(_DATA, "", re.sub(OPAQUE, " _ ", query)))) > TOKEN_LIMIT:
        raise QueryError(
            f"The query has more than the limit of {TOKEN_LIMIT:,} terms and signs. "
            "Put long lists in VALUES, where they do not count."
        )
    if re.match(_UPDATE, bare):
        raise QueryError(
            "This is an update, and the graph is read-only. Change it with `kg build`."
        )
    if not allow_service and "service" in query.lower():
        _refuse_service(query)


def _refuse_service(query: str) -> None:
    """Let the engine's own parser say whether the word is a keyword anywhere.

    With random letters put inside it, the word is still good in a string, IRI, name or comment,
    but is no keyword. So the query parses if and only if it was valid and had no SERVICE.
    """
    mark = os.urandom(8).hex()
    if _failure(re.sub("(?i)(?<=servi)(?=ce)", mark, query)) is None:
        return
    # With a stray character after it the original cannot parse, so it is never run. The parser
    # gets as far as that character unless there is a mistake before it.
    end = query.count("\n") + 2
    original = _failure(f"{query}\n\0")
    if original and not str(original).startswith(f"error at {end}:"):
        raise syntax_error(query, original)
    defused = _failure(re.sub("(?i)(?<=servi)(?=ce)", mark, query) + "\n\0")
    if original and str(defused).startswith(f"error at {end}:"):
        raise syntax_error(query, original)
    raise QueryError(
        "SERVICE is refused, because it sends requests to other servers. "
        "Only `kg sparql --allow-service` runs it."
    )


def _failure(query: str) -> SyntaxError | None:
    try:
        Store().query(query, prefixes=PREFIXES)
    except SyntaxError as error:
        return error
    except (RuntimeError, ValueError):
        pass  # It parsed; the real run will report this.
    return None


def _cause(said: str) -> str:
    """The parser lists all that could come next, with any explanation of its own in between."""
    if explained := re.search(r"\b[A-Z][a-z]+(?: [\w-]+){3,}", said):
        return explained[0]
    return " ".join(re.sub(r"(?s),? ?\[.*\]", "", said).split())[:200]


def syntax_error(query: str, error: SyntaxError) -> QueryError:
    """The engine's complaint, with the line and a mark under the place."""
    if not (found := re.match(_POSITION, str(error), re.S)):
        return QueryError(f"SPARQL syntax error: {error}")
    lines = query.split("\n")
    line, column, cause = int(found[1]), int(found[2]), _cause(found[3])
    if line > len(lines):
        line, column, cause = len(lines), len(lines[-1]) + 1, "the query ends too soon"
    bare = re.sub(OPAQUE, " ", query)
    used = re.findall(r"(?<![\w?$:.-])([A-Za-z][\w-]*):", bare)
    declared = {*PREFIXES, *re.findall(r"(?i)PREFIX\s+([\w-]+):", bare)}
    if unknown := [prefix for prefix in used if prefix not in declared]:
        cause = f'the prefix "{unknown[0]}:" is not declared'
    start = max(0, column - 70)
    shown = lines[line - 1][start : start + 96].replace("\t", " ").rstrip()
    return QueryError(
        f"SPARQL syntax error at line {line}, column {column}: {cause}\n"
        f"  {shown}\n  {' ' * (column - 1 - start)}^"
    )
