"""Checks on a user's query before it reaches the engine, and readable syntax errors."""

import os
import re

from pyoxigraph import Store

from kg.errors import QueryError, SparqlSyntaxError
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
_KEYWORDS = (
    "A ABS ADJUST ALL AS ASC ASK AVG BASE BIND BNODE BOUND BY CEIL COALESCE CONCAT CONSTRUCT "
    "CONTAINS COUNT DATATYPE DAY DESC DESCRIBE DISTINCT ENCODE_FOR_URI EXISTS FALSE FILTER FLOOR "
    "FROM GRAPH GROUP GROUP_CONCAT HAVING HOURS IF IN IRI ISBLANK ISIRI ISLITERAL ISNUMERIC "
    "ISTRIPLE ISURI LANG LANGMATCHES LATERAL LCASE LIMIT MAX MD5 MIN MINUS MINUTES MONTH NAMED "
    "NOT NOW OBJECT OFFSET OPTIONAL ORDER PREDICATE PREFIX RAND REDUCED REGEX REPLACE ROUND "
    "SAMETERM SAMPLE SECONDS SELECT SEPARATOR SERVICE SHA1 SHA256 SHA384 SHA512 SILENT STR "
    "STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLEN STRSTARTS STRUUID SUBJECT SUBSTR SUM "
    "TIMEZONE TRIPLE TRUE TZ UCASE UNDEF UNION URI UUID VALUES VERSION WHERE YEAR "
).split()
# What other languages and word processors write, and what SPARQL has for it.
_ELSEWHERE = {"==": "=", "AND": "&&", "OR": "||"} | dict.fromkeys("“”‘’", "a straight quote")
_TOKEN = r"[?$]?[\w:]+|\S"
_DATA = r"(?i)(?<![\w?$:.-])VALUES[\s\w?$()]{1,1000}+\{[^{}]*+\}"
_POSITION = r"error at (\d+):(\d+)"
# What white space may stand around: a bracket or a separator, or a run of anything else.
_PIECE = r"[][{}(),;]|(?:\\.|[^][{}(),;\s])+"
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


def check_syntax(query: str) -> None:
    """For text that `check` has passed."""
    if error := _failure(query):
        raise syntax_error(query, error)


def syntax_error(query: str, error: SyntaxError) -> SparqlSyntaxError:
    """What is wrong, with the line, the one before it and a mark under the place."""
    if not re.match(_POSITION, str(error)):
        return SparqlSyntaxError(f"SPARQL syntax error: {error}")
    at, cause = _mistake(query, str(error))
    line, column = query.count("\n", 0, at) + 1, at - query.rfind("\n", 0, at)
    start = max(0, column - 70)
    shown = (
        text[start : start + 96].replace("\t", " ").rstrip()
        for text in query.split("\n")[max(0, line - 2) : line]
    )
    return SparqlSyntaxError(
        f"SPARQL syntax error at line {line}, column {column}: {cause}\n"
        + "".join(f"  {text}\n" for text in shown)
        + f"  {' ' * (column - 1 - start)}^"
    )


def _blanked(opaque: re.Match[str]) -> str:
    """Of the same length. A comment becomes white space, and a string or an IRI one piece."""
    return (" " if opaque[0].startswith("#") else "~") * len(opaque[0])


def _mistake(query: str, said: str) -> tuple[int, str]:
    """Its offset and cause. The parser lists whatever it tried last, which misleads."""
    bare = re.sub(OPAQUE, _blanked, query)
    if quote := re.search("[\"']", bare):
        return quote.start(), "this quotation mark is never closed"
    declared = {*PREFIXES, *re.findall(r"(?i)PREFIX\s+([\w-]+):", bare)}
    for used in re.finditer(r"(?<![\w?$:.-])([A-Za-z][\w-]*):", bare):
        if used[1] not in declared:
            return used.start(), f'the prefix "{used[0]}" is not declared'
    for word in re.finditer(r"==|[“”‘’]|(?<![\w?$:.@%\\-])[A-Za-z]\w*(?![\w:.-])", bare):
        if word[0].upper() not in _KEYWORDS:
            return word.start(), _no_keyword(word[0])
    if "variable that is unbound" in said and (variable := _ungrouped(bare)):
        return variable.start(), f"beside an aggregate, {variable[0]} must be in GROUP BY"
    at = _first_unreadable(query, bare)
    for opening, closing in ("()", "[]", "{}"):
        if excess := bare.count(opening) - bare.count(closing):
            return at, f'a "{closing if excess > 0 else opening}" is missing'
    if explained := re.search(r"\b[A-Z][a-z]+(?: [\w-]+){3,}", said):
        return at, explained[0]
    return (
        at,
        'the query cannot be read from here on; look for a missing "." or ";" before this place',
    )


def _no_keyword(word: str) -> str:
    import difflib

    if word.upper() in _ELSEWHERE:
        return f'"{word}" is not SPARQL; write {_ELSEWHERE[word.upper()]}'
    near = difflib.get_close_matches(word.upper(), _KEYWORDS, 1, 0.7) * (len(word) > 3)
    return f'"{word}" is no keyword' + (f"; did you mean {near[0]}?" if near else "")


def _ungrouped(bare: str) -> re.Match[str] | None:
    """The first variable that is selected as it stands, and that no GROUP BY names."""
    grouped = re.findall(r"[?$]\w+", " ".join(re.findall(r"(?i)GROUP\s+BY([\s\w?$]*)", bare)))
    for select in re.finditer(r"(?i)\bSELECT\b[^{]*\([^{]*", bare):
        for variable in re.compile(r"[?$]\w+").finditer(bare, *select.span()):
            before = bare[select.start() : variable.start()]
            if before.count("(") == before.count(")") and variable[0] not in grouped:
                return variable
    return None


def _first_unreadable(query: str, bare: str) -> int:
    """The offset of the piece at which the parser stops, or of the end of the last piece.

    The parser reads as far as a keyword is long before it compares, and so reports a place past
    the mistake. With wide gaps between the pieces, that place is in the gap after the right one.
    """
    pieces = [piece.span() for piece in re.finditer(_PIECE, bare)]
    gap = " " * max(map(len, _KEYWORDS)) + "\n"
    texts = [query[start:end] + gap for start, end in pieces]
    # A stray character at the end keeps this copy from being run.
    stopped = re.match(_POSITION, str(_failure("".join(texts) + "\0")))
    line = 0
    for (start, _), text in zip(pieces, texts, strict=True):
        if stopped and (line := line + text.count("\n")) >= int(stopped[1]):
            return start
    return len(bare.rstrip())
