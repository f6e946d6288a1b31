"""A piece of LaTeX as the plain text that a reader sees, with the keys that it cites."""

import logging
import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pylatexenc import latex2text, latexwalker, macrospec

from kg.errors import InputError
from kg.identity import label
from kg.lexicon.directions import is_metric
from kg.parsing.article import CITATION
from kg.parsing.grid import CITED_WORK
from kg.parsing.latex import marks

_LONGEST = 5000
_AS_SOURCE = re.compile(
    rf"(?i),? ?\b(?:as )?(?:(?:report|(?:re-?)?impl|reproduc|result|taken|number)\w*\.?"
    rf"\s+(?:by|in|from)|from)\s*{CITATION}+"
)
CITES = (
    "cite citep citet citealp citealt citenum citeauthor citeyear citeyearpar Citep Citet "
    "newcite shortcite parencite textcite autocite supercite footcite yrcite citeA citeN "
    "namecite"
).split()
# Commands with their arguments: "[" is optional, "{" is dropped, and "T" is the text that shows.
_COMMANDS = {
    "T": (
        "textbf textit textsc texttt textrm textsf textsl textnormal textup textmd emph "
        "underline uline uuline mathbf mathrm mathit mathsf mathtt mathcal mathbb boldsymbol "
        "bm pmb text mbox hbox fbox ensuremath operatorname url hl ac acs gls glspl acrshort "
        "centerline rlap llap smash mathnormal MakeUppercase hat bar tilde widehat overline"
    ),
    "[T": "makecell thead shortstack Centerstack Longstack Shortstack rotcell specialcell",
    "[[T": "makebox framebox",
    "[{T": "textcolor colorbox rotatebox multirowcell Block",
    "[[[{T": "parbox",
    "{T": "href adjustbox hyperlink foreignlanguage texorpdfstring",
    "{[[T": "scalebox raisebox",
    "*{{T": "resizebox",
    "{{T": "fcolorbox multicolumn",
    "[{[{[T": "multirow",
    "*{": (
        "hspace vspace label ref eqref cref Cref autoref pageref phantom hphantom vphantom "
        "tnote thanks footnotetext noalign linespread sout index fontfamily fontseries fontshape "
        "thetable"
    ),
    "[{": (
        "color cellcolor rowcolor columncolor arrayrulecolor footnote includegraphics "
        "tablefootnote SetCell SetRow RowStyle"
    ),
    "[": "footnotemark linebreak",
    "{{": "fontsize setlength addtolength",
    "[{{{": "definecolor",
    "{{{{": "usefont",
    "[{{": "rule diagbox backslashbox",
}
_SYMBOLS = {
    "pm": "±",
    "textpm": "±",
    "times": "×",
    "texttimes": "×",
    "uparrow": "↑",
    "downarrow": "↓",
    "checkmark": "✓",
    "cmark": "✓",
    "xmark": "✗",
    "sim": "~",
    "ast": "*",
    "star": "*",
    "dag": "†",
    "dagger": "†",
    "ddag": "‡",
    "ddagger": "‡",
    "textdagger": "†",
    "S": "§",
    "etal": "et al.",
    "eg": "e.g.",
    "ie": "i.e.",
    "xspace": "",
    "ell": "l",
    "percent": "%",
    "textminus": "-",
    "to": "→",
    "-": "",
    "/": "",
    **dict.fromkeys(("\\", ",", ";", ":", " ", "\n", "quad", "qquad", "newline", "newblock"), " "),
    "!": "",
    "%": "%",
    "&": "&",
    "#": "#",
    "_": "_",
    "$": "$",
    "{": "{",
    "}": "}",
}
_UNSEEN = re.compile(
    r"(?P<break>\\\\\*?(?:\[[-\s\d.]+[a-z]*\])?)|(?<!\\)\$|\\[()]"
    r"|\\(?:[hv]skip|kern)\s*-?[\d.]+\s*[a-z]{2}"
    r"|(?s:\\begin\{tikzpicture\}.*?\\end\{tikzpicture\})|\\tikz(?![a-z])[^;]{0,300};\s*\}?"
)
# Type styles and their braces, which are all the markup that most cells and entries have.
_STYLE = re.compile(
    r"\\(?:text(?:bf|it|sc|tt|rm)|emph|underline|mathbf)(?=\{)|[{}]"
    r"|\\(?:bf|it|em|sc|tt|bfseries|small|footnotesize|scriptsize)(?![A-Za-z])\s*"
)
_STILL_MARKED_UP = re.compile(r"[\\^_`&]|''")
_SCRIPTS = {"textsubscript": "_", "textsuperscript": "^"}
_QUANTITIES = {"num": "[{", "tablenum": "[{", "SI": "[{{", "qty": "[{{"}
_PLAIN = re.compile(r"[^\\{}$~^_`'-]*|-?[\d.]+")


