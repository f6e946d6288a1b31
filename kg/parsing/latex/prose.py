"""A paper's running text as sentences, far faster than `plain` would give it and less exactly."""

import re
from collections.abc import Iterator

from kg.identity import label
from kg.parsing.article import CITATION, Citation, Sentence
from kg.parsing.latex import marks
from kg.parsing.latex.arguments import environments
from kg.parsing.latex.source import Source
from kg.parsing.latex.tables import TABULARS
from kg.parsing.latex.text import CITES, plain

_MOST_READ = 600_000
_NOT_PROSE = (
    f"{TABULARS}|thebibliography|equation|align|gather|eqnarray|multline|tikzpicture|algorithmic"
)
# Among the characters of a text, these stand for its references and start its headings.
_REFERENCE, _HEADING, _BREAK = "\ue005", "\ue006", "\ue007"
_COMMAND = re.compile(
    rf"\\(?P<cite>{'|'.join(CITES)})\*?\s*(?:\[(?P<before>[^][]*)\]\s*(?=\[))?"
    r"(?:\[[^][]*\]\s*)?\{(?P<keys>[^{}]*)\}"
    r"|\\(?:[a-zA-Z]*ref)\*?\s*\{(?P<labels>[^{}]*)\}"
    r"|\\(?P<heading>(?:sub)*section)\*?\s*\{(?P<title>(?:[^{}]|\{[^{}]*\}){0,300})\}"
    r"|\\(?P<run_in>paragraph)\*?\s*\{(?P<lead>(?:[^{}]|\{[^{}]*\}){0,300})\}"
    r"|\\(?P<breaks>item|caption|par|(?:begin|end)\s*\{[^{}]*\}(?:\[[^][]*\])?)(?![A-Za-z])"
    r"|\\(?:label|url|href|[hv]space|[a-z]*color|fontfamily|includegraphics|setlength|thetable)\*?"
    r"\s*(?:\[[^][]*\])?\{[^{}]*\}"
    r"|\\(?P<kept>[%&#_])|\\(?P<word>[A-Za-z]+)\*?|\\.|[{}$`\"]|''|(?P<space>~)",
    re.S,
)
_TEXTUAL = ("citet", "Citet", "newcite", "textcite", "citeauthor", "namecite", "citeA", "citeN")
_ABBREVIATED = ("e.g", "i.e", "al", "vs", "Fig", "Tab", "Sec", "Eq", "cf")
_SENTENCE_END = re.compile(
    rf"(?P<paragraph>\n[ \t]*\n\s*|{_BREAK}|{_HEADING})"
    rf"|[.?!](?=\s+(?:[A-Z{CITATION}]|[a-z]+[A-Z\d]))"
    + "".join(rf"(?<!\b{re.escape(short)}.)" for short in _ABBREVIATED)
)
_SPELLED = {"times": "×", "rightarrow": "→", "to": "→", "footnote": " "}


def _prose_only(text: str) -> str:
    """Every line stays where it was."""
    start = max(0, text.find("\\begin{document}"))
    if 0 <= (abstract := text.find("\\begin{abstract}")) < start:
        start = abstract
    text = text[: start + _MOST_READ]
    pieces, end = ["\n" * text.count("\n", 0, start)], start
    for _, begin, stop in environments(text, _NOT_PROSE):
        if stop > begin >= end:
            pieces += [text[end:begin], "\n" * text.count("\n", begin, stop)]
            end = stop
    return marks.ANY.sub("", "".join(pieces) + text[end:])


def sentences_of(source: Source) -> Iterator[Sentence]:
    cited: list[tuple[tuple[str, ...], bool]] = []
    referred: list[list[str]] = []
    titles: list[str] = []

    def shown(found: re.Match[str]) -> str:
        made = " " if found["space"] or found[0] in ("\\ ", "\\,", "\\\\") else found["kept"] or ""
        if found["cite"]:
            keys = tuple(filter(None, map(str.strip, found["keys"].split(","))))
            cited.append((keys, found["cite"] in _TEXTUAL))
            # An abbreviation may share the citation's brackets: "(PPO; Schulman et al., 2017)".
            before = plain(found["before"] or "").text.strip(";, ")
            made = f"({before}) {CITATION}" if re.fullmatch(r"[A-Z][\w-]+", before) else CITATION
        elif found["labels"] is not None:
            referred.append([one.strip() for one in found["labels"].split(",")])
            made = _REFERENCE
        elif found["heading"]:
            titles.append(plain(found["title"]).text)
            made = _HEADING
        elif found["run_in"]:
            made = f"{_BREAK}{_COMMAND.sub(shown, found['lead']).strip().rstrip('.:')}: "
        elif found["breaks"]:
            made = _BREAK
        elif word := found["word"]:
            made = _SPELLED.get(word, "")
        # A line that holds only a command is not the empty line that ends a paragraph.
        return made + "\0\n" * (found[0].count("\n") - made.count("\n")) + "\0" * (not made)

    text = _COMMAND.sub(shown, re.sub("[\ue005-\ue007]", "", _prose_only(source.text)))
    citations, references, headings = iter(cited), iter(referred), iter(titles)
    line = start = paragraph = 0
    heading = ""
    for end in (*_SENTENCE_END.finditer(text), None):
        raw = text[start : end.end() if end else len(text)]
        own = tuple(
            Citation(keys, source.place_of(line + raw.count("\n", 0, mark.start())), is_textual)
            for mark, (keys, is_textual) in zip(re.finditer(CITATION, raw), citations, strict=False)
        )
        labels = tuple(one for _ in range(raw.count(_REFERENCE)) for one in next(references, ()))
        words = label(re.sub(f"[\0{_REFERENCE}{_HEADING}{_BREAK}]", "", raw))
        if len(words) > 3:
            first = line + raw.count("\n", 0, len(raw) - len(raw.lstrip("\0\n \t")))
            yield Sentence(words, source.place_of(first), own, labels, heading, paragraph)
        line, start = line + raw.count("\n"), start + len(raw)
        if end and end["paragraph"]:
            paragraph += 1
            heading = next(headings, "") if end["paragraph"] == _HEADING else heading
