"""Which recorded number is this row's? A build and `kg check` both ask it here."""

from enum import IntEnum, auto

from kg.document.precision import agree, agree_on_any_scale
from kg.lexicon.methods import Name


class Likeness(IntEnum):
    """How far two rows are of one model, the least first."""

    NONE = auto()
    OTHER_SIZE = auto()
    # One paper's model under two names: "EffNet-B7" and "EfficientNet-B7".
    RENAMED = auto()
    # One name says more than the other: "Gopher" and "Gopher 280B".
    SAYS_MORE = auto()
    SAME = auto()

    @property
    def may_repeat(self) -> bool:
        """Whether two such rows are one result if their numbers are the same."""
        return self >= Likeness.RENAMED

    @property
    def should_agree(self) -> bool:
        """Whether the names alone are a reason to expect the same number."""
        return self is Likeness.SAME


def likeness(a: Name, b: Name, share_an_origin: bool) -> Likeness:
    """
    >>> from kg.lexicon.methods import parse
    >>> [likeness(parse("Otter-7B"), parse(b), False).name for b in ("Otter (7B)", "Otter 65B")]
    ['SAME', 'OTHER_SIZE']
    """
    if a is b or a.model == b.model:
        return Likeness.SAME
    if a.could_be(b):
        return Likeness.SAYS_MORE
    if share_an_origin and a.has_the_size_of(b):
        return Likeness.RENAMED
    return Likeness.OTHER_SIZE if share_an_origin or a.lineage == b.lineage else Likeness.NONE


def is_same_number(a: str, b: str, *, on_one_scale: bool = False) -> bool:
    """To the precision of the shorter. Unless the scale is known, 0.761 is 76.1 too."""
    return agree(a, b) if on_one_scale else agree_on_any_scale(a, b)