class Text(NamedTuple):
    text: str
    cites: tuple[str, ...] = ()
    cites_the_name: bool = True


@cache
def _specs() -> dict[str, str]:
    return {name: spec for spec, names in _COMMANDS.items() for name in names.split()}


@cache
def _context() -> Any:
    # It logs each mistake that it forgives.
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    specs = _specs() | dict.fromkeys(CITES, "*[[{") | {"ding": "{", "\\": ""}
    specs |= _QUANTITIES | dict.fromkeys(_SCRIPTS, "{")
    context = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, spec.replace("T", "{")) for name, spec in specs.items()]
    nested = [macrospec.EnvironmentSpec(name, "[{") for name in ("tabular", "minipage", "array")]
    context.add_context_category("tables", macros=macros, environments=nested, prepend=True)
    return context


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()


@lru_cache(maxsize=65536)
def plain(source: str) -> Text:
    r"""
    >>> plain(r"\textbf{BERT$_{\text{large}}$}$^\dagger$~\citep[p. 2]{devlin, b}")[:2]
    ('BERT large', ('devlin', 'b'))
    >>> plain(r"\cellcolor{red}$81.5_{\pm 0.2}$\%").text
    '81.5 ± 0.2%'
    """
    source = (source if source.isascii() else marks.ANY.sub("", source)).strip()
    if _PLAIN.fullmatch(source):
        return Text(label(source))
    cites: list[str] = []
    # Whether something is set as maths changes nothing in its text.
    source = re.sub(r"(\\[A-Za-z]+)(?=(?:\$|\\\))+[A-Za-z])", r"\1{}", source[:_LONGEST])
    source = _UNSEEN.sub(lambda found: " " * bool(found["break"]), source)
    text = _rendered(source, cites)
    cites, cites_the_name = _for_the_name_first(text, cites)
    text = _AS_SOURCE.sub("", text) if cites else text
    # A citation before a plus or a bracket is part of the name, and a dash only parts the two.
    text = re.sub(rf"^\s*{CITATION}+(?=\s*(?:\+\s*\w|\())", f"{CITED_WORK} ", text)
    text = re.sub(rf"^[\s{CITATION}]*{CITATION}\s*[-–—:,]\s", "", text).replace(CITATION, " ")
    text = re.sub(r"(?<=\d)\s*[·⋅]\s*(?=10\^)", "×", text)
    text = re.sub(r"\s+(?=[,)\]%])|(?<=[(\[])\s+", "", label(text))
    # "25 M" is one number, but "ResNet-34 B" is a name and a letter.
    text = re.sub(r"(?<![\w.,-])([\d.,]*\d) (?=[MKB]\b)", r"\1", text)
    text = label(re.sub(r"\(\)|\[,*\]", "", text))
    return Text(text, tuple(dict.fromkeys(cites)), cites_the_name)


def _rendered(source: str, cites: list[str]) -> str:
    """Adds to `cites` the keys that it meets."""
    bare = _STYLE.sub("", re.sub("---?", "-", source).replace("\\%", "%")).replace("~", " ")
    if not _STILL_MARKED_UP.search(bare):
        return bare
    try:
        walker = latexwalker.LatexWalker(source, _context(), tolerant_parsing=True)
        return _flat(walker.get_latex_nodes()[0], cites)
    except RecursionError as error:
        raise InputError("braces are nested too deeply.") from error
    except (latexwalker.LatexWalkerError, IndexError, AttributeError, TypeError, ValueError):
        # pylatexenc raises these where a command lacks its arguments at the end of a cell.
        return re.sub(r"\\[A-Za-z]+|[{}\\]", "", source)


def with_uncertainty(number: str) -> str:
    """siunitx writes the spread of the last digits in brackets.

    >>> with_uncertainty("77.2(12)"), with_uncertainty("0.613(4)"), with_uncertainty("77.2")
    ('77.2 ± 1.2', '0.613 ± 0.004', '77.2')
    """
    if not (found := re.fullmatch(r"([-+]?[\d.]+) ?\((\d{1,4}|\d+\.\d+)\)", number)):
        return number.replace("+-", "±")
    places = len(found[1].partition(".")[2])
    spread = found[2] if "." in found[2] else f"{int(found[2]) / 10**places:.{places}f}"
    return f"{found[1]} ± {spread}"


