"""The shorter names under which the origin of a row's name is looked for."""

import re
from collections.abc import Iterator

from kg.lexicon import words
from kg.lexicon.methods import (
    Stem,
    is_backbone,
    is_coinage,
    is_common,
    is_everyday,
    key_of,
    parse,
    stems,
)

# Names that a comma joins are a combination, as those that "+" joins are.
_LISTED = re.compile(r"[^,()]+, [A-Z][a-z]*[A-Z]")
_ASSIGNED = re.compile(r" [^ =()]{1,12} ?= ?[\d.]+$")


def known_by(written: str) -> Iterator[Stem]:
    """The names that a row may be known by, the most exact first. Some may come twice.

    >>> [stem.key for stem in known_by("ResNet-50 + CutMix")]
    ['resnet50+cutmix', 'cutmix']
    >>> [stem.key for stem in known_by("MADE 2hl")]
    ['made2hl', 'made']
    """
    name = parse(written)
    yield Stem(name.key)
    added = [part for part in name.parts if not is_backbone(" ".join(part))]
    if is_backbone(written) and added and not is_everyday(" ".join(added[-1])):
        yield from (stem for stem in stems(added[-1]) if not stem.loose)
        if "+" in written or is_coinage("".join(added[-1])):
            return
    elif (name.is_sum or _LISTED.match(written)) and not all(map(is_common, added)):
        return
    yield from (stem for stem in name.stems if stem.key != name.key)
    # What follows a name in lower case or figures is a detail of the run: "MADE 2hl", "SWA c=5".
    if (bare := _ASSIGNED.sub("", written)) != written and bare:
        yield from known_by(bare)
    head = list(name.head)
    while len(head) > 1 and re.fullmatch(r"[a-z]+|\d+[a-z]+|[A-Z]", head[-1]):
        if head.pop().casefold() in words("architecture"):
            return
        if is_coinage("".join(head)):
            yield Stem(key_of(head), loose=True)
