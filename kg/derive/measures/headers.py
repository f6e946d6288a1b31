"""A column's header, made whole by its table's caption and other headers."""

import re
from collections.abc import Collection

from kg.derive.measures.measure import Datasets
from kg.lexicon.headings import read

# A part of a table may have a title of its own above its headers: "(b) Various backbones".
_PANEL = re.compile(r"^\([a-h]\) (?:(?! / ).){8,} / ")
_AP_M = re.compile(r"\bAP ?(50|75)? ?m ?(50|75|[SML])?$")


def as_meant(header: str, others: Collection[str], caption: str, datasets: Datasets) -> str:
    header = _as_a_mask_metric(_PANEL.sub("", header), others)
    header = _as_augmented(header, others, caption)
    header = _as_a_threshold(_as_one_task(header), caption)
    return _with_the_captions_dataset(header, caption, datasets)


def _as_augmented(header: str, others: Collection[str], caption: str) -> str:
    """Beside "C10", the header "C10+" is the usual short way to say that the data was augmented."""
    is_marked = header.endswith("+") and header[:-1] in others and "augment" in caption
    return f"{header[:-1]} with augmentation" if is_marked else header


def _as_one_task(header: str) -> str:
    """A comma ends a phrase, except within the name of one task: "Cartpole, swingup"."""
    if "," not in header:
        return header
    whole = read(joined := header.replace(",", ""))
    return joined if len(whole.named) == 1 and whole.of("dataset") and not whole.rest else header


def _as_a_threshold(header: str, caption: str) -> str:
    """Where a table gives mAP at several thresholds of IoU, the header "0.3" is mAP@0.3."""
    *above, last = header.split(" / ")
    said = " ".join((*above, caption))
    if not (re.fullmatch(r"0?\.\d+", last) and "mAP" in said and re.search("(?i)iou", said)):
        return header
    others = [step for step in above if not re.search("(?i)map|iou", step)]
    return " / ".join((*others, f"mAP@{float(last)}"))


def _as_a_mask_metric(header: str, others: Collection[str]) -> str:
    """APm is that of medium objects beside APs and APl, and of masks beside APb or alone."""
    if not others or not (found := _AP_M.search(header)):
        return header
    beside = {name for other in others for name in read(other).names("metric")}
    is_a_size = beside & {"APS", "APL"} and "box AP" not in beside and not any(found.groups())
    threshold = found[1] or found[2] or ""
    return header if is_a_size else f"{header[: found.start()]}mask AP{threshold}"


def _with_the_captions_dataset(header: str, caption: str, datasets: Datasets) -> str:
    """Under a caption about ImageNet, the header "R" is ImageNet-R and no recall."""
    if len(header) > 8 or not header[:1].isalpha():
        return header
    for name in read(caption, False, datasets.extra).names("dataset"):
        whole = read(f"{name}-{header}", True, datasets.extra)
        if len(whole.named) == 1 and not whole.rest and whole.names("dataset") != [name]:
            return whole.named[0].term.name
    return header
