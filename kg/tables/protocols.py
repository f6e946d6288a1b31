"""A protocol in a row's name is a setting: "GPT-3 (two-shot)" is GPT-3, in another ranking."""

import re

from kg.lexicon.catalogue import Term
from kg.lexicon.headings import read

# "(random splits)" alters the test, but one word such as "(PGD)" may be a part of a name.
_KINDS = ("protocol", "altered")
_WORD = r"[^\s,;+()\[\]]+"
# Every run of four words, then of three and so on, that no bracket or comma parts.
_RUNS = [
    re.compile(rf"(?<![^\s,;+(\[])(?=({_WORD}(?: {_WORD}){{{more}}})(?![^\s,;+)\]]))")
    for more in (3, 2, 1, 0)
]
_JOINED = re.compile(r"(?:\+|\bw/|\bwith) ?$")
_DENIED = re.compile(r"(?i)(?:\bw/o|\bwithout|\bno|\bnon|[-–−]) $")


def protocols_in(name: str) -> tuple[str, list[str]]:
    """The name without the protocols that it states, and those as it writes them.

    >>> protocols_in("PaLM (8-shot, CoT)"), protocols_in("Conditional GAN")
    (('PaLM', ['8-shot', 'CoT']), ('Conditional GAN', []))
    """
    stated: list[str] = []
    rest = name
    for run in _RUNS if any(map(read(name, False).of, _KINDS)) else ():
        for found in reversed(list(run.finditer(rest))):
            before, after = rest[: found.start(1)], rest[found.end(1) :]
            if not (term := _protocol(found[1])) or _DENIED.search(before):
                continue
            is_aside = len(re.findall(r"[(\[]", before)) > len(re.findall(r"[)\]]", before))
            # A way of prompting may be a method's name too, as in "Faithful CoT".
            is_prompting = term.aspect in ("prompting", "voting")
            is_no_name = term.aspect in ("shots", "ways") or "prob" in found[1].casefold()
            if term.kind == "altered" and not (is_aside and " " in found[1]):
                continue
            if is_aside or is_no_name or (is_prompting and _JOINED.search(before)):
                rest = f"{_JOINED.sub('', before)}{after}"
            elif not is_prompting:
                continue
            stated.append(found[1])
    if not stated:
        return name, []
    rest = re.sub(r"(?<=[(\[])[ ,;+]+|[ ,;]+(?=[)\],;])", "", rest)
    rest = " ".join(re.sub(r"\(\)|\[\]", "", rest).split()).strip(" ,:;-–")
    return rest if any(map(str.isalnum, rest)) else name, sorted(set(stated), key=name.find)


def _protocol(text: str) -> Term | None:
    reading = read(text, False)
    is_one_protocol = len(reading.named) == 1 and any(map(reading.of, _KINDS)) and not reading.rest
    return reading.named[0].term if is_one_protocol else None