def _for_the_name_first(text: str, cites: list[str]) -> tuple[list[str], bool]:
    """In "ResNet [1] + SE [2]" it is the second paper that made the sum.

    The flag says whether the first of them is cited for the whole name.
    """
    if not cites or text.count(CITATION) != len(cites):
        return cites, True
    if (source := _AS_SOURCE.search(text)) and CITATION not in text[: source.start()]:
        return cites, False
    *_, plus = None, *re.finditer(r"(?<!\+)\+(?=\s*\w)", text)
    is_leading = re.match(rf"\s*{CITATION}+\s*[^\s+{CITATION}]", text)
    if not plus or is_leading or not (before := text.count(CITATION, 0, plus.start())):
        return cites, True
    return [*cites[before:], *cites[:before]], before < len(cites)


def _flat(nodes: list[Any], cites: list[str]) -> str:
    text, script = "", ""
    for node in filter(None, nodes):
        if isinstance(node, latexwalker.LatexCharsNode):
            chars = script + node.chars
            script = chars.rstrip()[-1] if chars.rstrip().endswith(("^", "_")) else ""
            chars = chars.rstrip()[:-1] if script else chars
            first, *rest = re.split(r"([_^])\s*(\S)", chars)
            text += first
            for mark, raised, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                text += _scripted(mark, raised, text) + after
        elif mark := _SCRIPTS.get(getattr(node, "macroname", ""), ""):
            text += _scripted(mark, _flat(_arguments(node), cites), text)
        else:
            shown = _node(node, cites)
            text, script = text + (_scripted(script, shown, text) if script else shown), ""
    return text


def _scripted(mark: str, text: str, before: str) -> str:
    """A subscript is part of a name, or a spread. A superscript is most often a footnote."""
    text = text.replace(CITATION, "").strip()
    if re.search(r"\d\s*$", before):
        if re.match(r"\(?\s*±", text):
            return f" ± {text.strip('±() ')}"
        # Without its sign, a small number may be a spread or a gain, so it stays an aside.
        if mark == "_" and re.fullmatch(r"\(?\d*\.\d+\)?", text):
            return f" ({text.strip('()')})"
    if mark == "_":
        is_gain = re.search(r"\d\.\d+\s*$", before)
        is_word = len(text) > 2 and text.isalpha()
        would_run_on = before[-1:].isdigit() and text[:1].isdigit()
        return "" if is_gain else f" {text}" if is_word or would_run_on else text
    if re.search(r"(?<![\w.])[\d.]+e$", before[-20:]) and re.fullmatch(r"[-−+]?\d+", text):
        return text
    if _is_power(before, text):
        return f"^{text}"
    if text in ("b", "m", "s", "l") and re.search(r"\bAP\d*$", before[-20:]):
        return text
    last = "".join(re.findall(r"[A-Za-z]+$", before[-20:]))
    if (text.isupper() and is_metric(last)) or text in ("st", "nd", "rd", "th"):
        return text
    is_part = text in ("+", "++") or (
        before[-1:].isalpha()
        and ((len(text) > 1 and text.isalnum()) or (text.isdigit() and before[-2:-1].strip() == ""))
    )
    return text if is_part else ""


def _is_power(before: str, raised: str) -> bool:
    """A footnote's number may follow a score or a name too, but rarely a bare whole number."""
    base = re.search(r"(?:(?<![\w.-])|(?<=\dx))(\d+)$", before[-20:])
    if not base or not re.fullmatch(r"[-−]?\s*\d+", raised):
        return False
    return base[1] in ("2", "10") or raised in ("2", "3")


def _arguments(node: Any) -> list[Any]:
    return list(node.nodeargd.argnlist) if node.nodeargd else []


def _node(node: Any, cites: list[str]) -> str:
    if isinstance(node, latexwalker.LatexSpecialsNode):
        return {"~": " ", "&": " ", "--": "-", "---": "-", "``": '"', "''": '"'}.get(
            node.specials_chars, ""
        )
    if not isinstance(node, latexwalker.LatexMacroNode):
        return _flat(getattr(node, "nodelist", []), cites)
    name, arguments = node.macroname, _arguments(node)
    if name in CITES:
        keys = arguments[-1].latex_verbatim().strip("{}") if arguments and arguments[-1] else ""
        cites += (found := [key.strip() for key in keys.split(",") if key.strip()])
        return CITATION * max(1, len(found))
    if name in _specs():
        return _flat(arguments[-1:], cites) if _specs()[name].endswith("T") else ""
    if name in _QUANTITIES:
        unit = _flat(arguments[2:], cites).strip()
        return f"{with_uncertainty(_flat(arguments[1:2], cites).strip())} {unit}".rstrip()
    if name == "ding":
        return "✓" if _flat(arguments, cites) in ("51", "52") else "✗"
    if name in _SYMBOLS:
        return (
            f" {_SYMBOLS[name]} "
            if _SYMBOLS[name] == "±"
            else _SYMBOLS[name] + node.macro_post_space[:1] * (name in ("xspace", "etal", "times"))
        )
    return str(_converter().node_to_text(node))
