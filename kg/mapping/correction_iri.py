"""A correction's IRI, which stays the same when its kind of entry gains a key."""

from kg.claims import Claim, MeasureCorrection, Numbers, RoleCorrection
from kg.identity import digest
from kg.vocab import ID


def correction_iri(source_hash: str, claim: Claim) -> str:
    return f"{ID}correction/{digest(source_hash, _spelled(claim))}"


def _spelled(claim: Claim) -> str:
    """The keys that narrow a claim to some numbers count only where one is given."""
    match claim:
        case RoleCorrection(role, result_id, benchmark, method, ()):
            return f"RoleCorrection({role=}, {result_id=}, {benchmark=}, {method=})"
        case MeasureCorrection(Numbers(benchmark, column, None, ()), parts):
            return f"MeasureCorrection({benchmark=}, {column=}, {parts=})"
    return repr(claim)
