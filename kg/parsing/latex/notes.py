"""A table's footnotes: the signs that its cells bear, and what is said of each."""

import re

from kg.lexicon.notes import SIGNS, notes_in
from kg.parsing.latex.text import Text, plain

# A mark may also be a letter or a digit, but only what it cites is then taken from its note.
MARK = re.compile(
    r"(?:\^|\\textsuperscript|\\tnote)\s*\{?\s*(?:\\(?:text|math)[a-z]*\s*\{)?(\\?[A-Za-z]+|[\d*])"
)
_COMMANDS = {
    **dict.fromkeys(("dag", "dagger", "textdagger"), "†"),
    **dict.fromkeys(("ddag", "ddagger", "textdaggerdbl"), "‡"),
    **dict.fromkeys(("ast", "star"), "*"),
}
_COMMAND = re.compile(rf"\\({'|'.join(_COMMANDS)})(?![A-Za-z])")
_RAISED = re.compile(
    rf"(?:\^|\\textsuperscript|\\tnote)\s*(?:\{{\s*\$?([{SIGNS}]+)\s*\$?\}}|([{SIGNS}]))"
)
_BORNE = re.compile(r"[†‡]|(?<=[\w)$])(?<!multirow)(?<!space)\*")
_ENDS_A_NOTE = re.compile(r"\\(?:label|item|begin|end|vspace|centering)(?![a-z])|\\\\")
_MOST_NOTES, _LONGEST_PIECE = 50, 900


def _as_signs(source: str) -> str:
    return _COMMAND.sub(lambda found: _COMMANDS[found[1]], source)


def with_signs(source: str) -> str:
    """So that a caption keeps the raised signs that a cell's text drops."""
    return _RAISED.sub(lambda found: found[1] or found[2], _as_signs(source))


def signs_in(cell: str) -> str:
    r"""
    >>> signs_in(r"Swin-B$^{\dagger\ast}$"), signs_in(r"\multirow{2}*{Swin}")
    ('*†', '')
    """
    if cell.isascii() and "\\" not in cell and "*" not in cell:
        return ""
    source = _as_signs(cell)
    raised = "".join(map("".join, _RAISED.findall(source)))
    return "".join(sorted({*raised, *_BORNE.findall(source)}))


def explained_in(source: str) -> dict[str, str]:
    r"""What the text around a table says of each sign.

    >>> explained_in(r"\caption{Results. $^\dagger$: 5-shot.}\label{a} \item[$\ast$] No CoT")
    {'†': '5-shot', '*': 'No CoT'}
    """
    source = re.sub(r"\\item\s*\[([^]]*)\]", r"\\item \1 ", with_signs(source))
    said: dict[str, str] = {}
    for piece in _ENDS_A_NOTE.split(source)[:_MOST_NOTES]:
        if first := re.search(rf"(?<![A-Za-z\d])[{SIGNS}]", piece):
            words = piece[first.start() :][:_LONGEST_PIECE]
            said |= {s: note for s, note in notes_in(plain(words).text).items() if s not in said}
    return said


def cited_in(text: str) -> dict[str, Text]:
    r"""For each footnote mark in a caption or under a table, what its note cites.

    >>> cited_in(r"Results. $^a$\cite{rail}; $^\dagger$ taken from \cite{x}.")["a"].cites
    ('rail',)
    """
    found = list(MARK.finditer(text))[:_MOST_NOTES]
    notes = {}
    for mark, after in zip(found, [*found[1:], None], strict=False):
        note = text[mark.end() : after.start() if after else len(text)][:200]
        cited = re.search(r"\\[a-z]*cite[a-z]*\*?(?:\[[^]]*\])*\{[^{}]*\}", note)
        if cited and ". " not in (words := note[: cited.start()]):
            is_bare = not re.search(r"[A-Za-z]{2}", re.sub(r"\\[A-Za-z]+", "", words))
            notes[mark[1]] = plain(cited[0])._replace(cites_the_name=is_bare)
    return notes
